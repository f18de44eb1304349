"""From a snapshot to its findings, pillars and grade."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from skilldoctor.checks.engine import Audit, Selection, audit
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.checks.rules.publishing.declared import declared
from skilldoctor.scoring.facts import NO_FACTS, Facts
from skilldoctor.scoring.measures import MEASURES, Known
from skilldoctor.scoring.package import members, nested_files, package
from skilldoctor.scoring.results import PillarScore, Scorecard, Suggestion, Verdict
from skilldoctor.scoring.schema import Check, Pillar, Rubric
from skilldoctor.scoring.sheet import Sheet, count_repeats
from skilldoctor.scoring.suggestions import suggest
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

__all__ = ["PillarScore", "Scorecard", "Suggestion", "questions", "score"]

Auditor = Callable[[Skill, Selection], Audit]

# That a member lies inside another skill, or has no folder, is what makes it a member.
_NOT_FOR_MEMBERS = frozenset({"loose-file", "link-leaves-skill"})


def score(
    skill: Skill,
    rubric: Rubric,
    selection: Selection,
    only: Sequence[str] = (),
    audit: Auditor = audit,
    *,
    skill_type: str | None = None,
    facts: Facts = NO_FACTS,
    answers: Mapping[str, Verdict] | None = None,
) -> Scorecard:
    """`only` names the pillars to judge. The others leave the denominator. A review adds findings by `audit`."""
    judged = _judged(rubric, only)
    selection = _selection(selection, rubric, judged, narrowed=bool(only))
    inner = replace(selection, ignore=selection.ignore | _NOT_FOR_MEMBERS)
    children = [
        _card(Known(member, facts, (), _category(skill, rubric)), rubric, judged, audit(member, inner), "atomic", {})
        for member in (members(skill, loose=rubric.package) if rubric.children or rubric.package else ())
    ]
    known = Known(skill, facts, children, _category(skill, rubric))
    card = _card(known, rubric, judged, audit(skill, selection), skill_type or _type(skill), answers or {})
    if not children and not rubric.package:
        return card
    light = tuple(each.light() for each in children)
    return replace(card, children=light, package=package(card, children, rubric) if rubric.package else None)


def questions(skill: Skill, rubric: Rubric, only: Sequence[str] = (), skill_type: str | None = None) -> list[Check]:
    """Those whose answers `score` would count."""
    sheet = Sheet(rubric, _judged(rubric, only), (skill_type or _type(skill), _category(skill, rubric) or ""), {}, {})
    return [check for pillar in sheet.pillars for check in sheet.applying(pillar.all_checks()) if check.ask]


def _card(
    known: Known, rubric: Rubric, judged: Sequence[Pillar], found: Audit, kind: str, answers: Mapping[str, Verdict]
) -> Scorecard:
    findings = _regraded(found.findings, rubric.severities)
    measured = {
        part.id: MEASURES[part.measure](known)
        for pillar in (judged if rubric.measures else ())
        for part in pillar.with_checks()
        if part.measure
    }
    sheet = Sheet(rubric, judged, (kind, known.category or ""), {**answers, **measured}, count_repeats(findings))
    if (total := sheet.total()) is None:
        raise UserError(
            f"nothing in {', '.join(pillar.id for pillar in judged)} can be scored from the files alone. "
            "`skilldoctor review` has a model answer the questions, and a bonus is outside the score"
        )
    errors = [skill_rules()[finding.rule] for finding in findings if finding.severity is Severity.ERROR]
    unsafe = [(rubric.caps.gate, rule.id) for rule in errors if rule.theme == SECURITY]
    caps = [*unsafe, *((rubric.caps.fatal, rule.id) for rule in errors if rule.fatal)]
    cap, capped_by = min(caps) if caps else (100, None)
    # Scaled and not clipped, so that mending any other defect still shows.
    points = math.floor(total * cap / 100 + 1e-9)
    return Scorecard(
        *(known.skill, rubric.id, points, rubric.grade(points), not unsafe, capped_by),
        pillars=tuple(sheet.pillar_score(pillar) for pillar in rubric.pillars if not pillar.bonus),
        findings=findings,
        hidden=found.hidden,
        suggestions=suggest(sheet, findings, cap / 100, {rule for _, rule in caps}),
        skill_type=kind,
        bonus=tuple(sheet.pillar_score(pillar) for pillar in rubric.pillars if pillar.bonus),
        rubric_title=rubric.title,
        rubric_title_zh=rubric.title_zh,
    )


def _judged(rubric: Rubric, only: Sequence[str]) -> tuple[Pillar, ...]:
    known = [pillar.id for pillar in rubric.pillars]
    for name in only:
        if name.lower() not in map(str.lower, known):
            raise UserError(f"the {rubric.id} rubric has no pillar named {name}. Choose from: {', '.join(known)}")
    return tuple(pillar for pillar in rubric.pillars if not only or pillar.id.lower() in map(str.lower, only))


def _selection(selection: Selection, rubric: Rubric, judged: Sequence[Pillar], *, narrowed: bool) -> Selection:
    """A whole rubric runs every common rule, so that none can miss a skill that is unsafe or does not load."""
    checks = [check for pillar in judged for check in pillar.all_checks()]
    named = frozenset(rule for check in checks for rule in check.rules)
    parts: list[Pillar | Check] = [*judged, *checks]
    rules = skill_rules()
    themes = {rules[id].theme for id in (named if narrowed else rules)}.union(*(part.themes for part in parts))
    return replace(selection, opted_in=selection.opted_in.union(named, rubric.opt_in), themes=frozenset(themes))


def _regraded(findings: tuple[Finding, ...], severities: Mapping[str, Severity]) -> tuple[Finding, ...]:
    if not severities:
        return findings
    changed = (replace(found, severity=severities.get(found.rule, found.severity)) for found in findings)
    return tuple(sorted(changed, key=lambda found: found.severity.rank))


def _type(skill: Skill) -> str:
    return "pipeline" if nested_files(skill) else "atomic"


def _category(skill: Skill, rubric: Rubric) -> str | None:
    """The one that the frontmatter declares, or else the folder that the skill lies in."""
    if not rubric.categories:
        return None
    names = (declared(skill, "category").lower(), skill.path.parent.name)
    return next((name for name in names if name in rubric.categories), None)
