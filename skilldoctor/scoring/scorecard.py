"""From a snapshot to its findings, pillars and grade, and those of the skills inside it."""

import math
import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from skilldoctor.checks.engine import Audit, RuleSelection, audit
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.checks.rules.publishing.metadata import declared
from skilldoctor.scoring.metrics import METRICS, NO_FACTS, Facts, MetricInput
from skilldoctor.scoring.results import CheckOutcome, PackageScore, Scorecard
from skilldoctor.scoring.schema import Check, Pillar, Rubric
from skilldoctor.scoring.sheet import ScoreSheet, count_repeats, suggest
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.surroundings import NOWHERE
from skilldoctor.util.errors import UserError

Auditor = Callable[[Skill, RuleSelection], Audit]
# That a member lies inside another skill, or has no folder, is what makes it a member.
_NOT_FOR_MEMBERS = frozenset({"loose-file", "link-leaves-skill"})
_DEEPEST = 6
_DEAD_ENDS = ("broken-link", "missing-file")
# Repeats are weighed against a fixed number of lines. Against the real number, padding would dilute them.
_LINES_A_MEMBER = 100


def score(
    skill: Skill,
    rubric: Rubric,
    selection: RuleSelection,
    only: Sequence[str] = (),
    audit: Auditor = audit,
    *,
    skill_type: str | None = None,
    facts: Facts = NO_FACTS,
    answers: Mapping[str, CheckOutcome] | None = None,
) -> Scorecard:
    """Audit and score a skill. Pillars that `only` omits leave the denominator. A review supplies its own `audit`."""
    scored = _scored_pillars(rubric, only)
    selection = _selection(selection, rubric, scored, narrowed=bool(only))
    inner = replace(selection, ignore=selection.ignore | _NOT_FOR_MEMBERS)
    children = [
        _card(
            MetricInput(member, facts, (), _category(skill, rubric)), rubric, scored, audit(member, inner), "atomic", {}
        )
        for member in (_members(skill, loose=rubric.package) if rubric.children or rubric.package else ())
    ]
    inputs = MetricInput(skill, facts, children, _category(skill, rubric))
    card = _card(inputs, rubric, scored, audit(skill, selection), skill_type or _type(skill), answers or {})
    if not children and not rubric.package:
        return card
    light = tuple(each.light() for each in children)
    return replace(card, children=light, package=_package_score(card, children, rubric) if rubric.package else None)


def questions(skill: Skill, rubric: Rubric, only: Sequence[str] = (), skill_type: str | None = None) -> list[Check]:
    """The checks that ask a model, and whose answers `score` would count."""
    sheet = ScoreSheet(
        rubric, _scored_pillars(rubric, only), (skill_type or _type(skill), _category(skill, rubric) or ""), {}, {}
    )
    return [check for pillar in sheet.pillars for check in sheet.applying(pillar.all_checks()) if check.ask]


def _card(
    inputs: MetricInput,
    rubric: Rubric,
    scored: Sequence[Pillar],
    found: Audit,
    kind: str,
    answers: Mapping[str, CheckOutcome],
) -> Scorecard:
    findings = _regraded(found.findings, rubric.severities)
    measured = {
        part.id: METRICS[part.measure](inputs)
        for pillar in (scored if rubric.measures else ())
        for part in pillar.with_checks()
        if part.measure
    }
    sheet = ScoreSheet(rubric, scored, (kind, inputs.category or ""), {**answers, **measured}, count_repeats(findings))
    if (total := sheet.total()) is None:
        raise UserError(
            f"nothing in {', '.join(pillar.id for pillar in scored)} can be scored from the files alone. "
            "`skilldoctor review` has a model answer the questions, and a bonus is outside the score"
        )
    errors = [skill_rules()[finding.rule] for finding in findings if finding.severity is Severity.ERROR]
    unsafe = [(rubric.caps.gate, rule.id) for rule in errors if rule.theme == SECURITY]
    caps = [*unsafe, *((rubric.caps.fatal, rule.id) for rule in errors if rule.fatal)]
    cap, capped_by = min(caps) if caps else (100, None)
    # Scaled and not clipped, so that fixing any other defect still shows.
    points = math.floor(total * cap / 100 + 1e-9)
    return Scorecard(
        *(inputs.skill, rubric.id, points, rubric.grade(points), not unsafe, capped_by),
        pillars=tuple(sheet.pillar_score(pillar) for pillar in rubric.pillars if not pillar.bonus),
        findings=findings,
        hidden=found.hidden,
        suggestions=suggest(sheet, findings, cap / 100, {rule for _, rule in caps}),
        skill_type=kind,
        bonus=tuple(sheet.pillar_score(pillar) for pillar in rubric.pillars if pillar.bonus),
        rubric_title=rubric.title,
        rubric_title_zh=rubric.title_zh,
    )


def _scored_pillars(rubric: Rubric, only: Sequence[str]) -> tuple[Pillar, ...]:
    ids = [pillar.id for pillar in rubric.pillars]
    for name in only:
        if name.lower() not in map(str.lower, ids):
            raise UserError(f"the {rubric.id} rubric has no pillar named {name}. Choose from: {', '.join(ids)}")
    return tuple(pillar for pillar in rubric.pillars if not only or pillar.id.lower() in map(str.lower, only))


def _selection(selection: RuleSelection, rubric: Rubric, scored: Sequence[Pillar], *, narrowed: bool) -> RuleSelection:
    """A whole rubric runs every common rule, so that none can miss a skill that is unsafe or does not load."""
    checks = [check for pillar in scored for check in pillar.all_checks()]
    named = frozenset(rule for check in checks for rule in check.rules)
    parts: list[Pillar | Check] = [*scored, *checks]
    rules = skill_rules()
    themes = {rules[id].theme for id in (named if narrowed else rules)}.union(*(part.themes for part in parts))
    return replace(selection, opted_in=selection.opted_in.union(named, rubric.opt_in), themes=frozenset(themes))


def _regraded(findings: tuple[Finding, ...], severities: Mapping[str, Severity]) -> tuple[Finding, ...]:
    if not severities:
        return findings
    changed = (replace(found, severity=severities.get(found.rule, found.severity)) for found in findings)
    return tuple(sorted(changed, key=lambda found: found.severity.rank))


def _type(skill: Skill) -> str:
    return "pipeline" if _nested_files(skill) else "atomic"


def _category(skill: Skill, rubric: Rubric) -> str | None:
    """The one that the frontmatter declares, or else the folder that the skill lies in."""
    if not rubric.categories:
        return None
    names = (declared(skill, "category").lower(), skill.path.parent.name)
    return next((name for name in names if name in rubric.categories), None)


def _nested_files(skill: Skill) -> list[File]:
    return [file for file in skill.others if file.path.endswith(f"/{SKILL_FILE}") and _may_be_member(file)]


def _members(skill: Skill, *, loose: bool) -> list[Skill]:
    """Each nested skill with the files below it. `loose` adds any other Markdown that has a skill's frontmatter."""
    files = [*_nested_files(skill), *(filter(_is_loose_member, skill.others) if loose else ())]
    return sorted((_member(skill, file) for file in files), key=lambda member: member.path)


def _package_score(card: Scorecard, children: Sequence[Scorecard], rubric: Rubric) -> PackageScore:
    """Score a skill and its nested skills as one, less a share for dead links and repeated lines."""
    cards = [card, *children]
    dead = len({(found.file, found.line) for found in card.findings if found.rule in _DEAD_ENDS})
    integrity = len(card.skill.files) / (len(card.skill.files) + dead)
    lines = [line for each in cards for line in _prose_lines(each.skill.main)]
    repeated = min(1, (len(lines) - len(set(lines))) / (_LINES_A_MEMBER * len(cards)))
    redundancy = 1 - repeated**2
    total = sum(each.score for each in cards) * integrity * redundancy
    mean = math.floor(total / len(cards) + 1e-9)
    return PackageScore(
        round(total, 1), mean, rubric.grade(mean), len(cards), round(integrity, 3), round(redundancy, 3)
    )


def _may_be_member(file: File) -> bool:
    """A skill among the tests or templates is a sample, and no part of this one's work."""
    return is_text(file) and not is_sample(file) and file.path.count("/") <= _DEEPEST


def _is_loose_member(file: File) -> bool:
    if not file.is_markdown or posixpath.basename(file.path) == SKILL_FILE or not _may_be_member(file):
        return False
    return bool(file.frontmatter.text("name") and file.frontmatter.text("description"))


def _member(skill: Skill, main: File) -> Skill:
    folder, name = posixpath.split(main.path)
    loose = name != SKILL_FILE
    below = (file for file in skill.others if not loose and file.path.startswith(f"{folder}/") and file is not main)
    return replace(
        skill,
        folder=skill.folder / folder,
        main=replace(main, path=name),
        others=tuple(replace(file, path=file.path.removeprefix(f"{folder}/")) for file in below),
        loose=loose,
        surroundings=NOWHERE,
        origin=skill.origin and f"{skill.origin}/{main.path if loose else folder}",
    )


def _prose_lines(file: File) -> list[str]:
    paragraphs = (paragraph for paragraph in file.markdown.paragraphs if not paragraph.in_table)
    return [line for paragraph in paragraphs for line in paragraph.text.split("\n") if len(line) > 20]
