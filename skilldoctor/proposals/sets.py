"""Proposals for several skills that were tested together, and so are accepted and undone together."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.proposals import accepting, backups, log, staging, transactions
from skilldoctor.proposals.accepting import AcceptPreview, AppliedChange
from skilldoctor.proposals.merge import carry_over
from skilldoctor.proposals.outcome import RepairOutcome, RepairVerdict
from skilldoctor.proposals.staging import Proposal
from skilldoctor.proposals.transactions import FileChange, Transaction
from skilldoctor.skill.load import load_main, read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words


@dataclass(frozen=True)
class StagedSkill:
    """A skill, and what accepting its proposal would do."""

    skill: Skill
    preview: AcceptPreview
    outdated_by: tuple[str, ...] = ()
    """The skills whose descriptions are no longer those with which its set was tested."""


def stage_set(proposed: Sequence[tuple[Skill, Skill, RepairOutcome]], *, replace_own: bool = False) -> list[Path]:
    """Stage each skill's new text with its evidence, and a note of the others that it belongs with."""
    members = tuple(skill.path for skill, _, _ in proposed)
    for skill, _, _ in proposed:
        staging.require_stageable(skill, replace=replace_own)
    return [
        staging.stage(skill, new.main.data, replace(outcome, together=members), replace=replace_own)
        for skill, new, outcome in proposed
    ]


def set_of(skill: Skill) -> list[StagedSkill]:
    """The skill's proposal with those that it was tested with. An incomplete set shows as a conflict.

    Once a description is not the one that was tested, no member keeps the set's verdict.
    """
    proposal = staging.require_pending(skill)
    own, others, missing = accepting.preview(skill, proposal), [], []
    for path in proposal.set_members:
        if os.path.realpath(path) != os.path.realpath(skill.path):
            found = None
            with contextlib.suppress(UserError):
                found = staging.pending(other := load_main(path))
            if found and found.set_members == proposal.set_members:
                others.append(StagedSkill(other, accepting.preview(other, found)))
            elif not _was_accepted_alone(path, proposal):
                missing.append(path.name)
    if missing and not own.conflict:
        cause = (
            f"this was tested together with a proposal for {in_words(missing)}, which is gone. Nothing was changed. "
            "Reject it and repair them again, or pass --force to accept it alone"
        )
        own = replace(own, conflict=UserError(cause, proposal.path))
    staged = [StagedSkill(skill, own), *others]
    edited = _edited_since_test(staged)
    return [_without_evidence(each, edited) for each in staged] if edited else staged


def outdated_warning(names: Sequence[str]) -> str:
    """Says that a set's test no longer holds, because these skills have changed."""
    return f"Not tested as it now stands: the description of {in_words(names)} has changed since the test."


def _was_accepted_alone(path: Path, proposal: Proposal) -> bool:
    """Whether this member of the proposal's set has its new text already, as after `accept --force`."""
    with contextlib.suppress(UserError):
        for tried in (each for each in proposal.tried_with if each.skill == path):
            skill = load_main(path)
            backup = backups.latest(skill)
            accepted = backup and skill.with_source(read_regular(backup.after)).description
            return skill.description != tried.before and skill.description in (tried.after, accepted)
    return False


def _edited_since_test(staged: Sequence[StagedSkill]) -> tuple[str, ...]:
    """The skills that would not have the description that was tested, once the set is accepted."""
    members, edited = {os.path.realpath(each.skill.path): each for each in staged}, []
    for tried in staged[0].preview.proposal.tried_with:
        if member := members.get(os.path.realpath(tried.skill)):
            result = member.skill.with_source(member.preview.data)
            same = result.description == tried.after and member.skill.description in (tried.before, tried.after)
        else:
            try:
                same = load_main(tried.skill).description == tried.after
            except UserError:
                same = False
        edited += [] if same else [tried.skill.name]
    return tuple(edited)


def _without_evidence(staged: StagedSkill, edited: tuple[str, ...]) -> StagedSkill:
    proposal = staged.preview.proposal
    if proposal.outcome:
        summary = f"{outdated_warning(edited)} Run `fix` again for a new test."
        outcome = RepairOutcome(RepairVerdict.UNPROVEN, summary, estimated=True, together=proposal.set_members)
        proposal = replace(proposal, outcome=outcome)
    return StagedSkill(staged.skill, replace(staged.preview, proposal=proposal), edited)


def staged_under(skills: Sequence[Path]) -> list[StagedSkill]:
    """Every proposal of these skills, and the rest of each one's set."""
    found: dict[str, StagedSkill] = {}
    for path in skills:
        if os.path.realpath(path) not in found and staging.pending(skill := load_main(path)):
            for each in set_of(skill):
                found.setdefault(os.path.realpath(each.skill.file), each)
    return list(found.values())


def accept(skill: Skill, *, force: bool = False, reviewed: Sequence[bytes] | None = None) -> list[AppliedChange]:
    """Accept a skill's proposal, and the rest of its set. `reviewed` has the proposals that the author was shown."""
    staged = set_of(skill)
    if force or (len(staged[0].preview.proposal.set_members) < 2 and not staged[0].outdated_by):
        return [accepting.accept(skill, force=force, reviewed=reviewed[0] if reviewed else None)]
    if reviewed is not None and [each.preview.proposal.data for each in staged] != list(reviewed):
        raise UserError("a proposal changed while you were reading it. Nothing was accepted", skill.path)
    return accept_all(staged)


def accept_all(staged: Sequence[StagedSkill]) -> list[AppliedChange]:
    """Accept these proposals, all or none."""
    for each in staged:
        if each.preview.conflict:
            raise each.preview.conflict
        if not each.preview.proposal.data.strip():
            raise UserError(
                "this proposal is empty, and accepting it would erase the skill", each.preview.proposal.path
            )
    changes = [FileChange(each.skill.file, each.skill.main.data, each.preview.data) for each in staged]
    changes += [FileChange(e.preview.proposal.path, e.preview.proposal.data, None, undone=False) for e in staged]
    with exclusive():
        done = transactions.apply(changes, "accept", [each.skill.path for each in staged])
    applied = []
    for number, each in enumerate(staged):
        proposal, data = each.preview.proposal, each.preview.data
        staging.discard(each.skill, proposal)
        log.record_event(each.skill.path, "accepted", proposal.outcome.verdict if proposal.outcome else None)
        written, backup = Path(os.path.realpath(each.skill.file)), done.folder / f"{number}.before"
        applied.append(
            AppliedChange(each.skill.with_source(data), written, backup, data != proposal.data, each.preview.dropped)
        )
    return applied


def can_undo(skill: Skill) -> bool:
    return backups.latest(skill) is not None or transactions.latest(skill.path) is not None


def undo(skill: Skill) -> list[AppliedChange]:
    """Take back the newest change to this skill, and with it the changes to other skills that were made together."""
    transaction, backup = transactions.latest(skill.path), backups.latest(skill)
    if transaction is None or (backup and backup.after.stat().st_mtime > transaction.at):
        return [accepting.undo(skill)]
    own = os.path.realpath(skill.path)
    return sorted(undo_all(transaction), key=lambda each: os.path.realpath(each.skill.path) != own)


def undo_all(transaction: Transaction) -> list[AppliedChange]:
    """Take back a change to several files. Edits made since then stay, and a conflict in one file stops it all."""
    merged = set()

    def merge(change: FileChange) -> bytes:
        merged.add(os.path.realpath(change.path.parent))
        try:
            if change.before is None or change.after is None or change.path.suffix != ".md":
                raise UserError("it has changed since")
            return carry_over(change.before, change.after, load_main(change.path))
        except UserError as error:
            number = next(n for n, each in enumerate(transaction.changes) if each.path == change.path)
            copies = (transaction.folder / f"{number}.{side}" for side in ("before", "after"))
            edited = "what was changed in this file" if change.path.suffix == ".md" else "this file"
            cause = f"cannot undo: you have since edited {edited}. Nothing was changed. "
            cause += accepting.ways_back(*copies) if change.before and change.after else "Move it away and undo again"
            raise UserError(cause, change.path, error.line) from error

    files = tuple(change.path for change in transaction.changes if change.before is not None)
    with exclusive():
        transactions.undo(transaction, merge)
    applied: list[AppliedChange] = []
    for path in transaction.skills:
        with contextlib.suppress(UserError):
            skill = load_main(path)
            log.record_event(path, "undone")
            change = AppliedChange(skill, skill.file, transaction.folder, str(skill.folder) in merged)
            if transaction.what == "accept":
                applied.append(replace(change, drops_proposal=True))
            else:  # The first skill's summary names all the files.
                applied.append(replace(change, restored=() if applied else files))
    return applied
