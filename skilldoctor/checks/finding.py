"""What a rule reports."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

UNNAMED = ""
"""In `Hit.shown_for`, a run that names no host."""


class Severity(StrEnum):
    """How much a finding matters."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        """Lower is worse."""
        return list(Severity).index(self)


@dataclass(frozen=True)
class Replacement:
    """New text for the characters from `start` to `end` of a file, which hold `old`."""

    file: str
    """Relative to the skill. It may lie outside, as a plugin's manifest does."""
    start: int
    end: int
    old: str
    new: str


@dataclass(frozen=True)
class Fix:
    """A change that mends a finding."""

    title: str
    """What it does, as an order: "Put the value in quotes"."""
    edits: tuple[Replacement, ...] = ()
    safe: bool = False
    """It surely does what the author meant, so `check --fix` applies it unread."""
    make_executable: str | None = None
    rename: tuple[str, str] | None = None


@dataclass(frozen=True)
class Hit:
    """One place where a rule applies. The engine fills in the rest from the rule."""

    message: str
    line: int | None = None
    file: str | None = None
    """Relative to the skill. None is its SKILL.md."""
    columns: tuple[int, int] | None = None
    """The part of the line to mark, counted from 1; the end is exclusive."""
    help: str | None = None
    severity: Severity | None = None
    hosts: tuple[str, ...] = ()
    """The hosts that this breaks. Empty when the fault has nothing to do with the host."""
    skills: tuple[Path, ...] = ()
    """For a rule about a library, the skills concerned."""
    rejected_by: tuple[str, ...] = ()
    """For a fault that matters on every host, those that make it an error when the user names them."""
    fix: Fix | None = None
    shown_for: tuple[str, ...] = ()
    """If given, it is reported only when one of these hosts is named. This does not change its severity."""


@dataclass(frozen=True)
class Finding:
    """A hit with its rule's details filled in, and its severity settled for the hosts chosen."""

    rule: str
    severity: Severity
    file: str
    line: int | None
    message: str
    help: str
    hosts: tuple[str, ...] = ()
    columns: tuple[int, int] | None = None
    skills: tuple[Path, ...] = ()
    reason: str = ""
    """Why such a fault matters."""
    fix: Fix | None = None

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file
