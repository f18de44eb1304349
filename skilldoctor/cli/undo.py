"""skilldoctor undo"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.repair.accepting import undo
from skilldoctor.report import documents
from skilldoctor.skill.load import load_main


@click.command("undo", epilog=options.examples("undo my-skill"))
@options.skill
@options.as_json
def command(skill: Path, as_json: bool) -> None:
    """Take back the last accept. Your edits since then stay."""
    applied = undo(load_main(skill))
    if as_json:
        output.show_json(documents.applied(applied))
    else:
        output.say(f"Undone. {applied.summary}")
