import pytest

from skilldoctor.hosts.claude_code import BUILT_IN_CHARACTERS, BUILT_IN_LINES, BUILT_INS, budget_for, fit
from skilldoctor.hosts.listing import ListingEntry


def library(count):
    return [ListingEntry(f"sk-{number:03}", "x" * 300) for number in range(count)]


@pytest.mark.parametrize(
    ("model", "kept"),
    [
        (None, [5, 60, 69]),
        ("claude-haiku-5-5", [5, 60, 69]),
        ("claude-opus-4-8", [5, 60, 69]),
        ("claude-haiku-4-5", [5, 3, 0]),
        ("claude-opus-4-6", [5, 3, 0]),
        ("claude-sonnet-4-6[1m]", [5, 60, 102]),
    ],
)
def test_as_many_descriptions_are_kept_as_the_client_keeps(model, kept):
    assert [count - len(fit(library(count), budget_for(model)).dropped) for count in (5, 60, 300)] == kept


def test_used_skills_go_first_and_a_short_description_still_fits_late():
    entries = [ListingEntry("a", "x" * 50), ListingEntry("b", "x" * 50), ListingEntry("c", "x" * 5)]
    assert fit(entries, 80, reserved=0).dropped == ("b",)
    assert fit(entries, 80, {"b"}, reserved=0).entries == (ListingEntry("a", ""), *entries[1:])


def test_a_skill_that_replaces_a_built_in_gets_its_room():
    assert fit([ListingEntry("dataviz", "x" * 1500), ListingEntry("other", "x" * 1500)], 8000).dropped == ()
    assert fit([ListingEntry("charts", "x" * 1500), ListingEntry("other", "x" * 1500)], 8000).dropped == ("other",)


def test_the_built_ins_add_up():
    assert list(BUILT_IN_LINES) == [entry.name for entry in BUILT_INS]
    assert sum(BUILT_IN_LINES.values()) - 1 == BUILT_IN_CHARACTERS  # The last line has no break.


@pytest.mark.parametrize(("character", "most"), [("x", 1167), ("é", 1167), ("日", 583), ("😀", 583)])
def test_the_budget_is_exact_and_counts_wide_characters_twice(character, most):
    fits = [
        fit([ListingEntry("a", "x" * 507), ListingEntry("b", character * count)], 8000) for count in (most, most + 1)
    ]
    assert [each.dropped for each in fits] == [(), ("b",)]
