"""One arm of a paired run. The model reads files from the snapshots, so nothing it asks for reaches the disk."""

import posixpath
import time
from collections.abc import Mapping
from typing import Any

from skilldoctor.backends.anthropic.api import Api
from skilldoctor.backends.anthropic.reply import tool_result
from skilldoctor.backends.anthropic.trials import CACHED
from skilldoctor.backends.base import CallError, Task, TaskResult, ToolCall
from skilldoctor.backends.budget import FREE
from skilldoctor.skill.snapshot import File
from skilldoctor.util.text import plural

MAX_TOKENS = 16_000
MAX_REQUESTS_PER_TURN = 12
PAGE_CHARACTERS = 40_000

_SKILL_FOLDER = "skill"
_SYSTEM = "You are an assistant. Do what the user asks, and give your whole answer in your last message."
_TOOL = {
    "name": "read_file",
    "description": "Reads one of the text files that the instructions list. There are no others.",
    "input_schema": {
        "type": "object",
        "properties": {
            "path": {"type": "string"},
            "offset": {"type": "integer", "description": "The character to start at, to read on in a long file."},
        },
        "required": ["path"],
        "additionalProperties": False,
    },
}


def opening(task: Task, model: str) -> dict[str, Any]:
    """Every request of the task, apart from its messages."""
    parts = [task.system or _SYSTEM]
    if task.inputs:
        parts.append("The user's files:\n" + "\n".join(file.path for file in task.inputs))
    if task.skill:
        parts.append(f"Follow this skill where it applies.\n\n{task.skill.main.body.strip()}")
        if task.skill.others:
            parts.append("The skill's files:\n" + "\n".join(f"{_SKILL_FOLDER}/{f.path}" for f in task.skill.others))
    system = [{"type": "text", "text": "\n\n".join(parts)} | CACHED]
    return {"model": model, "max_tokens": MAX_TOKENS, "system": system, "tools": [_TOOL]}


async def run_task(api: Api, task: Task, model: str) -> TaskResult:
    body, files = opening(task, model), _readable(task)
    messages: list[dict[str, Any]] = []
    replies, usage, steps = [], FREE, task.steps or MAX_REQUESTS_PER_TURN
    await api.connection()  # Importing the SDK is no part of the first arm's time.
    started = time.monotonic()
    for turn in task.turns:
        messages.append({"role": "user", "content": turn})
        for _ in range(steps):
            reply, used = await api.send(body | {"messages": messages})
            usage += used
            reply.turn.require_finished()
            if reply.content:  # The API refuses an empty turn.
                messages.append(reply.message)
            if not reply.calls:
                break
            messages.append({"role": "user", "content": [_read(call, files) for call in reply.calls]})
        else:
            raise CallError(f"the model was still reading files after {plural(steps, 'request')}")
        replies.append(reply.text)
    return TaskResult(tuple(replies), usage=usage, seconds=time.monotonic() - started)


def _readable(task: Task) -> dict[str, File]:
    """The files that the model may read, by path. A skill's own paths work too, unless an input has them."""
    others = task.skill.others if task.skill else ()
    files = {path: file for file in others for path in (file.path, f"{_SKILL_FOLDER}/{file.path}")}
    return files | {posixpath.normpath(file.path): file for file in task.inputs}


def _read(call: ToolCall, files: Mapping[str, File]) -> dict[str, Any]:
    if call.name != _TOOL["name"]:
        return tool_result(call, "There is no such tool.", failed=True)
    file = files.get(posixpath.normpath(str(call.input.get("path")).replace("\\", "/")))
    if file is None:
        return tool_result(call, "There is no such file.", failed=True)
    if file.problem or file.is_binary:
        return tool_result(call, "This file cannot be read as text.", failed=True)
    offset = call.input.get("offset")
    start = max(0, offset) if isinstance(offset, int) else 0
    end = start + PAGE_CHARACTERS
    more = f"\n[The file goes on at offset {end}.]" if end < len(file.text) else ""
    return tool_result(call, file.text[start:end] + more or "[Nothing here.]")
