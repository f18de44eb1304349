"""What a repair came to. It is stored with its proposal, so that the evidence can be read when the diff is."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from skilldoctor.config import TrialTools
from skilldoctor.triggers.results import PromptStats, TriggerResults

UNFINISHED = "the run stopped before it was measured"


class RepairVerdict(StrEnum):
    """How a repair ended."""

    REPAIRED = "repaired"
    CONFIRMED = "confirmed"
    UNPROVEN = "unproven"
    NO_GAIN = "no_gain"
    HEALTHY = "healthy"
    NOT_WORDING = "not_wording"
    STOPPED = "stopped"
    """No verdict yet: a cap or an error ended the run."""


@dataclass(frozen=True)
class Comparison:
    """Two texts on the same prompts, in the same order."""

    before: TriggerResults
    after: TriggerResults

    @property
    def pairs(self) -> list[tuple[PromptStats, PromptStats]]:
        return list(zip(self.before.per_prompt, self.after.per_prompt, strict=True))

    def side(self, should_trigger: bool) -> list[tuple[PromptStats, PromptStats]]:
        return [pair for pair in self.pairs if pair[0].prompt.should_trigger == should_trigger]

    @property
    def gained(self) -> list[tuple[PromptStats, PromptStats]]:
        return [(old, new) for old, new in self.pairs if _flip(old, new) > 0]

    @property
    def lost(self) -> list[tuple[PromptStats, PromptStats]]:
        return [(old, new) for old, new in self.pairs if _flip(old, new) < 0]


@dataclass(frozen=True)
class FireCounts:
    """On how many prompts of each kind a text fires."""

    fires: int
    positives: int
    false_fires: int
    negatives: int
    estimated: bool

    @classmethod
    def of(cls, results: TriggerResults) -> "FireCounts":
        wanted, unwanted = (
            [t.passes for t in results.side(side) if t.probability is not None] for side in (True, False)
        )
        return cls(sum(wanted), len(wanted), len(unwanted) - sum(unwanted), len(unwanted), results.estimated)


@dataclass(frozen=True)
class RepairRound:
    """One candidate of a run. The reason is the proposer's if it was kept, and otherwise why it was dropped."""

    description: str
    kept: bool
    reason: str
    counts: FireCounts | None = None
    """On the working prompts."""


@dataclass(frozen=True)
class TriedText:
    """One skill's description in the test of a set. The two are the same for a skill that was left alone."""

    skill: Path
    before: str
    after: str


@dataclass(frozen=True)
class RepairOutcome:
    """The case for a proposal, or for making none."""

    verdict: str
    summary: str
    estimated: bool = False
    notes: tuple[str, ...] = ()
    rounds: tuple[RepairRound, ...] = ()
    working: Comparison | None = None
    held_out: Comparison | None = None
    p_value: float | None = None
    rivals: tuple[str, ...] = ()
    """The other skills in the listing when the texts were tried."""
    steps: int | None = None
    """How many the model could take in a trial. None when no model ran."""
    draft: bool = False
    """Some of the prompts are a draft that the author has not approved."""
    tools: TrialTools = "skill"
    together: tuple[Path, ...] = ()
    """The skills whose proposals were tested as one set, this one among them."""
    thief: str | None = None
    """A neighbour that takes this skill's prompts."""
    tried_with: tuple[TriedText, ...] = ()
    """The descriptions that a set's evidence is about."""

    @property
    def strength(self) -> int:
        """How well the proposal is proven: 3 beyond noise, 2 measured, 1 without a model, 0 not at all."""
        if self.verdict == RepairVerdict.UNPROVEN:
            return 1 if self.estimated else 2
        # `measured` is the best verdict of `trim`.
        return {RepairVerdict.CONFIRMED: 3, "measured": 3, RepairVerdict.REPAIRED: 1}.get(self.verdict, 0)

    def noting(self, *notes: str) -> "RepairOutcome":
        return replace(self, notes=(*self.notes, *notes))


def _flip(old: PromptStats, new: PromptStats) -> int:
    """Which way a prompt flipped, positive for the better. A move between two unsure answers is no flip."""
    if old.probability is None or new.probability is None or old.leans_to_fire == new.leans_to_fire:
        return 0
    return (new.right - new.wrong) - (old.right - old.wrong)
