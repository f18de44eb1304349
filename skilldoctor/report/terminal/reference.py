"""What comes with skilldoctor: its rules, rubrics and case sets."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType

from skilldoctor.checks.registry import Example, Rule
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import BLANK, GOOD, MARKS, QUIET, grid, line
from skilldoctor.report.view.wording import rule_traits
from skilldoctor.scoring.schema import Check, Rubric
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.util.text import plural

_EXAMPLE_LINES = 14
_EXAMPLE_FILES = 3


def rule_list(rules: Sequence[Rule[Any]]) -> Iterator[RenderableType]:
    table = grid(columns=4)
    for rule in rules:
        table.add_row(line(MARKS[rule.severity]), line((rule.id, "bold")), line((rule.theme, QUIET)), line(rule.reason))
    yield table
    yield line("\n", *(line(mark, f" {severity}  ") for severity, mark in MARKS.items()))


def rule_detail(rule: Rule[Any]) -> Iterator[RenderableType]:
    yield line((rule.id, "bold"), (f"  {rule.theme}, {rule_traits(rule)}", QUIET), "\n\n", rule.reason)
    yield line(("→ ", GOOD), rule.help)
    yield line(("\nFlagged\n", "bold"), _example(rule.bad))
    yield line(("\nNot flagged\n", "bold"), _example(rule.good))


def case_set_list(case_sets: Sequence[tuple[str, str, int, str]]) -> Iterator[RenderableType]:
    """Each set is its name, its title, the number of its cases and how they are graded."""
    table = grid(columns=4, gap=2, right=1)
    for name, title, count, graded in case_sets:
        table.add_row(line((name, "bold")), line(plural(count, "case")), line((graded, QUIET)), line(title))
    yield from (table, BLANK, line(("Run one with: skilldoctor bench SKILL --spec NAME", QUIET)))


def rubric_list(rubrics: Sequence[Rubric], domains: Sequence[Rubric]) -> Iterator[RenderableType]:
    for title, each in (("Rubrics, for --rubric", rubrics), ("Domains, for review --domain", domains)):
        table = grid(columns=2, gap=2)
        for one in each:
            scenarios = ", ".join(scenario.id for scenario in one.scenarios)
            table.add_row(line((one.id, "bold")), line(one.about, (scenarios and f"\nScenarios: {scenarios}", QUIET)))
        yield from (line(title), table, BLANK)
    yield line(("`skilldoctor rubrics NAME` shows the checks of one.", QUIET))


def rubric_detail(rubric: Rubric) -> Iterator[RenderableType]:
    yield line((rubric.title, "bold"), f"  {rubric.about}")
    yield line((" · ".join(f"{grade} from {floor:g}" for grade, floor in rubric.grades.items()), QUIET))
    for pillar in rubric.pillars:
        themes = pillar.themes and f"  the rules for {', '.join(pillar.themes)}"
        remarks = f"  {pillar.id}{', a bonus' * pillar.bonus}{themes or ''}"
        yield from (BLANK, line((f"{pillar.title} {pillar.max:g}", "bold"), (remarks, QUIET)))
        yield from _checks(list(pillar.all_checks()))
    for scenario in rubric.scenarios:
        yield from (BLANK, line((f"Scenario: {scenario.title}", "bold"), (f"  {scenario.id}", QUIET)))
        yield from _checks([check for checks in scenario.checks.values() for check in checks])


def _checks(checks: Sequence[Check]) -> Iterator[RenderableType]:
    table = grid(columns=2, right=0)
    for check in checks:
        by = check.ask or ", ".join(filter(None, [check.measure, *check.rules, *check.themes]))
        only = f" ({', '.join(check.applies_to)})" if check.applies_to else ""
        table.add_row(line(f"{'+' * check.bonus}{check.weight:g}"), line(check.id, only, (f"  {by}", QUIET)))
    if checks:
        yield table


def _example(example: Example) -> str:
    files = {SKILL_FILE: example} if isinstance(example, str) else example
    rows = []
    for path, text in list(files.items())[:_EXAMPLE_FILES]:
        lines = safe(text).rstrip().split("\n")
        rows += [f"{path}:", *(f"  {row[:200]}" for row in lines[:_EXAMPLE_LINES])]
        rows += ["  …"] * (len(lines) > _EXAMPLE_LINES)
    text = "\n".join(rows)
    return text + "\n  («text» × N stands for that text N times.)" * ("» ×" in text)
