"""Carrying a change over to a file that its author has edited since. Their edit always survives."""

import difflib
from typing import NamedTuple

from skilldoctor.errors import UserError
from skilldoctor.repair.editing import with_description
from skilldoctor.skill.snapshot import Skill


class _Change(NamedTuple):
    start: int
    end: int
    """Lines of the common ancestor, counted from 0; the end is exclusive."""
    text: bytes


class Conflict(UserError):
    pass


def carry_over(old: bytes, new: bytes, current: Skill) -> bytes:
    """Make the change from `old` to `new` in the skill as it is now."""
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
        if _without_description(before) != _without_description(after):
            raise
        return with_description(current, after.description).main.data
    if merged.frontmatter.error and not (current.frontmatter.error or after.frontmatter.error):
        raise Conflict("the frontmatter would not be valid, given what you have edited since", current.file)
    return merged.main.data


def _written(skill: Skill) -> str | None:
    field = skill.frontmatter.get("description")
    return field.span.of(skill.main.text) if field else None


def _without_description(skill: Skill) -> tuple[str, str]:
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
