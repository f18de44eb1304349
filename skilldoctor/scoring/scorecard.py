"""From a snapshot to its findings, pillars and grade."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skilldoctor.checks.engine import Audit, Selection, audit
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.errors import UserError
from skilldoctor.scoring.rubric import Pillar, Rubric
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class PillarScore:
    id: str
    title: str
    score: float | None
    """None when nothing in the pillar was judged."""
    max: float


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

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)


def score(
    skill: Skill,
    rubric: Rubric,
    selection: Selection,
    only: Sequence[str] = (),
    audit: Callable[[Skill, Selection], Audit] = audit,
) -> Scorecard:
    """`only` names the pillars to judge. The others leave the denominator. `audit` may answer from a cache."""
    judged = _judged(rubric, only)
    result = audit(skill, replace(selection, themes=frozenset(theme for pillar in judged for theme in pillar.themes)))
    pillars = tuple(
        PillarScore(p.id, p.title, _points(p, rubric, result.findings) if p in judged else None, p.max)
        for p in rubric.pillars
    )
    total = 100 * sum(pillar.score or 0 for pillar in pillars) / sum(pillar.max for pillar in judged)
    errors = [skill_rules()[found.rule] for found in result.findings if found.severity is Severity.ERROR]
    unsafe = [(rubric.caps.gate, rule.id) for rule in errors if rule.theme == SECURITY]
    caps = [*unsafe, *((rubric.caps.fatal, rule.id) for rule in errors if rule.fatal)]
    cap, capped_by = min(caps) if caps else (100, None)
    # Scaled and not clipped, so that mending any other defect still shows.
    points = math.floor(total * cap / 100 + 1e-9)
    grade = rubric.grade(points)
    return Scorecard(skill, rubric.id, points, grade, not unsafe, capped_by, pillars, result.findings, result.hidden)


def _judged(rubric: Rubric, only: Sequence[str]) -> tuple[Pillar, ...]:
    known = [pillar.id for pillar in rubric.pillars]
    for name in only:
        if name not in known:
            raise UserError(f"the {rubric.id} rubric has no pillar named {name}. Choose from: {', '.join(known)}")
    return tuple(pillar for pillar in rubric.pillars if not only or pillar.id in only)


def _points(pillar: Pillar, rubric: Rubric, findings: Sequence[Finding]) -> float:
    """Each rule takes a share of what is left, so every defect costs something and none can go below zero."""
    repeats = Counter((f.rule, f.severity) for f in findings if skill_rules()[f.rule].theme in pillar.themes)
    left = 1.0
    for (rule, severity), count in repeats.items():
        # One habit shown in twenty places costs less than two separate faults.
        left *= (1 - rubric.deductions[severity]) ** (skill_rules()[rule].weight * (2 - 1 / math.sqrt(count)))
    return round(pillar.max * left, 1)
