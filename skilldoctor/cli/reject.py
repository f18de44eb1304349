"""skilldoctor reject"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.proposals import take_back_rejection
from skilldoctor.repair.decisions import reject
from skilldoctor.report import documents
from skilldoctor.skill.load import load_main


@click.command(
    "reject",
    epilog=options.examples("reject my-skill", 'reject my-skill --reason "too long"', "reject my-skill --undo"),
)
@options.skill
@click.option("--reason", metavar="TEXT", default="", help="Why. The next proposer is told.")
@click.option("--undo", is_flag=True, help="Stage the proposal that was last rejected again.")
@options.as_json
def command(skill: Path, reason: str, undo: bool, as_json: bool) -> None:
    """Drop the pending proposal. Its description is not offered again."""
    current = load_main(skill)
    if undo:
        take_back_rejection(current, as_json=as_json)
        return
    copy = reject(current, reason)
    if as_json:
        output.show_json(documents.rejected(copy))
    else:
        output.say("Rejected." + (f" You had written or edited it, so there is a copy at {copy}" if copy else ""))
        output.say(f"To take that back: skilldoctor reject {output.argument(current.path)} --undo")
