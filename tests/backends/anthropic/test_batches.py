import asyncio
import threading
from dataclasses import replace

import pytest

from skilldoctor.backends.base import CallError, Trial
from skilldoctor.backends.budget import OverBudget, Usage
from skilldoctor.backends.choice import open_backend
from skilldoctor.config import Settings
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError
from tests.loopback import Reply, http_error, in_turn, skill_call, text

LISTING = (ListingEntry("pdf", "Reads PDFs."), ListingEntry("rival", "Reads everything."))


def trials(*prompts):
    return {prompt.encode().hex().zfill(64): Trial(prompt, "pdf", LISTING) for prompt in prompts}


def agent(request):
    return skill_call("pdf") if "pdf" in request.prompt else text("Hello.")


async def run(model, wanted):
    outcomes = {}
    await model.trials(
        wanted, lambda key, outcome: outcomes.update({wanted[key].prompt: getattr(outcome, "loaded", outcome)})
    )
    return outcomes


async def interrupt(model, wanted, when):
    job = asyncio.create_task(run(model, wanted))
    while not when() and not job.done():
        await asyncio.sleep(0.005)
    job.cancel()
    return job


async def test_results_are_matched_by_key_at_half_price_and_failures_are_errors(serve, backend):
    failures = {"expired": Reply(hang_up=True), "busy": http_error(529), "refused": text("No.", stop_reason="refusal")}
    server = serve(lambda request: failures.get(request.prompt) or agent(request))
    model = backend(batch=True)
    outcomes = await run(model, trials("pdf", "other", *failures))
    assert (outcomes["pdf"], outcomes["other"]) == (("pdf",), ())
    assert all(isinstance(outcomes[prompt], CallError) for prompt in failures)
    assert len(server.batches) == 1 and all(request.batched for request in server.requests)
    assert (model.budget.calls, model.budget.usage) == (5, Usage(3000, 150, pytest.approx(0.00375)))


async def test_a_restart_picks_the_batch_up_in_parts_and_pays_only_for_what_is_new(serve, backend):
    server = serve(agent)
    server.hold_batches = True
    await asyncio.wait([await interrupt(backend(batch=True), trials("pdf", "other"), lambda: len(server.paths) > 1)])
    server.hold_batches = False
    model = backend(batch=True)
    assert await run(model, trials("pdf", "new")) == {"pdf": ("pdf",), "new": ()}
    assert await run(model, trials("other")) == {"other": ()}
    assert [request.prompt for request in server.requests] == ["pdf", "other", "new"]
    assert model.budget.calls == 1
    await run(model, trials("pdf"))
    assert len(server.requests) == 4


async def test_cancelling_while_the_batch_is_being_sent_does_not_lose_it(serve, backend):
    cancelled = threading.Event()
    server = serve(lambda request: cancelled.wait() and agent(request))
    job = await interrupt(backend(batch=True), trials("pdf"), lambda: server.requests)
    cancelled.set()
    await asyncio.wait([job])
    assert job.cancelled()
    assert await run(backend(batch=True), trials("pdf")) == {"pdf": ("pdf",)}
    assert len(server.requests) == 1


@pytest.mark.parametrize(("forgotten", "requests"), [(False, 1), (True, 2)])
async def test_a_batch_out_of_reach_is_kept_unless_the_server_forgot_it(serve, backend, forgotten, requests):
    server = serve(agent)
    server.intercept = lambda method, path: http_error(503) if path.endswith("/results") else None
    with pytest.raises(UserError, match="again to pick it up"):
        await run(backend(batch=True), trials("pdf"))
    server.intercept = lambda method, path: None
    if forgotten:
        server.batches.clear()
    assert await run(backend(batch=True), trials("pdf")) == {"pdf": ("pdf",)}
    assert len(server.requests) == requests


@pytest.mark.parametrize(("reply", "cause"), [(Reply(hang_up=True), "may have started"), (http_error(404), "--batch")])
async def test_a_batch_is_never_sent_twice_on_a_guess(serve, backend, reply, cause):
    server = serve(agent)
    server.intercept = lambda method, path: reply
    with pytest.raises(UserError, match=cause):
        await run(backend(batch=True), trials("pdf"))
    assert len(server.paths) == 1


async def test_a_low_cap_makes_several_batches(serve, backend):
    server = serve(agent)
    assert len(await run(backend(batch=True, max_cost=0.05), trials(*"abcdefgh"))) == 8
    assert len(server.batches) > 1
    with pytest.raises(OverBudget):
        await run(backend(batch=True, max_calls=3), trials(*"abcdefgh"))
    assert len(server.requests) == 8 + 3


async def test_later_steps_are_ordinary_requests(serve, backend):
    server = serve(in_turn(skill_call("rival"), skill_call("pdf")))
    wanted = {key: replace(trial, steps=2) for key, trial in trials("a").items()}
    assert await run(backend(batch=True), wanted) == {"a": ("rival", "pdf")}
    assert [request.batched for request in server.requests] == [True, False]


async def test_a_wrong_model_or_provider_ends_the_run(serve, backend):
    serve(lambda request: http_error(404))
    with pytest.raises(UserError, match="--model"):
        await run(backend(batch=True), trials("a"))
    with pytest.raises(UserError, match="does not take batches"):
        open_backend(Settings(provider="bedrock"), batch=True)
