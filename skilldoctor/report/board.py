"""A leaderboard as Markdown, as JSON and for the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table

from skilldoctor.leaderboard.file import SKILLGAUGE, Board, Entry
from skilldoctor.leaderboard.submissions import Decision, Status
from skilldoctor.report import markdown
from skilldoctor.report.documents import Document
from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, GOOD, QUIET, TICK, line
from skilldoctor.util.text import one_line

Rankings = Mapping[str, Sequence[tuple[int, Entry]]]

_HEADINGS = ("Rank", "Skill", "Repository", "Grade", "Score", "Author")
_NUMBERS = (0, 4)
_EMPTY = "No skill is on the board yet."


def as_markdown(rankings: Rankings) -> str:
    blocks = []
    for rubric, ranked in rankings.items():
        rows = ([markdown.escape(cell) for cell in _cells(*row)] for row in ranked)
        blocks += [f"**{markdown.escape(_title(rubric))}**", markdown.table(_HEADINGS, rows, _NUMBERS)]
    return "\n\n".join(blocks) or _EMPTY


def tables(rankings: Rankings) -> Iterator[RenderableType]:
    if not rankings:
        yield line(_EMPTY)
    for number, (rubric, ranked) in enumerate(rankings.items()):
        table = Table(box=None, pad_edge=False, header_style=QUIET)
        for column, heading in enumerate(_HEADINGS):
            table.add_column(heading, justify="right" if column in _NUMBERS else "left", overflow="fold")
        for row in ranked:
            table.add_row(*(line(one_line(cell)) for cell in _cells(*row)))
        if number:
            yield BLANK
        yield line((_title(rubric), "bold"))
        yield table


def listing(board: Board, rankings: Rankings) -> Document:
    skills = [_document(entry) | {"rank": rank} for ranked in rankings.values() for rank, entry in ranked]
    return {"board": str(board.path), "skills": skills}


def decisions(board: Board, made: Sequence[Decision], skipped: Sequence[str]) -> Document:
    ranks = _ranks(board)
    skills = [
        _document(each.entry)
        | {
            "path": each.skill.origin or str(each.skill.path),
            "status": each.status.value,
            "rank": ranks.get(each.entry),
        }
        | {"duplicate_of": each.original and _document(each.original.entry) | {"likeness": each.original.likeness}}
        for each in made
    ]
    duplicate = any(each.original for each in made)
    return {"board": str(board.path), "duplicate": duplicate, "skills": skills, "skipped": list(skipped)}


def outcomes(board: Board, made: Sequence[Decision], *, entered: bool) -> Iterator[RenderableType]:
    ranks = _ranks(board)
    for each in made:
        entry, name = each.entry, (each.skill.location, "bold")
        if each.original:
            other, likeness = each.original.entry, each.original.likeness
            whose = "".join(f" {word} {who}" for word, who in (("in", other.repository), ("by", other.author)) if who)
            how = "the text is the same" if likeness == 1 else f"about {likeness:.0%} of the text is the same"
            yield line((f"{CROSS} ", BAD), name, f" is a duplicate of {one_line(other.plain_name + whose)}: {how}.")
        elif entered:
            standing = f"{_score(entry)} {_grade(entry)}, rank {ranks[entry]} under the {entry.rubric} rubric"
            yield line((f"{TICK} ", GOOD), name, f" {each.status}: {standing}.")
        else:
            own = "" if each.status is Status.ADDED else " It has an entry of its own."
            yield line((f"{TICK} ", GOOD), name, f" is no duplicate.{own}")


def _ranks(board: Board) -> dict[Entry, int]:
    return {entry: rank for ranked in board.rankings().values() for rank, entry in ranked}


def _title(rubric: str) -> str:
    return "Scored by SkillGauge" if rubric == SKILLGAUGE else f"Scored by the {rubric} rubric"


def _cells(rank: int, entry: Entry) -> tuple[str, ...]:
    return str(rank), entry.name, entry.repository or "", _grade(entry), _score(entry), entry.author or ""


def _grade(entry: Entry) -> str:
    return (entry.tier or "") + " (fails the security gate)" * (entry.gate == "fail")


def _score(entry: Entry) -> str:
    return "" if entry.overall_score is None else f"{round(entry.overall_score, 2):g}"


def _document(entry: Entry) -> Document:
    return {
        "name": entry.plain_name,
        "repository": entry.repository,
        "source": entry.source,
        "author": entry.author,
        "rubric": entry.rubric,
        "score": entry.overall_score,
        "grade": entry.tier,
        "gate": entry.gate,
        "hash": entry.hash,
        "submitted_at": entry.submitted_at,
    }
