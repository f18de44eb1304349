"""Speed, side by side with agnix and skillsaw. Linux only; run it on an idle machine.

python -m tests.benchmarks.speed CORPUS PEERS [PART...]

CORPUS is a folder tree of skills, which is copied. PEERS is the bin folder of a separate environment that has
`pip install agnix skillsaw`.
"""

import argparse
import asyncio
import compileall
import gc
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import skilldoctor
from skilldoctor.cli.entry import tune_gc
from skilldoctor.skill.discovery import find_skills
from skilldoctor.sources.demo import copy_samples
from skilldoctor.tui.app import DoctorApp
from skilldoctor.workspace.workspace import Workspace
from tests.loopback import Loopback, skill_call
from tests.terminal import Terminal

OURS = str(Path(sys.executable).with_name("skilldoctor"))
MINIMAL_APP = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("Triggering")
Minimal().run()
"""


class Fixture:
    """A typical skill with a spec of 20 prompts: by itself, and first in a library of 500."""

    def __init__(self, corpus, peers, scratch):
        self.peers, self.scratch = peers, scratch
        self.corpus = shutil.copytree(corpus, scratch / "corpus", symlinks=True)
        skills = sorted(find_skills(self.corpus), key=lambda skill: sum(f.stat().st_size for f in skill.glob("*.md")))
        self.count, self.median = len(skills), skills[len(skills) // 2]
        spec = copy_samples(scratch / "samples") / "release-writer" / "evals"
        self.library = scratch / "library" / "skills"
        for name, skill in list({skill.name: skill for skill in skills[::-1]}.items())[100:599]:
            shutil.copytree(skill, self.library / name)
        self.alone, self.inside = scratch / "alone" / "skills" / "0-typical", self.library / "0-typical"
        for folder in (self.alone, self.inside):
            shutil.copytree(self.median, folder)
            shutil.copytree(spec, folder / "evals", dirs_exist_ok=True)
            self.save(folder, "first")

    def save(self, folder, mark):
        body = (self.median / "SKILL.md").read_text(encoding="utf-8").split("---", 2)[2]
        source = (
            f"---\nname: 0-typical\ndescription: {mark} #2 writes release notes from commits.\n{mark}: 1\n---{body}"
        )
        (folder / "SKILL.md").write_text(source, encoding="utf-8")

    def forget(self):
        shutil.rmtree(os.environ["SKILLDOCTOR_HOME"], ignore_errors=True)


def timed(command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def in_turns(rounds, *measures):
    """The median of each, taken turn and turn about so that a busy moment hits all alike."""
    return map(statistics.median, zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True))


def saves(fixture):
    def latency(command, folder):
        with Terminal(command, folder.parent) as terminal:
            terminal.wait_for("first")
            terminal.ignore(20 if folder is fixture.inside else 2)
            times = []
            for number in range(15):
                mark, start = f"{chr(97 + number) * 5}", time.perf_counter()
                fixture.save(folder, mark)
                times.append(terminal.wait_for(mark) - start)
                terminal.ignore(0.7 + number / 30)
        fixture.save(folder, "first")
        return statistics.median(times) * 1000

    alone = latency([OURS, fixture.alone, "--backend", "local"], fixture.alone)
    inside = latency([OURS, fixture.library, "--backend", "local"], fixture.inside)
    theirs = latency([fixture.peers / "agnix", "--watch", fixture.alone], fixture.alone)
    print(f"save to screen: {alone:.0f} ms alone, {inside:.0f} ms among 500; agnix's watch {theirs:.0f} ms")


def memory(fixture):
    readings = []
    with Terminal([OURS, fixture.alone, "--backend", "local"], fixture.alone.parent) as terminal:
        terminal.wait_for("first")
        for number in range(1, 5001):
            mark = "".join(chr(97 + (number // 26**place + number) % 26) for place in range(1, 5)) + chr(
                97 + number % 26
            )
            fixture.save(fixture.alone, mark)
            terminal.wait_for(mark)
            if number in (1, 600) or number % 1000 == 0:
                readings.append(f"{_megabytes(terminal.process.pid):.0f} MB after {number:,}")
                print(readings[-1], file=sys.stderr, flush=True)
    print(f"memory over saves: {', '.join(readings)}")


def launch(fixture):
    def first_paint(command):
        with Terminal(command) as terminal:
            return terminal.wait_for("Triggering") - terminal.started

    def ours():
        fixture.forget()
        return first_paint([OURS, fixture.alone, "--backend", "local"])

    own, minimal = in_turns(11, ours, lambda: first_paint([sys.executable, "-c", MINIMAL_APP]))
    print(f"launch to scores: {own * 1000:.0f} ms; a minimal app {minimal * 1000:.0f} ms; ratio {own / minimal:.2f}")


def one(fixture):
    own, theirs = in_turns(
        7,
        lambda: timed([OURS, "check", fixture.median, "--no-cache"]),
        lambda: timed([fixture.peers / "skillsaw", "lint", fixture.median]),
    )
    print(f"check one skill: {own:.2f} s; skillsaw {theirs:.2f} s")


def corpus(fixture):
    def cold():
        fixture.forget()
        return timed([OURS, "check", fixture.corpus])

    def changed():
        with (fixture.median / "SKILL.md").open("a", encoding="utf-8") as file:
            file.write("\nOne more line.\n")
        return timed([OURS, "check", fixture.corpus])

    own, again, theirs = in_turns(3, cold, changed, lambda: timed([fixture.peers / "agnix", fixture.corpus]))
    print(f"check {fixture.count} skills: {own:.2f} s cold, {again:.2f} s after one change; agnix {theirs:.2f} s")


def tenfold(fixture):
    for number in range(10):
        shutil.copytree(fixture.corpus, fixture.scratch / "ten" / str(number), symlinks=True)
    fixture.forget()
    once = timed([OURS, "check", fixture.corpus])
    fixture.forget()
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [OURS, "check", fixture.scratch / "ten"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, _megabytes(process.pid))
        time.sleep(0.2)
    took = time.perf_counter() - start
    print(f"ten times the corpus: {took:.1f} s, {took / once:.1f} times as long, {peak:.0f} MB in all processes")


def _megabytes(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text(encoding="ascii").split()
        resident = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text(encoding="ascii"))
    except OSError:
        return 0
    return (int(resident[1]) / 1024 if resident else 0) + sum(map(_megabytes, children))


def idle(fixture):
    for title, path in (("one skill", fixture.alone), ("500 skills", fixture.library)):
        with Terminal([OURS, path, "--backend", "local"]) as terminal:
            terminal.wait_for("Triggering")
            terminal.ignore(20)
            before = terminal.cpu_seconds()
            terminal.ignore(20)
            print(f"idle on {title}: {(terminal.cpu_seconds() - before) / 20:.2%} of a core")


def stalls(fixture):
    async def longest_stall(until):
        longest = 0
        while not until():
            start = time.perf_counter()
            await asyncio.sleep(0.005)
            longest = max(longest, time.perf_counter() - start - 0.005)
        return longest * 1000

    async def play(pilot):
        app, session = pilot.app, pilot.app.session
        await longest_stall(lambda: session.view.card)
        scan = await longest_stall(lambda: session.findings)
        measuring = asyncio.create_task(longest_stall(lambda: session.view.status.measured))
        await pilot.press("e")
        await longest_stall(lambda: app.screen is not app.main)
        await pilot.press("y")
        app.exit((scan, await measuring))

    fixture.forget()
    tune_gc()
    gc.freeze()
    with Loopback(lambda _: skill_call("0-typical")) as server:
        os.environ.update(server.environment)
        app = DoctorApp(Workspace([fixture.library], {"backend": "anthropic"}))
        scan, measuring = app.run(headless=True, size=(140, 40), auto_pilot=play)
    print(f"longest stall: {scan:.0f} ms in a scan of 500, {measuring:.0f} ms in an eval with the SDK's import")


def main():
    parts = {part.__name__: part for part in (saves, launch, one, corpus, tenfold, idle, stalls, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    options = parser.parse_args()
    # An installed package has its bytecode, and so do the peers.
    compileall.compile_dir(Path(skilldoctor.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, SKILLDOCTOR_HOME=f"{scratch}/state")
        fixture = Fixture(options.corpus, options.peers.resolve(), Path(scratch))
        for name in options.parts or parts:
            parts[name](fixture)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
