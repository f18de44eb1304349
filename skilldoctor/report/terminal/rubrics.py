"""Rubrics themselves."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from skilldoctor.report.terminal.parts import BLANK, QUIET, grid, line
from skilldoctor.scoring.schema import Check, Rubric


def listing(rubrics: Sequence[Rubric], domains: Sequence[Rubric]) -> Iterator[RenderableType]:
    for title, each in (("Rubrics, for --rubric", rubrics), ("Domains, for review --domain", domains)):
        table = grid(columns=2, gap=2)
        for one in each:
            scenarios = ", ".join(scenario.id for scenario in one.scenarios)
            table.add_row(line((one.id, "bold")), line(one.about, (scenarios and f"\nScenarios: {scenarios}", QUIET)))
        yield from (line(title), table, BLANK)
    yield line(("`skilldoctor rubrics NAME` shows the checks of one.", QUIET))


def rubric(shown: Rubric) -> Iterator[RenderableType]:
    yield line((shown.title, "bold"), f"  {shown.about}")
    yield line((" · ".join(f"{grade} from {floor:g}" for grade, floor in shown.grades.items()), QUIET))
    for pillar in shown.pillars:
        themes = pillar.themes and f"  the rules for {', '.join(pillar.themes)}"
        remarks = f"  {pillar.id}{', a bonus' * pillar.bonus}{themes or ''}"
        yield from (BLANK, line((f"{pillar.title} {pillar.max:g}", "bold"), (remarks, QUIET)))
        yield from _checks(list(pillar.all_checks()))
    for scenario in shown.scenarios:
        yield from (BLANK, line((f"Scenario: {scenario.title}", "bold"), (f"  {scenario.id}", QUIET)))
        yield from _checks([check for checks in scenario.checks.values() for check in checks])


def _checks(checks: Sequence[Check]) -> Iterator[RenderableType]:
    table = grid(columns=2)
    table.columns[0].justify = "right"
    for check in checks:
        by = check.ask or ", ".join(filter(None, [check.measure, *check.rules, *check.themes]))
        only = f" ({', '.join(check.applies_to)})" if check.applies_to else ""
        table.add_row(line(f"{'+' * check.bonus}{check.weight:g}"), line(check.id, only, (f"  {by}", QUIET)))
    if checks:
        yield table
