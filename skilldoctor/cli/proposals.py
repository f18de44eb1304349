"""The commands on a staged proposal: diff, accept, reject and undo."""

import sys
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.proposals import accepting, backups
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.proposals.staging import require_pending
from skilldoctor.repair import candidates, decisions
from skilldoctor.repair.result import RepairResult
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import proposals
from skilldoctor.report.terminal.parts import BLANK, line
from skilldoctor.report.view import diff
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.paths import short_path


@click.command("diff", epilog=options.examples("diff my-skill"))
@options.skill
@options.as_json
def diff_command(skill: Path, as_json: bool) -> None:
    """Show the pending proposal and its evidence."""
    current = load_main(skill)
    preview = accepting.preview(current, require_pending(current))
    if as_json:
        output.show_json(documents.pending(current, preview))
        return
    _show_proposal(current, preview.data, preview.proposal.outcome)
    if preview.caveat:
        output.tell(f"\n{preview.caveat}")


@click.command("accept", epilog=options.examples("accept my-skill"))
@options.skill
@click.option(
    "--force", is_flag=True, help="Write the proposal as it is, even over your later edits. They are backed up."
)
@options.as_json
def accept_command(skill: Path, force: bool, as_json: bool) -> None:
    """Apply the pending proposal, and keep a backup."""
    applied = accepting.accept(load_main(skill), force=force)
    hint = f"To take it back: skilldoctor undo {output.argument(applied.skill.path)}"
    messages = (f"Accepted. {applied.summary}", f"The old file is at {applied.backup}", hint)
    output.show_result(as_json, documents.applied(applied), *messages)


@click.command(
    "reject",
    epilog=options.examples("reject my-skill", 'reject my-skill --reason "too long"', "reject my-skill --undo"),
)
@options.skill
@click.option("--reason", metavar="TEXT", default="", help="Why. The next proposer is told.")
@click.option("--undo", is_flag=True, help="Stage the proposal that was last rejected again.")
@options.as_json
def reject_command(skill: Path, reason: str, undo: bool, as_json: bool) -> None:
    """Drop the pending proposal. Its description is not offered again."""
    current = load_main(skill)
    if undo:
        _undo_rejection(current, as_json)
        return
    copy = decisions.reject(current, reason)
    message = "Rejected." + (f" You had written or edited it, so there is a copy at {copy}" if copy else "")
    hint = f"To take that back: skilldoctor reject {output.argument(current.path)} --undo"
    output.show_result(as_json, documents.rejected(copy), message, hint)


@click.command("undo", epilog=options.examples("undo my-skill"))
@options.skill
@options.as_json
def undo_command(skill: Path, as_json: bool) -> None:
    """Take back the last accept, and keep your edits since. With none to take back, undo the last rejection."""
    current = load_main(skill)
    if backups.latest(current) is None and decisions.can_undo_rejection(current):
        _undo_rejection(current, as_json)
        return
    applied = accepting.undo(current)
    output.show_result(as_json, documents.applied(applied), f"Undone. {applied.summary}")


def show_repair(repair: RepairResult) -> None:
    """Print what `fix` or `trim` came to, and what it staged."""
    output.show(line((repair.skill.name, "bold")))
    _show_proposal(repair.skill, repair.proposed.main.data if repair.proposed else None, repair.outcome)
    if repair.staged:
        output.say(_staged_message(repair.skill, repair.staged))


def _show_proposal(skill: Skill, proposed: bytes | None, outcome: RepairOutcome | None) -> None:
    if outcome:
        output.show(proposals.verdict(outcome))
    if proposed is not None:
        output.say("")
        # Marks on words are lost in a pipe, where a plain patch serves better.
        if sys.stdout.isatty():
            output.show(proposals.Diff(skill.main.data, proposed))
        else:
            output.say(diff.unified(skill.main.data, proposed, skill.main.path).rstrip("\n"))
    if outcome:
        output.show(*proposals.evidence(outcome))
        if outcome.rounds:
            output.show(BLANK, proposals.rounds(outcome.rounds, candidates.numbers(skill)))


def _staged_message(skill: Skill, staged: Path) -> str:
    name = output.argument(skill.path)
    hint = f"Next: skilldoctor accept {name}   or   skilldoctor reject {name}"
    return f"\nStaged {short_path(staged)}. {skill.main.path} is untouched.\n{hint}"


def _undo_rejection(skill: Skill, as_json: bool) -> None:
    staged = decisions.undo_rejection(skill)
    document = {"path": str(skill.path), "rejected": False, "staged": str(staged)}
    output.show_result(as_json, document, "The rejection is undone.", _staged_message(skill, staged))
