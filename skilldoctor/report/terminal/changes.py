"""What has changed since a base revision."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding

from skilldoctor.checks.finding import Finding
from skilldoctor.report.terminal import scores, triggers
from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, hanging, line
from skilldoctor.report.terminal.proposals import reworded
from skilldoctor.report.view import changes
from skilldoctor.scan.comparison import BaseComparison
from skilldoctor.triggers.regressions import TriggerChange
from skilldoctor.util.text import in_words, shorten


def since_base(comparison: BaseComparison) -> RenderableType:
    rows: list[RenderableType] = [line((changes.summary(comparison), "bold"))]
    by_name = {each.name: each for each in comparison.triggers}
    for change in comparison.skills:
        parts: list[RenderableType] = [reworded(*change.descriptions)] if change.descriptions else []
        parts += _findings(change.came, change.went)
        parts += _triggers(found) if change.after and (found := by_name.pop(change.name, None)) else []
        rows += [BLANK, line((change.name, "bold"), (f"  {changes.status(change)}", QUIET)), _indented(parts)]
    for neighbour in by_name.values():
        title = line((neighbour.name, "bold"), ("  unchanged, beside a changed skill", QUIET))
        rows += [BLANK, title, _indented(list(_triggers(neighbour)))]
    if comparison.came or comparison.went:
        rows += [BLANK, line(("Across skills", "bold")), _indented(list(_findings(comparison.came, comparison.went)))]
    if names := changes.untested(comparison):
        rows += [BLANK, line((f"Triggering was not compared for {in_words(names)}: there are no prompts.", DOUBT))]
    verdicts: list[RenderableType] = [
        hanging(line((CROSS, BAD)), line(f"Worse: {each}.")) for each in comparison.failures
    ]
    return Group(*rows, BLANK, *(verdicts or [line((f"{TICK} Nothing that was compared got worse.", GOOD))]))


def _indented(parts: Sequence[RenderableType]) -> RenderableType:
    return Padding(Group(*parts), (0, 0, 0, 2), expand=False) if parts else Group()


def _findings(came: Sequence[Finding], went: Sequence[Finding]) -> Iterator[RenderableType]:
    yield from (hanging(line(("New   ", BAD)), line(scores.headline(each), (f"  {each.rule}", QUIET))) for each in came)
    yield from (hanging(line(("Mended", GOOD)), line((f"{each.message}  {each.rule}", QUIET))) for each in went)


def _triggers(change: TriggerChange) -> Iterator[RenderableType]:
    yield line(changes.rates(change))
    table = grid(columns=3, gap=2)
    for old, new in change.flipped[: changes.MOST_FLIPS]:
        mark = line((f"{'▲' if new.passes else '▼'} {changes.flip(new)}", GOOD if new.passes else BAD))
        table.add_row(
            mark, line(f"{triggers.figure(old):>4} → {triggers.figure(new):>4}"), line(shorten(new.prompt.text, 120))
        )
    if table.rows:
        yield table
    if (more := len(change.flipped) - changes.MOST_FLIPS) > 0:
        yield line((f"and {more} more", QUIET))
