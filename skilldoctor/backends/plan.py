"""What a run would cost, known before anything is spent, and what it did cost."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from skilldoctor.backends.base import Backend, CompletionRequest, Task, Trial
from skilldoctor.backends.budget import FREE, Usage
from skilldoctor.backends.prices import DEAREST, overhead_tokens
from skilldoctor.config import LOCAL

# A guess, from public transcripts in which a quarter of all loads followed a look around. No cap rests on it.
_TYPICAL_STEPS = 1.5


@dataclass(frozen=True)
class PlanStep:
    """One line of a plan."""

    what: str
    calls: int
    cost_usd: float | None
    optional: bool = False
    """Runs only if the results so far call for it."""
    typical_calls: float = 0.0
    typical_charge: float = 0.0
    """What a typical run of it counts toward the cap, where a model of unknown price counts as the dearest."""

    @property
    def typical_cost_usd(self) -> float | None:
        return self.cost_usd and self.cost_usd * self.typical_calls / self.calls


@dataclass(frozen=True)
class Plan:
    """The calls that a run may make, and their cost."""

    backend: str = LOCAL
    model: str | None = None
    steps: tuple[PlanStep, ...] = ()
    cached: int = 0
    max_cost: float = 0.0
    max_calls: int | None = None

    @property
    def calls(self) -> int:
        """The calls if every optional step runs. Retries come on top, within the caps."""
        return sum(step.calls for step in self.steps)

    @property
    def cost_usd(self) -> float | None:
        return _total(step.cost_usd for step in self.steps)

    @property
    def typical_calls(self) -> int:
        return round(sum(step.typical_calls for step in self.steps))

    @property
    def typical_cost_usd(self) -> float | None:
        return _total(step.typical_cost_usd for step in self.steps)

    @property
    def typical_charge(self) -> float:
        return sum(step.typical_charge for step in self.steps)


def step(
    what: str,
    backend: Backend,
    requests: Iterable[Trial | CompletionRequest | Task],
    *,
    optional: bool = False,
    likely: float = 0.0,
) -> PlanStep:
    """Price some requests as one line of a plan. `likely` is the share of an optional line that a typical run needs."""
    wanted = [(request, request.steps if isinstance(request, Trial) else 1) for request in requests]
    costs, typical, charge = list[float | None](), 0.0, 0.0
    for request, calls in wanted:
        cost, share = backend.expected_cost(request), min(calls, _TYPICAL_STEPS)
        costs += [cost] * calls
        typical += share
        charge += share * (DEAREST.typical(request, overhead_tokens(request)) if cost is None else cost)
    needed = likely if optional else 1
    return PlanStep(
        what, len(costs), _total(costs), optional or len(costs) > len(wanted), typical * needed, charge * needed
    )


def as_one(what: str, steps: Sequence[PlanStep]) -> PlanStep:
    """Sum several lines of a plan into one."""
    calls, optional = sum(step.calls for step in steps), any(step.optional for step in steps)
    typical = sum(step.typical_calls for step in steps), sum(step.typical_charge for step in steps)
    return PlanStep(what, calls, _total(step.cost_usd for step in steps), optional, *typical)


def plan(backend: Backend, steps: Iterable[PlanStep] = (), cached: int = 0) -> Plan:
    """Make the plan of a run. Steps of the same name become one."""
    if not backend.capabilities.calls_model:
        return Plan()
    named: dict[str, list[PlanStep]] = {}
    for each in steps:
        if each.calls:
            named.setdefault(each.what, []).append(each)
    kept = tuple(as_one(what, alike) for what, alike in named.items())
    return Plan(backend.name, backend.model, kept, cached, backend.budget.max_cost, backend.budget.max_calls)


def _total(costs: Iterable[float | None]) -> float | None:
    total = 0.0
    for cost in costs:
        if cost is None:
            return None
        total += cost
    return total


@dataclass(frozen=True)
class RunCost:
    """Who did the work, and what it took."""

    backend: str = LOCAL
    model: str | None = None
    calls: int = 0
    usage: Usage = FREE
    charged: float = 0.0
    """What counted toward the cap. A call whose cost is unknown, such as a cancelled one, counts at its worst."""

    def since(self, earlier: "RunCost") -> "RunCost":
        """One skill's part of a run over several."""
        parts = zip(astuple(self.usage), astuple(earlier.usage), strict=True)
        spent = [None if now is None or then is None else now - then for now, then in parts]
        return RunCost(
            self.backend, self.model, self.calls - earlier.calls, Usage(*spent), self.charged - earlier.charged
        )
