"""Requests for chat completions, in the form that this server takes."""

import os
import re
from typing import TYPE_CHECKING

from skilldoctor.backends.base import RequestError
from skilldoctor.backends.budget import Budget, Usage
from skilldoctor.backends.openai.reply import ChatReply, parse_reply
from skilldoctor.backends.prices import Price
from skilldoctor.backends.sender import Body, Sender
from skilldoctor.backends.throttle import Throttle
from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.backends.openai.sdk import Connection

_OPENAI = "https://api.openai.com/v1"
_FORMATS = ("json_schema", "json_object", None)
_LOWEST_CEILING = 2048

# What a server says when it refuses a request for its form.
_ABOUT_FORMAT = re.compile(r"response_format|schema|json[_ ](?:object|mode)|structured output", re.IGNORECASE)
_ABOUT_LIMIT = re.compile(r"max_(?:completion_)?tokens")
_UNKNOWN_FIELD = re.compile(r"unsupported|not supported|unknown|unrecogni[sz]ed|not permitted", re.IGNORECASE)
_TOO_HIGH = re.compile(r"too large|valid range|less than|at most|exceed", re.IGNORECASE)
_NO_TOOLS = re.compile(r"not support tools|enable-auto-tool-choice|--jinja")


class Api(Sender["Connection", ChatReply]):
    """Sends requests for chat completions. What the server refuses once is not sent to it again."""

    def __init__(self, budget: Budget, price: Price | None, throttle: Throttle) -> None:
        super().__init__(budget, price, throttle)
        self.address = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or _OPENAI
        # OpenAI's reasoning models refuse the old name. Others ignore the new one, and would have no limit at all.
        self._limit_names = ["max_completion_tokens", "max_tokens"][:: 1 if self.address == _OPENAI else -1]
        self._formats = list(_FORMATS)
        self._ceiling: int | None = None

    async def send(self, body: Body) -> tuple[ChatReply, Usage]:
        while True:
            sent, limit_name = self._fitted(body), self._limit_names[0]
            try:
                return await super().send(sent)
            except RequestError as error:
                if error.status not in (400, 422):
                    raise
                if _NO_TOOLS.search(str(error)):
                    advice = "Choose a --model that can call tools, on a server that has them turned on"
                    raise UserError(f"{error}. {advice}") from error
                # Another request may have met the same refusal meanwhile, and one lesson is enough.
                if (sent, limit_name) == (self._fitted(body), self._limit_names[0]) and not self._learn(sent, error):
                    raise

    def _fitted(self, body: Body) -> Body:
        """A request without what this server has refused."""
        fitted = body | {"max_tokens": min(body["max_tokens"], self._ceiling or body["max_tokens"])}
        if "response_format" in body and (kind := self._formats[0]) != "json_schema":
            del fitted["response_format"]
            return fitted | ({"response_format": {"type": kind}} if kind else {})
        return fitted

    def _learn(self, sent: Body, error: RequestError) -> bool:
        """Take note of what a refusal names, and say whether that leaves something else to try."""
        message = str(error)
        about_limit = _ABOUT_LIMIT.search(message)
        if about_limit and _TOO_HIGH.search(message) and sent["max_tokens"] > _LOWEST_CEILING:
            self._ceiling = max(_LOWEST_CEILING, sent["max_tokens"] // 2)
        elif about_limit and _UNKNOWN_FIELD.search(message) and len(self._limit_names) > 1:
            del self._limit_names[0]
        elif "response_format" in sent and _ABOUT_FORMAT.search(message):
            del self._formats[0]
        else:
            return False
        return True

    def _connect(self) -> "Connection":
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and self.address == _OPENAI:
            raise UserError("the openai backend has no key. Set OPENAI_API_KEY, or OPENAI_BASE_URL for another server")
        if not (key.isascii() and key.isprintable()):
            raise UserError("OPENAI_API_KEY holds a character that HTTP does not allow")
        try:
            from skilldoctor.backends.openai.sdk import Connection
        except ImportError as error:
            raise UserError("the openai backend needs an extra: install 'skilldoctor[openai]'") from error
        return Connection(self.address, key or "none")  # The SDK wants a key even where the server does not.

    async def _exchange(self, connection: "Connection", body: Body) -> ChatReply:
        named = {self._limit_names[0] if name == "max_tokens" else name: value for name, value in body.items()}
        return parse_reply(await connection.send(named))
