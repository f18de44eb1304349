"""Every description that has been tried for a skill, and what became of it. Later runs go on from this record."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skilldoctor.proposals.outcome import FireCounts, RepairOutcome
from skilldoctor.repair import criteria
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key

MOST_CANDIDATES = 40


@dataclass(frozen=True)
class SavedCandidate:
    """One description that a proposer or the author wrote."""

    description: str
    replaces: str
    """The description that it was tried against."""
    reason: str = ""
    """What its writer said of it."""
    guide: str = ""
    """What the author had asked for."""
    fault: str | None = None
    """Why it was dropped."""
    counts: FireCounts | None = None
    counts_before: FireCounts | None = None
    """Those of the description that it replaces, on the same prompts."""
    outcome: RepairOutcome | None = None
    rejection: str | None = None
    """The author's reason, which may be empty. None when it is not rejected."""
    unfinished: bool = False
    """Its run was stopped, and the next one takes it up."""


_CANDIDATES: KeyValueStore[list[SavedCandidate]] = KeyValueStore("candidates/1", list[SavedCandidate], limit=4000)


def everything(skill: Skill) -> list[SavedCandidate]:
    """All of a skill's candidates, oldest first, with those that were tried against earlier descriptions."""
    return _CANDIDATES.get(place_key(skill.path)) or []


def current(skill: Skill) -> list[SavedCandidate]:
    """The candidates that were tried against the description as it is now, oldest first."""
    return [each for each in everything(skill) if each.replaces == skill.description]


def numbers(skill: Skill) -> dict[str, int]:
    """The number by which the author knows each current candidate."""
    return {each.description: number for number, each in enumerate(current(skill), 1)}


def update(skill: Skill, description: str, change: Callable[[SavedCandidate], SavedCandidate]) -> None:
    """Change the record of this description, which is begun if there is none."""
    saved = {(each.description, each.replaces): each for each in everything(skill)}
    key = description, skill.description
    saved[key] = change(saved.get(key) or SavedCandidate(*key))
    if len(saved) > MOST_CANDIDATES:
        # A rejection is the author's own work, so it is the last to go.
        del saved[min((other for other in saved if other != key), key=lambda other: saved[other].rejection is not None)]
    _save(skill, list(saved.values()))


def finish_run(skill: Skill) -> None:
    """Mark that no stopped run has candidates left to take up."""
    if any(each.unfinished for each in everything(skill)):
        _save(skill, [replace(each, unfinished=False) for each in everything(skill)])


def _save(skill: Skill, saved: list[SavedCandidate]) -> None:
    _CANDIDATES.put(place_key(skill.path), saved)


def save_outcome(skill: Skill, description: str, outcome: RepairOutcome) -> None:
    """Keep a verdict with the candidate that it is about. An estimate never replaces a measurement."""

    def change(saved: SavedCandidate) -> SavedCandidate:
        if outcome.estimated and saved.outcome and not saved.outcome.estimated:
            return saved
        if (working := outcome.working) and working.pairs:
            saved = replace(saved, counts=FireCounts.of(working.after), counts_before=FireCounts.of(working.before))
        return replace(saved, outcome=outcome, fault=criteria.broken_pin(working) if working else None)

    update(skill, description, change)
