import asyncio
import sys
from dataclasses import replace

import pytest

from skilldoctor.backends.base import CallError, CompletionRequest, Ending, Task, Trial
from skilldoctor.backends.budget import OverBudget, Usage
from skilldoctor.backends.choice import backend_name, open_backend
from skilldoctor.backends.openai import api
from skilldoctor.backends.session_tools import LEAD_IN
from skilldoctor.config import Settings
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File
from skilldoctor.util.errors import UserError
from tests.chat_loopback import USAGE, body, calling, chat, chat_error, function
from tests.loopback import KEY, in_turn

TRIAL = Trial(" Read a.pdf\n", "pdf", (ListingEntry("pdf", "Reads PDFs."),))
SESSION = replace(TRIAL, tools="session", steps=4)
QUESTION = CompletionRequest("Count, in JSON.", schema={"type": "object"})
LOAD = calling("Skill", {"skill": "pdf"})


async def test_a_trial_has_the_listing_and_the_prompt_as_it_is(serve_chat, backend, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve_chat(lambda request: LOAD)
    assert (await backend().trial(TRIAL)).loaded == ("pdf",)
    request = server.requests[0]
    system, user = request.messages
    assert system["content"].endswith(f"{LEAD_IN}\n\n- pdf: Reads PDFs.")
    assert user == {"role": "user", "content": TRIAL.prompt}
    assert set(request.body) == {"model", "max_tokens", "messages", "tools"}
    assert request.headers["authorization"] == f"Bearer {KEY}"


async def test_a_session_looks_around_and_gets_its_own_message_back_whole(serve_chat, backend):
    call = function("Read", {"file_path": "README.md"}, extra_content={"google": {"thought_signature": "s"}})
    own = {"reasoning_content": "Hm.", "tool_calls": [call]}
    server = serve_chat(in_turn(chat(None, **own), LOAD, calling("Write", '{"file_path": "a', "length")))
    model = backend()
    assert [(await model.trial(SESSION)).ending for _ in range(2)] == [Ending.LOADED, Ending.WROTE]
    *_, sent_back, answer = server.requests[1].messages
    assert sent_back == {"role": "assistant", "content": None} | own
    assert (answer["role"], answer["tool_call_id"]) == ("tool", "call_Read") and "# Project" in answer["content"]


async def test_a_model_that_only_thought_gets_more_room(serve_chat, backend):
    server = serve_chat(in_turn(chat("<think>Hm", "length"), LOAD))
    assert (await backend().trial_with_room(TRIAL)).loaded == ("pdf",)
    assert [request.body["max_tokens"] for request in server.requests] == [2048, 8192]


async def test_a_task_reads_its_files_over_several_turns(serve_chat, backend):
    server = serve_chat(in_turn(calling("read_file", {"path": "in.txt"}), chat("<think>Hm</think>One."), chat("Two.")))
    work = await backend().run_task(Task(("Go.", "Again."), inputs=(File("in.txt", b"An input."),)))
    assert (work.replies, work.usage) == (("One.", "Two."), Usage(3000, 150, None))
    messages = server.requests[-1].messages
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert messages[3]["content"] == "An input."


@pytest.mark.parametrize("taken", ["json_object", None])
async def test_a_refused_format_is_not_asked_for_again(serve_chat, backend, taken):
    def kind(request):
        return request.body.get("response_format", {}).get("type")

    refusal = chat_error(400, "This response_format type is unavailable now")
    server, model = serve_chat(lambda request: chat("{}") if kind(request) == taken else refusal), backend()
    assert [each.text for each in await asyncio.gather(*map(model.complete, [QUESTION] * 3))] == ["{}"] * 3
    server.requests.clear()
    await model.complete(QUESTION)
    assert list(map(kind, server.requests)) == [taken]


async def test_the_output_limit_takes_the_name_and_size_that_the_server_allows(serve_chat, backend):
    def reply(request):
        if "max_tokens" in request.body:
            return chat_error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        too_large = chat_error(400, "'max_tokens' or 'max_completion_tokens' is too large")
        return too_large if request.body["max_completion_tokens"] > 4096 else chat("{}")

    server, model = serve_chat(reply), backend()
    for _ in range(2):
        await model.complete(QUESTION)
    assert [request.body.get("max_completion_tokens") for request in server.requests] == [None, 8000, 4000, 4000]


async def test_openai_itself_needs_a_key_and_gets_the_new_name(serve_chat, backend, monkeypatch):
    server = serve_chat(lambda request: LOAD)
    monkeypatch.setattr(api, "_OPENAI", f"{server.url}/v1")
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    model = backend()
    with pytest.raises(UserError, match="Set OPENAI_API_KEY"):
        await model.trial(TRIAL)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    await model.trial(TRIAL)
    assert "max_completion_tokens" in server.requests[0].body


async def test_passing_faults_are_retried_and_others_are_not(serve_chat, backend):
    in_200 = body({"error": {"code": 429, "message": "Busy"}})
    server = serve_chat(in_turn(in_200, chat_error(503), LOAD, body([{"error": {"message": "Too long"}}], 400)))
    model = backend()
    assert (await model.trial(TRIAL)).loaded == ("pdf",)
    with pytest.raises(CallError, match=r"400: Too long$"):
        await model.complete(QUESTION)
    assert len(server.requests) == model.budget.calls == 4


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (chat_error(429, "You exceeded your current quota", code="insufficient_quota"), "credit"),
        (chat_error(400, "small does not support tools"), "can call tools"),
    ],
)
async def test_a_fault_that_every_call_would_meet_ends_the_run(serve_chat, backend, reply, advice):
    server = serve_chat(lambda request: reply)
    with pytest.raises(UserError, match=advice):
        await backend(concurrency=1).trials({"a": TRIAL, "b": TRIAL}, print)
    assert len(server.requests) == 1


async def test_a_free_model_runs_under_any_cap_until_the_server_charges(serve_chat, backend):
    serve_chat(in_turn(LOAD, chat("Hi.", usage=USAGE | {"cost": 0.01})))
    model = backend(max_cost=0, prices={"small": (0, 0)})
    await model.trial(TRIAL)
    assert (model.expected_cost(TRIAL), model.budget.usage) == (0, Usage(1000, 50, 0))
    await model.trial(TRIAL)
    with pytest.raises(OverBudget):
        await model.trial(TRIAL)


async def test_bad_settings_are_named_without_showing_the_key(serve_chat, backend, monkeypatch):
    serve_chat(lambda request: LOAD)
    for name, value, cause in [
        ("OPENAI_API_KEY", f"{KEY}\nmore", "character"),
        ("OPENAI_BASE_URL", "127.0.0.1", "http://"),
        ("SKILLDOCTOR_TIMEOUT", "soon", "whole number"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(UserError, match=cause) as error:
            patch.setenv(name, value)
            await backend().trial(TRIAL)
        assert KEY not in str(error.value)


async def test_a_plan_needs_no_extra_and_a_call_names_it(serve_chat, backend, monkeypatch):
    serve_chat(print)
    monkeypatch.delitem(sys.modules, "skilldoctor.backends.openai.sdk", raising=False)
    monkeypatch.setitem(sys.modules, "openai", None)
    model = backend("claude-sonnet-5-6")
    assert model.identity and model.expected_cost(TRIAL) is None
    with pytest.raises(UserError, match=r"skilldoctor\[openai\]"):
        await model.trial(TRIAL)


def test_it_is_chosen_only_by_name_and_with_a_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert backend_name(Settings()) == "local"
    with pytest.raises(UserError, match="--model"):
        open_backend(Settings(backend="openai"))
    first = open_backend(Settings(backend="openai", model="small")).identity
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1")
    assert open_backend(Settings(backend="openai", model="small")).identity != first
