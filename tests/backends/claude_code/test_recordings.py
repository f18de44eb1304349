"""The recordings are what the real client prints. After an update, RECORD=1 writes them anew."""

import contextlib
import json
import os

import pytest

from skilldoctor.backends import retry
from skilldoctor.backends.base import CallError, CompletionRequest, Task, Trial
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.claude_code import ClaudeCodeBackend
from skilldoctor.backends.claude_code.client import Client
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError
from tests.backends.fake_claude import DATA, RECORDINGS, SKILL, WORDS
from tests.loopback import Reply, http_error, in_turn, skill_call, text, tool_call

pytestmark = pytest.mark.real_client

RECORD = os.environ.get("RECORD") == "1"
LISTING = (ListingEntry(SKILL, "One."), ListingEntry("rival", "Two."))
TRIAL = Trial("Hello.", SKILL, LISTING)
SESSION = Trial("Hello.", SKILL, LISTING, steps=4, tools="session")
QUESTION = CompletionRequest("Hello.", schema={"type": "object"})
SCENES = {
    "text": (TRIAL, text(WORDS)),
    "skill_call": (TRIAL, skill_call(SKILL)),
    "text_then_two_calls": (TRIAL, Reply(text(WORDS).content + skill_call("rival", SKILL).content, "tool_use")),
    "two_steps": (Trial("Hello.", SKILL, LISTING, steps=2), skill_call("rival"), skill_call(SKILL)),
    "looks_then_loads": (SESSION, tool_call("Bash", command="pwd; ls"), skill_call(SKILL)),
    "only_thought": (TRIAL, Reply([{"type": "thinking", "thinking": WORDS, "signature": "x"}], "max_tokens")),
    "cut_off": (TRIAL, text(WORDS, stop_reason="max_tokens")),
    "refusal": (TRIAL, text(WORDS, stop_reason="refusal")),
    "not_a_message": (TRIAL, Reply(raw=b"{}")),
    "bad_key": (TRIAL, http_error(401)),
    "no_such_model": (TRIAL, http_error(404)),
    "no_credit": (TRIAL, http_error(400, "Your credit balance is too low")),
    "overloaded": (TRIAL, http_error(529)),
    "signed_out": (TRIAL, text(WORDS)),
    "structured": (QUESTION, tool_call("StructuredOutput", **DATA)),
    "text_then_structured": (QUESTION, text(WORDS), tool_call("StructuredOutput", **DATA)),
    "reads_a_file": (Task(("Hello.",)), tool_call("Read", file_path="notes.txt"), text(WORDS)),
}
# The other fields hold paths, ids, times and the client's own prose.
KEPT = {
    *("type", "subtype", "model", "message", "content", "event", "delta", "stop_reason", "usage", "error"),
    *("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
    *("is_error", "terminal_reason", "api_error_status", "total_cost_usd", "request", "tool_name", "name", "text"),
    "callback_id",
}


def scrub(value):
    if isinstance(value, list):
        return [scrub(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: scrub(item) for key, item in value.items() if key in KEPT}
    kept |= {key: value[key] for key in ("input", "structured_output") if key in value and "hook" not in str(kept)}
    kept |= {key: "id" for key in ("id", "request_id") if key in value}
    prose = [key for key in ("text", "content", "message", "result") if isinstance(value.get(key), str)]
    return kept | {key: value[key] if value[key] == WORDS else "(removed)" for key in prose}


async def record(name, serve, monkeypatch):
    request, *replies = SCENES[name]
    serve(in_turn(*replies))
    if name == "signed_out":
        monkeypatch.delenv("ANTHROPIC_API_KEY")
    events, read = [], Client.read

    async def overhear(client):
        events.append(await read(client))
        return events[-1]

    backend = ClaudeCodeBackend(Budget())
    with monkeypatch.context() as patch, contextlib.suppress(CallError, UserError):
        patch.setattr(Client, "read", overhear)
        await {Trial: backend.trial, CompletionRequest: backend.complete, Task: backend.run_task}[type(request)](
            request
        )
    partial = ("content_block_start", "content_block_delta", "content_block_stop")
    return [scrub(event) for event in events if _kind(event) not in partial]


def _kind(event):
    return event["event"]["type"] if event["type"] == "stream_event" else event["type"]


async def test_the_recordings_match_the_real_client(real_client, serve, monkeypatch):
    monkeypatch.setattr(retry, "MAX_ATTEMPTS", 1)
    streams = {name: await record(name, serve, monkeypatch) for name in SCENES}
    if RECORD:
        blocks = [
            f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, events)) + "\n]" for name, events in streams.items()
        ]
        RECORDINGS.write_text('{"version": 1, "streams": {\n' + ",\n".join(blocks) + "\n}}\n", encoding="utf-8")
    recorded = json.loads(RECORDINGS.read_text(encoding="utf-8"))["streams"]
    for name, events in streams.items():
        # Tools start while the reply still streams, so the order of some events varies.
        assert sorted(map(json.dumps, events)) == sorted(map(json.dumps, recorded[name])), name
