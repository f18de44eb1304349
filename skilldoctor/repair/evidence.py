"""What a proposer may look at. The held-out prompts are not in it."""

from dataclasses import dataclass

from skilldoctor.hosts.listing import Entry
from skilldoctor.repair.steering import NO_STEERING, Steering
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Observation:
    prompt: str
    should_trigger: bool
    rate: float
    """The share of runs that fired, or the estimated chance."""
    wrong: bool
    """A miss or a false fire. A prompt that the local judge is unsure of is never wrong."""
    taken_by: str | None = None
    pinned: bool = False


@dataclass(frozen=True)
class Evidence:
    skill: Skill
    """With the best description so far."""
    rivals: tuple[Entry, ...]
    observations: tuple[Observation, ...]
    """Empty when the skill has no spec."""
    rejected: tuple[tuple[str, str], ...] = ()
    """Earlier candidates, each with the reason why it was dropped or rejected."""
    steering: Steering = NO_STEERING
    earlier_guides: tuple[str, ...] = ()
    """What the author asked for in earlier rounds of steering."""
    original: str = ""
    """The description in SKILL.md."""
    estimated: bool = False
    """The observations are the local estimate's."""


@dataclass(frozen=True)
class Candidate:
    description: str
    reason: str
    """One sentence for the author: what changed, and where the words came from."""
