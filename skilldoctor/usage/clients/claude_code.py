"""Claude Code's transcripts, from 2.0 on."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from skilldoctor.hosts import claude_code
from skilldoctor.usage.transcript import Client, Listing, Load, Transcript, Turn

_BASE_DIRECTORY = "Base directory for this skill: "
_NOT_TYPED = ("<local-command-", "<bash-", "<task-notification>", "<teammate-message", "<system-reminder>")
_WRITING_TOOLS = ("Edit", "MultiEdit", "NotebookEdit", "Write")
_COMMAND = re.compile(r"<command-name>/?([^<]*)</command-name>(?:.*?<command-args>(.*)</command-args>)?", re.DOTALL)
_FORKED_SKILL = re.compile(r'<forked-skill-launch>.*?"skillName":"([^"]+)"')
_PASTE_TAG = re.compile(r"</?pasted_content[^>\n]*>\n?")
# What the client or an editor adds around the user's words.
_ADDED = re.compile(r"<(system[-_]reminder|system[-_]instruction|ide_\w+)>.*?</\1>", re.DOTALL)
_ENTRY = re.compile(r"- (\S+?)(?::(?: (.*))?)?")


class _Input(msgspec.Struct):
    skill: Any = None


class _Block(msgspec.Struct):
    type: str = ""
    text: str = ""
    name: str = ""
    id: str = ""
    input: _Input | None = None
    tool_use_id: str = ""
    is_error: bool | None = None
    content: msgspec.Raw = msgspec.Raw()


class _Message(msgspec.Struct):
    content: str | list[_Block] = ""


class _Origin(msgspec.Struct):
    kind: str = "human"


class _Attachment(msgspec.Struct, rename="camel"):
    type: str = ""
    content: msgspec.Raw = msgspec.Raw()
    names: list[str] | None = None
    is_initial: bool = True
    prompt: str | list[_Block] = ""
    command_mode: str = "prompt"
    origin: _Origin | None = None


class _Entry(msgspec.Struct, rename="camel"):
    """The fields that matter. The decoder passes over the rest, and tool output, without building them."""

    type: str = ""
    uuid: str = ""
    timestamp: str = ""
    cwd: str = ""
    session_id: str = ""
    first_session_id: str = msgspec.field(default="", name="session_id")
    """A fork rewrites `sessionId` in its copies, and leaves this."""
    message: _Message | None = None
    attachment: _Attachment | None = None
    content: Any = None
    origin: _Origin | None = None
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    tool_denial_kind: str | None = None


_DECODER = msgspec.json.Decoder(_Entry)


def read(transcript: Transcript, lines: Iterable[bytes]) -> None:
    for line in lines:
        try:
            entry = _DECODER.decode(line)
            if entry.type in _READERS:
                transcript.session, transcript.cwd = entry.session_id or transcript.session, entry.cwd or transcript.cwd
                (_read_subagent if entry.is_sidechain else _READERS[entry.type])(transcript, entry)
                transcript.entries += entry.message is not None
        except (ValueError, RecursionError):
            continue


def _read_user(transcript: Transcript, entry: _Entry) -> None:
    content = entry.message.content if entry.message else ""
    turn = transcript.turns[-1] if transcript.turns else None
    if isinstance(content, list) and (results := [block for block in content if block.type == "tool_result"]):
        for result in results if turn and turn.loads else ():
            _note_result(transcript.turns[-1], result, entry)
        return
    text = _text(content)
    if text.startswith(_BASE_DIRECTORY):
        if turn:
            _note_folder(turn, text.partition("\n")[0].removeprefix(_BASE_DIRECTORY).strip())
    elif text.startswith("[Request interrupted by user"):
        if turn:
            turn.interrupted = True
    elif not (entry.is_meta or entry.is_compact_summary):
        _begin_turn(transcript, entry, text, entry.origin)


def _begin_turn(transcript: Transcript, entry: _Entry, text: str, origin: _Origin | None) -> None:
    text = _PASTE_TAG.sub("", _ADDED.sub("", text)).strip() if "<" in text else text.strip()
    if not text or text.startswith(_NOT_TYPED) or (origin and origin.kind != "human"):
        return
    if text.startswith("<command-") and (command := _COMMAND.search(text)):
        transcript.begin_turn(entry.uuid, entry.timestamp, f"/{command[1]} {command[2] or ''}", command[1])
    else:
        transcript.begin_turn(entry.uuid, entry.timestamp, text)


def _note_result(turn: Turn, result: _Block, entry: _Entry) -> None:
    load = next((load for load in turn.loads if load.call_id == result.tool_use_id and not load.by_command), None)
    if load and result.is_error:
        # Older releases have no field for it.
        if entry.tool_denial_kind == "user-rejected" or b"The user doesn't want to" in bytes(result.content):
            load.refused = True
        else:
            turn.loads.remove(load)


def _note_folder(turn: Turn, folder: str) -> None:
    """The client gives a skill's folder with its body. That alone tells a skill from any other /command."""
    if turn.command and not turn.answered:
        turn.loads.append(Load(turn.command, by_command=True, folder=folder))
    elif waiting := [load for load in turn.loads if not load.folder]:
        name = re.split(r"[/\\]", folder)[-1]
        next((load for load in waiting if load.skill.rpartition(":")[2] == name), waiting[-1]).folder = folder


def _read_assistant(transcript: Transcript, entry: _Entry) -> None:
    if not transcript.turns:
        return
    turn = transcript.turns[-1]
    if not turn.answered and entry.first_session_id:
        turn.session = entry.first_session_id
    turn.answered, turn.failed, turn.ended = True, entry.is_api_error_message, entry.timestamp
    for call in _calls(entry):
        turn.steps += 1
        turn.wrote |= call.name in _WRITING_TOOLS
        if skill := _skill_of(call):
            turn.loads.append(Load(skill, call_id=call.id, step=turn.steps))


def _read_attachment(transcript: Transcript, entry: _Entry) -> None:
    attachment = entry.attachment or _Attachment()
    if attachment.type == "skill_listing":
        listing = _listing(msgspec.json.decode(attachment.content, type=str), attachment.names)
        before = {} if attachment.is_initial else transcript.listings.get(transcript.listing, {})
        transcript.show_listing(before | listing)
    elif attachment.type == "queued_command" and attachment.command_mode == "prompt":
        _begin_turn(transcript, entry, _text(attachment.prompt), attachment.origin)


def _read_system(transcript: Transcript, entry: _Entry) -> None:
    if transcript.turns and isinstance(entry.content, str) and (forked := _FORKED_SKILL.search(entry.content)):
        transcript.turns[-1].command = forked[1]
        transcript.turns[-1].loads.append(Load(forked[1], by_command=True))


def _read_subagent(transcript: Transcript, entry: _Entry) -> None:
    """A subagent's prompt is the model's, so only its loads count."""
    transcript.parent = transcript.parent or ("" if transcript.turns else transcript.session)
    started = entry.timestamp if transcript.turns else transcript.state.setdefault("started", entry.timestamp)
    if entry.type == "assistant":
        calls = ((skill, call.id) for call in _calls(entry) if (skill := _skill_of(call)))
        transcript.delegated += [(started, Load(skill, call_id=call_id)) for skill, call_id in calls]
    elif transcript.delegated and entry.message and isinstance(content := entry.message.content, list):
        failed = {block.tool_use_id for block in content if block.is_error}
        transcript.delegated = [each for each in transcript.delegated if each[1].call_id not in failed]


_READERS = {"user": _read_user, "assistant": _read_assistant, "attachment": _read_attachment, "system": _read_system}


def _text(content: str | list[_Block]) -> str:
    return content if isinstance(content, str) else "\n".join(block.text for block in content if block.type == "text")


def _calls(entry: _Entry) -> list[_Block]:
    content = entry.message.content if entry.message else ""
    return [block for block in content if block.type == "tool_use"] if isinstance(content, list) else []


def _skill_of(call: _Block) -> str:
    skill = call.input.skill if call.name == "Skill" and call.input else None
    return skill.strip().removeprefix("/") if isinstance(skill, str) else ""


def _listing(content: str, names: list[str] | None) -> Listing:
    """A description can span lines, and one of those can look like an entry. Newer releases say which are."""
    listing: Listing = {}
    name = None
    for line in content.split("\n"):
        entry = _ENTRY.fullmatch(line)
        if entry and entry[1] not in listing and (names is None or entry[1] in names):
            listing[name := entry[1]] = entry[2] or ""
        elif name:
            listing[name] += f"\n{line}"
    return {name: description.strip() for name, description in listing.items()}


def _skill_folders(home: Path, name: str) -> Iterable[Path]:
    plugin, _, skill = name.rpartition(":")
    if not plugin:
        return [home / "skills" / name]
    versions = (version for market in _children(home / "plugins" / "cache") for version in _children(market / plugin))
    return [version / "skills" / skill for version in versions]


def _children(folder: Path) -> list[Path]:
    return sorted(folder.glob("*"), reverse=True)


CLIENT = Client(
    id=claude_code.HOST,
    title="Claude Code",
    home_variable="CLAUDE_CONFIG_DIR",
    home_name=".claude",
    folders=("projects",),
    recognises=lambda start: any(
        key in start for key in (b'"parentUuid"', b'"messageId"', b'"leafUuid"', b'"sessionId"')
    ),
    read=read,
    skill_folders=_skill_folders,
    built_ins={*claude_code.BUILT_IN_LINES, *claude_code.COMMANDS, "review", "schedule"},
    description=lambda skill: claude_code.view(skill).shown,
    is_manual=lambda skill: claude_code.view(skill).hidden_by == "disable-model-invocation",
)
