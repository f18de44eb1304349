import asyncio

import pytest

from skilldoctor.backends.base import for_each
from skilldoctor.backends.budget import MIN_OUTPUT_TOKENS, Budget, OverBudget, Usage


async def test_calls_in_flight_cannot_pass_the_cap_together():
    budget = Budget(max_cost=10)

    async def call(_):
        async with budget.spend(3) as receipt:
            await asyncio.sleep(0)
            receipt.usage = Usage(1, 1, 2.0)

    with pytest.raises(OverBudget):
        await for_each(range(20), call, concurrency=8)
    assert (budget.calls, budget.charged) == (4, 8)


async def test_a_call_that_ends_without_a_receipt_is_charged_its_worst_case():
    budget = Budget()
    with pytest.raises(TimeoutError):
        async with budget.spend(2):
            raise TimeoutError
    assert (budget.charged, budget.usage) == (2, Usage())


@pytest.mark.parametrize(("max_cost", "limit"), [(5000, 4000), (2001, 1000), (1, MIN_OUTPUT_TOKENS)])
async def test_the_output_limit_shrinks_to_what_is_left(max_cost, limit):
    assert await Budget(max_cost).output_limit(4000, fixed_cost=1000, cost_per_token=1) == limit


async def test_a_call_may_use_up_a_cap_exactly_and_the_next_is_refused():
    budget = Budget(max_cost=4, max_calls=2)
    async with budget.spend(2) as first, budget.spend(2) as second:
        first.usage, second.usage = Usage(1, 20, 1.0), Usage(300, 4000, 2.0)
    assert budget.usage == Usage(301, 4020, 3.0)
    with pytest.raises(OverBudget, match=r"\$3.0000 is spent"):
        await budget.spend(1.5).__aenter__()
    with pytest.raises(OverBudget, match="cap of 2 calls"):
        await budget.spend(1).__aenter__()


async def test_a_receipt_corrects_what_was_reserved():
    budget = Budget(max_cost=10)
    async with budget.spend(8, calls=5) as receipt:
        receipt.calls, receipt.charge = 2, 3.0
    assert (budget.calls, budget.charged) == (2, 3)
    with pytest.raises(OverBudget, match=r"unknown and may be as much as \$3"):
        await budget.spend(8).__aenter__()


async def test_a_call_waits_for_what_another_does_not_use():
    budget = Budget(max_cost=10)
    async with budget.spend(8) as receipt:
        waiting = asyncio.create_task(budget.room(5))
        await asyncio.sleep(0)
        receipt.usage = Usage(1, 1, 1.0)
    assert await waiting == 5


def test_one_unknown_figure_makes_the_sum_unknown():
    assert Usage(1, 2, 3.0) + Usage() == Usage() + Usage(1, 2, 3.0) == Usage()


@pytest.mark.parametrize(("max_cost", "limit"), [(3000, 4000), (2000, 1999)])
async def test_the_output_limit_is_priced_by_the_token(max_cost, limit):
    assert await Budget(max_cost).output_limit(4000, fixed_cost=1000, cost_per_token=0.5) == limit
