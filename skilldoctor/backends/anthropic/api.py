"""Requests for messages, each inside the budget and retried under a deadline."""

import asyncio
import json
from typing import TYPE_CHECKING, Any

from skilldoctor.backends.anthropic.credentials import has_credentials
from skilldoctor.backends.anthropic.reply import Message, parse_message
from skilldoctor.backends.base import RequestError
from skilldoctor.backends.budget import FREE, Budget, Usage
from skilldoctor.backends.prices import DEAREST, Price
from skilldoctor.backends.retry import with_retries
from skilldoctor.backends.throttle import Throttle
from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.backends.anthropic.sdk import Connection

Body = dict[str, Any]

TIMEOUT_SECONDS = 60.0
SLOWEST_TOKENS_PER_SECOND = 32
# Room for what the API adds to explain tools and output formats.
_HIDDEN_TOKENS = 1000


class Api:
    """Sends requests to the Messages API, each within the budget."""

    def __init__(self, budget: Budget, provider: str | None, price: Price | None, throttle: Throttle) -> None:
        self.budget, self._throttle = budget, throttle
        self._provider = provider
        self.price = price
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._surcharge = 0.0
        """The most that a request has cost beyond its bound, as behind a gateway that adds a prompt of its own."""

    async def connection(self) -> "Connection":
        async with self._connecting:
            if self._connection is None:
                self._connection = await asyncio.to_thread(_connect, self._provider)
            return self._connection

    async def send(self, body: Body) -> tuple[Message, Usage]:
        connection = await self.connection()
        return await with_retries(lambda: self._attempt(connection, body), self._throttle)

    def worst_cost(self, body: Body) -> float:
        fixed, per_token = self._bound(body)
        return fixed + int(body["max_tokens"]) * per_token

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _attempt(self, connection: "Connection", body: Body) -> tuple[Message, Usage]:
        limit = await self.budget.output_limit(body["max_tokens"], *self._bound(body))
        sent = body | {"max_tokens": limit}
        worst, surcharge = self.worst_cost(sent), self._surcharge
        async with self.budget.spend(worst) as receipt:
            try:
                async with self._throttle.timeout(TIMEOUT_SECONDS + limit / SLOWEST_TOKENS_PER_SECOND):
                    reply = parse_message(await connection.send(sent))
            except (RequestError, UserError) as error:
                if not (isinstance(error, RequestError) and error.may_have_run):
                    receipt.usage = FREE
                raise
            bill = reply.receipt(self.price)
            receipt.usage, receipt.charge = bill.usage, bill.charge
            if bill.charge is None:
                receipt.charge = self.worst_cost(sent | {"max_tokens": _most_output(reply, limit)})
            self._surcharge = max(self._surcharge, surcharge + (bill.charge or 0) - worst)
        if reply.stop_reason == "max_tokens" and limit < body["max_tokens"]:
            raise self.budget.cut_short()
        return reply, bill.usage or Usage()

    def _bound(self, body: Body) -> tuple[float, float]:
        """The most that the input can cost, and the price of an output token. No token is shorter than a byte."""
        fixed, per_token = (self.price or DEAREST).bound(_size(body | {"max_tokens": 0}) + _HIDDEN_TOKENS)
        return fixed + self._surcharge, per_token


def _most_output(reply: Message, limit: int) -> int:
    """A bound on the output of a reply with no token counts. Thinking may be far longer than is shown."""
    all_shown = reply.finished and all(block["type"] in ("text", "tool_use") for block in reply.content)
    return min(limit, _size(reply.content)) if all_shown else limit


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


def _connect(provider: str | None) -> "Connection":
    if provider is None and not has_credentials():
        raise UserError("the anthropic backend has no credentials. Set ANTHROPIC_API_KEY, or choose another --backend")
    from skilldoctor.backends.anthropic.sdk import Connection

    return Connection(provider)
