"""The client's events for one request to the model, put back together as the API's reply."""

from typing import Any

import msgspec

from skilldoctor.backends.anthropic.reply import Message
from skilldoctor.backends.base import CallError, RequestError
from skilldoctor.backends.claude_code.client import ClientEvent
from skilldoctor.backends.retry import from_status, quote_message
from skilldoctor.util.errors import UserError


class Exchange:
    """Collects the events of one request."""

    def __init__(self) -> None:
        self.result: ClientEvent | None = None
        self._content: list[dict[str, Any]] = []
        self._usage: dict[str, Any] = {}
        self._stop_reason: str | None = None
        self._fault: str | None = None

    def add(self, event: ClientEvent) -> None:
        kind = event.get("type")
        if kind == "result":
            self.result = event
        elif kind == "assistant" and event.get("error"):  # The client's own words, dressed as the model's.
            self._fault = event["error"]
        elif kind == "assistant":
            self._content += event["message"]["content"]
            self._usage = (event["message"].get("usage") or {}) | self._usage
        elif kind == "stream_event" and event["event"]["type"] == "message_start":
            self._usage = dict(event["event"]["message"].get("usage") or {})
        elif kind == "stream_event" and event["event"]["type"] == "message_delta":
            self._stop_reason = event["event"]["delta"].get("stop_reason")
            self._usage |= {key: n for key, n in (event["event"].get("usage") or {}).items() if n is not None}

    @property
    def prompts_a_retry(self) -> bool:
        """Whether the client would ask again, as it does after a reply that is cut off or empty."""
        if self._stop_reason in (None, "refusal"):
            return False
        visible = any(block["type"] == "tool_use" or block.get("text", "").strip() for block in self._content)
        return not visible or not self.reply().finished

    @property
    def total_cost(self) -> float | None:
        """The cost of the whole session so far, as the client reckons it."""
        cost = (self.result or {}).get("total_cost_usd")
        return cost if isinstance(cost, int | float) else None

    def reply(self) -> Message:
        result = self.result or {}
        failed = result.get("is_error") and result.get("subtype") != "error_max_turns"
        if failed and self._stop_reason != "refusal":
            raise self._failure(result)
        stop_reason = self._stop_reason or result.get("stop_reason") or "end_turn"
        fields = {"content": self._content, "stop_reason": stop_reason, "usage": self._usage}
        try:
            return msgspec.convert(fields, Message)
        except msgspec.ValidationError as error:
            raise CallError(
                f"Claude Code passed on a reply that is not a message: {quote_message(str(error))}"
            ) from error

    def _failure(self, result: ClientEvent) -> Exception:
        said = str(result.get("result") or result.get("errors") or result.get("subtype"))
        if self._fault == "billing_error":
            return from_status(402, said)
        if isinstance(status := result.get("api_error_status"), int):
            return from_status(status, said)
        if self._fault == "authentication_failed" or "/login" in said:
            return UserError("Claude Code is not signed in. Run `claude` and sign in, or choose another --backend")
        transient = self._fault in ("server_error", "rate_limit")
        return RequestError(f"Claude Code failed: {quote_message(said)}", transient=transient, may_have_run=True)
