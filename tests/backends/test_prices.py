import pytest

from skilldoctor.backends.prices import DEAREST, PRICES, price_of


@pytest.mark.parametrize(
    ("model", "family"),
    [
        ("claude-sonnet-5", "sonnet-5"),
        ("claude-sonnet-4-6[1m]", "sonnet-4-6"),
        ("claude-haiku-4-5-20251001", "haiku-4-5"),
        ("claude-haiku-4-5@20251001", "haiku-4-5"),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", "haiku-4-5"),
        ("claude-sonnet-5-7", None),
        ("claude-sonnet-5-6-turbo", None),
        ("other", None),
    ],
)
def test_a_price_is_found_under_any_spelling_and_never_guessed(model, family):
    assert price_of(model) is PRICES.get(family)


def test_long_input_and_an_hour_of_cache_cost_more():
    assert PRICES["haiku-5-5"].cost(200_000, 1000) == pytest.approx(0.1025)
    assert PRICES["sonnet-5-6"].cost(0, 0, cache_written=1000, for_an_hour=1000) == pytest.approx(0.004)


@pytest.mark.parametrize("tokens", [10, 500_000])
def test_no_price_is_above_its_own_bound_or_the_dearest(tokens):
    for price in PRICES.values():
        fixed, per_token = price.bound(tokens)
        assert price.cost(0, 100, tokens) == pytest.approx(fixed + 100 * per_token)
        assert price.cost(tokens, 100) <= DEAREST.cost(tokens, 100)
