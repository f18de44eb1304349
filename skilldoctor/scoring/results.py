"""What scoring gives, whichever the rubric."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.skill.snapshot import Skill

TOP_SUGGESTIONS = 6
"""How many a reader is shown."""


class Status(StrEnum):
    PASS = "pass"
    PARTIAL = "partial"
    FAIL = "fail"
    UNJUDGED = "not_judged"

    @classmethod
    def of(cls, share: float | None) -> "Status":
        if share is None:
            return cls.UNJUDGED
        return cls.PASS if share >= 0.85 else cls.PARTIAL if share >= 0.4 else cls.FAIL


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a measure or a model says of one check."""

    share: float | None
    """None when it cannot be told."""
    note: str = ""
    help: str = ""


@dataclass(frozen=True, slots=True)
class CheckScore:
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
    def status(self) -> Status:
        return Status.of(self.share)


@dataclass(frozen=True, slots=True)
class DimensionScore:
    id: str
    title: str
    title_zh: str
    checks: tuple[CheckScore, ...]

    @property
    def share(self) -> float | None:
        judged = [(check.weight, check.share) for check in self.checks if check.share is not None]
        return sum(weight * share for weight, share in judged) / sum(w for w, _ in judged) if judged else None

    @property
    def status(self) -> Status:
        return Status.of(self.share)


@dataclass(frozen=True)
class PillarScore:
    id: str
    title: str
    score: float | None
    """None when nothing in the pillar was judged."""
    max: float
    title_zh: str = ""
    dimensions: tuple[DimensionScore, ...] = ()

    def checks(self) -> Iterator[CheckScore]:
        return (check for dimension in self.dimensions for check in dimension.checks)


@dataclass(frozen=True, slots=True)
class Suggestion:
    points: float
    """What the score would gain from this alone."""
    title: str
    help: str
    rule: str
    """A rule's id, or a check's when there is no finding."""
    pillar: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Package:
    """A skill together with the skills inside it."""

    score: float
    """The sum of the members' scores, times both factors. It grows with their number."""
    mean: int
    grade: str
    members: int
    integrity: float
    redundancy: float


@dataclass(frozen=True)
class Scorecard:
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
    package: Package | None = None
    rubric_title: str = ""
    rubric_title_zh: str = ""

    def light(self, *facts: object) -> "Scorecard":
        """A big library would not fit in memory whole. Reports need only the files that have findings."""
        return replace(self, skill=self.skill.keeping({finding.file for finding in self.findings}, *facts))

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def checks(self) -> Iterator[CheckScore]:
        return (check for pillar in (*self.pillars, *self.bonus) for check in pillar.checks())

    @property
    def unjudged(self) -> tuple[CheckScore, ...]:
        """Checks that apply and are no part of the score, since they need a model or an outside fact."""
        return tuple(check for check in self.checks() if check.share is None)
