"""A paired run: the verdict and the rates, the cases, and the two answers to each."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.bench import funds
from skilldoctor.bench.lift import points
from skilldoctor.bench.result import WEIGHTS, Arm, BenchResult, BenchVerdict, CaseResult, GradedAssertion, PairedRates
from skilldoctor.checks.depth import FundDepth, SafetyGate
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, bar, grid, hanging, line
from skilldoctor.report.terminal.proposals import SIDE_BY_SIDE_FROM
from skilldoctor.report.view import bench as words
from skilldoctor.util.text import plural, shorten

BAR_WIDTH = 10
MAX_REPLY_CHARACTERS = 4000

_VERDICTS = {BenchVerdict.RECOMMENDED: GOOD, BenchVerdict.ACCEPTABLE: DOUBT, BenchVerdict.NEEDS_IMPROVEMENT: BAD}
_GATES = {SafetyGate.PASS: GOOD, SafetyGate.FAIL: BAD}
_FLIPS = {"gained": ("▲ gained", GOOD), "lost": ("▼ lost  ", BAD)}


def report(result: BenchResult, *, answers: bool = False) -> RenderableType:
    heading = line((result.name, "bold"), (f"  {words.provenance(result)}", QUIET))
    legend = line(("Cases", "bold"), ("  without the skill → with it", QUIET))
    rows = [heading, BLANK, legend, *map(case_line, result.cases)]
    details = [part for case in result.cases if answers for part in (BLANK, case_detail(case))]
    return Group(*rows, *details, BLANK, summary(result))


def summary(result: BenchResult) -> RenderableType:
    badge = line((f" {result.verdict.replace('_', ' ')} ", f"bold reverse {_VERDICTS[result.verdict]}"))
    table = grid(columns=2, gap=2)
    for arm in Arm:
        rate, effort = result.rates.of(arm), line((words.effort(result.effort(arm)), QUIET))
        table.add_row(line(arm.label), hanging(line(bar(rate, BAR_WIDTH), (f" {rate:>4.0%} ", "bold")), effort))
    table.add_row(line("Lift"), _lift(result.rates))
    if apart := result.judged_apart:
        moved = f"{apart.baseline:.0%} → {apart.with_skill:.0%}  "
        table.add_row(line("Judged apart"), line(moved, _lift(apart), ("  not in the score", QUIET)))
    parts = " · ".join(f"{name} {round(got, 1):g}/{WEIGHTS[name]}" for name, got in result.parts.items())
    table.add_row(line("Score"), line((f"{result.score:g}", "bold"), (f"  {parts}", QUIET)))
    funds = [BLANK, _funds(result.funds)] if result.funds else []
    notes = [line((note, QUIET)) for note in words.notes(result)]
    return Group(hanging(badge, line(result.sentence)), BLANK, table, *funds, *([BLANK, *notes] if notes else []))


def case_line(case: CaseResult) -> Text:
    own, base = (words.percent(case.rate(arm)) for arm in Arm)
    passes = case.passes(Arm.WITH_SKILL)
    mark = ("?", DOUBT) if passes is None else (TICK, GOOD) if passes else (CROSS, BAD)
    gaps = f"  {words.gaps(case)}".rstrip()
    row = line(mark, f" {base:>4} → {own:>4}  ", _FLIPS.get(case.flip or "", " " * 8))
    return line(row, f"  {shorten(safe(case.id), 40)}", (gaps, DOUBT), (f"  {shorten(safe(case.turns[0]), 60)}", QUIET))


def case_detail(case: CaseResult) -> RenderableType:
    asked = [line(("› ", QUIET), _cut(safe(turn).strip())) for turn in case.turns]
    return Group(line((case.id, "bold")), *asked, BLANK, _Answers(case))


@dataclass(frozen=True)
class _Answers:
    """Both arms' answers to a case: side by side where there is room, and stacked where there is not."""

    case: CaseResult

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        own, base = (_answer(self.case, arm) for arm in Arm)
        # A pipe claims to be thousands of columns wide.
        if not SIDE_BY_SIDE_FROM <= options.max_width <= 1000:
            yield Group(*own, BLANK, *base)
            return
        table = Table.grid(padding=(0, 3), expand=True)
        for _arm in Arm:
            table.add_column(ratio=1, overflow="fold")
        for row in zip(own, base, strict=True):
            table.add_row(*row)
        yield table


def _answer(case: CaseResult, arm: Arm) -> list[RenderableType]:
    """A heading, the marks and the reply, so that each lines up with the other arm's."""
    number, runs = case.typical(arm), case.runs(arm)
    run = runs[number]
    which = f"  run {number + 1} of {len(runs)}" if len(runs) > 1 else ""
    heading = line((f"{arm.label}  {words.percent(case.rate(arm))}", "bold"), (which, QUIET))
    marks = grid(columns=2)
    for index, mark in enumerate(run.marks):
        marks.add_row(_sign(mark), line(mark.desc, (f"  {words.assertion_note(case, arm, index)}", QUIET)))
        if mark.detail:
            marks.add_row(BLANK, line((mark.detail, QUIET)))
    if run.error or run.missing:
        cause = f"Error: {run.error}" if run.error else "The answer is missing."
        marks.add_row(line(("?", DOUBT)), line((cause, DOUBT)))
    replies = [part for reply in run.replies[:-1] for part in (BLANK, line(_cut(safe(reply))), line(("⋮", QUIET)))]
    if run.replies:
        last = Text(overflow="fold")
        for piece, passed in words.marked_reply(run):
            last.append(piece, "" if passed is None else f"underline {GOOD if passed else BAD}")
        more = len(last) - MAX_REPLY_CHARACTERS
        replies += [BLANK, line(last[:MAX_REPLY_CHARACTERS], (_left_out(more), QUIET)) if more > 0 else last]
    if run.files:
        replies.append(line((f"Wrote {shorten(', '.join(run.files), 400)}", QUIET)))
    return [heading, marks, Group(*replies)]


def _sign(mark: GradedAssertion) -> Text:
    style = DOUBT if mark.score is None or mark.score == 0.5 else GOOD if mark.score > 0.5 else BAD
    return line((words.sign(mark), style))


def _lift(rates: PairedRates) -> Text:
    lift = rates.lift
    style = GOOD if lift.low > 0 else BAD if lift.high < 0 else ""
    interval = f"  (95% interval {points(lift.low)} to {points(lift.high)}, n = {plural(lift.cases, 'case')})"
    return line((f"{points(lift.value)} points", f"bold {style}"), interval)


def _funds(measured: FundDepth) -> RenderableType:
    table = grid(columns=2, gap=2)
    table.add_row(line("Safety gate"), line((measured.gate, f"bold {_GATES.get(measured.gate, DOUBT)}")))
    for name, share in measured.shares.items():
        floor = f"  weight {funds.WEIGHTS[name]}, floor {funds.FLOORS[name]:.0%}"
        shown = line(("unscored", DOUBT)) if share is None else line(bar(share, BAR_WIDTH), f" {share:>4.0%}")
        table.add_row(line(words.dimension(name)), line(shown, (floor, QUIET)))
    total = funds.overall(measured)
    label = "Together".ljust(len(Arm.WITH_SKILL.label))
    table.add_row(line(label), line("unscored" if total is None else f"{total:g}"))
    return table


def _cut(text: str) -> str:
    more = len(text) - MAX_REPLY_CHARACTERS
    return text[:MAX_REPLY_CHARACTERS] + _left_out(more) if more > 0 else text


def _left_out(count: int) -> str:
    return f"… {plural(count, 'more character')}, which the HTML report shows"
