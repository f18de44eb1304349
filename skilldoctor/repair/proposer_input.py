"""What goes into a proposer and what comes out: the author's wishes, the results so far, and a candidate."""

from dataclasses import dataclass

from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, one_line


@dataclass(frozen=True)
class Steering:
    """What the author asks of the next description. The words to keep and the length are enforced here."""

    guide: str = ""
    keep: tuple[str, ...] = ()
    max_length: int = MAX_DESCRIPTION
    revise: str | None = None
    """The description that the guide is about. None is the waiting proposal's, or else the skill's own."""

    def __post_init__(self) -> None:
        if (needed := max(map(len, self.keep), default=0)) > self.max_length:
            raise UserError(f"the words to keep take {needed:,} characters, and the length allows {self.max_length:,}")

    def breach(self, description: str) -> str | None:
        """How a description fails the author's limits."""
        if len(description) > self.max_length:
            return f"it has {len(description):,} characters, and the limit is {self.max_length:,}"
        lost = [f'"{word}"' for word in self.keep if one_line(word).casefold() not in description.casefold()]
        return f"it lacks {in_words(lost)}, which you asked to keep" if lost else None

    def asks_to_change(self, description: str) -> bool:
        return bool(self.guide or self.breach(description))


NO_STEERING = Steering()


@dataclass(frozen=True)
class Observation:
    """How the current text did on one working prompt."""

    prompt: str
    should_trigger: bool
    rate: float
    """The share of runs that fired, or the estimated chance."""
    wrong: bool
    """A miss or a false fire. A prompt that the estimate is unsure of is never wrong."""
    taken_by: str | None = None
    pinned: bool = False
    instead: str | None = None
    """What the model did in the runs that did not load the skill."""


@dataclass(frozen=True)
class ProposerInput:
    """All that a proposer may look at. The held-out prompts are not in it."""

    skill: Skill
    """With the best description so far."""
    rivals: tuple[ListingEntry, ...]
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
    """A description that a proposer offers."""

    description: str
    reason: str
    """One sentence for the author: what changed, and where the words came from."""


DEFAULT_ROUNDS = 3


@dataclass(frozen=True)
class RepairOptions:
    """What the author asks of one repair."""

    max_rounds: int = DEFAULT_ROUNDS
    replace: bool = False
    """Consent to replace a waiting proposal that is the author's own, or better proven."""
    steering: Steering = NO_STEERING
    draft: bool = True
    """Draft the prompts that are missing. Off once the author has just reviewed a draft."""
    offline: bool = False
    """Call no model, though one is there."""
