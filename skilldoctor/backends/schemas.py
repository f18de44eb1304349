"""JSON Schemas for structured output."""

from typing import Any


def object_of(**properties: Any) -> dict[str, Any]:
    """Every property is required and no other is allowed, as the API demands."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
