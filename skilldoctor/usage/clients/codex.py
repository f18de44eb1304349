"""Codex's transcripts, which it calls rollouts. Codex has no tool for skills: it loads one by reading its SKILL.md."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from skilldoctor.hosts import codex
from skilldoctor.usage.transcript import Client, Listing, Load, Transcript, Turn

# A turn that reads this many is a survey of skills, and follows none.
_MOST_LOADS = 5
_SKILL = re.compile(r"<skill>\s*<name>(.*?)</name>\s*<path>(.*?)</path>", re.DOTALL)
_ROOT = re.compile(r"^- `(\w+)` = `(.*)`$", re.MULTILINE)
_ENTRY = re.compile(r"^- (\S+?):(.*?)\(file: ([^\n]*)\)$", re.MULTILINE | re.DOTALL)
_READ = re.compile(r"(?:^|[\s;&|(\"'`])(?:cat|sed|head|nl|less|more|bat|awk|type|Get-Content|gc)\s([^\n;&|]*)", re.I)
_SKILL_FILE = re.compile(r"""(["'])([^"'\n]*SKILL\.md)\1|([^\s"'`]*SKILL\.md)""")
_PATCHED = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ([^\n]*?)(?=\\n|\n|$)")
_EDITS_IN_PLACE = re.compile(r"(?:^|\s)-i|>\s*[\"']?[^\s\"']*SKILL\.md")
_IDE_REQUEST = "## My request for Codex:"


class _Part(msgspec.Struct):
    text: str = ""


class _Item(msgspec.Struct):
    type: str = ""
    content: msgspec.Raw = msgspec.Raw()
    command: list[str] | str = ""
    exit_code: int | None = None


class _Payload(msgspec.Struct):
    """The fields that matter, of every kind of line."""

    type: str = ""
    role: str = ""
    content: msgspec.Raw = msgspec.Raw()
    item: _Item | None = None
    message: Any = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    error: Any = None
    reason: Any = None
    id: str | None = None
    cwd: str | None = None
    source: Any = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    subagent_history_start_ordinal: int | None = None


class _Line(msgspec.Struct):
    type: str
    payload: _Payload
    timestamp: str = ""
    ordinal: int | None = None


_DECODER = msgspec.json.Decoder(_Line)
_PARTS = msgspec.json.Decoder(list[_Part])


def read(transcript: Transcript, lines: Iterable[bytes]) -> None:
    for data in lines:
        try:
            line = _DECODER.decode(data)
            if line.type == "session_meta":
                _read_session(transcript, line.payload)
            elif line.type == "turn_context":
                transcript.cwd = line.payload.cwd or transcript.cwd
            elif line.type == "response_item":
                _read_item(transcript, line)
            elif line.type == "event_msg" and not _is_copy(transcript, line):
                _read_event(transcript, line)
        except (ValueError, RecursionError):
            continue


def _read_session(transcript: Transcript, meta: _Payload) -> None:
    if transcript.session:  # The second is a copy of the parent's.
        return
    transcript.session, transcript.cwd = meta.id or "", meta.cwd or ""
    spawned = meta.source.get("subagent") if isinstance(meta.source, dict) else None
    spawn = spawned.get("thread_spawn") if isinstance(spawned, dict) else None
    parent = meta.parent_thread_id or (spawn.get("parent_thread_id") if isinstance(spawn, dict) else None)
    transcript.parent = str(parent or meta.forked_from_id or "")
    if parent or spawned:
        transcript.state["subagent_from"] = str(meta.subagent_history_start_ordinal or 0)


def _is_copy(transcript: Transcript, line: _Line) -> bool:
    """Whether a subagent's line repeats its parent's history."""
    return line.ordinal is not None and line.ordinal < int(transcript.state.get("subagent_from", 0))


def _read_event(transcript: Transcript, line: _Line) -> None:
    event, item = line.payload, line.payload.item or _Item()
    if "subagent_from" in transcript.state:
        if event.type == "task_started":
            transcript.state["started"] = line.timestamp
        return
    if event.type == "user_message" and isinstance(event.message, str):
        _begin_turn(transcript, line, event.message)
    elif event.type == "item_completed" and item.type == "UserMessage":
        _begin_turn(transcript, line, _text(item.content))
    elif transcript.turns:
        turn = transcript.turns[-1]
        turn.interrupted |= event.type == "turn_aborted" and event.reason in ("interrupted", None)
        turn.failed |= event.type == "error" or (event.type == "task_complete" and bool(event.error))
        if event.type == "item_completed" and item.type == "CommandExecution" and item.exit_code:
            command = item.command if isinstance(item.command, str) else " ".join(item.command)
            # The code is the last command's, so in a chain the read may well have worked.
            if len(paths := _paths_read(command)) == 1 and not re.search("[;&|]", command):
                _forget(transcript, turn, paths)


def _begin_turn(transcript: Transcript, line: _Line, text: str) -> None:
    typed = text.rpartition(_IDE_REQUEST)[2].strip()
    # Some releases write a prompt in both the old form and the new.
    repeated = transcript.state.get("form", line.payload.type) != line.payload.type
    if typed and not (repeated and transcript.turns and not transcript.turns[-1].answered):
        transcript.state["form"] = line.payload.type
        transcript.state["about_the_file"] = "yes" if "SKILL.md" in typed else ""
        transcript.state["edited"] = ""
        transcript.entries += 1
        transcript.begin_turn(f"{transcript.session}/{len(transcript.turns)}", line.timestamp, typed)


def _read_item(transcript: Transcript, line: _Line) -> None:
    item = line.payload
    if item.type == "message" and item.role != "assistant":
        _read_injected(transcript, item, is_copy=_is_copy(transcript, line))
    elif _is_copy(transcript, line):
        return
    elif "subagent_from" in transcript.state:
        transcript.entries += 1
        started = transcript.state.get("started", line.timestamp)
        loads = (_load(transcript, path) for path in _paths_read(_call_text(item)))
        transcript.delegated += [(started, load) for load in loads if load]
    elif transcript.turns and (item.type == "message" or item.type.endswith("_call")):
        turn = transcript.turns[-1]
        turn.answered, turn.ended = True, line.timestamp
        if item.type != "message":
            _read_call(transcript, turn, _call_text(item))


def _read_injected(transcript: Transcript, item: _Payload, *, is_copy: bool) -> None:
    for part in _PARTS.decode(item.content):
        if "### Available skills" in part.text and (item.role == "developer" or part.text.startswith("# AGENTS.md")):
            transcript.show_listing(_listing(transcript, part.text))
        elif not is_copy and transcript.turns and (skill := _SKILL.match(part.text)):
            turn = transcript.turns[-1]
            turn.command = turn.command or skill[1]
            turn.loads.append(Load(skill[1], by_command=True, folder=posixpath.dirname(_slashed(skill[2]))))


def _read_call(transcript: Transcript, turn: Turn, text: str) -> None:
    turn.steps += 1
    patched = _PATCHED.findall(text)
    turn.wrote |= bool(patched)
    if "SKILL.md" not in text:
        return
    changed = [path for path in patched if path.endswith("SKILL.md")] + _paths_read(text, editing=True)
    _forget(transcript, turn, changed)
    transcript.state["edited"] += "".join(f"\n{_absolute(transcript, path)}\n" for path in changed)
    if patched or transcript.state["about_the_file"]:
        return
    for path in _paths_read(text):
        load = None if f"\n{_absolute(transcript, path)}\n" in transcript.state["edited"] else _load(transcript, path)
        if load and all(known.skill != load.skill for known in turn.loads):
            load.step = turn.steps
            turn.loads.append(load)
    if sum(not load.by_command for load in turn.loads) > _MOST_LOADS:
        turn.loads = [load for load in turn.loads if load.by_command]
        transcript.state["about_the_file"] = "yes"


def _forget(transcript: Transcript, turn: Turn, paths: Iterable[str]) -> None:
    """Take back the reads of these files, which have turned out to be no loads."""
    folders = {posixpath.dirname(_absolute(transcript, path)) for path in paths}
    turn.loads = [load for load in turn.loads if load.by_command or load.folder not in folders]


def _call_text(item: _Payload) -> str:
    """The command in a tool call, which may stand in JSON, in a list of arguments or in JavaScript."""
    given = item.arguments or item.input or item.action or ""
    if isinstance(given, str) and given.startswith("{") and ("SKILL.md" in given or "*** " in given):
        given = msgspec.json.decode(given)
    if isinstance(given, dict):
        given = given.get("cmd") or given.get("command") or given.get("input") or ""
    return " ".join(map(str, given)) if isinstance(given, list) else str(given).replace('\\"', '"')


def _paths_read(command: str, *, editing: bool = False) -> list[str]:
    """The SKILL.md files that a command prints, or with `editing` those that it rewrites."""
    if "SKILL.md" not in command:
        return []
    operands = (each for each in _READ.findall(command) if bool(_EDITS_IN_PLACE.search(each)) == editing)
    return [quoted or bare for each in operands for _, quoted, bare in _SKILL_FILE.findall(each)]


def _load(transcript: Transcript, path: str) -> Load | None:
    """The load that reading this file is. The listing names a skill by its frontmatter, which its folder may not."""
    file = _absolute(transcript, path)
    folder = posixpath.dirname(file)
    listed = {key.removeprefix("file "): name for key, name in transcript.state.items() if key.startswith("file ")}
    # A path may begin with ~ or $HOME, or be relative to a folder that the command chose.
    tail = "/" + "/".join(file.split("/")[-3:])
    name = listed.get(file) or next((name for known, name in listed.items() if known.endswith(tail)), None)
    if name is None and not listed and "/skills/" in file:
        name = posixpath.basename(folder)
    return Load(name, folder=folder) if name else None


def _listing(transcript: Transcript, text: str) -> Listing:
    roots = dict(_ROOT.findall(text))
    listing: Listing = {}
    for name, description, path in _ENTRY.findall(text.partition("### Available skills")[2].partition("\n### ")[0]):
        root, _, rest = _slashed(path).partition("/")
        file = f"{_slashed(roots[root])}/{rest}" if root in roots else _slashed(path)
        transcript.state[f"file {file}"] = name
        listing.setdefault(name, description.strip())
    return listing


def _text(content: msgspec.Raw) -> str:
    return "\n".join(part.text for part in _PARTS.decode(content) if part.text)


def _absolute(transcript: Transcript, path: str) -> str:
    path = _slashed(path)
    return posixpath.normpath(path if path[1:2] == ":" else posixpath.join(_slashed(transcript.cwd), path))


def _slashed(path: str) -> str:
    return re.sub(r"\\+", "/", path.strip())


def _skill_folders(home: Path, name: str) -> Iterable[Path]:
    return [home.parent / ".agents" / "skills" / name, home / "skills" / name]


CLIENT = Client(
    id=codex.HOST,
    title="Codex",
    home_variable="CODEX_HOME",
    home_name=".codex",
    folders=("sessions", "archived_sessions"),
    recognises=lambda start: b'"session_meta"' in start.partition(b"\n")[0][:300],
    read=read,
    skill_folders=_skill_folders,
    built_ins=codex.BUILT_INS,
    description=lambda skill: skill.description,
    is_manual=codex.is_manual,
)
