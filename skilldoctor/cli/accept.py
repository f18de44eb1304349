"""skilldoctor accept"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.proposals.accepting import accept
from skilldoctor.report import documents
from skilldoctor.skill.load import load_main


@click.command("accept", epilog=options.examples("accept my-skill"))
@options.skill
@click.option(
    "--force", is_flag=True, help="Write the proposal as it is, even over your later edits. They are backed up."
)
@options.as_json
def command(skill: Path, force: bool, as_json: bool) -> None:
    """Apply the pending proposal, and keep a backup."""
    applied = accept(load_main(skill), force=force)
    if as_json:
        output.show_json(documents.applied(applied))
        return
    output.say(f"Accepted. {applied.summary}")
    output.say(f"The old file is at {applied.backup}")
    output.say(f"To take it back: skilldoctor undo {output.argument(applied.skill.path)}")
