"""The pieces that every terminal view is text of."""

from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.checks.finding import Severity
from skilldoctor.report.safe import safe
from skilldoctor.report.view import wording
from skilldoctor.report.view.wording import money as money
from skilldoctor.util.text import plural

if TYPE_CHECKING:
    from skilldoctor.backends.plan import Plan, RunCost

GOOD, BAD, DOUBT, QUIET, ACCENT = "green", "red", "yellow", "dim", "cyan"
TONES = {"good": GOOD, "doubt": DOUBT, "bad": BAD, "plain": ""}
TICK, CROSS = "✓", "✖"
MARKS = {Severity.ERROR: (CROSS, BAD), Severity.WARNING: ("▲", DOUBT), Severity.NOTE: ("·", ACCENT)}
BLANK = Text("")

_UNPRICED = " A model of unknown price counts as the dearest. `prices` in your settings gives its own, zero included."


def line(*parts: str | tuple[str, str] | Text) -> Text:
    """Join text from anywhere, each part with an optional style. It is made safe, and never read as markup."""
    text = Text(overflow="fold")
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            words, style = part if isinstance(part, tuple) else (part, "")
            text.append(safe(words), style)
    return text


def grid(*, columns: int, gap: int = 1, right: int | None = None) -> Table:
    """A table with no lines, in which only the last column wraps. The column numbered `right` is aligned right."""
    table = Table.grid(padding=(0, gap))
    for index in range(columns - 1):
        table.add_column(no_wrap=True, justify="right" if index == right else "left")
    table.add_column(overflow="fold")
    return table


def hanging(mark: Text, *rows: RenderableType) -> Table:
    """Rows with a mark before the first, and indented under it."""
    table = grid(columns=2)
    for index, row in enumerate(rows):
        table.add_row(BLANK if index else mark, row)
    return table


def tone(share: float) -> str:
    """The colour for a share of the points."""
    return TONES[wording.tone(share)]


def bar(share: float, width: int, style: str | None = None) -> Text:
    filled = wording.filled_cells(share, width)
    return line(("━" * filled, style or tone(share)), ("┄" * (width - filled), QUIET))


def run_cost(spent: "RunCost") -> Text:
    return line((wording.cost_summary(spent), QUIET))


def plan(planned: "Plan") -> RenderableType:
    who = f"{planned.backend} · {planned.model}" if planned.model else planned.backend
    if not planned.calls:
        cached = f": all {planned.cached} results are cached" if planned.cached else ""
        return line(("Plan", "bold"), f" on {who}: 0 calls, $0.00{cached}.")
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    for step in planned.steps:
        calls = f"{'up to ' * step.optional}{step.calls:,}"
        table.add_row(
            line(calls), line(("" if step.cost_usd is None else money(step.cost_usd), QUIET)), line(step.what)
        )
    most = _calls_and_cost(planned.calls, planned.cost_usd)
    typical = _calls_and_cost(planned.typical_calls, planned.typical_cost_usd)
    figures = line((most, "bold"))
    if any(step.optional for step in planned.steps):
        figures = line("typically ", (typical, "bold"), f"; at most {most}")
    caps = f"${planned.max_cost:g}" + ("" if planned.max_calls is None else f" or {plural(planned.max_calls, 'call')}")
    cached = f" {plural(planned.cached, 'result')} will come from the cache." if planned.cached else ""
    heading = line(("Plan", "bold"), f" on {who}: ", figures, ".")
    limits = line(f"It stops at {caps}.{cached}{_UNPRICED * (planned.cost_usd is None)}")
    return hanging(BLANK, heading, table, limits, *_shortfall(planned))


def _shortfall(planned: "Plan") -> list[Text]:
    """A warning if a typical run would meet a cap before it ends."""
    flags = ["--max-cost"] * (planned.typical_charge > planned.max_cost)
    flags += ["--max-calls"] * (planned.max_calls is not None and planned.typical_calls > planned.max_calls)
    warning = f"That will probably not be enough to finish. Raise {' and '.join(flags)}, or ask for less at a time."
    return [line((warning, DOUBT))] if flags else []


def _calls_and_cost(calls: int, cost: float | None) -> str:
    return f"{plural(calls, 'call')}, {'about ' * (cost is not None)}{money(cost)}"
