"""Caps on calls and cost that hold even with calls in flight: each call reserves its worst case first."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from skilldoctor.config import DEFAULT_MAX_COST
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural

MIN_OUTPUT_TOKENS = 512


class OverBudget(UserError):
    """The next request could pass a cap."""


@dataclass(frozen=True)
class Usage:
    """Tokens and cost as the provider reported them. None is unknown, never zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            None if self.input_tokens is None or other.input_tokens is None else self.input_tokens + other.input_tokens,
            None
            if self.output_tokens is None or other.output_tokens is None
            else self.output_tokens + other.output_tokens,
            None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd,
        )


FREE = Usage(0, 0, 0.0)


@dataclass
class Receipt:
    """What one request used, filled in by the caller. Left empty, it is charged its worst case."""

    usage: Usage | None = None
    charge: float | None = None
    """What counts toward the cap when the cost is not known, but is surely below the worst case."""
    calls: int = 1


class Budget:
    """The caps of one command, and what has been spent toward them."""

    def __init__(self, max_cost: float = DEFAULT_MAX_COST, max_calls: int | None = None) -> None:
        self.max_cost = max_cost
        self.max_calls = max_calls
        self.calls = 0
        self.usage = FREE
        self.charged = 0.0
        """What counts toward the cap: the cost, or a bound on it where that is unknown."""
        self._held: dict[int, float] = {}
        self._waiting: list[asyncio.Future[None]] = []

    async def room(self, wanted: float) -> float:
        """Wait until `wanted` fits beside the calls in flight, and return it, or else all that is left."""
        while wanted > (left := self.max_cost - self.charged - sum(self._held.values())) and self._held:
            self._waiting.append(asyncio.get_running_loop().create_future())
            await self._waiting[-1]
        return min(wanted, left)

    @contextlib.asynccontextmanager
    async def spend(self, worst_cost: float, calls: int = 1) -> AsyncIterator[Receipt]:
        """Reserve a request's worst case while it runs. Wrap every request in this, retries too."""
        if await self.room(worst_cost) < worst_cost:
            spent = f"${self.charged:.4f} is spent"
            if self.usage.cost_usd is None:
                spent = f"the cost so far is unknown and may be as much as ${self.charged:.4f}"
            raise OverBudget(
                f"stopped at the cap of ${self.max_cost:g}: {spent}, and the next request could cost up to "
                f"${worst_cost:.4f}. Raise --max-cost to go on"
            )
        if self.max_calls is not None and self.calls + calls > self.max_calls:
            raise OverBudget(f"stopped at the cap of {plural(self.max_calls, 'call')}. Raise --max-calls to go on")
        receipt = Receipt(calls=calls)
        self.calls += calls
        self._held[id(receipt)] = worst_cost
        try:
            yield receipt
        finally:
            self._settle(receipt, calls)

    async def output_limit(self, wanted: int, fixed_cost: float, cost_per_token: float) -> int:
        """The output tokens to allow a request. Near the cap, a lower limit lets it go out all the same."""
        cost = fixed_cost + wanted * cost_per_token
        if (room := await self.room(cost)) >= cost:
            return wanted
        return min(wanted, max(MIN_OUTPUT_TOKENS, int((room - fixed_cost) / cost_per_token) - 1))

    def cut_short(self) -> OverBudget:
        """The error for a reply that ran into a limit which only the cap had lowered."""
        return OverBudget(
            f"stopped at the cap of ${self.max_cost:g}: what was left did not cover a whole reply. "
            "Raise --max-cost to go on"
        )

    def _settle(self, receipt: Receipt, reserved_calls: int) -> None:
        worst_cost = self._held.pop(id(receipt))
        usage = receipt.usage or Usage()
        self.calls += receipt.calls - reserved_calls
        self.usage += usage
        self.charged += next(cost for cost in (usage.cost_usd, receipt.charge, worst_cost) if cost is not None)
        waiting, self._waiting = self._waiting, []
        for waiter in waiting:
            if not waiter.done():
                waiter.set_result(None)
