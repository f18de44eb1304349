"""Time and peak memory of `skilldoctor check` on input that is past each limit. Unix only.

python tests/benchmarks/limits.py
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

HEAD = "---\nname: one\ndescription: Sorts post. Use when the user asks for that.\n{}---\n\n"
BODY = "Open each letter, and note its date and sender. Put bills first, then sort the rest by date and list them.\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


def skill(folder, extra="", files=()):
    """`files` are names and sizes."""
    (folder := folder / "one").mkdir()
    (folder / "SKILL.md").write_text(HEAD.format(extra) + BODY, encoding="utf-8")
    for name, size in files:
        (folder / name).touch()
        os.truncate(folder / name, size)
    return folder


def archive(folder, entries):
    """`entries` are names and sizes in MB."""
    with zipfile.ZipFile(folder / "kit.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, size in entries:
            with packed.open(name, "w") as entry:
                entry.writelines(bytes(10**6) for _ in range(size))
    return folder / "kit.zip"


def settings(folder, text):
    (folder / "skilldoctor.toml").write_text(text, encoding="utf-8")
    return skill(folder)


CASES = {
    "an ordinary skill": skill,
    "a 2 GB SKILL.md": lambda at: skill(at, files=[("SKILL.md", 2 * 10**9)]),
    "20,000 files": lambda at: skill(at, files=[(str(n), 0) for n in range(20_000)]),
    "300 MB of files": lambda at: skill(at, files=[(str(n), 3 * 10**6) for n in range(100)]),
    "3 MB of frontmatter": lambda at: skill(at, "key: value\n" * 270_000),
    "YAML 50,000 deep": lambda at: skill(at, "a: " + "[" * 50_000 + "]" * 50_000 + "\n"),
    "YAML aliases": lambda at: skill(at, ALIASES),
    "a zip of 500 MB": lambda at: archive(at, [("one/SKILL.md", 500)]),
    "a zip with a 199 MB SKILL.md": lambda at: archive(at, [("one/SKILL.md", 199)]),
    "a zip of 55,000 entries": lambda at: archive(at, [(str(n), 0) for n in range(55_000)]),
    "a zip of 100,000 entries": lambda at: archive(at, [(str(n), 0) for n in range(100_000)]),
    "a zip of 100,000 folders": lambda at: archive(at, [(f"{n}/" + "a/" * 50 + "b", 0) for n in range(2000)]),
    "a long dotted key in settings": lambda at: settings(at, "a." * 40_000 + "a = 1"),
}


def main():
    for name, make in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "skilldoctor", "check", make(Path(folder)), "--no-cache"]
            home = {"SKILLDOCTOR_HOME": f"{folder}/state"}
            start = time.perf_counter()
            run = subprocess.Popen(command, env=os.environ | home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            said = run.stdout.read().decode().strip().splitlines()[-1].replace(folder, "")
            _, status, used = os.wait4(run.pid, 0)
            cost = f"{time.perf_counter() - start:.2f} s, {used.ru_utime + used.ru_stime:.2f} s of CPU"
            print(f"{name}: {cost}, {used.ru_maxrss // 1024} MB, exit {os.waitstatus_to_exitcode(status)}: {said}")


if __name__ == "__main__":
    main()
