"""A reply of the Messages API, checked before anything is concluded from it."""

from typing import Annotated, Any

import msgspec

from skilldoctor.backends.base import CallError
from skilldoctor.backends.budget import Receipt, Usage
from skilldoctor.backends.faults import quote
from skilldoctor.backends.prices import DEAREST, Price

Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]

_FINISHED = ("end_turn", "stop_sequence", "tool_use")
_UNFINISHED = {
    "max_tokens": "the reply was cut off at its token limit",
    "model_context_window_exceeded": "the reply was cut off by the model's context window",
    "pause_turn": "the server paused the turn",
    "refusal": "the model refused",
    "schema_enforcement_failed": "the model could not keep to the schema",
}


class CacheWrites(msgspec.Struct):
    ephemeral_1h_input_tokens: Count = 0


class Tokens(msgspec.Struct):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation: CacheWrites | None = None

    def bill(self, price: Price | None, factor: float = 1.0) -> Receipt:
        if self.input_tokens is None or self.output_tokens is None:
            return Receipt(Usage())
        written, read = self.cache_creation_input_tokens or 0, self.cache_read_input_tokens or 0
        for_an_hour = self.cache_creation.ephemeral_1h_input_tokens if self.cache_creation else 0
        cost = (price or DEAREST).cost(self.input_tokens, self.output_tokens, written, read, for_an_hour) * factor
        return Receipt(Usage(self.input_tokens + written + read, self.output_tokens, cost if price else None), cost)


class Call(msgspec.Struct):
    name: str
    input: dict[str, Any]
    id: str = ""

    def result(self, content: str, *, failed: bool = False) -> dict[str, Any]:
        return {"type": "tool_result", "tool_use_id": self.id, "content": content, "is_error": failed}


class Reply(msgspec.Struct):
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
    def calls(self) -> list[Call]:
        return msgspec.convert(self._blocks("tool_use"), list[Call])

    @property
    def finished(self) -> bool:
        return self.stop_reason in _FINISHED

    @property
    def turn(self) -> dict[str, Any]:
        return {"role": "assistant", "content": self.content}

    def bill(self, price: Price | None, factor: float = 1.0) -> Receipt:
        return (self.usage or Tokens()).bill(price, factor)

    def require_finished(self) -> None:
        if not self.finished:
            raise CallError(_UNFINISHED.get(self.stop_reason, f"the reply stopped for '{quote(self.stop_reason)}'"))

    def _blocks(self, kind: str) -> list[dict[str, Any]]:
        return [block for block in self.content if block.get("type") == kind]


def parse_reply(data: bytes | msgspec.Raw) -> Reply:
    try:
        return msgspec.json.decode(data, type=Reply)
    except (ValueError, RecursionError) as error:
        raise CallError(f"the server's reply is not a message: {quote(str(error))}") from error
