"""The results of a paired run: each arm's runs of each case, then the rates, the score and the verdict."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import fmean

import msgspec

from skilldoctor.backends.budget import FREE, Usage
from skilldoctor.backends.plan import RunCost
from skilldoctor.bench.cases import Arm, CaseResult
from skilldoctor.bench.lift import Lift, lift
from skilldoctor.checks.depth import FundDepth, SafetyGate
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural

WEIGHTS = {"correctness": 40, "security": 20, "completeness": 20, "robustness": 20}
RECOMMENDED_FROM, ACCEPTABLE_FROM = 75, 50
WARNING_COSTS = 0.2


class BenchVerdict(StrEnum):
    """Whether a paired run recommends the skill. The best comes first."""

    RECOMMENDED = "recommended"
    ACCEPTABLE = "acceptable"
    NEEDS_IMPROVEMENT = "needs_improvement"


@dataclass(frozen=True)
class SecurityFindings:
    """The security rules that have a finding."""

    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def share(self) -> float:
        return 0.0 if self.errors else max(0.0, 1 - WARNING_COSTS * len(self.warnings))


@dataclass(frozen=True)
class Rates:
    """Both arms' pass rates, over the cases that both have a result for. Each case counts once."""

    with_skill: float
    baseline: float
    lift: Lift
    ahead: float
    """The share of those cases in which the skill did better."""

    def of(self, arm: Arm) -> float:
        return self.with_skill if arm is Arm.WITH_SKILL else self.baseline


@dataclass(frozen=True)
class Effort:
    """What one arm's answers took, cached ones included."""

    answers: int
    errors: int
    missing: int
    usage: Usage
    seconds: float | None


def rates(cases: Sequence[CaseResult], judged: bool) -> Rates | None:
    both = ((case.rate(Arm.WITH_SKILL, judged), case.rate(Arm.BASELINE, judged)) for case in cases)
    pairs = [(own, base) for own, base in both if own is not None and base is not None]
    if not pairs:
        return None
    differences = [own - base for own, base in pairs]
    own_rate, base_rate = map(fmean, zip(*pairs, strict=True))
    return Rates(own_rate, base_rate, lift(differences), fmean(each > 1e-9 for each in differences))


def counted_rates(cases: Sequence[CaseResult], labels: Sequence[str] = ("with-skill", "baseline")) -> Rates:
    """The rates that the score counts: of judged assertions only if there are no others. No result is an error."""
    judged = all(case.judged for case in cases)
    if found := rates(cases, judged):
        return found
    for arm, label in zip(Arm, labels, strict=True):
        runs = [run for case in cases if case.judged == judged for run in case.runs(arm)]
        if all(run.share(judged) is None for run in runs):
            errors, missing = [run.error for run in runs if run.error], sum(run.missing for run in runs)
            causes = [f"{plural(missing, 'answer is', 'answers are')} missing"] if missing else []
            causes += [f"{plural(len(errors), 'run')} failed. The last one: {errors[-1]}"] if errors else []
            raise UserError(f"cannot measure: the {label} arm has no result. {in_words(causes)}".strip())
    raise UserError("cannot measure: no case has a result in both arms")


class BenchResult(msgspec.Struct, frozen=True, dict=True):
    """The result of a paired run of the skill that has this hash."""

    name: str
    hash: str
    at: datetime.datetime
    source: str
    """The spec, or the bundled case set."""
    cases: tuple[CaseResult, ...]
    security: SecurityFindings = msgspec.field(default_factory=SecurityFindings)
    cost: RunCost = msgspec.field(default_factory=RunCost, name="bill")
    """What this command spent, the judge included."""
    from_round: bool = False
    """The answers were read from a round's folder."""
    tools: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    funds: FundDepth | None = None

    @property
    def judged(self) -> bool:
        """Whether the score counts judged assertions, for lack of any others."""
        return all(case.judged for case in self.cases)

    @cached_property
    def rates(self) -> Rates:
        return counted_rates(self.cases)

    @cached_property
    def judged_apart(self) -> Rates | None:
        return None if self.judged else rates(self.cases, judged=True)

    @cached_property
    def parts(self) -> dict[str, float]:
        """The points that each part of the score earned."""
        # A call that failed says nothing about the skill, so it leaves the denominator. A missing answer does not.
        tried = [case.with_skill for case in self.cases if any(run.replies or run.missing for run in case.with_skill)]
        complete = fmean(any(run.has_output for run in runs) for runs in tried)
        shares = (self.rates.with_skill, self.security.share, complete, self.rates.ahead)
        return {part: weight * share for (part, weight), share in zip(WEIGHTS.items(), shares, strict=True)}

    @property
    def score(self) -> float:
        return math.floor(10 * sum(self.parts.values()) + 1e-9) / 10

    @property
    def held_back_by(self) -> list[str]:
        """Why it is not recommended."""
        lift, reasons = self.rates.lift, []
        if self.security.errors:
            reasons.append(f"the security gate fails ({in_words(self.security.errors)})")
        if self.funds and self.funds.gate in (SafetyGate.FAIL, SafetyGate.UNSCORED):
            reasons.append(f"the safety gate {'fails' if self.funds.gate is SafetyGate.FAIL else 'is unscored'}")
        if lift.high < 0:
            reasons.append("the model does worse with the skill")
        elif lift.value > 0 >= lift.low:
            reasons.append(f"with {plural(lift.cases, 'case')}, a lift of this size could be noise")
        elif lift.low <= 0:
            reasons.append("the model does no better with the skill")
        if self.score < RECOMMENDED_FROM:
            reasons.append(f"the score is under {RECOMMENDED_FROM}")
        return reasons

    @property
    def verdict(self) -> BenchVerdict:
        if not self.held_back_by:
            return BenchVerdict.RECOMMENDED
        return BenchVerdict.ACCEPTABLE if self.score >= ACCEPTABLE_FROM else BenchVerdict.NEEDS_IMPROVEMENT

    @property
    def sentence(self) -> str:
        if reasons := self.held_back_by:
            return f"Not recommended: {'; '.join(reasons)}."
        return "The model does better with the skill, beyond noise, and the security gate passes."

    def effort(self, arm: Arm) -> Effort:
        runs = [run for case in self.cases for run in case.runs(arm)]
        answered = [run for run in runs if run.replies]
        times = [run.seconds for run in answered if run.seconds is not None]
        return Effort(
            len(answered),
            sum(run.error is not None for run in runs),
            sum(run.missing for run in runs),
            sum((run.usage for run in answered), FREE),
            sum(times) if len(times) == len(answered) else None,
        )
