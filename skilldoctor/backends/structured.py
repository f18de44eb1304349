"""The JSON in a reply to a question that had a schema."""

import re
from typing import Any

import msgspec

from skilldoctor.backends.base import CallError
from skilldoctor.backends.retry import quote

# A server that does not enforce the format tends to answer in a code block, with some words around it.
_FENCED = re.compile(r"^```(?:json)?\r?\n(.*)```", re.DOTALL | re.MULTILINE)


def parse_answer(text: str) -> Any:
    fenced = _FENCED.search(text.strip())
    try:
        return msgspec.json.decode(fenced[1] if fenced else text)
    except (ValueError, RecursionError) as error:
        raise CallError(f"the model's answer is not JSON: '{quote(text)}'") from error


def object_of(**properties: Any) -> dict[str, Any]:
    """Every property is required and no other is allowed, as the API demands."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
