"""The results of a paired run: each arm's runs of each case, then the rates, the score and the verdict."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import fmean

import msgspec

from skilldoctor.backends.budget import FREE, Usage
from skilldoctor.backends.plan import RunCost
from skilldoctor.bench.lift import Lift, lift
from skilldoctor.checks.depth import FundDepth, SafetyGate
from skilldoctor.skill.spans import Span
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural


class Arm(StrEnum):
    """One side of a paired run."""

    WITH_SKILL = "with_skill"
    BASELINE = "baseline"

    @property
    def label(self) -> str:
        return "With the skill" if self is Arm.WITH_SKILL else "Without it"


@dataclass(frozen=True)
class GradedAssertion:
    """The result of one assertion on one answer."""

    desc: str
    score: float | None
    """1 or 0, or a quarter step for a scenario's dimension. None is unscored."""
    detail: str = ""
    judged: bool = False
    required: bool = False
    span: Span | None = None
    """Where in the last reply."""


@dataclass(frozen=True)
class CaseRun:
    """One arm's answer to a case on one repeat, with its marks."""

    replies: tuple[str, ...] = ()
    """Empty when the call failed or the answer is missing. Then there are no marks either."""
    files: tuple[str, ...] = ()
    marks: tuple[GradedAssertion, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float | None = None
    error: str | None = None
    """Why there is no answer, or why the judge gave no marks."""

    @property
    def missing(self) -> bool:
        return not self.replies and self.error is None

    @property
    def has_output(self) -> bool:
        return bool(self.files) or any(reply.strip() for reply in self.replies)

    def share(self, judged: bool) -> float | None:
        """The mean score of the judged assertions or of the deterministic ones, or None when there is none."""
        scores = [mark.score for mark in self.marks if mark.judged == judged and mark.score is not None]
        required = [mark.score for mark in self.marks if mark.required]
        if not scores or (self.error and None in required):
            return None
        return 0.0 if 0 in required else fmean(scores)


@dataclass(frozen=True)
class CaseResult:
    """Every run of one case, in both arms."""

    id: str
    turns: tuple[str, ...]
    judged: bool
    """It has no deterministic assertion, so its own rates are those of the judged ones."""
    with_skill: tuple[CaseRun, ...]
    baseline: tuple[CaseRun, ...]
    pass_mark: float = 1.0
    """The share at which a run passes."""

    def runs(self, arm: Arm) -> tuple[CaseRun, ...]:
        return self.with_skill if arm is Arm.WITH_SKILL else self.baseline

    def shares(self, arm: Arm, judged: bool | None = None) -> list[float]:
        shares = (run.share(self.judged if judged is None else judged) for run in self.runs(arm))
        return [share for share in shares if share is not None]

    def rate(self, arm: Arm, judged: bool | None = None) -> float | None:
        return fmean(shares) if (shares := self.shares(arm, judged)) else None

    def passes(self, arm: Arm) -> bool | None:
        """Whether the arm passes on most of its runs."""
        shares = self.shares(arm)
        return 2 * sum(share >= self.pass_mark for share in shares) > len(shares) if shares else None

    @property
    def flip(self) -> str | None:
        """`gained` if it passes only with the skill, `lost` if only without."""
        flips: dict[tuple[bool | None, ...], str] = {(True, False): "gained", (False, True): "lost"}
        return flips.get(tuple(map(self.passes, Arm)))

    @property
    def assertions(self) -> tuple[GradedAssertion, ...]:
        """The assertions as one run has them marked. Every run that has marks has them in this order."""
        return next((run.marks for run in (*self.with_skill, *self.baseline) if run.marks), ())

    def scores(self, arm: Arm, index: int) -> list[float]:
        return [score for run in self.runs(arm) if run.marks and (score := run.marks[index].score) is not None]

    @property
    def always_passed(self) -> list[str]:
        """Assertions that every run of both arms passed. They cannot tell the arms apart."""
        return [
            mark.desc
            for index, mark in enumerate(self.assertions)
            if all(set(self.scores(arm, index)) == {1} for arm in Arm)
        ]

    def typical(self, arm: Arm) -> int:
        """The run to show: the one closest to the arm's rate."""
        rate, runs = self.rate(arm) or 0.0, self.runs(arm)
        distances = [abs(share - rate) if (share := run.share(self.judged)) is not None else 2 for run in runs]
        return min(range(len(runs)), key=lambda index: (distances[index], not runs[index].replies))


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
class PairedRates:
    """Both arms' pass rates, over the cases that both have a result for. Each case counts once."""

    with_skill: float
    baseline: float
    lift: Lift
    ahead: float
    """The share of those cases in which the skill did better."""

    def of(self, arm: Arm) -> float:
        return self.with_skill if arm is Arm.WITH_SKILL else self.baseline


@dataclass(frozen=True)
class ArmUsage:
    """What one arm's answers took, cached ones included."""

    answers: int
    errors: int
    missing: int
    usage: Usage
    seconds: float | None


def rates(cases: Sequence[CaseResult], judged: bool) -> PairedRates | None:
    both = ((case.rate(Arm.WITH_SKILL, judged), case.rate(Arm.BASELINE, judged)) for case in cases)
    pairs = [(own, base) for own, base in both if own is not None and base is not None]
    if not pairs:
        return None
    differences = [own - base for own, base in pairs]
    own_rate, base_rate = map(fmean, zip(*pairs, strict=True))
    return PairedRates(own_rate, base_rate, lift(differences), fmean(each > 1e-9 for each in differences))


def counted_rates(cases: Sequence[CaseResult], labels: Sequence[str] = ("with-skill", "baseline")) -> PairedRates:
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
    def rates(self) -> PairedRates:
        return counted_rates(self.cases)

    @cached_property
    def judged_apart(self) -> PairedRates | None:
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

    def effort(self, arm: Arm) -> ArmUsage:
        runs = [run for case in self.cases for run in case.runs(arm)]
        answered = [run for run in runs if run.replies]
        times = [run.seconds for run in answered if run.seconds is not None]
        return ArmUsage(
            len(answered),
            sum(run.error is not None for run in runs),
            sum(run.missing for run in runs),
            sum((run.usage for run in answered), FREE),
            sum(times) if len(times) == len(answered) else None,
        )
