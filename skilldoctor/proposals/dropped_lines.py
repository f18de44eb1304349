"""The lines of a SKILL.md that accepting a proposal would remove."""

import difflib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import decode_saved, plural


class DroppedLine(NamedTuple):
    """A line that is in the file and not in what replaces it. Secrets in its text are masked."""

    line: int
    text: str


def dropped_lines(skill: Skill, result: bytes, *, with_description: bool) -> tuple[DroppedLine, ...]:
    """The lines that `result` would remove. Blank ones do not count, nor any that only move or change ending."""
    text = decode_saved(skill.main.data, "replace")
    old, new = _rows(text), _rows(decode_saved(result, "replace"))
    missing = Counter(old) - Counter(new)
    field = None if with_description else skill.frontmatter.get("description")
    description = range(field.line - 1, skill.main.positions.line(field.span.end)) if field else range(0)
    gone = []
    for tag, start, end, _, _ in difflib.SequenceMatcher(None, old, new).get_opcodes():
        for index in range(start, end) if tag != "equal" else ():
            if old[index] and missing[old[index]] and index not in description:
                missing[old[index]] -= 1
                gone.append(index)
    masked = _rows(redact(text)) if gone else []
    return tuple(DroppedLine(index + 1, masked[index]) for index in gone)


def describe_dropped(lines: Sequence[DroppedLine], verb: str, most: int | None = None) -> str:
    """A warning that lists the lines. `verb` opens the sentence that their count ends."""
    rows = [f"  {each.line:>3}  {each.text}" for each in lines[:most]]
    if len(rows) < len(lines):
        rows.append(f"  and {len(lines) - len(rows):,} more, which the diff shows")
    why = "There is no record of what this exact proposal was made from, so check that no later edit of yours is lost."
    return "\n".join([f"{why} {verb} {plural(len(lines), 'line')}:", *rows])


def _rows(text: str) -> list[str]:
    return [row.rstrip() for row in text.split("\n")]
