"""A chat completion, checked before anything is concluded from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from skilldoctor.backends.base import CallError, ToolCall, Turn
from skilldoctor.backends.budget import Receipt, Usage
from skilldoctor.backends.openai.errors import from_response
from skilldoctor.backends.prices import DEAREST, Price
from skilldoctor.backends.retry import quote_message
from skilldoctor.backends.sender import TokenCount
from skilldoctor.backends.trial_tracker import ToolAnswer

_FINISHED = ("stop", "tool_calls", "eos")
_UNFINISHED = {
    "length": "the reply was cut off at its token limit",
    "content_filter": "the model refused",
    None: "the server did not say that the reply was whole",
}
# The closing tag is missing from a reply that was cut off, and the opening one where the chat template wrote it.
_THINKING = re.compile(r"\A\s*<(think|thought)>.*?(?:</\1>|\Z)\s*|\A(?:(?!<think>).)*?</think>(?:\s+|\Z)", re.DOTALL)


class _Tokens(msgspec.Struct):
    prompt_tokens: TokenCount | None = None
    """Cached tokens included."""
    completion_tokens: TokenCount | None = None
    total_tokens: TokenCount | None = None
    cost: Any = None


class _Function(msgspec.Struct):
    name: str
    arguments: str | dict[str, Any] | None = None


class _Call(msgspec.Struct):
    function: _Function
    id: str | None = None


class _Part(msgspec.Struct):
    type: str
    text: str = ""


class _Said(msgspec.Struct):
    """What counts in a message. Thinking in `reasoning` or `reasoning_content` does not."""

    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: dict[str, Any] | None = None
    """Gemini leaves it out when the model only thought."""
    finish_reason: str | None = None
    error: Any = None


class _Response(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Tokens | None = None


@dataclass(frozen=True)
class ChatReply:
    """A reply of a chat-completions server."""

    message: dict[str, Any]
    """As received, since Gemini and DeepSeek refuse a request that does not give their thinking back."""
    said: _Said
    finish_reason: str | None
    tokens: _Tokens
    shown_output = None
    """A reasoning model may think and show no sign of it."""

    @property
    def turn(self) -> Turn:
        content, reason = self.said.content or "", "content_filter" if self.said.refusal else self.finish_reason
        if isinstance(content, list):
            content = "".join(part.text for part in content if part.type == "text")
        calls = [self._call(call) for call in self.said.tool_calls or ()]
        if reason == "tool_calls" and not calls:
            raise CallError("the reply stops for a tool call and holds none")
        other = f"the reply stopped for '{quote_message(reason or '')}'"
        unfinished = None if reason in _FINISHED else _UNFINISHED.get(reason, other)
        return Turn(_THINKING.sub("", content), calls, unfinished, reason == "content_filter", reason == "length")

    def receipt(self, price: Price | None) -> Receipt:
        read, written, cost = self.tokens.prompt_tokens, self.tokens.completion_tokens, self.tokens.cost
        if read is not None and self.tokens.total_tokens:  # Gemini counts thinking only in the total.
            written = max(written or 0, self.tokens.total_tokens - read)
        if type(cost) in (int, float) and 0 <= cost < 10**6:
            return Receipt(Usage(read, written, float(cost)), cost)
        if not read or written is None:  # No request is empty, so zero is from a server that does not count.
            return Receipt(Usage(cost_usd=0.0 if price and not (price.input or price.output) else None))
        charge = (price or DEAREST).cost(read, written)
        return Receipt(Usage(read, written, charge if price else None), charge)

    def continued(self, answers: Sequence[ToolAnswer]) -> list[dict[str, Any]]:
        calls = self.said.tool_calls or ()
        # Only a message with calls may go without content.
        own = self.message | {"role": "assistant"} | ({} if calls or self.said.content else {"content": ""})
        results = [
            {"role": "tool", "tool_call_id": call.id or "", "content": answer.text}
            for call, answer in zip(calls, answers, strict=True)
        ]
        return [own, *results]

    def _call(self, call: _Call) -> ToolCall:
        name, arguments = call.function.name, call.function.arguments or {}
        if isinstance(arguments, str):
            try:
                arguments = msgspec.json.decode(arguments, type=dict[str, Any])
            except (ValueError, RecursionError) as error:
                if self.finish_reason != "length":
                    cause = f"the model called {quote_message(name)} with arguments that are not a JSON object"
                    raise CallError(f"{cause}: '{quote_message(str(arguments))}'") from error
                arguments = {}
        return ToolCall(name, arguments, call.id or "")


def parse_reply(data: bytes) -> ChatReply:
    """Read the body of a response of status 200, which may yet hold an error."""
    try:
        body = msgspec.json.decode(data)
        first = body[0] if isinstance(body, list) and body else body
        if isinstance(first, dict) and first.get("error"):
            raise from_response(200, first)
        response = msgspec.convert(body, _Response)
        choice = response.choices[0]
        if choice.error or choice.finish_reason == "error":
            raise from_response(200, choice.error)
        message = choice.message or {}
        return ChatReply(message, msgspec.convert(message, _Said), choice.finish_reason, response.usage or _Tokens())
    except (ValueError, RecursionError) as error:
        raise CallError(f"the server's reply is not a chat completion: {quote_message(str(error))}") from error
