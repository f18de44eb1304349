import json
from dataclasses import replace

import pytest

from skilldoctor.backends.base import CallError, Trial
from skilldoctor.hosts.listing import ListingEntry
from tests.loopback import Reply, in_turn, skill_call, text, tool_call, tool_use

LISTING = (ListingEntry("pdf", "Reads PDFs: all of them."), ListingEntry("rival", ""), ListingEntry("init", "Ours."))
BUILT_INS = (ListingEntry("init", "The host's."), ListingEntry("loop", "Repeats."))
TRIAL = Trial("  Read\nthis 日本 ", "pdf", LISTING, BUILT_INS, bodies=(("rival", "Then use pdf."),))
THINKING = {"type": "thinking", "thinking": "", "signature": "sealed"}


@pytest.mark.parametrize(("model", "roles"), [(None, ["user", "system"]), ("claude-haiku-4-5", ["user"])])
async def test_the_request_is_the_prompt_the_tool_and_the_listing(serve, backend, model, roles):
    server = serve(lambda request: text("Hello."))
    await backend(model).trial(TRIAL)
    (request,) = server.requests
    assert (request.model, request.prompt, request.tools) == (model or "claude-sonnet-5-6", TRIAL.prompt, ["Skill"])
    assert [ListingEntry(*item) for item in request.listing.items()] == [*LISTING, BUILT_INS[1]]
    assert [message["role"] for message in request.messages] == roles
    assert "Then use pdf." not in request.text
    assert not {"temperature", "tool_choice", "stream"} & request.body.keys()
    assert ("output_config" in request.body) == (model is None)
    assert server.paths == ["/v1/messages"]


async def test_only_exact_names_count_wherever_they_stand(serve, backend):
    late = Reply([THINKING, *text("First,").content, tool_use("Bash", skill="init"), tool_use("Skill", skill="pdf")])
    cases = [
        (text("I would use the pdf skill."), ()),
        (text("Done", stop_reason="stop_sequence"), ()),
        (skill_call("/pdf"), ("pdf",)),
        (skill_call("pdf-tools", "PDF", "x/pdf", "pd"), ()),
        (skill_call("rival", "loop", "pdf", "pdf"), ("rival", "loop", "pdf")),
        (late, ("pdf",)),
        (skill_call("pdf", stop_reason="max_tokens"), ("pdf",)),
    ]
    serve(in_turn(*(reply for reply, _ in cases)))
    model = backend()
    assert [(await model.trial(TRIAL)).loaded for _ in cases] == [loaded for _, loaded in cases]


async def test_a_reply_that_cannot_tell_is_an_error_and_never_a_miss(serve, backend):
    unfinished = ["refusal", "pause_turn", "model_context_window_exceeded", "schema_enforcement_failed"]
    bodies = [b"", b"<html>", b"{}", b"[]", b"\xff", b'{"type": "error"}', b"[" * 100_000]
    replies = [
        *(text("Well,", stop_reason=reason) for reason in [*unfinished, "new_reason", "tool_use", None]),
        *(Reply(raw=body) for body in bodies),
        *(Reply(blocks) for blocks in ([], [THINKING], [{}], ["text"], [{"type": "text"}], [{"type": "tool_use"}])),
        skill_call("pdf", stop_reason="refusal"),
        tool_call("Skill"),
        tool_call("Skill", skill=["pdf"]),
    ]
    server = serve(in_turn(*replies))
    model = backend()
    for _ in replies:
        with pytest.raises(CallError):
            await model.trial(TRIAL)
    assert len(server.requests) == len(replies)


async def test_steps_go_on_after_a_rival_and_stop_at_the_target(serve, backend):
    first = Reply([THINKING, *skill_call("rival", "unlisted").content], "tool_use")
    server = serve(lambda request: skill_call("pdf") if "Then use pdf." in request.text else first)
    model = backend()
    assert (await model.trial(TRIAL)).loaded == ("rival",)
    assert (await model.trial(replace(TRIAL, steps=5))).loaded == ("rival", "pdf")
    assert len(server.requests) == 3
    *_, called, results = server.requests[-1].messages
    assert called["content"] == first.content
    assert [result["is_error"] for result in results["content"]] == [False, True]


@pytest.mark.parametrize(("model", "cached"), [(None, {"again"}), ("claude-sonnet-4-6", {"again", "once"})])
async def test_only_a_prefix_that_comes_again_is_cached(serve, backend, model, cached):
    server = serve(lambda request: text("Hello."))
    prompts = {"a": "again", "b": "again", "c": "once"}
    await backend(model).trials({key: replace(TRIAL, prompt=p) for key, p in prompts.items()}, lambda *_: None)
    assert {request.prompt for request in server.requests if "cache_control" in json.dumps(request.body)} == cached


async def test_the_request_that_writes_the_cache_goes_first_and_alone(serve, backend):
    model, in_flight = backend(), []
    serve(lambda request: in_flight.append(model.budget.calls) or text("Hello."))
    await model.trials(dict.fromkeys("abcd", TRIAL), lambda *_: None)
    assert in_flight[0] == 1 and len(in_flight) == 4
