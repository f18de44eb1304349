"""Rate limits and slow servers, on a simulated clock."""

import asyncio

import pytest

from skilldoctor.backends.base import CallError
from skilldoctor.backends.retry import from_status
from skilldoctor.util.errors import UserError
from tests.virtual_time import TokenBucket, run_at_once, send_all


@pytest.mark.parametrize("per_minute", [20, 50])
@pytest.mark.parametrize("says", ["seconds", "nothing"])
def test_a_rate_limit_slows_a_run_and_loses_nothing(per_minute, says):
    server, told = TokenBucket(per_minute, says=says), []
    _, seconds = run_at_once(send_all(server.serve, 121, told=told))
    assert server.requests <= 1.3 * 121
    assert seconds <= 1.2 * server.least_seconds(121)
    assert (sum(each.milestone for each in told), told[-1].doing[:12]) == (1, "Rate limited")


def test_the_pace_comes_back_after_a_passing_limit():
    refusals = iter([True, False, True])

    async def serve():
        if next(refusals, False):
            raise from_status(429, "busy", 10)
        await asyncio.sleep(1)

    assert run_at_once(send_all(serve, 400))[1] < 120


@pytest.mark.parametrize("wait", [None, 1, 86_400])
def test_a_limit_that_never_lifts_stops_the_run(wait):
    async def serve():
        raise from_status(429, "no more today", wait)

    with pytest.raises(UserError, match="no more today"):
        run_at_once(send_all(serve, 20))


def test_a_server_with_one_slot_does_not_time_out_in_its_own_queue():
    slot = asyncio.Lock()

    async def serve():
        async with slot:
            await asyncio.sleep(20)

    assert run_at_once(send_all(serve, 30))[1] == 600


def test_a_request_that_hangs_times_out_though_others_are_answered():
    waits = iter([10**6])
    with pytest.raises(CallError, match="no reply within"):
        run_at_once(send_all(lambda: asyncio.sleep(next(waits, 20)), 1000))
