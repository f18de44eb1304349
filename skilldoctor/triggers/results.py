"""How one text of a skill did on a set of prompts."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import msgspec

from skilldoctor.backends.base import CallError, Ending, TrialOutcome
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching import estimator
from skilldoctor.matching.estimator import Prediction
from skilldoctor.matching.languages import differ_in_language
from skilldoctor.specs.model import Prompt
from skilldoctor.util.statistics import HitCount, Rate, wilson

# The local estimate is wrong about one sure answer in ten, so that much change in an estimate is noise.
ESTIMATE_ERROR = 0.1


@dataclass(frozen=True)
class PromptStats:
    """How one text did on one prompt."""

    prompt: Prompt
    probability: float | None
    """The estimate, or the share of runs that fired. None when every run failed."""
    answer: Prediction
    """Unsure also when the runs are tied, or all failed."""
    fired: int = 0
    runs: int = 0
    """Errors are not runs, and an estimate has none."""
    errors: int = 0
    taken_by: str | None = None
    said: str = ""
    """How the model began its answer, in a run where it loaded no skill."""
    ending: Ending | None = None
    """How most of the runs ended that did not load the skill."""

    @property
    def instead(self) -> str | None:
        """What the model did in the runs that did not load the skill."""
        return instead(self.taken_by, self.ending) if self.fired < self.runs else None

    @property
    def right(self) -> bool:
        return self.answer is (Prediction.FIRES if self.prompt.should_trigger else Prediction.QUIET)

    @property
    def wrong(self) -> bool:
        return self.answer is not Prediction.UNSURE and not self.right

    @property
    def leans_to_fire(self) -> bool:
        return (self.probability or 0) >= 0.5

    @property
    def passes(self) -> bool:
        """Whether it is right on most runs. An unsure estimate counts as it leans."""
        if self.runs or self.probability is None:
            return self.right
        return self.leans_to_fire == self.prompt.should_trigger

    @property
    def right_runs(self) -> HitCount:
        return HitCount(self.fired if self.prompt.should_trigger else self.runs - self.fired, self.runs)

    def __add__(self, more: "PromptStats") -> "PromptStats":
        counts = self.fired + more.fired, self.runs + more.runs, self.errors + more.errors
        return _counted(
            self.prompt, *counts, self.taken_by or more.taken_by, self.said or more.said, self.ending or more.ending
        )


class TriggerResults(msgspec.Struct, frozen=True):
    """How one text did on each of some prompts, measured or estimated."""

    per_prompt: tuple[PromptStats, ...] = msgspec.field(name="tallies")
    estimated: bool

    def side(self, should_trigger: bool) -> list[PromptStats]:
        return [stats for stats in self.per_prompt if stats.prompt.should_trigger == should_trigger]

    @property
    def recall(self) -> Rate:
        return self._rate(self.side(True))

    @property
    def false_fire(self) -> Rate:
        return self._rate(self.side(False))

    @property
    def precision(self) -> float | None:
        """The share of fires that were wanted. None when nothing fired."""
        wanted, unwanted = (sum(map(self._fires, self.side(side))) for side in (True, False))
        return wanted / (wanted + unwanted) if wanted + unwanted else None

    @property
    def errors(self) -> int:
        return sum(stats.errors for stats in self.per_prompt)

    def is_patchy(self, should_trigger: bool) -> bool:
        """Whether most prompts of this side have only errors, so that its rate is no ground for a verdict."""
        side = self.side(should_trigger)
        return 2 * sum(stats.probability is None for stats in side) > len(side)

    @property
    def wrong(self) -> int:
        return sum(stats.wrong for stats in self.per_prompt)

    def thieves(self, among: Collection[str]) -> dict[str, int]:
        """Those of these skills that take prompts which should fire this one, with how many, the worst first."""
        takers = Counter(stats.taken_by for stats in self.side(True) if stats.wrong)
        return {name: count for name, count in takers.most_common() if name and name in among}

    @property
    def shows_a_fault(self) -> bool:
        """Whether any prompt is wrong, or for an estimate more than it would get wrong by itself."""
        return self.wrong > (ESTIMATE_ERROR * len(self.per_prompt) if self.estimated else 0)

    def __add__(self, more: "TriggerResults") -> "TriggerResults":
        """Pool the runs of prompts that both have, and keep the rest."""
        pooled = {stats.prompt: stats for stats in self.per_prompt}
        for stats in more.per_prompt:
            pooled[stats.prompt] = pooled[stats.prompt] + stats if stats.prompt in pooled else stats
        return TriggerResults(tuple(pooled.values()), self.estimated)

    def _fires(self, stats: PromptStats) -> int:
        return int(stats.leans_to_fire) if self.estimated else stats.fired

    def _rate(self, per_prompt: Sequence[PromptStats]) -> Rate:
        """A side's rate. n counts prompts, because runs of one prompt say little about the next prompt."""
        n = sum(stats.probability is not None for stats in per_prompt)
        if not n:
            return wilson(None, 0)
        rate = wilson(sum(map(self._fires, per_prompt)) / (sum(stats.runs for stats in per_prompt) or n), n)
        if not self.estimated:
            return rate
        # Each unsure prompt could go either way.
        answers = Counter(stats.answer for stats in per_prompt)
        low, high = wilson(answers[Prediction.FIRES] / n, n).low, wilson(1 - answers[Prediction.QUIET] / n, n).high
        return replace(rate, low=min(low, rate.low), high=max(high, rate.high))


def estimate(prompts: Sequence[Prompt], entry: ListingEntry, rivals: Sequence[ListingEntry]) -> TriggerResults:
    guesses = estimator.estimate([prompt.text for prompt in prompts], entry, rivals)
    per_prompt = []
    for prompt, guess in zip(prompts, guesses, strict=True):
        # Words cannot show a miss across languages, which a model bridges with ease.
        missed = prompt.should_trigger and guess.answer is Prediction.QUIET
        blind = missed and differ_in_language(prompt.text, entry.description or entry.name)
        answer = Prediction.UNSURE if blind else guess.answer
        per_prompt.append(PromptStats(prompt, guess.probability, answer, taken_by=guess.rival))
    return TriggerResults(tuple(per_prompt), estimated=True)


def count_runs(prompt: Prompt, entry: str, outcomes: Sequence[TrialOutcome]) -> PromptStats:
    runs = [result for result in outcomes if not isinstance(result, CallError)]
    takers = Counter(run.loaded[0] for run in runs if run.loaded and entry not in run.loaded)
    fired = sum(entry in run.loaded for run in runs)
    taken_by = max(takers, key=takers.__getitem__, default=None)
    said = next((run.said for run in runs if run.said), "")
    endings = Counter(run.ending for run in runs if entry not in run.loaded)
    ending = max(endings, key=endings.__getitem__, default=None)
    return _counted(prompt, fired, len(runs), len(outcomes) - len(runs), taken_by, said, ending)


def instead(taken_by: str | None, ending: Ending | None) -> str:
    """What a model did in place of loading a skill, in words."""
    return f"took {taken_by}" if taken_by else (ending or Ending.ANSWERED).words


def _counted(
    prompt: Prompt, fired: int, runs: int, errors: int, taken_by: str | None, said: str, ending: Ending | None
) -> PromptStats:
    answer = Prediction.FIRES if 2 * fired > runs else Prediction.QUIET if 2 * fired < runs else Prediction.UNSURE
    return PromptStats(prompt, fired / runs if runs else None, answer, fired, runs, errors, taken_by, said, ending)
