"""skilldoctor diff"""

from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.proposals import show_proposal
from skilldoctor.proposals.accepting import preview
from skilldoctor.proposals.staging import require_pending
from skilldoctor.report import difference, documents
from skilldoctor.skill.load import load_main


@click.command("diff", epilog=options.examples("diff my-skill"))
@options.skill
@options.as_json
def command(skill: Path, as_json: bool) -> None:
    """Show the pending proposal and its evidence."""
    current = load_main(skill)
    seen = preview(current, require_pending(current))
    proposal = seen.proposal
    if as_json:
        output.show_json(
            {
                "staged": str(proposal.path),
                "before": {"description": current.description},
                "after": {"description": current.with_source(seen.data).description},
                "diff": difference.unified(current.main.data, seen.data, current.main.path),
                "edited": proposal.by_author,
                "conflict": seen.conflict and str(seen.conflict),
                "dropped": [line._asdict() for line in seen.dropped],
                **(documents.outcome(proposal.outcome) if proposal.outcome else {"verdict": None}),
            }
        )
        return
    show_proposal(current, seen.data, proposal.outcome)
    if seen.caveat:
        output.tell(f"\n{seen.caveat}")
