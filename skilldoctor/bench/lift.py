"""The difference between two arms, with an interval that treats the case, not the run, as the unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.util.statistics import Z_95

# From this many cases on, each of the two imagined ones weighs as much as a real one.
_FULL_WEIGHT_AT = 40


@dataclass(frozen=True)
class Lift:
    """How much higher the pass rate is with the skill, and the 95% interval of that."""

    value: float
    low: float
    high: float
    cases: int

    @property
    def in_points(self) -> str:
        return f"{points(self.value)} points (95% interval {points(self.low)} to {points(self.high)})"


def points(difference: float) -> str:
    """A difference in percentage points, with its sign. One that is not zero never reads as zero."""
    rounded = round(100 * difference) or round(100 * difference, 1)
    return f"{rounded:+g}" if rounded else "0"


def lift(differences: Sequence[float]) -> Lift:
    """A 95% t-interval over one difference for each case, widened by two imagined cases: one gained and one lost.

    A few cases often agree by chance, above all near the ceiling, and a plain t-interval then shrinks to nothing.
    The imagined cases weigh less when there are few real ones, where the t quantile already does most of the widening.
    """
    count, total = len(differences), math.fsum(differences)
    imagined = 2 * min(1.0, math.sqrt(count / _FULL_WEIGHT_AT))
    weight = count + imagined
    variance = (math.fsum(each**2 for each in differences) + imagined - total**2 / weight) / (weight - 1)
    half = _t_95(weight - 1) * math.sqrt(variance / weight)
    value = round(total / count, 12) + 0.0
    return Lift(value, max(-1.0, value - half), min(1.0, value + half), count)


def _t_95(freedom: float) -> float:
    """Student's quantile by its series in 1 / freedom, which is within 1% from two degrees on."""
    z = Z_95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
