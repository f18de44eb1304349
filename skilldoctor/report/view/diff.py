"""What differs between two texts: by line, and within changed lines by word."""

import difflib
import re
from dataclasses import dataclass

from skilldoctor.report.safe import safe_lines
from skilldoctor.skill.snapshot import SKILL_FILE, File

CONTEXT = 1

_WORD = re.compile(r"\s+|[\u3000-\u9fff\uac00-\ud7af]|[^\W\u3000-\u9fff\uac00-\ud7af]+|.", re.DOTALL)
# Matching words is quadratic. Past this many, a block is marked whole.
_MOST_WORDS = 4000


@dataclass(frozen=True)
class DiffLine:
    """A numbered line of one side of a diff."""

    number: int
    pieces: tuple[tuple[str, bool], ...]
    """The text, each piece with whether it changed."""


@dataclass(frozen=True)
class DiffBlock:
    """Lines that are equal on both sides, or that replace one another."""

    old: tuple[DiffLine, ...]
    new: tuple[DiffLine, ...]
    changed: bool


def hunks(old: bytes, new: bytes) -> list[list[DiffBlock]]:
    """The changed blocks, grouped with their context, and with secrets masked."""
    before, after = _lines(old), _lines(new)
    return [
        [_block(before[a:b], after[c:d], a + 1, c + 1, tag != "equal") for tag, a, b, c, d in group]
        for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT)
    ]


def unified(old: bytes, new: bytes, name: str = SKILL_FILE, new_name: str | None = None) -> str:
    """A plain patch, with secrets masked."""
    rows = difflib.unified_diff(_lines(old), _lines(new), name, new_name or f"{name}.proposed", n=CONTEXT, lineterm="")
    return "".join(f"{row}\n" for row in rows)


def _lines(data: bytes) -> list[str]:
    lines = safe_lines(File(SKILL_FILE, data))
    return lines if lines[-1] else lines[:-1]


def _block(old: list[str], new: list[str], old_start: int, new_start: int, changed: bool) -> DiffBlock:
    before, after = _WORD.findall("\n".join(old)), _WORD.findall("\n".join(new))
    old_marks, new_marks = [changed] * len(before), [changed] * len(after)
    if changed and max(len(before), len(after)) <= _MOST_WORDS:
        # Text that was only wrapped anew has not changed.
        old_keys, new_keys = ([" " if word.isspace() else word for word in words] for words in (before, after))
        for a, b, size in difflib.SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_matching_blocks():
            # A lone space or "the" between two changes would only break the mark into confetti.
            if len("".join(before[a : a + size]).strip()) > 3 or a == b == 0:
                old_marks[a : a + size] = new_marks[b : b + size] = [False] * size
    return DiffBlock(
        _split(before, old_marks, old_start, len(old)), _split(after, new_marks, new_start, len(new)), changed
    )


def _split(words: list[str], marks: list[bool], start: int, count: int) -> tuple[DiffLine, ...]:
    rows: list[list[tuple[str, bool]]] = [[]]
    for word, marked in zip(words, marks, strict=True):
        first, *rest = word.split("\n")
        rows[-1].append((first, marked))
        rows += [[(piece, False)] for piece in rest]
    return tuple(DiffLine(start + index, tuple(row)) for index, row in enumerate(rows[:count]))
