"""skilldoctor undo"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.proposals import take_back_rejection
from skilldoctor.proposals import backups
from skilldoctor.proposals.accepting import undo
from skilldoctor.repair import decisions
from skilldoctor.report import documents
from skilldoctor.skill.load import load_main


@click.command("undo", epilog=options.examples("undo my-skill"))
@options.skill
@options.as_json
def command(skill: Path, as_json: bool) -> None:
    """Take back the last accept, and keep your edits since. With none to take back, undo the last rejection."""
    current = load_main(skill)
    if backups.latest(current) is None and decisions.can_undo_rejection(current):
        take_back_rejection(current, as_json=as_json)
        return
    applied = undo(current)
    if as_json:
        output.show_json(documents.applied(applied))
    else:
        output.say(f"Undone. {applied.summary}")
