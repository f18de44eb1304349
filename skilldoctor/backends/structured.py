"""Structured output: the schema of a request, and the JSON in its reply."""

from typing import Any

import msgspec

from skilldoctor.backends.base import CallError
from skilldoctor.backends.retry import quote_message
from skilldoctor.util.json_reply import find_json


def parse_answer(text: str) -> Any:
    """The JSON value of a reply. A server that does not enforce the format tends to put some words around it."""
    try:
        match = find_json(text)
        # msgspec also refuses what could not be stored: half a surrogate pair, or a number out of range.
        return msgspec.json.decode(text[match.start : match.end])
    except (ValueError, RecursionError) as error:
        raise CallError(f"the model's answer is not JSON: '{quote_message(text)}'") from error


def object_schema(**properties: Any) -> dict[str, Any]:
    """An object's JSON schema. Every property is required and no other is allowed, as the API demands."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
