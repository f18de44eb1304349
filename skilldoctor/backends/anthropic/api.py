"""Requests for messages."""

from typing import TYPE_CHECKING

from skilldoctor.backends.anthropic.credentials import has_credentials
from skilldoctor.backends.anthropic.reply import Message, parse_message
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.prices import Price
from skilldoctor.backends.sender import Body, Sender
from skilldoctor.backends.throttle import Throttle
from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.backends.anthropic.sdk import Connection

__all__ = ["Api", "Body"]


class Api(Sender["Connection", Message]):
    """Sends requests to the Messages API, each within the budget."""

    def __init__(self, budget: Budget, provider: str | None, price: Price | None, throttle: Throttle) -> None:
        super().__init__(budget, price, throttle)
        self._provider = provider

    def _connect(self) -> "Connection":
        if self._provider is None and not has_credentials():
            raise UserError(
                "the anthropic backend has no credentials. Set ANTHROPIC_API_KEY, or choose another --backend"
            )
        from skilldoctor.backends.anthropic.sdk import Connection

        return Connection(self._provider)

    async def _exchange(self, connection: "Connection", body: Body) -> Message:
        return parse_message(await connection.send(body))
