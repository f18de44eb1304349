"""The commands on a staged proposal: diff, accept, reject and undo."""

import os
import sys
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.proposals import sets, transactions
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.proposals.staging import pending
from skilldoctor.repair import candidates, decisions
from skilldoctor.repair.result import RepairResult
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import proposals
from skilldoctor.report.terminal.parts import BLANK, line
from skilldoctor.report.view import diff
from skilldoctor.skill.discovery import find_skills, is_skill
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import in_words, plural


@click.command("diff", epilog=options.examples("diff my-skill"))
@options.skill
@options.as_json
def diff_command(skill: Path, as_json: bool) -> None:
    """Show the pending proposal and its evidence. For a folder of skills, or a set, it shows them all."""
    staged = _staged(skill)
    if as_json:
        output.show_json(_one_or_many(skill, [documents.pending(each.skill, each.preview) for each in staged]))
        return
    for members in dict.fromkeys(each.preview.proposal.set_members for each in staged):
        if (
            len(names := [each.skill.name for each in staged if each.preview.proposal.set_members == members]) > 1
            and members
        ):
            output.say(f"The proposals for {in_words(names)} are one set, and are accepted or rejected together.\n")
    for number, each in enumerate(staged):
        if len(staged) > 1:
            output.show(*[BLANK] * bool(number), line((each.skill.name, "bold")))
        show_proposal(each.skill, each.preview.data, each.preview.proposal.outcome)
        if each.preview.caveat:
            output.tell(f"\n{each.preview.caveat}")


@click.command("accept", epilog=options.examples("accept my-skill"))
@options.skill
@click.option(
    "--force", is_flag=True, help="Write the proposal as it is, even over your later edits. They are backed up."
)
@options.as_json
def accept_command(skill: Path, force: bool, as_json: bool) -> None:
    """Apply the pending proposal, and keep a backup. A folder's proposals, or a set, are applied all or none."""
    if force and _is_library(skill):
        raise UserError("--force takes one skill, not a folder of skills", skill)
    staged = _staged(skill)
    applied = sets.accept_all(staged) if _is_library(skill) else sets.accept(staged[0].skill, force=force)
    if edited := list(dict.fromkeys(name for each in staged for name in each.outdated_by)):
        output.tell(f"warning: {sets.outdated_warning(edited)} `skilldoctor eval` measures it.")
    if left := staged[len(applied) :]:
        output.tell(
            f"warning: This was tested only together with {in_words([each.skill.name for each in left])}, still "
            f"waiting. To accept the rest of the set: skilldoctor accept {output.argument(left[0].skill.path)}"
        )
    hint = (
        f"To take it back: skilldoctor undo {output.argument(skill if _is_library(skill) else applied[0].skill.path)}"
    )
    kept = (
        f"The old file is at {applied[0].backup}"
        if len(applied) == 1
        else f"The old files are in {applied[0].backup.parent}"
    )
    document = _one_or_many(skill, list(map(documents.applied, applied)))
    output.show_result(as_json, document, *(f"Accepted. {each.summary}" for each in applied), kept, hint)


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
    if _is_library(skill) and not undo:
        skills = [each.skill for each in _staged(skill)]
        copies = [decisions.reject(each, reason) for each in skills if pending(each)]
        kept = [f"There is a copy of your own text at {copy}" for copy in copies if copy]
        output.show_result(as_json, documents.rejected(None), f"Rejected {plural(len(skills), 'proposal')}.", *kept)
        return
    current = load_main(skill)
    if undo:
        _undo_rejection(current, as_json)
        return
    others = in_words([each.skill.name for each in sets.set_of(current)[1:]])
    copy = decisions.reject(current, reason)
    message = f"Rejected, with the rest of its set: {others}." if others else "Rejected."
    message += f" You had written or edited it, so there is a copy at {copy}" if copy else ""
    hint = f"To take that back: skilldoctor reject {output.argument(current.path)} --undo"
    output.show_result(as_json, documents.rejected(copy), message, hint)


@click.command("undo", epilog=options.examples("undo my-skill", "undo skills/"))
@options.skill
@options.as_json
def undo_command(skill: Path, as_json: bool) -> None:
    """Take back the last accept or `check --fix`, and keep your edits since.

    A change that was made to several skills at once is taken back for all of them. The proposal is not staged again.
    With nothing to take back, this undoes the last rejection.
    """
    if _is_library(skill):
        if (transaction := transactions.latest(skill)) is None:
            raise UserError("no fix or set of proposals is left to undo here. For one skill's accept, name it", skill)
        applied = sets.undo_all(transaction)
    elif not sets.can_undo(current := load_main(skill)) and decisions.can_undo_rejection(current):
        _undo_rejection(current, as_json)
        return
    else:
        applied = sets.undo(current)
    document = _one_or_many(skill, list(map(documents.applied, applied)))
    output.show_result(as_json, document, *(f"Undone. {each.summary}" for each in applied if each.summary))


def _is_library(path: Path) -> bool:
    return os.path.isdir(path) and not is_skill(path) and bool(find_skills(path))


def _staged(path: Path) -> list[sets.StagedSkill]:
    if not _is_library(path):
        return sets.set_of(load_main(path))
    if staged := sets.staged_under(find_skills(path)):
        return staged
    raise UserError("no skill in this folder has a proposal. `skilldoctor fix` stages them", path)


def _one_or_many(path: Path, found: list[documents.Document]) -> documents.Document:
    """For a folder, every skill's document. For a skill, its own, with the rest of its set under `together`."""
    if _is_library(path) or not found:
        return {"skills": found}
    return found[0] | ({"together": found[1:]} if found[1:] else {})


def show_repair(repair: RepairResult) -> None:
    """Print what `fix` or `trim` came to, and what it staged."""
    output.show(line((repair.skill.name, "bold")))
    show_proposal(repair.skill, repair.proposed.main.data if repair.proposed else None, repair.outcome)
    if repair.staged:
        output.say(_staged_message(repair.skill, repair.staged))


def show_proposal(skill: Skill, proposed: bytes | None, outcome: RepairOutcome | None) -> None:
    """Print a diff with its evidence, under its verdict if that has a summary."""
    if outcome and outcome.summary:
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
