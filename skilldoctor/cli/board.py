"""skilldoctor board"""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from skilldoctor.cli import exits, options, output
from skilldoctor.leaderboard.board import Board, default_path, locked, read_board, read_readme
from skilldoctor.leaderboard.submissions import SubmissionResult, SubmissionStatus, enter, rubric_label, submissions
from skilldoctor.report.json.board import decisions_document, rankings_document
from skilldoctor.report.markdown.board import rankings_markdown
from skilldoctor.report.terminal.board import outcomes, tables
from skilldoctor.util.errors import UserError

_db = click.option(
    "--db",
    type=options.PATH,
    metavar="FILE",
    default=default_path,
    help="The board's JSON file. The default is in the state folder.",
)
_readme = click.option("--readme", type=options.PATH, metavar="FILE", help="Rewrite the marked table in this file.")
_submitting = options.together(
    click.argument("targets", nargs=-1, required=True, type=click.Path(readable=False)),
    _db,
    click.option("--rubric", metavar="NAME_OR_FILE", help="Score by this rubric. Each has a ranking of its own."),
)


@click.group(
    "board",
    epilog=options.examples(
        "board add my-skill --db leaderboard.json --readme README.md --author ada",
        "board duplicate owner/repo --db leaderboard.json",
        "board list --db leaderboard.json",
    ),
)
def command() -> None:
    """Keep a leaderboard of skills."""


@command.command()
@_submitting
@_readme
@click.option("--author", help="Whom to credit. The default is the entry's author so far, or the skill's own.")
@click.option("--force", is_flag=True, help="Enter a skill even if it is a duplicate.")
@options.as_json
def add(
    targets: tuple[str, ...],
    db: Path,
    rubric: str | None,
    readme: Path | None,
    author: str | None,
    force: bool,
    as_json: bool,
) -> int:
    """Score skills, and add or update their entries.

    A target is anything that `check` takes. A duplicate is left out, and the exit code is then 3.
    """
    if readme:
        read_readme(readme)  # Say so now, and not after a clone and a scan.
    with output.progress() as listen:
        submitted, skipped = submissions(targets, db, rubric, listen)
    with locked(db):
        board, page = read_board(db), readme and read_readme(readme)
        decisions = enter(board, submitted, author, force=force)
        if any(each.status in (SubmissionStatus.ADDED, SubmissionStatus.UPDATED) for each in decisions):
            board.save()
        if page and not all(each.original for each in decisions):
            page.show(rankings_markdown(board.rankings()))
    return _report(board, decisions, skipped, as_json, entered=True)


@command.command()
@_submitting
# Taken and not used, so that one line of options serves both commands.
@click.option("--readme", "--author", "_unused", multiple=True, hidden=True, expose_value=False)
@options.as_json
def duplicate(targets: tuple[str, ...], db: Path, rubric: str | None, as_json: bool) -> int:
    """Exit 3 if `add` would refuse a skill as a duplicate.

    Nothing is written. A new version of an entry, from the same place, is no duplicate.
    """
    board = read_board(db)
    with output.progress() as listen:
        submitted, skipped = submissions(targets, db, rubric, listen)
    return _report(board, enter(board, submitted), skipped, as_json, entered=False)


@command.command("list")
@_db
@click.option("--rubric", metavar="NAME_OR_FILE", help="Show only this rubric's ranking.")
@_readme
@options.as_json
def show(db: Path, rubric: str | None, readme: Path | None, as_json: bool) -> None:
    """Show the rankings."""
    if not os.path.exists(db) and (readme or db != default_path()):
        raise UserError("there is no board here yet. `skilldoctor board add` starts one", db)
    if readme:
        with locked(db):
            read_readme(readme).show(rankings_markdown(read_board(db).rankings()))
    board = read_board(db)
    rankings = board.rankings()
    if rubric:
        label = next((each for each in rankings if each.lower() == rubric.lower()), None) or rubric_label(rubric)
        rankings = {each: ranked for each, ranked in rankings.items() if each == label}
    output.show_result(as_json, rankings_document(board, rankings), *tables(rankings))


def _report(
    board: Board, decisions: Sequence[SubmissionResult], skipped: Sequence[str], as_json: bool, *, entered: bool
) -> int:
    if as_json:
        output.show_json(decisions_document(board, decisions, skipped))
    else:
        output.show(*outcomes(board, decisions, entered=entered))
    for cause in skipped:
        output.tell(f"error: {cause}")
    if any(each.original for each in decisions):
        return exits.DUPLICATE
    return exits.CANNOT_RUN if skipped else exits.DONE
