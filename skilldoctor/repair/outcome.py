"""What a repair came to. It is stored with its proposal, so that the evidence can be read when the diff is."""

from dataclasses import dataclass, replace
from enum import StrEnum

from skilldoctor.evals.measurement import Measurement, Tally


class Verdict(StrEnum):
    REPAIRED = "repaired"
    CONFIRMED = "confirmed"
    UNPROVEN = "unproven"
    NO_GAIN = "no_gain"
    HEALTHY = "healthy"
    NOT_WORDING = "not_wording"


@dataclass(frozen=True)
class Comparison:
    """Two texts on the same prompts, in the same order."""

    before: Measurement
    after: Measurement

    @property
    def pairs(self) -> list[tuple[Tally, Tally]]:
        return list(zip(self.before.tallies, self.after.tallies, strict=True))

    def side(self, should_trigger: bool) -> list[tuple[Tally, Tally]]:
        return [pair for pair in self.pairs if pair[0].prompt.should_trigger == should_trigger]

    @property
    def gained(self) -> list[tuple[Tally, Tally]]:
        return [(old, new) for old, new in self.pairs if _flip(old, new) > 0]

    @property
    def lost(self) -> list[tuple[Tally, Tally]]:
        return [(old, new) for old, new in self.pairs if _flip(old, new) < 0]


@dataclass(frozen=True)
class Round:
    description: str
    kept: bool
    reason: str


@dataclass(frozen=True)
class Outcome:
    """The case for a proposal, or for making none."""

    verdict: str
    summary: str
    estimated: bool = False
    notes: tuple[str, ...] = ()
    rounds: tuple[Round, ...] = ()
    working: Comparison | None = None
    held_out: Comparison | None = None
    p_value: float | None = None
    rivals: tuple[str, ...] = ()
    """The other skills in the listing when the texts were tried."""
    steps: int | None = None
    """How many the model could take in a trial. None when no model ran."""

    def noting(self, *notes: str) -> "Outcome":
        return replace(self, notes=(*self.notes, *notes))


def _flip(old: Tally, new: Tally) -> int:
    """Positive for the better. A move between two unsure answers, or on one side of a half, is no flip."""
    if old.probability is None or new.probability is None or old.leans_to_fire == new.leans_to_fire:
        return 0
    return (new.right - new.wrong) - (old.right - old.wrong)
