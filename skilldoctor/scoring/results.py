"""What scoring gives, whichever the rubric."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

import msgspec

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.skill.snapshot import Skill

TOP_SUGGESTIONS = 6
"""How many a reader is shown."""


class CheckStatus(StrEnum):
    """A share of the marks, as a word."""

    PASS = "pass"
    PARTIAL = "partial"
    FAIL = "fail"
    UNJUDGED = "not_judged"

    @classmethod
    def of(cls, share: float | None) -> "CheckStatus":
        if share is None:
            return cls.UNJUDGED
        return cls.PASS if share >= 0.85 else cls.PARTIAL if share >= 0.4 else cls.FAIL


@dataclass(frozen=True, slots=True)
class CheckOutcome:
    """What a metric or a model says of one check. The share is None when it cannot tell."""

    share: float | None
    note: str = ""
    help: str = ""


# A big library has tens of thousands of these, and a Struct is several times quicker to make and to pickle.
class CheckScore(msgspec.Struct, frozen=True):
    """The share of its weight that one check earned, or None when it is unscored."""

    id: str
    title: str
    title_zh: str
    kind: str
    """`rule`, `measure` or `question`."""
    weight: float
    share: float | None
    note: str = ""
    """What was found, or why it is not judged."""

    @property
    def status(self) -> CheckStatus:
        return CheckStatus.of(self.share)


class DimensionScore(msgspec.Struct, frozen=True):
    """The scores of one dimension's checks."""

    id: str
    title: str
    title_zh: str
    checks: tuple[CheckScore, ...]

    @property
    def share(self) -> float | None:
        scored = [(check.weight, check.share) for check in self.checks if check.share is not None]
        return sum(weight * share for weight, share in scored) / sum(w for w, _ in scored) if scored else None

    @property
    def status(self) -> CheckStatus:
        return CheckStatus.of(self.share)


@dataclass(frozen=True)
class PillarScore:
    """The points that one pillar earned, or None when nothing in it was scored."""

    id: str
    title: str
    score: float | None
    max: float
    title_zh: str = ""
    dimensions: tuple[DimensionScore, ...] = ()

    def checks(self) -> Iterator[CheckScore]:
        return (check for dimension in self.dimensions for check in dimension.checks)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One thing to fix, and the points that the score would gain from that alone."""

    points: float
    title: str
    help: str
    rule: str
    """A rule's id, or a check's when there is no finding."""
    pillar: str
    finding: Finding | None = None


@dataclass(frozen=True)
class PackageScore:
    """The score of a skill together with the skills inside it."""

    score: float
    """The sum of the members' scores, times both factors. It grows with their number."""
    mean: int
    grade: str
    members: int
    integrity: float
    redundancy: float


@dataclass(frozen=True)
class Scorecard:
    """A skill's score, grade and findings under one rubric."""

    skill: Skill
    rubric: str
    score: int
    grade: str
    gate_passed: bool
    capped_by: str | None
    """The rule whose error holds the score down, whatever the pillars add up to."""
    pillars: tuple[PillarScore, ...]
    findings: tuple[Finding, ...]
    hidden: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...] = ()
    """The most points first."""
    skill_type: str = "atomic"
    children: tuple["Scorecard", ...] = ()
    bonus: tuple[PillarScore, ...] = ()
    """Pillars outside the total."""
    package: PackageScore | None = None
    rubric_title: str = ""
    rubric_title_zh: str = ""

    def light(self, *facts: object) -> "Scorecard":
        """A copy with only the files that have findings, since a big library would not fit in memory whole."""
        return replace(self, skill=self.skill.keeping({finding.file for finding in self.findings}, *facts))

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def checks(self) -> Iterator[CheckScore]:
        return (check for pillar in (*self.pillars, *self.bonus) for check in pillar.checks())

    @property
    def unjudged(self) -> tuple[CheckScore, ...]:
        """Checks that apply and are no part of the score, since they need a model or an outside fact."""
        return tuple(check for check in self.checks() if check.share is None)
