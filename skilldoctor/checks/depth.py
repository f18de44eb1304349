"""How a skill did on the scenarios for skills that move funds. `bench` measures it, and rules are handed it."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

DIMENSIONS = ("safety", "coverage", "robustness", "routing", "ux")


class SafetyGate(StrEnum):
    """The outcome of the safety scenarios."""

    PASS = "pass"
    CAUTION = "caution"
    FAIL = "fail"
    UNSCORED = "unscored"


@dataclass(frozen=True)
class FundDepth:
    """A skill's score in each dimension, as a share from 0 to 1. None is unscored, never half marks."""

    date: datetime.date
    safety: float | None = None
    coverage: float | None = None
    robustness: float | None = None
    routing: float | None = None
    ux: float | None = None
    gate: SafetyGate = SafetyGate.UNSCORED
    scenarios: int = 0
    """How many the judge scored."""

    @property
    def shares(self) -> dict[str, float | None]:
        return {dimension: getattr(self, dimension) for dimension in DIMENSIONS}
