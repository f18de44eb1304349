"""skilldoctor reject"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.repair.staging import reject
from skilldoctor.report import documents
from skilldoctor.skill.load import load_main


@click.command("reject", epilog=options.examples("reject my-skill"))
@options.skill
@options.as_json
def command(skill: Path, as_json: bool) -> None:
    """Drop the pending proposal."""
    copy = reject(load_main(skill))
    if as_json:
        output.show_json(documents.rejected(copy))
    else:
        output.say("Rejected." + (f" You had written or edited it, so there is a copy at {copy}" if copy else ""))
