"""A proposal: its diff, and the evidence for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.proposals.outcome import UNFINISHED, Comparison, FireCounts, RepairOutcome, RepairRound
from skilldoctor.report.terminal import triggers
from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, hanging, line
from skilldoctor.report.view import diff
from skilldoctor.report.view.diff import DiffBlock, DiffLine
from skilldoctor.util.text import one_line, shorten

SIDE_BY_SIDE_FROM = 76

_STYLES = {"repaired": GOOD, "confirmed": GOOD, "healthy": GOOD, "measured": GOOD, "not_wording": BAD, "worse": BAD}
_OLD, _NEW = ("-", BAD, f"{BAD} strike"), ("+", GOOD, f"{GOOD} bold underline")


@dataclass(frozen=True)
class Diff:
    """A renderable diff of two files: side by side where there is room, and unified where there is not."""

    old: bytes
    new: bytes

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        hunks = diff.hunks(self.old, self.new)
        if hunks:
            yield _side_by_side(hunks) if options.max_width >= SIDE_BY_SIDE_FROM else _unified(hunks)
        elif self.old == self.new:
            yield line(("The two files are the same.", QUIET))
        else:
            yield line(("Only line endings or masked secrets differ.", QUIET))


@dataclass(frozen=True)
class Rewording:
    """Two descriptions in boxes, side by side where there is room, with the words that differ marked."""

    old: str
    new: str

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        old, new = (one_line(text).encode() for text in (self.old, self.new))
        blocks = [block for hunk in diff.hunks(old, new) for block in hunk]
        before = Group(*(_cells(row, True, *_OLD)[1] for block in blocks for row in block.old))
        after = Group(*(_cells(row, True, *_NEW)[1] for block in blocks for row in block.new))
        table = Table(box=box.ROUNDED, border_style=QUIET, expand=True, show_lines=True)
        if options.max_width >= SIDE_BY_SIDE_FROM - 8:
            table.add_column("Now", ratio=1)
            table.add_column("Proposed", ratio=1)
            table.add_row(before, after)
        else:
            table.show_header = False
            for title, words in (("Now", before), ("Proposed", after)):
                table.add_row(Group(line((title, "bold")), words))
        yield table


def reworded(old: str, new: str) -> RenderableType:
    """Two descriptions, one above the other, with the words that differ marked."""
    table = grid(columns=2)
    for block in (block for hunk in diff.hunks(old.encode(), new.encode()) for block in hunk):
        for rows, style in ((block.old, _OLD), (block.new, _NEW)):
            for row in rows:
                table.add_row(line((style[0], style[1])), _cells(row, True, *style)[1])
    return table


def verdict(outcome: RepairOutcome) -> RenderableType:
    name = line((f" {outcome.verdict.replace('_', ' ')} ", f"bold reverse {_STYLES.get(outcome.verdict, DOUBT)}"))
    return hanging(name, line(outcome.summary), *(line((note, QUIET)) for note in outcome.notes))


def evidence(outcome: RepairOutcome) -> list[RenderableType]:
    """The rates before and after, and the prompts that flipped."""
    rows: list[RenderableType] = []
    for title, comparison in (("Held-out prompts", outcome.held_out), ("Working prompts", outcome.working)):
        if comparison and comparison.pairs:
            rows += [BLANK, *_comparison(title if outcome.held_out else "Prompts", comparison)]
    if outcome.steps:
        rows += [*([] if rows else [BLANK]), line((triggers.trial_note(outcome.steps, outcome.tools), QUIET))]
    return rows


def rounds(tried: Sequence[RepairRound], numbers: Mapping[str, int]) -> RenderableType:
    """A run's candidates. `numbers` gives the number by which each can be picked."""
    table, shown = grid(columns=3), set[str]()
    for each in tried:
        if each.kept:
            mark, reason = (TICK, GOOD), each.reason
        elif each.reason == UNFINISHED:
            mark, reason = ("?", DOUBT), "Not measured yet."
        else:
            mark, reason = (CROSS, QUIET), f"Dropped, because {each.reason}."
        number = "" if each.description in shown else str(numbers.get(each.description, ""))
        shown.add(each.description)
        table.add_row(line((number, "bold")), line(mark), line(shorten(each.description, 1100)))
        table.add_row(BLANK, BLANK, line((figures(each.counts, each.description), QUIET)))
        if reason:
            table.add_row(BLANK, BLANK, line((reason, QUIET)))
    return Group(line(("Candidates", "bold")), table)


def figures(counts: FireCounts | None, description: str) -> str:
    """A text's rates on the working prompts and its length, in columns. `~` marks an estimate."""
    fires = false = "–"
    if counts:
        mark = "~" * counts.estimated
        fires = f"{mark}{counts.fires}/{counts.positives}" if counts.positives else fires
        false = f"{mark}{counts.false_fires}/{counts.negatives}" if counts.negatives else false
    return f"fires {fires:<6} false {false:<6} {len(description):>4} chars"


def _comparison(title: str, comparison: Comparison) -> list[RenderableType]:
    before, after = comparison.before, comparison.after
    totals = grid(columns=3, gap=2)
    rates = {"Recall": (before.recall, after.recall), "False fires": (before.false_fire, after.false_fire)}
    for name, (old, new) in rates.items():
        if old.rate is not None and not new.says_nothing:
            totals.add_row(line(name), line(f"{old.rate:>4.0%} →"), triggers.interval(new))
    flips = grid(columns=4, gap=2)
    for direction, pairs in ((("▲ better", GOOD), comparison.gained), (("▼ worse", BAD), comparison.lost)):
        for was, now in pairs:
            side = "should fire" if now.prompt.should_trigger else "should not"
            move = line(f"{triggers.figure(was):>3} → {triggers.figure(now):>3}")
            flips.add_row(line(direction), line((side, QUIET)), move, triggers.prompt(now, 120))
    for now in (now for was, now in comparison.pairs if was.wrong and now.wrong and len(flips.rows) < 30):
        side = "should fire" if now.prompt.should_trigger else "should not"
        flips.add_row(
            line(("✖ still", DOUBT)), line((side, QUIET)), line(f"{triggers.figure(now):>9}"), triggers.prompt(now, 120)
        )
    heading = line((title, "bold"), ("  estimated" if after.estimated else "  measured", QUIET))
    return [heading, totals, flips if flips.rows else line(("No prompt flipped.", QUIET))]


def _side_by_side(hunks: list[list[DiffBlock]]) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    for _ in range(2):
        table.add_column(no_wrap=True)
        table.add_column(ratio=1, overflow="fold")
    table.add_row(BLANK, line(("Now", "bold")), BLANK, line(("Proposed", "bold")))
    for index, hunk in enumerate(hunks):
        if index:
            table.add_row(line(("  ⋮", QUIET)), BLANK, line(("  ⋮", QUIET)))
        for block in hunk:
            for old, new in zip_longest(block.old, block.new):
                table.add_row(*_cells(old, block.changed, *_OLD), *_cells(new, block.changed, *_NEW))
    return table


def _unified(hunks: list[list[DiffBlock]]) -> Table:
    table = grid(columns=2)
    for index, hunk in enumerate(hunks):
        if index:
            table.add_row(line(("  ⋮", QUIET)))
        for block in hunk:
            for old in block.old if block.changed else ():
                table.add_row(*_cells(old, True, *_OLD))
            for new in block.new:
                table.add_row(*_cells(new, block.changed, *_NEW))
    return table


def _cells(row: DiffLine | None, changed: bool, sign: str, colour: str, marked: str) -> tuple[Text, Text]:
    if row is None:
        return BLANK, BLANK
    text = Text.assemble(*((words, marked if differs else "" if changed else QUIET) for words, differs in row.pieces))
    return line((f"{row.number:>3} {sign}", colour) if changed else (f"{row.number:>3}", QUIET)), text
