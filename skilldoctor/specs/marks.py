"""A prompt's pin and origin. Other tools use these keys for other things, so no value of theirs is an error."""

import unicodedata

from skilldoctor.specs import words
from skilldoctor.specs.model import Origin
from skilldoctor.specs.values import Value, fold


def mark_of(row: Value, key: str) -> Value | None:
    """Unlike `Value.find`, this lets a key be repeated."""
    return next((field for field in row.fields if fold(field.key) == key), None)


def pin_in(field: Value | None) -> bool | None:
    return words.label_of(field.node.value) if field and field.is_scalar else None


def origin_in(field: Value | None) -> Origin | None:
    word = fold(unicodedata.normalize("NFKC", field.node.value)).rstrip(".") if field and field.is_scalar else ""
    return next((origin for origin in Origin if origin == word), None)


def is_foreign(field: Value) -> bool:
    """Whether this `pinned` or `origin` holds a value that has no meaning here."""
    read = pin_in if fold(field.key) == "pinned" else origin_in
    return not field.is_null and read(field) is None


def is_map_for_marks(row: Value) -> bool:
    """Whether the row would be plain text, were it not for its pin or its origin."""
    keys = {field.key for field in row.fields}
    return {"prompt"} < keys <= {"prompt", *words.MARKS}
