import itertools

import pytest

from skilldoctor.util.statistics import HitCount, fisher_p_value, wilson


def test_wilson_matches_the_textbook():
    rate = wilson(0.8, 10)
    assert (rate.low, rate.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (wilson(0.0, 10).low, wilson(1.0, 10).high) == (0, 1)


def test_nothing_observed_is_no_rate():
    assert wilson(None, 0).rate is None


def test_the_exact_test_agrees_with_counting_every_arrangement():
    strata = [(HitCount(1, 3), HitCount(3, 3)), (HitCount(0, 2), HitCount(2, 3)), (HitCount(3, 3), HitCount(2, 3))]
    deals = [
        [sum(deal) for deal in itertools.combinations([n < a.hits + b.hits for n in range(a.runs + b.runs)], b.runs)]
        for a, b in strata
    ]
    totals = [sum(hits) for hits in itertools.product(*deals)]
    assert fisher_p_value(strata) == pytest.approx(sum(total >= 7 for total in totals) / len(totals))


def test_a_prompt_that_was_run_on_one_text_only_is_no_evidence():
    assert fisher_p_value([(HitCount(0, 0), HitCount(3, 3))]) == 1
