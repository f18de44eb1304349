"""A leaderboard's rankings as rows of text."""

from collections.abc import Mapping, Sequence

from skilldoctor.leaderboard.board import SKILLGAUGE, Board, BoardEntry

Rankings = Mapping[str, Sequence[tuple[int, BoardEntry]]]
"""By rubric: each entry with its rank."""

HEADINGS = ("Rank", "Skill", "Repository", "Grade", "Score", "Author")
NUMBER_COLUMNS = (0, 4)
EMPTY = "No skill is on the board yet."


def ranks(board: Board) -> dict[BoardEntry, int]:
    return {entry: rank for ranked in board.rankings().values() for rank, entry in ranked}


def title(rubric: str) -> str:
    return "Scored by SkillGauge" if rubric == SKILLGAUGE else f"Scored by the {rubric} rubric"


def cells(rank: int, entry: BoardEntry) -> tuple[str, ...]:
    return str(rank), entry.name, entry.repository or "", grade(entry), score(entry), entry.author or ""


def grade(entry: BoardEntry) -> str:
    return (entry.tier or "") + " (fails the security gate)" * (entry.gate == "fail")


def score(entry: BoardEntry) -> str:
    return "" if entry.overall_score is None else f"{round(entry.overall_score, 2):g}"
