"""Structured output: the schema of a request, and the JSON in its reply."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from skilldoctor.backends.base import Backend, CallError, CompletionRequest
from skilldoctor.backends.retry import quote_message
from skilldoctor.util.json_reply import find_json

Result = TypeVar("Result")
TRY_AGAIN = "Try again or with a larger --model"


def another_writer(command: str) -> str:
    """What to do when a model gives no usable answer. It names the command, since another may have been running."""
    return f"{TRY_AGAIN}, or have any chat model answer `skilldoctor {command} SKILL --export-prompt`"


class BadAnswer(CallError):
    """A reply is not the JSON that was asked for. The message says how, in words that the model can act on."""


async def complete_json(backend: Backend, request: CompletionRequest, read: Callable[[Any], Result]) -> Result:
    """Ask for JSON, and return what `read` makes of it. A bad answer is asked for once more, with its fault named.

    Many servers ignore the schema, so the request states its shape too, and `read` raises BadAnswer for a wrong one.
    """
    shape = json.dumps(_example(request.schema or {}), ensure_ascii=False)
    request = replace(request, system=f"{request.system}\n\nAnswer with one JSON object only, of this shape: {shape}")
    try:
        return read(parse_answer((await backend.complete(request)).text))
    except BadAnswer as fault:
        again = f"{request.system}\n\nYour last answer to this could not be used: {fault}. Answer again, in that shape."
    return read(parse_answer((await backend.complete(replace(request, system=again))).text))


def _example(schema: Mapping[str, Any]) -> Any:
    """A value with this schema's keys, which small models follow better than the schema itself."""
    if "properties" in schema:
        return {name: _example(each) for name, each in schema["properties"].items()}
    if "items" in schema:
        return [_example(schema["items"])]
    return next(iter(schema.get("enum", ())), 0 if schema.get("type") in ("number", "integer") else "...")


def parse_answer(text: str) -> Any:
    """The JSON value in a reply, which may stand among words or in a code block."""
    try:
        match = find_json(text)
        # msgspec also refuses what could not be stored: half a surrogate pair, or a number out of range.
        return msgspec.json.decode(text[match.start : match.end])
    except (ValueError, RecursionError) as error:
        raise BadAnswer(f"the answer is not JSON: '{quote_message(text)}'") from error


def object_schema(**properties: Any) -> dict[str, Any]:
    """An object's JSON schema. Every property is required and no other is allowed, as the API demands."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
