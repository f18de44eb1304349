"""How a small model on a local server goes wrong, on both APIs."""

import json
import threading

import pytest

from skilldoctor.backends import sender
from skilldoctor.backends.anthropic import AnthropicBackend
from skilldoctor.backends.base import CallError, Trial, Turn
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.server_faults import require_calls_parsed, require_read_whole
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError
from tests.chat_loopback import chat
from tests.loopback import Reply

LISTING = tuple(ListingEntry(f"s{number}", "Reads one kind of file, when asked. " * 5) for number in range(150))
TRIAL = Trial("Read this.", "s0", LISTING)


@pytest.fixture(params=["openai", "anthropic"])
async def saying(request, serve, serve_chat, backend):
    """`saying(text, input_tokens)` is a backend whose server always replies so, in Ollama's form."""
    made = []

    def make(text, input_tokens=7000):
        if request.param == "openai":
            serve_chat(lambda _: chat(text, usage={"prompt_tokens": input_tokens, "completion_tokens": 30}))
            return backend()
        content = [{"type": "text", "text": text}] if text else None
        usage = {"input_tokens": input_tokens, "output_tokens": 30}
        serve(lambda _: Reply(raw=json.dumps({"content": content, "stop_reason": "end_turn", "usage": usage}).encode()))
        made.append(AnthropicBackend(Budget(), "small"))
        return made[-1]

    yield make
    for each in made:
        await each.close()


async def test_an_empty_reply_is_called_empty(saying):
    with pytest.raises(CallError, match="reply was empty"):
        await saying("").trial(TRIAL)


async def test_a_call_left_in_the_text_is_no_miss(saying):
    with pytest.raises(CallError, match="tool call as text"):
        await saying('<tool_call>[{"name": "s0"}]').trial(TRIAL)


async def test_a_listing_that_the_server_cut_stops_the_run(saying):
    with pytest.raises(UserError, match=r"read 4,096 tokens .* OLLAMA_CONTEXT_LENGTH=16384"):
        await saying("Hello.", 4096).trial(TRIAL)


async def test_a_slow_server_can_be_given_more_time(serve_chat, backend, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 0)
    monkeypatch.setattr(sender, "SLOWEST_TOKENS_PER_SECOND", 10**9)
    over = threading.Event()
    serve_chat(lambda request: over.wait() and chat("Late."))
    model = backend()
    with pytest.raises(CallError, match=r"no reply within .* SKILLDOCTOR_TIMEOUT"):
        await model.trial(TRIAL)
    over.set()
    monkeypatch.setenv("SKILLDOCTOR_TIMEOUT", "600")
    assert (await model.trial(TRIAL)).said == "Late."


@pytest.mark.parametrize(
    ("text", "input_tokens", "cut"),
    [
        ("word " * 5000, 3000, True),
        ("word " * 4000, 4095, True),
        ("word " * 4000, 4020, False),
        ("word " * 3300, 4096, False),
        ("word " * 5000, 12, False),
        ("a" + " " * 40_000 + "=" * 40_000, 1500, False),
    ],
    ids=["far below", "fills the context", "dense", "fits exactly", "not counted", "padding"],
)
def test_a_cut_is_told_from_a_good_tokenizer(text, input_tokens, cut):
    try:
        require_read_whole({"model": "small", "messages": [{"role": "user", "content": text}]}, input_tokens)
    except UserError:
        assert cut
    else:
        assert not cut


@pytest.mark.parametrize(
    ("text", "is_call"),
    [
        ('On it.\n<tool_call>\n{"name": "Skill"}', True),
        ('```json\n{"name": "Skill", "parameters": {"skill": "pdf"}}\n```', True),
        ("Sure. <function=Skill>", True),
        ('[Skill(skill="pdf")]', True),
        ("No Skill covers that.", False),
        ('Qwen writes <tool_call>{"name": "weather", "arguments": {}}', False),
    ],
)
def test_a_call_is_told_from_talk_of_one(text, is_call):
    try:
        require_calls_parsed({"tools": [{"name": "Skill"}]}, Turn(text))
    except CallError:
        assert is_call
    else:
        assert not is_call
