"""One arm of a paired run on an HTTP API. The model reads from the snapshots, so nothing reaches the disk."""

import posixpath
import time
from collections.abc import Mapping
from typing import Any

from skilldoctor.backends.base import CallError, Task, TaskResult, ToolCall
from skilldoctor.backends.budget import FREE
from skilldoctor.backends.sender import Body, Client, Parsed, Sender
from skilldoctor.backends.trial_tracker import ToolAnswer
from skilldoctor.skill.snapshot import File
from skilldoctor.util.text import plural

MAX_TOKENS = 16_000
MAX_REQUESTS_PER_TURN = 12
PAGE_CHARACTERS = 40_000

TOOL_NAME = "read_file"
TOOL_DESCRIPTION = "Reads one of the text files that the instructions list. There are no others."
TOOL_SCHEMA = {
    "type": "object",
    "properties": {
        "path": {"type": "string"},
        "offset": {"type": "integer", "description": "The character to start at, to read on in a long file."},
    },
    "required": ["path"],
    "additionalProperties": False,
}

_SKILL_FOLDER = "skill"
_SYSTEM = "You are an assistant. Do what the user asks, and give your whole answer in your last message."


def instructions(task: Task) -> str:
    """The system prompt of a task."""
    parts = [task.system or _SYSTEM]
    if task.inputs:
        parts.append("The user's files:\n" + "\n".join(file.path for file in task.inputs))
    if task.skill:
        parts.append(f"Follow this skill where it applies.\n\n{task.skill.main.body.strip()}")
        if task.skill.others:
            parts.append("The skill's files:\n" + "\n".join(f"{_SKILL_FOLDER}/{f.path}" for f in task.skill.others))
    return "\n\n".join(parts)


async def run(sender: Sender[Client, Parsed], task: Task, opening: Body) -> TaskResult:
    """Run a task. `opening` is what every request holds before the user's first turn."""
    files = _readable(task)
    messages: list[dict[str, Any]] = list(opening.get("messages", ()))
    replies, usage, steps = [], FREE, task.steps or MAX_REQUESTS_PER_TURN
    await sender.connection()  # Importing the SDK is no part of the first arm's time.
    started = time.monotonic()
    for said in task.turns:
        messages.append({"role": "user", "content": said})
        for _ in range(steps):
            reply, used = await sender.send(opening | {"messages": messages})
            usage, turn = usage + used, reply.turn
            turn.require_finished()
            messages += reply.continued([_read(call, files) for call in turn.calls])
            if not turn.calls:
                break
        else:
            raise CallError(f"the model was still reading files after {plural(steps, 'request')}")
        replies.append(turn.text)
    return TaskResult(tuple(replies), usage=usage, seconds=time.monotonic() - started)


def _readable(task: Task) -> dict[str, File]:
    """The files that the model may read, by path. A skill's own paths work too, unless an input has them."""
    others = task.skill.others if task.skill else ()
    files = {path: file for file in others for path in (file.path, f"{_SKILL_FOLDER}/{file.path}")}
    return files | {posixpath.normpath(file.path): file for file in task.inputs}


def _read(call: ToolCall, files: Mapping[str, File]) -> ToolAnswer:
    if call.name != TOOL_NAME:
        return ToolAnswer("There is no such tool.", failed=True)
    file = files.get(posixpath.normpath(str(call.input.get("path")).replace("\\", "/")))
    if file is None:
        return ToolAnswer("There is no such file.", failed=True)
    if file.problem or file.is_binary:
        return ToolAnswer("This file cannot be read as text.", failed=True)
    offset = call.input.get("offset")
    start = max(0, offset) if isinstance(offset, int) else 0
    end = start + PAGE_CHARACTERS
    more = f"\n[The file goes on at offset {end}.]" if end < len(file.text) else ""
    return ToolAnswer(file.text[start:end] + more or "[Nothing here.]")
