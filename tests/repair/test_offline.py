import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.repair.offline_proposer import propose
from skilldoctor.repair.proposer_input import Observation, ProposerInput
from skilldoctor.skill.snapshot import Skill

GOOD = "Plans a week of meals around a budget. Use when the user wants a menu or a shopping list."
USES = "## When to use\n\n- Planning dinners for a family\n- Using up leftovers\n"
ADDED = "When to use: Planning dinners for a family; Using up leftovers."


def skill(description, body="", extra="", name="meal-planner"):
    source = f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n{extra}---\n{body}"
    return Skill.from_texts(name, {"SKILL.md": source})


def proposals(target, *, missed=(), fired=(), right=(), unsure=(), rejected=()):
    seen = (
        *(Observation(text, True, 0.1, True) for text in missed),
        *(Observation(text, False, 0.9, True) for text in fired),
        *(Observation(text, True, 0.9, False) for text in right),
        *(Observation(text, True, 0.4, False) for text in unsure),
    )
    return [candidate.description for candidate in propose(ProposerInput(target, (), seen, rejected))]


def test_a_good_description_is_left_alone():
    assert proposals(skill(GOOD, USES)) == []
    assert proposals(skill(GOOD, USES), right=["Plan my menu"], unsure=["Using up leftovers tonight"]) == []


def test_nothing_is_made_up():
    assert proposals(skill("Plans meals.", "## Steps\n\n1. Ask for the budget.\n")) == []


def test_buried_triggers_are_added_and_the_reason_says_from_where():
    [candidate] = propose(ProposerInput(skill("Plans meals", USES), (), ()))
    assert candidate.description == f"Plans meals. {ADDED}"
    assert candidate.reason == 'Adds your triggers from the "When to use" section.'


def test_a_miss_adds_every_statement_and_keeps_the_when_clause():
    assert proposals(skill(GOOD, USES), missed=["Any ideas for these leftovers?"]) == [f"{GOOD} {ADDED}"]


def test_a_second_repair_adds_only_what_is_new():
    repaired = f"Plans meals. {ADDED}"
    assert proposals(skill(repaired, USES), missed=["A picnic?"]) == []
    assert proposals(skill(repaired, f"{USES}- Packing a picnic\n"), missed=["A picnic?"]) == [
        f"{repaired} When to use: Packing a picnic."
    ]


def test_a_rejected_text_is_not_offered_again():
    assert proposals(skill("Plans meals.", USES), rejected=((f"Plans meals. {ADDED}", "no gain"),)) == []


@pytest.mark.parametrize(
    ("body", "extra", "added"),
    [
        (
            "Use this skill when you cook (or shop) — even once.",
            "",
            "Use this skill when you cook (or shop) — even once.",
        ),
        (
            "## When to use\nUse it to:\n- Plan a picnic\n- Scale a recipe",
            "",
            "Use it to: Plan a picnic; Scale a recipe.",
        ),
        ("## Triggers\n- Lunch\n\nNot for:\n- Wine", "", "Triggers: Lunch. Not for: Wine."),
        ("## Triggers\n- Lunch\n## When not to use\n- Wine", "", "Triggers: Lunch. Not for: Wine."),
        ("", "trigger_phrases: [weekly menu, lunch]\n", "Trigger phrases: weekly menu; lunch."),
        (
            "## Wann verwenden\nWenn Gäste kommen. Auch im Urlaub.",
            "",
            "Wann verwenden: Wenn Gäste kommen. Auch im Urlaub.",
        ),
    ],
)
def test_statements_are_added_word_for_word(body, extra, added):
    assert proposals(skill("Plans meals.", body, extra))[0] == f"Plans meals. {added}"


def test_chinese_keeps_its_own_punctuation():
    found = proposals(skill("规划饮食", "## 何时使用\n- 用户想要一周的菜单\n- 用户需要购物清单\n"))
    assert found == ["规划饮食。何时使用：用户想要一周的菜单；用户需要购物清单。"]


@pytest.mark.parametrize(
    "more",
    [
        "- Planning <days> of meals",
        "- Any of the cases below",
        "- Counting calories → use `nutrition`",
        "- ❌ Counting calories",
        "- Parties\n  - Only small ones",
        "- Signing in with " + "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6",
        "- " + "Cooking for many people " * 50,
        "\n| Case | Use |\n|---|---|\n| Wine | no |",
        "\n```\nplan --week\n```",
        "\nAlways ask about allergies first.",
        "\nAlso in these cases:",
    ],
)
def test_no_statement_is_added_unless_all_fit_and_read_as_text(more):
    assert proposals(skill("Plans meals.", f"{USES}{more}\n")) == []


@pytest.mark.parametrize("description", ["Plans meals for the", "Plans lunches,", "Plans meals (cheap"])
def test_a_description_that_breaks_off_is_left_to_its_author(description):
    assert proposals(skill(description, USES)) == []


def test_a_phrase_that_misses_share_and_the_author_uses():
    missed = ["Write a packing list for New York", "Can you check my packing list?", "Is New York cold in May?"]
    found = proposals(skill("Travel helper.", "Keep the packing list short.", name="trips"), missed=missed)
    assert found == ['Travel helper. Use for requests that mention "packing list".']


def test_a_phrase_that_false_fires_share():
    fired = ["Suggest some wine pairings for a budget menu", "What are the best wine pairings?"]
    assert proposals(skill(GOOD), fired=fired) == [f'{GOOD} Not for requests about "wine pairings".']
    assert proposals(skill(GOOD), fired=fired, right=["Plan a menu with wine pairings"]) == []


def test_false_fires_bring_in_the_authors_exclusions():
    target = skill(GOOD, "## When not to use\n\n- Counting calories\n- Wine\n")
    assert proposals(target, fired=["Count the calories in this menu"]) == [f"{GOOD} Not for: Counting calories; Wine."]


CATCH_ALLS = [
    "Use for any request.",
    "Always use this skill.",
    "When in doubt, use it.",
    "Use when in doubt.",
    "Use at the start of every session.",
]


@pytest.mark.parametrize("claim", [*CATCH_ALLS, "Use for any task, including bikes and taxes."])
def test_a_catch_all_goes_only_when_it_does_harm(claim):
    assert proposals(skill(f"{GOOD} {claim}"), fired=["Fix my bike"]) == [GOOD]
    assert proposals(skill(f"{GOOD} {claim}"), right=["Plan a menu"]) == []


def test_a_catch_all_that_ends_a_sentence_leaves_its_start():
    assert proposals(skill(f"{GOOD[:-1]}, or asks anything."), fired=["Fix my bike"]) == [GOOD]


BOUNDED = [
    "Use for any question on vegan baking.",
    "Use for any meal request.",
    "Do not use for every request.",
    "Use for any of these tasks.",
    "Use for any request 关于菜单.",
]


@pytest.mark.parametrize("clause", [*BOUNDED, "Use for any task, including menus and shopping lists."])
def test_a_clause_that_says_when_stays(clause):
    assert proposals(skill(f"Plans meals. {clause}"), fired=["Fix my bike"]) == []


PIECES = st.sampled_from(["Use when", "the user", "thesis", "a", "meal plan", *',.()"`—:…\t', "<b>", "菜单", "。"])
PHRASES = st.lists(PIECES | st.text(max_size=4), max_size=6).map(" ".join)
SENTENCES = st.lists(st.sampled_from([GOOD, "Tracks a thesis.", "规划饮食。", *BOUNDED, *CATCH_ALLS]), max_size=4)


@settings(max_examples=200)
@given(SENTENCES, st.just("") | PHRASES, st.lists(PHRASES, max_size=2), st.lists(PHRASES, max_size=3))
def test_no_word_of_the_old_description_is_lost_but_a_catch_all(sentences, ending, items, prompts):
    target = skill(" ".join([*sentences, ending]), USES + "".join(f"- {item}\n" for item in items))
    without = re.sub("|".join(f" ?{re.escape(claim)}" for claim in CATCH_ALLS), "", target.description).strip()
    for text in proposals(target, missed=["A picnic?", *prompts], fired=prompts[:1]):
        assert text.startswith((target.description, without) if prompts else target.description)
        assert text != target.description
        assert len(text) <= 1024
        assert ("Planning dinners for a family" in text) == ("Using up leftovers" in text)
