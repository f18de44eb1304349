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
