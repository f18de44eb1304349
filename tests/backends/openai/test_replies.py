"""What each server's way of replying comes to. No request is made."""

import pytest

from skilldoctor.backends.base import CallError, RequestError
from skilldoctor.backends.budget import Usage
from skilldoctor.backends.openai.errors import from_response
from skilldoctor.backends.openai.reply import parse_reply
from skilldoctor.backends.prices import Price
from tests.chat_loopback import USAGE, body, calling, chat


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (chat("Hi.", reasoning="Hm."), "Hi."),
        (chat(None, reasoning_content="Hm."), ""),
        (chat("<think>\nHm.\n</think>\n\nHi."), "Hi."),
        (chat("Hm.\n</think>\nHi."), "Hi."),
        (chat("<think>Hm, and", "length"), ""),
        (chat("Wrap it in <think> and </think> tags."), "Wrap it in <think> and </think> tags."),
        (chat([{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi."}]), "Hi."),
        (body({"choices": [{"finish_reason": "length"}]}), ""),
    ],
)
def test_thinking_is_not_text(reply, text):
    assert parse_reply(reply.raw).turn.text == text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (body({"choices": []}), "not a chat completion"),
        (body("<html>"), "not a chat completion"),
        (chat(7), "not a chat completion"),
        (calling("Bash", '{"command": '), "not a JSON object"),
        (chat("", "tool_calls"), "holds none"),
        (chat(None, refusal="No."), "refused"),
        (chat("Hi", None), "did not say"),
        (chat("", "MALFORMED_FUNCTION_CALL"), "stopped for"),
    ],
)
def test_a_reply_that_cannot_tell_is_an_error(reply, cause):
    with pytest.raises(CallError, match=cause):
        parse_reply(reply.raw).turn.require_finished()


@pytest.mark.parametrize(
    ("sent", "status", "may_have_run"),
    [
        ({"error": {"code": 429, "message": "Busy"}}, 429, False),
        ([{"error": {"code": 400, "message": "Busy"}}], 400, False),
        ({"error": "Busy"}, 502, True),
        ({"choices": [{"message": {"content": "Hal"}, "error": {"code": "server", "message": "Busy"}}]}, 502, True),
        ({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": "Busy"}}}, 400, False),
    ],
)
def test_an_error_inside_status_200_is_that_error(sent, status, may_have_run):
    with pytest.raises(RequestError, match=r": Busy$") as raised:
        parse_reply(body(sent).raw)
    assert (raised.value.status, raised.value.may_have_run) == (status, may_have_run)


def test_a_rate_limit_in_the_words_of_a_spent_quota_is_retried():
    error = from_response(429, [{"error": {"code": 429, "message": "You exceeded your current quota"}}])
    assert error.transient and str(error).endswith("429: You exceeded your current quota")


@pytest.mark.parametrize(
    ("usage", "price", "expected"),
    [
        (USAGE | {"cost": 0.25}, Price(1, 2, 1), Usage(1000, 50, 0.25)),
        (USAGE | {"cost": 0}, None, Usage(1000, 50, 0)),
        (USAGE | {"cost": {"total": 1}, "prompt_cache_hit_tokens": 900}, Price(1, 20, 1), Usage(1000, 50, 0.002)),
        (USAGE | {"total_tokens": 1300}, None, Usage(1000, 300, None)),
        (None, Price(0, 0, 1), Usage(None, None, 0)),
        ({"prompt_tokens": 0, "completion_tokens": 0}, Price(1, 2, 1), Usage()),
    ],
)
def test_cost_is_the_servers_or_else_the_users_or_else_unknown(usage, price, expected):
    assert parse_reply(chat("Hi.", usage=usage).raw).receipt(price).usage == expected
