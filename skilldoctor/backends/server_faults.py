"""Two faults of local servers that raise no error and would pass for a miss. They occur on either API."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from skilldoctor.backends.base import CallError, Turn
from skilldoctor.backends.retry import quote_message
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import estimate_tokens

# No context is smaller. A lower count is from a server that does not count, or leaves out what it had cached.
_SMALLEST_CONTEXT = 1024
# A word takes at least one token, and about 1.3 in English.
_FEWEST_TOKENS_A_WORD = 0.8
# How the chat templates of open models begin a call.
_CALL_MARK = r"(?:<\|?tool_call\|?>|<function[=>]|<\|python_tag\|>|\[TOOL_(?:CALLS|REQUEST)\]|<｜tool▁calls?▁begin｜>)"


def require_read_whole(body: Mapping[str, Any], input_tokens: int | None) -> None:
    """Stop the run if the server's count of input tokens shows that it dropped part of the request."""
    if input_tokens is None or input_tokens < _SMALLEST_CONTEXT:
        return
    # A server may rightly drop the thinking in the model's own messages.
    given = [body.get("system"), *(message for message in body["messages"] if message["role"] != "assistant")]
    words = [word for text in _texts(given) for word in text.split()]
    estimate = estimate_tokens(" ".join(words) + json.dumps(body.get("tools", "")))
    # A smaller loss shows in a count that just fills a context, whose size is a power of two.
    fills_context = any((input_tokens + spare).bit_count() == 1 for spare in (0, 1))
    if input_tokens < len(words) * _FEWEST_TOKENS_A_WORD or (fills_context and estimate > input_tokens * 1.1):
        enough = 1 << (2 * estimate).bit_length()
        raise UserError(
            f"the server cut a request short: it read {input_tokens:,} tokens of about {estimate:,}, so "
            f"{body['model']} did not see all of it. Raise the server's context length. For Ollama, start it with "
            f"OLLAMA_CONTEXT_LENGTH={enough}, or raise num_ctx if the model sets it"
        )


def require_calls_parsed(body: Mapping[str, Any], reply: Turn) -> None:
    """Refuse a reply whose text is a tool call that the server did not recognise."""
    names = "|".join(re.escape(tool.get("function", tool)["name"]) for tool in body.get("tools", ()))
    if reply.calls or not names:
        return
    forms = (
        rf"\A\s*{_CALL_MARK}",
        rf"{_CALL_MARK}[^\n]{{0,40}}?\s*+[^\n]{{0,40}}?\b(?:{names})\b",
        rf'"name"\s*:\s*"(?:{names})"\s*,\s*"(?:arguments|parameters|input)"',
        rf"\A[\s`\[]*(?:{names})\(",
    )
    if any(re.search(form, reply.text) for form in forms):
        raise CallError(
            f"the model wrote a tool call as text, which the server did not parse: '{quote_message(reply.text)}'"
        )


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([value.get("content"), value.get("text")])
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
