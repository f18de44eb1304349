"""How one text of a skill did on a set of prompts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from skilldoctor.backends.base import CallError, Outcome
from skilldoctor.hosts.listing import Entry
from skilldoctor.matching import judge
from skilldoctor.matching.judge import Answer
from skilldoctor.specs import Prompt
from skilldoctor.util.statistics import Count, Rate, wilson

# The local judge is wrong about one sure answer in ten, so that much change in an estimate is noise.
JUDGE_ERROR = 0.1


@dataclass(frozen=True)
class Tally:
    """How one text did on one prompt."""

    prompt: Prompt
    probability: float | None
    """The estimate, or the share of runs that fired. None when every run failed."""
    answer: Answer
    """Unsure also when the runs are tied, or all failed."""
    fired: int = 0
    runs: int = 0
    """Errors are not runs, and an estimate has none."""
    errors: int = 0
    taken_by: str | None = None
    said: str = ""
    """How the model began its answer, in a run where it loaded no skill."""

    @property
    def right(self) -> bool:
        return self.answer is (Answer.FIRES if self.prompt.should_trigger else Answer.QUIET)

    @property
    def wrong(self) -> bool:
        return self.answer is not Answer.UNSURE and not self.right

    @property
    def leans_to_fire(self) -> bool:
        return (self.probability or 0) >= 0.5

    @property
    def passes(self) -> bool:
        """Right on most runs. An unsure estimate counts as it leans."""
        if self.runs or self.probability is None:
            return self.right
        return self.leans_to_fire == self.prompt.should_trigger

    @property
    def right_runs(self) -> Count:
        return Count(self.fired if self.prompt.should_trigger else self.runs - self.fired, self.runs)

    def __add__(self, more: "Tally") -> "Tally":
        counts = self.fired + more.fired, self.runs + more.runs, self.errors + more.errors
        return _counted(self.prompt, *counts, self.taken_by or more.taken_by, self.said or more.said)


class Measurement(msgspec.Struct, frozen=True):
    """How one text did on each of some prompts, measured or estimated."""

    tallies: tuple[Tally, ...] = msgspec.field(name="tallies")
    estimated: bool

    def side(self, should_trigger: bool) -> list[Tally]:
        return [tally for tally in self.tallies if tally.prompt.should_trigger == should_trigger]

    @property
    def recall(self) -> Rate:
        return self._rate(self.side(True))

    @property
    def false_fire(self) -> Rate:
        return self._rate(self.side(False))

    @property
    def precision(self) -> float | None:
        """Undefined when nothing fired."""
        wanted, unwanted = (sum(map(self._fires, self.side(side))) for side in (True, False))
        return wanted / (wanted + unwanted) if wanted + unwanted else None

    @property
    def errors(self) -> int:
        return sum(tally.errors for tally in self.tallies)

    def is_patchy(self, should_trigger: bool) -> bool:
        """Most prompts of this side have only errors, so its rate is no ground for a verdict."""
        side = self.side(should_trigger)
        return 2 * sum(tally.probability is None for tally in side) > len(side)

    @property
    def wrong(self) -> int:
        return sum(tally.wrong for tally in self.tallies)

    @property
    def shows_a_fault(self) -> bool:
        """Any wrong prompt, or for an estimate more than the judge would get wrong by itself."""
        return self.wrong > (JUDGE_ERROR * len(self.tallies) if self.estimated else 0)

    def __add__(self, more: "Measurement") -> "Measurement":
        """Pool the runs of prompts that both have, and keep the rest."""
        pooled = {tally.prompt: tally for tally in self.tallies}
        for tally in more.tallies:
            pooled[tally.prompt] = pooled[tally.prompt] + tally if tally.prompt in pooled else tally
        return Measurement(tuple(pooled.values()), self.estimated)

    def _fires(self, tally: Tally) -> int:
        return int(tally.leans_to_fire) if self.estimated else tally.fired

    def _rate(self, tallies: Sequence[Tally]) -> Rate:
        """n counts prompts, because runs of one prompt say little about the next prompt."""
        n = sum(tally.probability is not None for tally in tallies)
        if not n:
            return wilson(None, 0)
        rate = wilson(sum(map(self._fires, tallies)) / (sum(tally.runs for tally in tallies) or n), n)
        if not self.estimated:
            return rate
        # Each unsure prompt could go either way.
        answers = Counter(tally.answer for tally in tallies)
        low, high = wilson(answers[Answer.FIRES] / n, n).low, wilson(1 - answers[Answer.QUIET] / n, n).high
        return replace(rate, low=min(low, rate.low), high=max(high, rate.high))


def estimate(prompts: Sequence[Prompt], target: Entry, rivals: Sequence[Entry]) -> Measurement:
    guesses = judge.estimate([prompt.text for prompt in prompts], target, rivals)
    pairs = zip(prompts, guesses, strict=True)
    return Measurement(tuple(Tally(p, e.probability, e.answer, taken_by=e.rival) for p, e in pairs), estimated=True)


def tally(prompt: Prompt, target: str, outcomes: Sequence[Outcome]) -> Tally:
    runs = [result for result in outcomes if not isinstance(result, CallError)]
    takers = Counter(run.loaded[0] for run in runs if run.loaded and target not in run.loaded)
    fired = sum(target in run.loaded for run in runs)
    taken_by = max(takers, key=takers.__getitem__, default=None)
    said = next((run.said for run in runs if run.said), "")
    return _counted(prompt, fired, len(runs), len(outcomes) - len(runs), taken_by, said)


def _counted(prompt: Prompt, fired: int, runs: int, errors: int, taken_by: str | None, said: str) -> Tally:
    answer = Answer.FIRES if 2 * fired > runs else Answer.QUIET if 2 * fired < runs else Answer.UNSURE
    return Tally(prompt, fired / runs if runs else None, answer, fired, runs, errors, taken_by, said)
