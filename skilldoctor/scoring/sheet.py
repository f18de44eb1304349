"""The arithmetic: findings and check results become the points of each pillar, and the gain from each fix."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import skill_rules
from skilldoctor.scoring.results import CheckOutcome, CheckScore, CheckStatus, DimensionScore, PillarScore, Suggestion
from skilldoctor.scoring.schema import Check, Pillar, Rubric

_UNASKED = CheckOutcome(None, "needs a review")


@dataclass(frozen=True)
class ScoreSheet:
    """One skill's results under a rubric, from which points are computed."""

    rubric: Rubric
    pillars: Sequence[Pillar]
    """Those that are scored."""
    kinds: Collection[str]
    """The skill's type and category."""
    verdicts: Mapping[str, CheckOutcome]
    """By the id of a check, or of a pillar that is measured whole."""
    repeats: Mapping[str, Mapping[Severity, int]]
    """How often each rule found something."""

    def without(self, rule: str) -> "ScoreSheet":
        return replace(self, repeats={id: counts for id, counts in self.repeats.items() if id != rule})

    def passing(self, check: str) -> "ScoreSheet":
        return replace(self, verdicts={**self.verdicts, check: CheckOutcome(1)})

    def total(self) -> float | None:
        """The score out of 100. What is not scored leaves the denominator."""
        scored = [(p, points) for p in self.pillars if not p.bonus and (points := self.points(p)) is not None]
        return 100 * sum(points for _, points in scored) / sum(p.max for p, _ in scored) if scored else None

    def points(self, pillar: Pillar) -> float | None:
        shares = [(c, share) for c in self.applying(pillar.all_checks()) if (share := self.share(c)) is not None]
        counted = [(check.weight, share) for check, share in shares if not check.bonus]
        if (whole := self._measured_whole(pillar)) is not None:
            points = pillar.max * whole
        elif pillar.themes:
            lost = sum(weight * (1 - share) for weight, share in counted)
            points = max(0.0, pillar.max - lost) * self._left_by_themes(pillar.themes)
        elif counted:
            points = pillar.max * sum(weight * share for weight, share in counted) / sum(w for w, _ in counted)
        else:
            return None
        bonus = sum(check.weight * share for check, share in shares if check.bonus)
        return min(pillar.max, round(points + bonus, 1))

    def applying(self, checks: Iterable[Check]) -> Iterator[Check]:
        return (c for c in checks if not c.applies_to or any(kind in self.kinds for kind in c.applies_to))

    def share(self, check: Check) -> float | None:
        """The share of its weight that a check earns, or None when it is unscored."""
        left = self.verdicts.get(check.id, _UNASKED).share if check.ask or check.measure else 1.0
        if left is None:
            return None
        left = float(left)
        for rule in check.rules:
            if counts := self.repeats.get(rule):
                fixed = check.rules[rule] if isinstance(check.rules, dict) else None
                severity = min(counts, key=lambda each: each.rank)
                left *= _left(self.rubric.deductions[severity] if fixed is None else fixed, sum(counts.values()))
        return left * self._left_by_themes(check.themes) if check.themes else left

    def pillar_score(self, pillar: Pillar) -> PillarScore:
        if pillar not in self.pillars:
            return PillarScore(pillar.id, pillar.title, None, pillar.max, pillar.title_zh)
        dimensions = [
            DimensionScore(group.id, group.title, group.title_zh, checks)
            for group in pillar.groups()
            if (checks := tuple(map(self._check_score, self.applying(group.checks))))
        ]
        if (whole := self._measured_whole(pillar)) is not None:
            note = self.verdicts[pillar.id].note
            dimensions.insert(
                0, _single_check(f"{pillar.id}.measured", "Measured", "实测", "measure", pillar.max, whole, note)
            )
        elif pillar.themes:
            left, note = self._left_by_themes(pillar.themes), ", ".join(self._in_themes(pillar.themes))
            dimensions.insert(0, _single_check(f"{pillar.id}.rules", "Rules", "规则", "rule", pillar.max, left, note))
        return PillarScore(pillar.id, pillar.title, self.points(pillar), pillar.max, pillar.title_zh, tuple(dimensions))

    def _check_score(self, check: Check) -> CheckScore:
        kind = "question" if check.ask else "measure" if check.measure else "rule"
        result_note = self.verdicts.get(check.id, _UNASKED).note if kind != "rule" else ""
        found = [*(rule for rule in check.rules if rule in self.repeats), *self._in_themes(check.themes)]
        note = ", ".join(filter(None, [result_note, *found]))
        return CheckScore(check.id, check.title, check.title_zh, kind, check.weight, self.share(check), note)

    def _measured_whole(self, pillar: Pillar) -> float | None:
        return self.verdicts[pillar.id].share if pillar.measure else None

    def _in_themes(self, themes: Collection[str]) -> list[str]:
        rules = skill_rules()
        return [rule for rule in self.repeats if rules[rule].theme in themes]

    def _left_by_themes(self, themes: Collection[str]) -> float:
        """Each rule takes a share of what is left, so every defect costs something and none can go below zero."""
        rules = skill_rules()
        shares = (
            _left(self.rubric.deductions[severity], count) ** rules[rule].weight
            for rule in self._in_themes(themes)
            for severity, count in self.repeats[rule].items()
        )
        return math.prod(shares, start=1.0)


def count_repeats(findings: Iterable[Finding]) -> dict[str, Counter[Severity]]:
    repeats: dict[str, Counter[Severity]] = {}
    for finding in findings:
        repeats.setdefault(finding.rule, Counter())[finding.severity] += 1
    return repeats


def _left(share: float, count: int) -> float:
    """One habit shown in twenty places costs less than two separate faults."""
    return math.pow(1 - share, 2 - 1 / math.sqrt(count))


def _single_check(
    id: str, title: str, title_zh: str, kind: str, weight: float, share: float, note: str
) -> DimensionScore:
    return DimensionScore(id, title, title_zh, (CheckScore(id, title, title_zh, kind, weight, share, note),))


def suggest(
    sheet: ScoreSheet, findings: Sequence[Finding], cap: float, capping: Collection[str]
) -> tuple[Suggestion, ...]:
    """Rank what to fix first: each defect is scored away in turn, and ranked by the difference.

    `cap` is the share of the total that the rules in `capping` leave. They split the gain of lifting it.
    """
    total = sheet.total() or 0
    found = list(_from_verdicts(sheet, total, cap))
    for rule, finding in {finding.rule: finding for finding in reversed(findings)}.items():
        gain = (sheet.without(rule).total() or 0) - total
        points = gain + total * (1 - cap) / len(capping) if rule in capping else gain * cap
        pillar = next((pillar.id for pillar in sheet.pillars if _counts(pillar, rule)), "")
        found.append(Suggestion(round(points, 1), finding.message, finding.help, rule, pillar, finding))
    return tuple(sorted((each for each in found if each.points > 0), key=_order))


def _from_verdicts(sheet: ScoreSheet, total: float, cap: float) -> Iterator[Suggestion]:
    for pillar in sheet.pillars:
        for part in pillar.with_checks():
            verdict = sheet.verdicts.get(part.id)
            if verdict is None or CheckStatus.of(verdict.share) in (CheckStatus.PASS, CheckStatus.UNJUDGED):
                continue
            gain = (sheet.passing(part.id).total() or 0) - total
            title = f"{part.title}: {verdict.note}" if verdict.note else part.title
            yield Suggestion(round(gain * cap, 1), title, verdict.help or part.help, part.id, pillar.id)


def _counts(pillar: Pillar, rule: str) -> bool:
    theme = skill_rules()[rule].theme
    return theme in pillar.themes or any(rule in check.rules or theme in check.themes for check in pillar.all_checks())


def _order(suggestion: Suggestion) -> tuple[float, int, str]:
    return -suggestion.points, suggestion.finding.severity.rank if suggestion.finding else 9, suggestion.rule
