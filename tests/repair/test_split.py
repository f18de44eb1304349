from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.repair.split import remember, split, split_for
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt


def prompts(positives, negatives):
    return [
        Prompt(f"request {side} {n}", side)
        for side, count in ((True, positives), (False, negatives))
        for n in range(count)
    ]


@given(st.integers(0, 30), st.integers(0, 30))
def test_both_parts_have_both_kinds_or_nothing_is_held_out(positives, negatives):
    parts = split(prompts(positives, negatives), {})
    assert sorted(map(repr, parts.working + parts.held_out)) == sorted(map(repr, prompts(positives, negatives)))
    if parts.held_out:
        assert {p.should_trigger for p in parts.working} == {p.should_trigger for p in parts.held_out} == {True, False}


def test_four_in_ten_of_each_side_are_held_out_in_any_order():
    held = split(prompts(10, 10), {}).held_out
    assert [prompt.should_trigger for prompt in held] == [True] * 4 + [False] * 4
    assert set(split(prompts(10, 10)[::-1], {}).held_out) == set(held)


def test_no_prompt_changes_part_as_others_are_added():
    skill = Skill.from_texts("bread", {"SKILL.md": ""})
    earlier = split_for(skill, prompts(5, 5))
    for count in range(6, 16):
        remember(skill, earlier)
        now = split_for(skill, prompts(count, count))
        assert set(earlier.working) <= set(now.working)
        assert set(earlier.held_out) <= set(now.held_out)
        assert len(now.held_out) == 2 * round(0.4 * count)
        earlier = now
