"""Intervals, and an exact test for whether one text does better than another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

Z_95 = 1.959964


@dataclass(frozen=True)
class Rate:
    """An observed share, with its 95% interval and the number of observations."""

    rate: float | None
    """None when nothing was observed."""
    low: float
    high: float
    n: int

    @property
    def says_nothing(self) -> bool:
        """Whether the interval rules out next to nothing, as "0% to 100%" does."""
        return self.high - self.low > 0.9


@dataclass(frozen=True)
class HitCount:
    """How many of some runs were hits."""

    hits: int
    runs: int


def wilson(share: float | None, n: int) -> Rate:
    """Wilson's 95% interval, which stays honest near 0 and 1, and with few observations."""
    if share is None or n == 0:
        return Rate(None, 0.0, 1.0, 0)
    spread = Z_95**2 / n
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(share * (1 - share) * spread + spread**2 / 4) / (1 + spread)
    return Rate(share, min(share, max(0.0, centre - half)), max(share, min(1.0, centre + half)), n)


def fisher_p_value(strata: Iterable[tuple[HitCount, HitCount]]) -> float:
    """The chance that the second of each pair would get this many hits or more, were the two alike.

    This is Fisher's exact test, one-sided and stratified: runs are compared only with runs of the same prompt.
    """
    chances, observed = [1.0], 0
    for before, after in strata:
        observed += after.hits
        hits, runs = before.hits + after.hits, before.runs + after.runs
        ways = math.comb(runs, after.runs)
        own = [math.comb(hits, k) * math.comb(runs - hits, after.runs - k) / ways for k in range(after.runs + 1)]
        summed = [0.0] * (len(chances) + after.runs)
        for total, chance in enumerate(chances):
            for k, own_chance in enumerate(own):
                summed[total + k] += chance * own_chance
        chances = summed
    return min(1.0, sum(chances[observed:]))
