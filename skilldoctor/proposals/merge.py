"""Carrying a change over to a file that its author has edited since. Their edit always survives."""

import difflib
from typing import NamedTuple

from skilldoctor.proposals.editing import with_description
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


class _Change(NamedTuple):
    start: int
    end: int
    """Lines of the common ancestor, counted from 0; the end is exclusive."""
    text: bytes


class Conflict(UserError):
    pass


def carry_over(old: bytes, new: bytes, current: Skill) -> bytes:
    """Make the change from `old` to `new` in the skill as it is now."""
    if with_endings_of(old, new) == new and with_endings_of(current.main.data, old) != old:
        # A checkout may have changed every line ending, which is no edit of any line.
        old, new = with_endings_of(current.main.data, old), with_endings_of(current.main.data, new)
    if current.main.data in (old, new):
        return new
    before, after = current.with_source(old), current.with_source(new)
    if _written(before) != _written(after) and current.description not in (before.description, after.description):
        field = current.frontmatter.get("description")
        raise Conflict("you have edited the description since", current.file, field.line if field else None)
    try:
        merged = current.with_source(_merge_lines(old, new, current))
    except Conflict:
        # The same line may differ only in its ending or its quotes.
        if without_description(before) != without_description(after):
            raise
        if before.description != after.description == current.description:
            return current.main.data
        return with_description(current, after.description).main.data
    if merged.frontmatter.error and not (current.frontmatter.error or after.frontmatter.error):
        raise Conflict("the frontmatter would not be valid, given what you have edited since", current.file)
    return merged.main.data


def with_endings_of(model: bytes, data: bytes) -> bytes:
    """`data` with the line endings of `model`, if each of them has only one kind."""
    ours, theirs = _ending(data), _ending(model)
    return data.replace(ours, theirs) if ours and theirs else data


def _ending(data: bytes) -> bytes | None:
    if b"\0" in data or b"\n" not in data:  # In UTF-16 a line ending is other bytes.
        return None
    return {0: b"\n", data.count(b"\n"): b"\r\n"}.get(data.count(b"\r\n"))


def _written(skill: Skill) -> str | None:
    field = skill.frontmatter.get("description")
    return field.span.of(skill.main.text) if field else None


def without_description(skill: Skill) -> tuple[str, str]:
    """The text before the description's value, and the text after it."""
    field, text = skill.frontmatter.get("description"), skill.main.text
    return (text[: field.span.start], text[field.span.end :]) if field else (text, "")


def _merge_lines(old: bytes, new: bytes, current: Skill) -> bytes:
    base = old.splitlines(keepends=True)
    merged: list[bytes] = []
    last = _Change(-1, 0, b"")
    for change in sorted(_changes(base, new) | _changes(base, current.main.data)):
        # Two changes that start at one place have no right order.
        if change.start < last.end or change.start == last.start:
            raise Conflict("you have edited the same lines since", current.file, change.start + 1)
        merged += [*base[last.end : change.start], change.text]
        last = change
    return b"".join([*merged, *base[last.end :]])


def _changes(base: list[bytes], changed: bytes) -> set[_Change]:
    lines = changed.splitlines(keepends=True)
    opcodes = difflib.SequenceMatcher(None, base, lines).get_opcodes()
    return {_Change(a, b, b"".join(lines[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"}
