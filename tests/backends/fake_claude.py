"""A `claude` program that replays event streams recorded from the real one, as a test's script chooses.

    def test_it_fires(fake_claude):
        claude = fake_claude(lambda run: loads("pdf") if "pdf" in run.prompt else says("Hello."))
        ...
        assert claude.runs[0].listing["pdf"] == "Reads PDFs."

The program only relays its input and output. The script runs in the test's process, once for each user turn.
"""

import contextlib
import json
import os
import socketserver
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path

from tests.systems import write_npm_launcher

RECORDINGS = Path(__file__).parent / "claude_code" / "recordings.json"
HANG = "hang"
"""In place of an event: print nothing more, and stay."""

# What the scripted model says in the recordings.
WORDS, SKILL, DATA = "recorded words", "recorded-skill", {"recorded": "data"}

_PROGRAM = """\
import _socket, _thread, os, sys
if os.name == "nt":
    import msvcrt
    msvcrt.setmode(0, os.O_BINARY)
relay = _socket.socket()
relay.connect(("127.0.0.1", {port}))
start = [str(os.getpid()), os.getcwd(), str(len(sys.argv) - 1), *sys.argv[1:], *map("=".join, os.environ.items())]
relay.sendall("\\0".join(start).encode(errors="replace").hex().encode() + b"\\n")
def pump():
    while data := os.read(0, 65536):
        relay.sendall(data)
_thread.start_new_thread(pump, ())
try:
    while data := relay.recv(65536):
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
finally:
    os._exit(1)
"""


def replay(name, **replacements):
    """The events of one recording. `words`, `skill` and `data` replace what the model said."""
    source = json.dumps(json.loads(RECORDINGS.read_text(encoding="utf-8"))["streams"][name])
    for key, value in replacements.items():
        source = source.replace(json.dumps({"words": WORDS, "skill": SKILL, "data": DATA}[key]), json.dumps(value))
    return json.loads(source)


def loads(skill):
    return replay("skill_call", skill=skill)


def says(words):
    return replay("text", words=words)


def answers(data):
    return replay("structured", data=data)


@dataclass
class Run:
    """One start of the program, with its files as they were then."""

    pid: int
    project: Path
    arguments: list
    environment: dict
    turns: list = field(default_factory=list)
    received: list = field(default_factory=list)

    def __post_init__(self):
        self.files = {p.relative_to(self.project).as_posix(): p.read_bytes() for p in _files(self.project)}
        self.settings = json.loads(Path(self.option("--settings")).read_text(encoding="utf-8"))
        system = self.option("--system-prompt-file") or self.option("--append-system-prompt-file")
        self.system = Path(system).read_text(encoding="utf-8") if system else ""

    def option(self, name):
        return self.arguments[self.arguments.index(name) + 1] if name in self.arguments else None

    @property
    def prompt(self):
        return self.turns[-1]

    @property
    def tools(self):
        return [name for name in self.option("--tools").split(",") if name]

    @property
    def schema(self):
        return json.loads(self.option("--json-schema") or "null")

    @property
    def listing(self):
        from skilldoctor.hosts.claude_code import view
        from skilldoctor.skill.snapshot import Skill

        skills = {path.split("/")[2]: data for path, data in self.files.items() if path.startswith(".claude/skills/")}
        shown = {name: view(Skill.from_texts(name, {"SKILL.md": data.decode()})).shown for name, data in skills.items()}
        return shown | dict.fromkeys(self.settings.get("skillOverrides", {}), "")


class FakeClaude(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.script = script
        self.runs = []
        self.faults = []

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Being killed is the program's normal end.
            self.faults.append(sys.exception())


@contextlib.contextmanager
def faking(folder, monkeypatch):
    servers = []

    def install(script):
        servers.append(server := FakeClaude(script))
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        (folder / "relay.py").write_text(_PROGRAM.format(port=server.server_address[1]), encoding="utf-8")
        if not (program := folder / "claude").exists():
            program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{folder}/relay.py" "$@"\n', encoding="utf-8")
            program.chmod(0o755)
            if os.name == "nt":
                write_npm_launcher(folder / "claude.cmd", "relay.py", sys.executable, "-IS")
            monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
        return server

    yield install
    for server in servers:
        server.shutdown()
        server.server_close()
    for fault in (fault for server in servers for fault in server.faults):
        raise fault


class _Relay(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        if not (start := self.rfile.readline()):
            return
        pid, project, count, *rest = bytes.fromhex(start.decode()).decode().split("\0")
        variables = dict(item.split("=", 1) for item in rest[int(count) :])
        try:
            run = Run(int(pid), Path(project), rest[: int(count)], variables)
        except FileNotFoundError:  # It was cancelled as it started.
            return
        self.server.runs.append(run)
        while turn := self._await(run, "user"):
            run.turns.append(turn["message"]["content"])
            if not self._play(run, self.server.script(run)):
                return

    def _play(self, run, events):
        """False when the stream ends without a result, as in a crash."""
        for event in events:
            if event == HANG:
                self.rfile.read()
                return False
            if event.get("subtype") == "init":
                event = {"skills": [*run.listing, "code-review"]} | event
            self.wfile.write(json.dumps(event).encode() + b"\n")
            if event["type"] == "control_request" and not self._await(run, "control_response"):
                return False
        return any(event["type"] == "result" for event in events)

    def _await(self, run, kind):
        for line in self.rfile:
            run.received.append(json.loads(line))
            if run.received[-1]["type"] == kind:
                return run.received[-1]
        return None


def _files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())
