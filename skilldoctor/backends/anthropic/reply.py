"""A reply of the Messages API, checked before anything is concluded from it."""

from collections.abc import Sequence
from typing import Any

import msgspec

from skilldoctor.backends.base import CallError, ToolCall, Turn
from skilldoctor.backends.budget import Receipt, Usage
from skilldoctor.backends.prices import DEAREST, Price
from skilldoctor.backends.retry import quote_message
from skilldoctor.backends.sender import TokenCount
from skilldoctor.backends.trial_tracker import ToolAnswer

_FINISHED = ("end_turn", "stop_sequence", "tool_use")
_UNFINISHED = {
    "max_tokens": "the reply was cut off at its token limit",
    "model_context_window_exceeded": "the reply was cut off by the model's context window",
    "pause_turn": "the server paused the turn",
    "refusal": "the model refused",
    "schema_enforcement_failed": "the model could not keep to the schema",
}


class CacheWrites(msgspec.Struct):
    """The part of a request's cache writes that is kept for an hour."""

    ephemeral_1h_input_tokens: TokenCount = 0


class Tokens(msgspec.Struct):
    """The token counts of a reply."""

    input_tokens: TokenCount | None = None
    output_tokens: TokenCount | None = None
    cache_creation_input_tokens: TokenCount | None = None
    cache_read_input_tokens: TokenCount | None = None
    cache_creation: CacheWrites | None = None

    def receipt(self, price: Price | None, factor: float = 1.0) -> Receipt:
        if self.input_tokens is None or self.output_tokens is None:
            return Receipt(Usage())
        written, read = self.cache_creation_input_tokens or 0, self.cache_read_input_tokens or 0
        for_an_hour = self.cache_creation.ephemeral_1h_input_tokens if self.cache_creation else 0
        cost = (price or DEAREST).cost(self.input_tokens, self.output_tokens, written, read, for_an_hour) * factor
        return Receipt(Usage(self.input_tokens + written + read, self.output_tokens, cost if price else None), cost)


class Message(msgspec.Struct):
    """A reply of the Messages API."""

    content: list[dict[str, Any]]
    """As received, since thinking blocks must go back unchanged."""
    stop_reason: str
    usage: Tokens | None = None

    def __post_init__(self) -> None:
        kinds = [block.get("type") for block in self.content]
        if not all(isinstance(kind, str) for kind in kinds):
            raise ValueError("a block has no type")
        if not all(isinstance(block.get("text"), str) for block in self._blocks("text")):
            raise ValueError("a text block has no text")
        if not self.calls and self.stop_reason == "tool_use":
            raise ValueError("it stops for a tool call and holds none")

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self._blocks("text"))

    @property
    def calls(self) -> list[ToolCall]:
        return msgspec.convert(self._blocks("tool_use"), list[ToolCall])

    @property
    def finished(self) -> bool:
        return self.stop_reason in _FINISHED

    @property
    def shown_output(self) -> object | None:
        all_shown = self.finished and all(block["type"] in ("text", "tool_use") for block in self.content)
        return self.content if all_shown else None

    @property
    def turn(self) -> Turn:
        other = f"the reply stopped for '{quote_message(self.stop_reason)}'"
        unfinished = None if self.finished else _UNFINISHED.get(self.stop_reason, other)
        return Turn(self.text, self.calls, unfinished, self.stop_reason == "refusal", self.stop_reason == "max_tokens")

    def receipt(self, price: Price | None, factor: float = 1.0) -> Receipt:
        return (self.usage or Tokens()).receipt(price, factor)

    def continued(self, answers: Sequence[ToolAnswer]) -> list[dict[str, Any]]:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": answer.text, "is_error": answer.failed}
            for call, answer in zip(self.calls, answers, strict=True)
        ]
        turns = (("assistant", self.content), ("user", results))
        return [{"role": role, "content": content} for role, content in turns if content]  # An empty turn is refused.

    def _blocks(self, kind: str) -> list[dict[str, Any]]:
        return [block for block in self.content if block.get("type") == kind]


def parse_message(data: bytes | msgspec.Raw) -> Message:
    try:
        fields = msgspec.json.decode(data, type=dict[str, Any])
        if fields.get("content", ()) is None:  # Ollama's empty reply.
            fields["content"] = []
        return msgspec.convert(fields, Message)
    except (ValueError, RecursionError) as error:
        raise CallError(f"the server's reply is not a message: {quote_message(str(error))}") from error
