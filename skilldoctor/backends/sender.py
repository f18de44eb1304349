"""Requests to a model's HTTP API, each inside the budget, at the throttle's pace and retried under a deadline."""

import asyncio
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Generic, Protocol, TypeVar

import msgspec

from skilldoctor.backends.base import RequestError, Turn
from skilldoctor.backends.budget import FREE, Budget, Receipt, Usage
from skilldoctor.backends.prices import DEAREST, Price
from skilldoctor.backends.retry import with_retries
from skilldoctor.backends.server_faults import require_calls_parsed, require_read_whole
from skilldoctor.backends.throttle import Throttle
from skilldoctor.backends.trial_tracker import ToolAnswer
from skilldoctor.util.errors import UserError

Body = dict[str, Any]
"""A request in its API's own shape, but always with the output limit as `max_tokens`."""
TokenCount = Annotated[int, msgspec.Meta(ge=0, le=10**12)]

TIMEOUT_VARIABLE = "SKILLDOCTOR_TIMEOUT"
TIMEOUT_SECONDS = 60.0
SLOWEST_TOKENS_PER_SECOND = 32
# Room for what the API adds to explain tools and output formats.
_HIDDEN_TOKENS = 1000


class Reply(Protocol):
    """A reply in its API's own shape."""

    @property
    def turn(self) -> Turn: ...

    @property
    def shown_output(self) -> object | None:
        """All that the model wrote, or None if there may have been more. Thinking can be far longer than is shown."""

    def receipt(self, price: Price | None) -> Receipt: ...

    def continued(self, answers: Sequence[ToolAnswer]) -> list[dict[str, Any]]:
        """The messages that this reply, and an answer to each of its calls, add to the next request."""


class Closable(Protocol):
    """A client of an SDK."""

    async def close(self) -> None: ...


Client = TypeVar("Client", bound=Closable)
Parsed = TypeVar("Parsed", bound=Reply)


class Sender(ABC, Generic[Client, Parsed]):
    """Sends the requests of one backend. A subclass connects, and speaks one API."""

    def __init__(self, budget: Budget, price: Price | None, throttle: Throttle) -> None:
        self.budget, self.price, self._throttle = budget, price, throttle
        self._connection: Client | None = None
        self._connecting = asyncio.Lock()
        self._surcharge = 0.0
        """The most that a request has cost beyond its bound, as behind a gateway that adds a prompt of its own."""

    @abstractmethod
    def _connect(self) -> Client:
        """Import the SDK and make a client. It runs on a thread."""

    @abstractmethod
    async def _exchange(self, connection: Client, body: Body) -> Parsed:
        """Make one request, and read its reply."""

    async def connection(self) -> Client:
        async with self._connecting:
            if self._connection is None:
                self._connection = await asyncio.to_thread(self._connect)
            return self._connection

    async def send(self, body: Body) -> tuple[Parsed, Usage]:
        connection = await self.connection()
        reply, usage = await with_retries(lambda: self._attempt(connection, body), self._throttle)
        require_read_whole(body, usage.input_tokens)
        require_calls_parsed(body, reply.turn)
        return reply, usage

    def worst_cost(self, body: Body) -> float:
        fixed, per_token = self._bound(body)
        return fixed + int(body["max_tokens"]) * per_token

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _attempt(self, connection: Client, body: Body) -> tuple[Parsed, Usage]:
        limit, (fixed, per_token) = body["max_tokens"], self._bound(body)
        if per_token:  # Where output is free, a lower limit saves nothing.
            limit = await self.budget.output_limit(limit, fixed, per_token)
        sent = body | {"max_tokens": limit}
        worst, surcharge = self.worst_cost(sent), self._surcharge
        async with self.budget.spend(worst) as receipt:
            try:
                reply = await self._in_time(connection, sent)
            except (RequestError, UserError) as error:
                if not (isinstance(error, RequestError) and error.may_have_run):
                    receipt.usage = FREE
                raise
            bill = reply.receipt(self.price)
            receipt.usage, receipt.charge = bill.usage, bill.charge
            if bill.charge is None:
                most_output = limit if reply.shown_output is None else min(limit, _size(reply.shown_output))
                receipt.charge = self.worst_cost(sent | {"max_tokens": most_output})
            self._surcharge = max(self._surcharge, surcharge + (bill.charge or 0) - worst)
        if reply.turn.cut_off and limit < body["max_tokens"]:
            raise self.budget.cut_short()
        return reply, bill.usage or Usage()

    async def _in_time(self, connection: Client, body: Body) -> Parsed:
        seconds = _chosen_timeout() or TIMEOUT_SECONDS + body["max_tokens"] / SLOWEST_TOKENS_PER_SECOND
        try:
            async with self._throttle.timeout(seconds):
                return await self._exchange(connection, body)
        except RequestError as error:
            if isinstance(error.__cause__, TimeoutError):
                error.args = (f"{error}. Set {TIMEOUT_VARIABLE} to more seconds if the server is just slow",)
            raise

    def _bound(self, body: Body) -> tuple[float, float]:
        """The most that the input can cost, and the price of an output token. No token is shorter than a byte."""
        fixed, per_token = (self.price or DEAREST).bound(_size(body | {"max_tokens": 0}) + _HIDDEN_TOKENS)
        return fixed + self._surcharge, per_token


def _chosen_timeout() -> float | None:
    """The seconds that the user allows a reply. A model on a CPU can need several times the default."""
    if not (chosen := os.environ.get(TIMEOUT_VARIABLE, "").strip()):
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,5}", chosen):
        raise UserError(f"{TIMEOUT_VARIABLE} must be a whole number of seconds, such as 600")
    return float(chosen)


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
