"""What a run would cost, known before anything is spent."""

from collections.abc import Iterable
from dataclasses import dataclass

from skilldoctor.backends.base import Backend, Question, Task, Trial
from skilldoctor.backends.choice import LOCAL


@dataclass(frozen=True)
class Step:
    what: str
    calls: int
    cost_usd: float | None
    optional: bool = False
    """Runs only if the results so far call for it."""


@dataclass(frozen=True)
class Plan:
    backend: str = LOCAL
    model: str | None = None
    steps: tuple[Step, ...] = ()
    cached: int = 0
    max_cost: float = 0.0
    max_calls: int | None = None

    @property
    def calls(self) -> int:
        """If every optional step runs. Retries come on top, within the caps."""
        return sum(step.calls for step in self.steps)

    @property
    def cost_usd(self) -> float | None:
        return _total(step.cost_usd for step in self.steps)


def step(what: str, backend: Backend, requests: Iterable[Trial | Question | Task], *, optional: bool = False) -> Step:
    costs = [backend.expected_cost(request) for request in requests]
    return Step(what, len(costs), _total(costs), optional)


def plan(backend: Backend | None, steps: Iterable[Step] = (), cached: int = 0) -> Plan:
    """Steps of the same name, as several skills have, become one."""
    if backend is None:
        return Plan()
    merged: dict[str, Step] = {}
    for new in steps:
        old = merged.get(new.what, Step(new.what, 0, 0.0))
        merged[new.what] = Step(new.what, old.calls + new.calls, _total([old.cost_usd, new.cost_usd]), new.optional)
    kept = tuple(step for step in merged.values() if step.calls)
    return Plan(backend.name, backend.model, kept, cached, backend.budget.max_cost, backend.budget.max_calls)


def _total(costs: Iterable[float | None]) -> float | None:
    total = 0.0
    for cost in costs:
        if cost is None:
            return None
        total += cost
    return total
