"""Where findings lie, for the tools that point at a file, and the source lines around them."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.checks.finding import Finding
from skilldoctor.report.safe import safe, safe_lines
from skilldoctor.skill.snapshot import Skill

if TYPE_CHECKING:  # The scanner would add 100 ms to the app's launch.
    from skilldoctor.scan.scanner import Scan

EXCERPT_WIDTH = 200

FileLocation = Path | str
"""A file on this machine, or the name of one in an archive or a repository."""


@dataclass(frozen=True)
class LocatedFinding:
    """A finding with the file that it lies in, and the other files that it concerns."""

    finding: Finding
    place: FileLocation
    skill: Skill | None = None
    """None for a finding about the library."""
    others: tuple[FileLocation, ...] = ()


@dataclass(frozen=True)
class SourceLine:
    """A line of an excerpt, cut around the span that a finding marks."""

    number: int
    before: str
    marked: str = ""
    after: str = ""


def locate_findings(scan: "Scan") -> list[LocatedFinding]:
    """Every finding of a scan, worst first, since a host that shows only so many keeps the first."""
    cards = zip(scan.cards, scan.distinct, strict=True)
    own = [LocatedFinding(f, _place(card.skill, f.file), card.skill) for card, found in cards for f in found]
    return sorted([*own, *_across(scan)], key=lambda each: each.finding.severity.rank)


def relative_path(place: FileLocation, root: Path) -> str:
    """The path from `root`, with forward slashes and with secrets masked."""
    if isinstance(place, str):
        return safe(place)
    try:
        return safe(Path(os.path.relpath(place, root)).as_posix())
    except ValueError:  # It is on another drive.
        return safe(place.as_posix())


def source_lines(found: Finding, skill: Skill | None) -> list[str]:
    """The masked lines of the finding's file. Empty when it points at none of them."""
    file = skill.by_path.get(found.file) if skill and found.line else None
    lines = safe_lines(file) if file and not file.is_binary else []
    return lines if (found.line or 0) <= len(lines) else []


def excerpt(found: Finding, skill: Skill | None, around: int = 0) -> list[SourceLine]:
    """The finding's line, and `around` lines on each side, without the blank ones."""
    if not found.line or not (lines := source_lines(found, skill)):
        return []
    if not found.columns and lines[found.line - 1].strip() in ("", "---"):
        return []  # It is about something that the file lacks.
    numbers = range(max(1, found.line - around), min(len(lines), found.line + around) + 1)
    return [
        _window(number, lines[number - 1], found.columns if number == found.line else None)
        for number in numbers
        if lines[number - 1].strip()
    ]


def _window(number: int, text: str, columns: tuple[int, int] | None) -> SourceLine:
    first, last = (columns[0] - 1, columns[1] - 1) if columns else (0, 0)
    start = max(0, first - EXCERPT_WIDTH // 3) if len(text) > EXCERPT_WIDTH else 0
    end = start + EXCERPT_WIDTH
    last = min(last, end)
    marked = "".join(f"<U+{ord(c):04X}>" if unicodedata.category(c) == "Cf" else c for c in text[first:last])
    return SourceLine(number, "…" * bool(start) + text[start:first], marked, text[last:end] + "…" * (len(text) > end))


def _place(skill: Skill, file: str) -> FileLocation:
    if skill.origin:
        return skill.origin if skill.loose else f"{skill.origin}/{file}"
    return skill.folder / file


def _across(scan: "Scan") -> Iterator[LocatedFinding]:
    """Even a finding about a whole folder goes on a skill's file, because only a file can be annotated."""
    mains = {card.skill.path: _place(card.skill, card.skill.main.path) for card in scan.cards}
    for found in scan.findings:
        first, *rest = [mains.get(path) for path in found.skills] or [None]
        unscored = Path(os.path.abspath(found.file)) if os.path.lexists(os.path.dirname(found.file) or ".") else None
        yield LocatedFinding(found, first or unscored or found.file, others=tuple(filter(None, rest)))
