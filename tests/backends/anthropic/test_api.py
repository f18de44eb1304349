import socket
import subprocess
import sys
import threading

import pytest

from skilldoctor.backends import retry, sender
from skilldoctor.backends.anthropic.credentials import has_credentials
from skilldoctor.backends.base import CallError, CompletionRequest, Trial
from skilldoctor.backends.budget import OverBudget, Usage
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError
from tests.loopback import KEY, Reply, http_error, in_turn, skill_call, text

TRIAL = Trial("Read this.", "pdf", (ListingEntry("pdf", "Reads PDFs."),), BUILT_INS)
MANY = {str(number): Trial(f"Prompt {number}", "pdf", TRIAL.listing, BUILT_INS) for number in range(40)}


async def test_transient_faults_are_retried_and_every_request_counts(serve, backend):
    serve(
        in_turn(http_error(429, headers={"retry-after-ms": "1"}), http_error(529), http_error(500), skill_call("pdf"))
    )
    model = backend()
    assert (await model.trial(TRIAL)).loaded == ("pdf",)
    assert (model.budget.calls, model.budget.usage) == (4, Usage(1000, 50, 0.0025))


@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        (http_error(500), retry.MAX_ATTEMPTS),
        (http_error(503, headers={"retry-after": "soon"}), retry.MAX_ATTEMPTS),
        (http_error(503, headers={"retry-after": "86400"}), 1),
        (http_error(503, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1),
        (http_error(500, headers={"x-should-retry": "false"}), 1),
        (http_error(400, "prompt is too long"), 1),
    ],
)
async def test_retries_end(serve, backend, reply, requests):
    server = serve(lambda request: reply)
    with pytest.raises(CallError, match=str(reply.status)):
        await backend().trial(TRIAL)
    assert len(server.requests) == requests


async def test_a_rate_limit_uses_up_no_attempt(serve, backend):
    serve(in_turn(*[http_error(429, headers={"retry-after-ms": "1"})] * (retry.MAX_ATTEMPTS + 1), skill_call("pdf")))
    assert (await backend().trial(TRIAL)).loaded == ("pdf",)


@pytest.mark.parametrize("reply", [*map(http_error, (401, 402, 403, 404)), http_error(400, "Credit balance is low")])
async def test_a_fault_that_every_call_would_meet_ends_the_run(serve, backend, reply):
    server = serve(lambda request: reply)
    with pytest.raises(UserError, match=str(reply.status)):
        await backend(concurrency=1).trials(MANY, print)
    assert len(server.requests) == 1


async def test_a_lost_reply_is_charged_its_worst_case(serve, backend):
    serve(in_turn(Reply(hang_up=True), skill_call("pdf")))
    model = backend()
    assert (await model.trial(TRIAL)).loaded == ("pdf",)
    assert model.budget.usage.cost_usd is None and model.budget.charged > 0.02


async def test_a_server_that_never_answers_is_an_error(serve, backend, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(sender, "SLOWEST_TOKENS_PER_SECOND", 10**9)
    over = threading.Event()
    serve(lambda request: over.wait() and text("Late."))
    with pytest.raises(CallError, match="no reply within"):
        await backend().trial(TRIAL)
    over.set()


async def test_bad_settings_are_named_without_showing_the_key(serve, backend, monkeypatch):
    serve(lambda request: text("Hello."))
    for name, value, cause in [
        ("ANTHROPIC_API_KEY", f"{KEY}\nmore", "character"),
        ("ANTHROPIC_BASE_URL", "127.0.0.1", "http://"),
        ("ANTHROPIC_API_KEY", "", "no credentials"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(UserError, match=cause) as error:
            patch.setenv(name, value)
            await backend().trial(TRIAL)
        assert KEY not in str(error.value)


async def test_concurrency_is_used_and_bounded(serve, backend):
    together, outcomes = threading.Barrier(4, timeout=30), {}
    model = backend(concurrency=4)

    def reply(request):
        assert model.budget.calls - len(outcomes) <= 4
        together.wait()
        return text("Hello.")

    serve(reply)
    await model.trials(dict(list(MANY.items())[:12]), outcomes.__setitem__)
    assert [outcome.loaded for outcome in outcomes.values()] == [()] * 12


@pytest.mark.parametrize("max_cost", [0.05, 0.2])
async def test_a_cost_cap_holds_when_every_reply_is_as_dear_as_can_be(serve, backend, max_cost):
    def dearest(request):
        usage = {"input_tokens": len(str(request.body)), "output_tokens": request.body["max_tokens"]}
        return skill_call("pdf", usage=usage)

    serve(dearest)
    model = backend(max_cost=max_cost)
    with pytest.raises(OverBudget):
        await model.trials(MANY, lambda *_: None)
    assert max_cost * 0.6 < model.budget.usage.cost_usd <= max_cost


async def test_a_small_cap_allows_useful_work(serve, backend):
    serve(lambda request: skill_call("pdf") if request.tools else text("Hello."))
    model, outcomes = backend(max_cost=0.05), {}
    assert (await model.complete(CompletionRequest("Hello."))).text == "Hello."
    with pytest.raises(OverBudget):
        await model.trials(MANY, outcomes.__setitem__)
    assert len(outcomes) >= 12


async def test_a_reply_cut_off_by_the_cap_blames_the_cap(serve, backend):
    serve(lambda request: text("Well,", stop_reason="max_tokens"))
    with pytest.raises(OverBudget, match="whole reply"):
        await backend(max_cost=0.05).complete(CompletionRequest("Hello."))


async def test_the_cap_on_calls_counts_retries(serve, backend):
    server = serve(lambda request: http_error(529))
    with pytest.raises(OverBudget):
        await backend(max_calls=11).trials(MANY, lambda *_: None)
    assert len(server.requests) == 11


async def test_usage_is_real_or_unknown(serve, backend):
    cached = {"cache_creation_input_tokens": 1000, "cache_read_input_tokens": 10_000}
    serve(in_turn(text("a", usage={"input_tokens": 0, "output_tokens": 0} | cached), text("a", usage=None), text("a")))
    known, unknown = backend(), backend("some-other-model")
    assert (await known.complete(CompletionRequest("Hello."))).usage == Usage(11_000, 0, pytest.approx(0.0035))
    assert (await known.complete(CompletionRequest("Hello."))).usage == Usage()
    assert (await unknown.complete(CompletionRequest("Hello."))).usage == Usage(1000, 50, None)
    assert (unknown.budget.charged, unknown.expected_cost(TRIAL)) == (pytest.approx(0.0125), None)


async def test_bedrock(serve, backend, monkeypatch):
    server = serve(lambda request: skill_call("pdf"))
    monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", server.url)
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "made-up")  # With this, no chain of credentials is consulted.
    model = backend(provider="bedrock")
    assert (await model.trial(TRIAL)).loaded == ("pdf",)
    assert server.paths == ["/model/us.anthropic.claude-sonnet-5-6/invoke"]
    assert model.budget.usage == Usage(1000, 50, None)


async def test_vertex(serve, backend, monkeypatch):
    server = serve(lambda request: skill_call("pdf"))
    monkeypatch.setenv("ANTHROPIC_VERTEX_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_VERTEX_PROJECT_ID", "project")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer made-up")  # Nor with this.
    with pytest.raises(UserError, match="CLOUD_ML_REGION"):
        await backend(provider="vertex").trial(TRIAL)
    monkeypatch.setenv("CLOUD_ML_REGION", "global")
    assert (await backend(provider="vertex").trial(TRIAL)).loaded == ("pdf",)
    assert server.paths == [
        "/projects/project/locations/global/publishers/anthropic/models/claude-sonnet-5-6:rawPredict"
    ]


async def test_a_missing_extra_is_named(serve, backend, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", serve(print).url)
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    for library in ("boto3", "botocore"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(UserError, match=r"skilldoctor\[bedrock\]"):
        await backend(provider="bedrock").trial(TRIAL)


async def test_the_identity_follows_model_and_endpoint_only(backend, monkeypatch):
    first = backend().identity
    assert backend(batch=True, concurrency=1).identity == first != backend("claude-opus-5-6").identity
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    assert backend().identity != first


def test_a_profile_on_disk_is_a_credential(monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    assert not has_credentials()
    (tmp_path / "active_config").write_text("work", encoding="utf-8")
    assert has_credentials()


def test_a_plan_and_a_run_with_nothing_to_do_never_import_the_sdk():
    code = (
        "import asyncio, sys; from skilldoctor.backends import anthropic, base;"
        "b = anthropic.AnthropicBackend(base.Budget()); b.identity; b.expected_cost(base.CompletionRequest('a'));"
        "asyncio.run(b.trials({}, print)); asyncio.run(b.close()); sys.exit('anthropic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


async def test_a_server_that_is_not_there_is_an_error_that_costs_nothing(serve, backend, monkeypatch):
    serve(print)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        model = backend()
        with pytest.raises(CallError, match="cannot reach"):
            await model.trial(TRIAL)
    assert (model.budget.charged, model.budget.usage.cost_usd) == (0, 0)


async def test_a_reply_without_counts_is_charged_by_its_length_unless_it_thought(serve, backend):
    thought = Reply([{"type": "thinking", "thinking": "", "signature": "s"}, *text("a").content], usage=None)
    serve(in_turn(text("a", usage=None), thought))
    plain, thinking = backend(), backend()
    for model in (plain, thinking):
        await model.complete(CompletionRequest("Hello."))
    assert plain.budget.charged < 0.004 < 0.08 < thinking.budget.charged
    plain.budget.max_cost = 0.004
    with pytest.raises(OverBudget, match="cost so far is unknown"):
        await plain.complete(CompletionRequest("Hello."))
