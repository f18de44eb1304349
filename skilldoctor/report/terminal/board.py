"""A leaderboard, and what became of the skills submitted to it."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table

from skilldoctor.leaderboard.board import Board
from skilldoctor.leaderboard.submissions import SubmissionResult, SubmissionStatus
from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, GOOD, QUIET, TICK, line
from skilldoctor.report.view.board import EMPTY, HEADINGS, NUMBER_COLUMNS, Rankings, cells, grade, ranks, score, title
from skilldoctor.util.text import one_line


def tables(rankings: Rankings) -> Iterator[RenderableType]:
    if not rankings:
        yield line(EMPTY)
    for number, (rubric, ranked) in enumerate(rankings.items()):
        table = Table(box=None, pad_edge=False, header_style=QUIET)
        for column, heading in enumerate(HEADINGS):
            table.add_column(heading, justify="right" if column in NUMBER_COLUMNS else "left", overflow="fold")
        for row in ranked:
            table.add_row(*(line(one_line(cell)) for cell in cells(*row)))
        if number:
            yield BLANK
        yield line((title(rubric), "bold"))
        yield table


def outcomes(board: Board, decisions: Sequence[SubmissionResult], *, entered: bool) -> Iterator[RenderableType]:
    """A line for each submission. `entered` is False when they were only checked for duplicates."""
    rank_of = ranks(board)
    for each in decisions:
        entry, name = each.entry, (each.skill.location, "bold")
        if each.original:
            other, likeness = each.original.entry, each.original.likeness
            whose = "".join(f" {word} {who}" for word, who in (("in", other.repository), ("by", other.author)) if who)
            how = "the text is the same" if likeness == 1 else f"about {likeness:.0%} of the text is the same"
            yield line((f"{CROSS} ", BAD), name, f" is a duplicate of {one_line(other.plain_name + whose)}: {how}.")
        elif entered:
            standing = f"{score(entry)} {grade(entry)}, rank {rank_of[entry]} under the {entry.rubric} rubric"
            yield line((f"{TICK} ", GOOD), name, f" {each.status}: {standing}.")
        else:
            own = "" if each.status is SubmissionStatus.ADDED else " It has an entry of its own."
            yield line((f"{TICK} ", GOOD), name, f" is no duplicate.{own}")
