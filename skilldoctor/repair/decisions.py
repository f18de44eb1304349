"""Which candidate is the proposal: staging a run's best, picking another, rejecting one, and undoing that."""

import contextlib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.plan import RunCost
from skilldoctor.checks.editing import with_description
from skilldoctor.proposals import sets, staging
from skilldoctor.proposals.accepting import preview
from skilldoctor.proposals.outcome import RepairOutcome, RepairVerdict
from skilldoctor.repair import candidates, criteria
from skilldoctor.repair.candidates import save_outcome
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.result import RepairResult, RepairStopped, SearchResult
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line


@dataclass(frozen=True)
class _Rejected:
    """A rejected proposal, whole. It may have changed more than the description."""

    data: bytes
    base: bytes | None
    outcome: RepairOutcome | None
    by_author: bool
    description: str


_LAST_REJECTED = KeyValueStore("last-rejected/1", _Rejected, limit=2000)


def pending_description(skill: Skill) -> str | None:
    """The new description that the waiting proposal would give the skill, if it still fits and has one."""
    proposal = staging.pending(skill)
    if proposal is None or (merged := preview(skill, proposal)).conflict:
        return None
    description = skill.with_source(merged.data).description
    return description if description and description != skill.description else None


def is_outranked(skill: Skill, proposed: Skill, outcome: RepairOutcome, *, steered: bool) -> bool:
    """Whether the waiting proposal is better proven than this one. Of two equally proven, a steered one wins."""
    proposal = staging.pending(skill)
    if proposal is None or proposal.outcome is None or (merged := preview(skill, proposal)).conflict:
        return False
    if merged.data == proposed.main.data or proposal.outcome.strength != outcome.strength:
        return proposal.outcome.strength > outcome.strength
    return not steered and _score(proposal.outcome) > _score(outcome)


def is_measured_rewording(skill: Skill) -> bool:
    """Whether the waiting proposal is a new description that a model has measured."""
    proposal = staging.pending(skill)
    return bool(proposal and proposal.outcome and proposal.outcome.strength > 1 and pending_description(skill))


def require_replaceable(skill: Skill, *, replace: bool) -> None:
    """Raise if a proposal of another kind, such as a trim, may not replace the waiting one."""
    staging.require_stageable(skill, replace=replace)
    if not replace and is_measured_rewording(skill):
        cause = "a measured description is waiting here, so it stays. Accept or reject it first, or pass --replace"
        raise UserError(cause, staging.proposal_path(skill))


def pick(skill: Skill, number: int) -> RepairResult:
    """Stage the candidate of this number, with its evidence. The proposal that it replaces stays a candidate."""
    known = candidates.current(skill)
    if number > len(known):
        raise UserError(f"there is no candidate {number}. There are {len(known)} for this description", skill.path)
    chosen = known[number - 1]
    proposed = with_description(skill, chosen.description)
    breaks_pin = chosen.fault if (chosen.fault or "").startswith(criteria.BREAKS_PIN) else None
    if fault := breaks_pin or criteria.lint_failure(proposed, skill):
        raise UserError(f"candidate {number} cannot be staged as it is: {fault}", skill.path)
    outcome = chosen.outcome
    if outcome is None or not outcome.strength:
        found = outcome.summary if outcome else f"It was dropped, because {chosen.fault}." if chosen.fault else ""
        summary = f"You chose this candidate, which has not been shown to be better. {found}".rstrip()
        outcome = replace(
            outcome or RepairOutcome("", "", estimated=True), verdict=RepairVerdict.UNPROVEN, summary=summary
        )
    _save_pending_text(skill)
    staged = staging.stage(skill, proposed.main.data, outcome, replace=True)
    set_rejection(skill, chosen.description, None)
    return RepairResult(skill, outcome, proposed, staged, RunCost())


def stage_edit(skill: Skill, edited: Skill) -> None:
    """Make the author's own text the proposal."""
    _save_pending_text(skill)
    staging.stage(skill, edited.main.data, None, replace=True)
    _save_pending_text(skill)


def reject(skill: Skill, reason: str = "") -> Path | None:
    """Drop the proposal and the rest of its set, never to be offered again. Returns where a copy went, if one did."""
    for other in sets.set_of(skill)[1:]:
        _reject_one(other.skill, reason)
    return _reject_one(skill, reason)


def _reject_one(skill: Skill, reason: str) -> Path | None:
    proposal, description = staging.require_pending(skill), pending_description(skill)
    base = proposal.base if proposal.recorded else None
    rejected = _Rejected(proposal.data, base, proposal.outcome, proposal.by_author, description or "")
    _LAST_REJECTED.put(place_key(skill.path), rejected)
    copy = staging.reject(skill)
    if description:
        set_rejection(skill, description, reason)
    return copy


def set_rejection(skill: Skill, description: str, reason: str | None) -> None:
    """Mark a candidate as rejected for this reason, or with None as not rejected."""
    candidates.update(skill, description, lambda saved: replace(saved, rejection=reason and one_line(reason)))


def can_undo_rejection(skill: Skill) -> bool:
    return _LAST_REJECTED.get(place_key(skill.path)) is not None and staging.pending(skill) is None


def undo_rejection(skill: Skill) -> Path:
    """Stage the proposal that was last rejected again, with its evidence."""
    key, path = place_key(skill.path), staging.proposal_path(skill)
    if (rejected := _LAST_REJECTED.get(key)) is None:
        raise UserError("there is no rejection to take back", skill.path)
    if staging.pending(skill):
        raise UserError("another proposal is waiting. Accept or reject it first", path)
    recorded = rejected.base is not None
    proposal = staging.Proposal(path, rejected.data, rejected.base, rejected.outcome, rejected.by_author, recorded)
    staging.attach(skill, proposal, rejected.outcome)
    write_atomically(path, rejected.data, follow_links=False, like=skill.file)
    if rejected.description:
        set_rejection(skill, rejected.description, None)
    _LAST_REJECTED.remove(key)
    for member in rejected.outcome.together if rejected.outcome else ():
        with contextlib.suppress(UserError):  # This one, and any that has another proposal by now.
            undo_rejection(load_main(member))
    return path


def _save_pending_text(skill: Skill) -> None:
    if description := pending_description(skill):
        candidates.update(skill, description, lambda saved: saved)


def _score(outcome: RepairOutcome) -> float:
    comparison = outcome.held_out or outcome.working
    return criteria.separation(comparison.after.per_prompt) if comparison else 0


def stage_result(
    skill: Skill, found: SearchResult, options: RepairOptions, cost: RunCost, *, steered: bool = False
) -> RepairResult:
    """Stage the proposal, unless a better-proven one is waiting."""
    outcome, proposed = found
    staged = None
    try:
        if proposed and outcome.verdict != RepairVerdict.REPAIRED:
            save_outcome(skill, proposed.description, outcome)
        if proposed and not options.replace and is_outranked(skill, proposed, outcome, steered=steered):
            summary = f"The waiting proposal is better proven, so it stays. This run's was {outcome.verdict}:"
            outcome, proposed = (
                replace(outcome, verdict=RepairVerdict.NO_GAIN, summary=f"{summary} {outcome.summary}"),
                None,
            )
        elif proposed:
            staged = staging.stage(skill, proposed.main.data, outcome, replace=options.replace)
        elif os.path.lexists(staging.proposal_path(skill)):
            outcome = outcome.noting("An earlier proposal is still waiting.")
        # A run without a model leaves what a stopped run has paid for to the next run that has one.
        if outcome.steps:
            candidates.finish_run(skill)
    except UserError as error:
        raise RepairStopped(error, RepairResult(skill, outcome, proposed, None, cost)) from error
    return RepairResult(skill, outcome, proposed, staged, cost)
