"""What to mend first: each defect is scored away in turn, and ranked by the difference."""

from collections.abc import Collection, Iterator, Sequence

from skilldoctor.checks.finding import Finding
from skilldoctor.checks.registry import skill_rules
from skilldoctor.scoring.results import Status, Suggestion
from skilldoctor.scoring.schema import Pillar
from skilldoctor.scoring.sheet import Sheet


def suggest(
    sheet: Sheet, findings: Sequence[Finding], cap: float = 1, capping: Collection[str] = ()
) -> tuple[Suggestion, ...]:
    """`cap` is the share of the total that the rules in `capping` leave. They split the gain of lifting it."""
    total = sheet.total() or 0
    found = list(_from_verdicts(sheet, total, cap))
    for rule, finding in {finding.rule: finding for finding in reversed(findings)}.items():
        gain = (sheet.without(rule).total() or 0) - total
        points = gain + total * (1 - cap) / len(capping) if rule in capping else gain * cap
        pillar = next((pillar.id for pillar in sheet.pillars if _counts(pillar, rule)), "")
        found.append(Suggestion(round(points, 1), finding.message, finding.help, rule, pillar, finding))
    return tuple(sorted((each for each in found if each.points > 0), key=_order))


def _from_verdicts(sheet: Sheet, total: float, cap: float) -> Iterator[Suggestion]:
    for pillar in sheet.pillars:
        for part in pillar.with_checks():
            verdict = sheet.verdicts.get(part.id)
            if verdict is None or Status.of(verdict.share) in (Status.PASS, Status.UNJUDGED):
                continue
            gain = (sheet.passing(part.id).total() or 0) - total
            title = f"{part.title}: {verdict.note}" if verdict.note else part.title
            yield Suggestion(round(gain * cap, 1), title, verdict.help or part.help, part.id, pillar.id)


def _counts(pillar: Pillar, rule: str) -> bool:
    theme = skill_rules()[rule].theme
    return theme in pillar.themes or any(rule in check.rules or theme in check.themes for check in pillar.all_checks())


def _order(suggestion: Suggestion) -> tuple[float, int, str]:
    return -suggestion.points, suggestion.finding.severity.rank if suggestion.finding else 9, suggestion.rule
