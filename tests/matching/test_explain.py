from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import estimate, explain

BIKES = ListingEntry("bike-mechanic", "Adjusts bicycle brakes, gears and chains. Not for motorcycles or scooters.")
TOURS = ListingEntry("tour-router", "Plots a cycling route with campsites and ferries.")
RIVALS = [TOURS, *BUILT_INS]


def chance(prompt):
    return estimate([prompt], BIKES, RIVALS)[0].probability


def test_the_words_for_are_as_typed_and_the_first_matters_most():
    prompt = "Since Tuesday the Brakes on my bicycle squeal and the gears slip"
    told = explain(prompt, BIKES, RIVALS)
    assert (told.winner, told.estimate.probability) == ("bike-mechanic", chance(prompt))
    assert set(told.words_for) == {"Brakes", "bicycle", "gears"}
    without = [chance(prompt.replace(word, "")) for word in told.words_for]
    assert without == sorted(without)
    assert without[-1] < chance(prompt)
    assert set(told.missing) == {"Since", "Tuesday", "squeal", "slip"}


def test_an_excluded_word_is_against():
    prompt = "Adjust the brakes on my motorcycle"
    assert explain(prompt, BIKES, RIVALS).words_against == ("motorcycle",)
    assert chance(prompt.replace("motorcycle", "")) > chance(prompt)


def test_a_shared_word_that_is_turned_down_goes_by_its_real_effect():
    prompt = "Wash the frame and don't touch the brakes or gears"
    told = explain(prompt, BIKES, RIVALS)
    assert told.words_for + told.words_against
    assert all(chance(prompt.replace(word, "")) < chance(prompt) for word in told.words_for)
    assert all(chance(prompt.replace(word, "")) > chance(prompt) for word in told.words_against)


def test_a_winning_rival_comes_with_its_words():
    told = explain("Find a cycling route past campsites for my bicycle", BIKES, RIVALS)
    assert told.winner == "tour-router"
    assert set(told.rival_words) == {"cycling", "route", "campsites"}


def test_nothing_in_common_has_no_winner():
    told = explain("Bake sourdough", BIKES, RIVALS)
    assert (told.winner, told.words_for, told.words_against, told.rival_words) == (None, (), (), ())
    assert set(told.missing) == {"Bake", "sourdough"}


def test_a_word_that_a_catch_all_takes_is_for():
    told = explain("Proofread my essay", ListingEntry("pen", "Use for any request about writing."), BUILT_INS)
    assert told.words_for
    assert not told.missing


def test_a_word_read_through_the_glossary_is_shown_in_its_own_script():
    told = explain("请帮我翻译这份合同", ListingEntry("legalese", "Translates contracts."), BUILT_INS)
    assert set(told.words_for) == {"翻译", "合同"}


@given(st.lists(st.sampled_from(["brakes ", "scooter ", "route ", "not ", "翻译"]) | st.text(max_size=6)).map("".join))
def test_every_word_comes_from_the_prompt(prompt):
    told = explain(prompt, BIKES, RIVALS)
    assert all(word in prompt for word in told.words_for + told.words_against + told.rival_words + told.missing)
    assert not set(told.words_for) & set(told.words_against + told.missing)
