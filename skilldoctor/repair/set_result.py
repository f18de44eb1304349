"""What a repair of several skills comes to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from skilldoctor.backends.plan import RunCost
from skilldoctor.proposals import sets
from skilldoctor.proposals.outcome import RepairOutcome, RepairVerdict, TriedText
from skilldoctor.repair.candidates import save_outcome
from skilldoctor.repair.result import RepairResult, dropped_names_note
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class SetResult:
    """One verdict for a set of skills, and a result for each."""

    verdict: RepairVerdict
    summary: str
    estimated: bool
    repairs: tuple[RepairResult, ...]
    cost: RunCost
    notes: tuple[str, ...] = ()

    @property
    def staged(self) -> list[RepairResult]:
        return [each for each in self.repairs if each.staged]


def stage_together(
    outcomes: Sequence[tuple[Skill, Skill | None, RepairOutcome]],
    cost: RunCost,
    *,
    replace_own: bool,
    watched: Collection[str] = (),
) -> tuple[RepairResult, ...]:
    """Stage the new texts as one set. A skill that is left alone has None for its new text.

    `watched` names the skills that the evidence is also about, though they are left alone.
    """
    noted = [
        (skill, new, outcome.noting(note) if new and (note := dropped_names_note(skill, new.description)) else outcome)
        for skill, new, outcome in outcomes
    ]
    changed = [(skill, new, outcome) for skill, new, outcome in noted if new]
    for skill, new, outcome in changed:
        # Picked by itself later, a text has none of the evidence that it had in its set.
        save_outcome(skill, new.description, outcome if len(changed) == 1 else replace(outcome, verdict="no_gain"))
    tried = tuple(
        TriedText(skill.path, skill.description, (new or skill).description)
        for skill, new, _ in outcomes
        if new or skill.name in watched
    )
    members = [(skill, new, replace(outcome, tried_with=tried)) for skill, new, outcome in changed]
    paths = iter(sets.stage_set(members, replace_own=replace_own))
    return tuple(RepairResult(skill, outcome, new, next(paths) if new else None, cost) for skill, new, outcome in noted)
