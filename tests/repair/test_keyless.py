import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.repair.evidence import Evidence, Observation
from skilldoctor.repair.keyless import is_thin, propose
from skilldoctor.skill.snapshot import Skill

GOOD = "Plans a week of meals around a budget. Use when the user wants a menu or a shopping list."
USES = "## When to use\n\n- Planning dinners for a family\n- Using up leftovers\n"


def skill(description, body="", extra="", name="meal-planner"):
    source = f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n{extra}---\n{body}"
    return Skill.from_texts(name, {"SKILL.md": source})


def proposals(subject, *, missed=(), fired=(), right=(), unsure=(), rejected=()):
    seen = (
        *(Observation(text, True, 0.1, True) for text in missed),
        *(Observation(text, False, 0.9, True) for text in fired),
        *(Observation(text, True, 0.9, False) for text in right),
        *(Observation(text, True, 0.4, False) for text in unsure),
    )
    return [candidate.description for candidate in propose(Evidence(subject, (), seen, rejected))]


@pytest.mark.parametrize(
    "description", ["", "Meal stuff.", f"{GOOD} Also use it for the", f"{GOOD} Covers lunch,", "规划饮食"]
)
def test_thin(description):
    assert is_thin(skill(description))


@pytest.mark.parametrize(
    "description", [GOOD, GOOD.rstrip("."), "根据预算规划一周的饮食，当用户需要菜单或购物清单时使用。"]
)
def test_not_thin(description):
    assert not is_thin(skill(description))


def test_what_the_host_appends_counts():
    assert not is_thin(
        skill("Plans meals.", extra="when_to_use: The user wants a menu or a shopping list for the week\n")
    )


def test_a_good_description_is_left_alone():
    assert proposals(skill(GOOD, USES)) == []
    assert proposals(skill(GOOD, USES), right=["Plan my menu"], unsure=["Using up leftovers tonight"]) == []


def test_nothing_is_made_up():
    assert proposals(skill("Plans meals.", "## Steps\n\n1. Ask for the budget.\n")) == []


def test_buried_triggers_are_lifted_and_the_reason_says_from_where():
    [candidate] = propose(Evidence(skill("Plans meals.", USES), (), ()))
    assert candidate.description == "Plans meals. Use when planning dinners for a family or using up leftovers."
    assert candidate.reason == 'Says when to use it, in words from the "When to use" section.'


def test_a_full_description_gains_only_what_bears_on_its_misses():
    found = proposals(skill(GOOD, USES), missed=["Any ideas for using up these leftovers?"])
    assert found == [f"{GOOD} Also use when using up leftovers."]


def test_a_rejected_text_is_not_offered_again():
    [text] = proposals(skill("Plans meals.", USES))
    assert proposals(skill("Plans meals.", USES), rejected=((text, "no gain"),)) == []


@pytest.mark.parametrize(
    ("section", "sentence"),
    [
        ("- Plan a picnic\n- Scale a recipe", "Use when the user asks to plan a picnic or scale a recipe."),
        ("- User wants a picnic\n- The user has guests", "Use when the user wants a picnic or has guests."),
        ("- You're cooking for your family", "Use when users are cooking for their family."),
        ("- **Batch cooking tips** — see `batch.md`", "Use for batch cooking tips."),
        ("- Before a big grocery run (weekly)", "Use before a big grocery run."),
        ("- The fridge is empty\n- Guests are coming", "Use when the fridge is empty or when guests are coming."),
        ("Use it when the user wants any of:\n\n- A picnic menu", "Use when the user wants a picnic menu."),
        ('- "What should I cook tonight?"', 'Use when the user says things like "What should I cook tonight?".'),
    ],
)
def test_each_kind_of_item_gets_the_frame_that_fits(section, sentence):
    assert proposals(skill("Plans meals.", f"## When to use\n\n{section}\n")) == [f"Plans meals. {sentence}"]


@pytest.mark.parametrize(
    "item",
    [
        "Always ask about allergies first",
        "Running `scripts/plan.py` on a folder",
        "Editing pantry.json by hand",
        "Planning <days> of meals",
        "Any of the cases below",
        "Pantry drift: the shelves no longer match the list that was made",
        "Cooking solo / couple / crowd",
        "The user names no budget, pick a low one",
        "Counting calories → use `nutrition`",
        "Signing in with " + "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6",
        "用户想要一周的菜单",
    ],
)
def test_what_is_not_a_trigger_in_plain_words_stays_behind(item):
    assert proposals(skill("Plans meals.", f"{USES}- {item}\n")) == proposals(skill("Plans meals.", USES))


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("Plans weekly family meals for the", "Plans weekly family meals."),
        ("Plans breakfasts, lunches, dinners, and", "Plans breakfasts, lunches, and dinners."),
        ("Plans cheap meals (breakfast, lunch,", "Plans cheap meals."),
        ("Plans cheap meals from a shopping", "Plans cheap meals."),
        ("Plans cheap breakfast, lunch, dinner", ""),
        ("Plans a cheap family or catering", ""),
        ("Plans cheap meals so it saves", "Plans cheap meals."),
        ("Plans cheap meals. Use when the", "Plans cheap meals."),
        ("Plan, price, and", ""),
        ("Plans family cooking session", ""),
        ("Turns family recipes into", ""),
    ],
)
def test_a_broken_sentence_is_closed_or_dropped(cut, whole):
    [text] = proposals(skill(cut, f"{USES}\n## Steps\n\nWrite a shopping list.\n"))
    assert text == f"{whole} Use when planning dinners for a family or using up leftovers.".strip()


@pytest.mark.parametrize(
    "opening",
    [
        "This skill builds a weekly meal plan from what is in the pantry.",
        "Build a weekly meal plan from what is in the pantry. Start with dinner.",
        "This skill runs on any agent.\n\nYour job is to build a weekly meal plan from what is in the pantry.",
    ],
)
def test_the_opening_paragraph_says_what_a_cut_description_does_not(opening):
    found = proposals(skill("Builds a weekly", f"# Meal planner\n\n{opening}\n"))
    assert found == ["Builds a weekly meal plan from what is in the pantry."]


@pytest.mark.parametrize(
    "opening", ["Never plan a meal without a budget.", "Most people waste a third of their meals."]
)
def test_an_instruction_or_a_remark_is_no_summary(opening):
    assert proposals(skill("Builds a weekly", f"# Meal planner\n\n{opening}\n")) == []


@pytest.mark.parametrize("description", ["Use when the user", "Helps with stuff.", "meal-planner", ""])
@pytest.mark.parametrize(
    ("opening", "summary"),
    [
        ("Build, check and share weekly meal plans.", "Builds, checks and shares weekly meal plans."),
        ("Scan your pantry and suggest a meal plan.", "Scans the pantry and suggests a meal plan."),
        ("You are a cook who plans cheap weekly family meals.", "Plans cheap weekly family meals."),
        ("You are an expert in cheap weekly family meals.", "Specializes in cheap weekly family meals."),
        ("You are planning a week of family meals.", "Helps with planning a week of family meals."),
        ("Go from a pantry list to a meal plan.", "Goes from a pantry list to a meal plan."),
        ("To plan cheap weekly family meals, follow these steps:", "Plans cheap weekly family meals."),
        ("> Complete reference for cheap family meals.", "Complete reference for cheap family meals."),
        ("Plan meals to save money and cut waste.", "Plan meals to save money and cut waste."),
    ],
)
def test_a_description_that_says_nothing_gives_way_to_the_body(description, opening, summary):
    assert proposals(skill(description, f"# Meal Planner\n\n{opening}\n")) == [summary]


def test_a_summary_in_the_frontmatter():
    subject = skill("Use when the", extra="metadata:\n  short-description: Plan cheap weekly family meals\n")
    [candidate] = propose(Evidence(subject, (), ()))
    assert candidate.description == "Plans cheap weekly family meals."
    assert "`short-description`" in candidate.reason


@pytest.mark.parametrize(
    ("cut", "title", "sentence"),
    [
        ("This skill should", "Meal Planner", "Plans meals."),
        ("This skill should", "Meal Planning Guide", "Covers meal planning."),
        ("Creates a cheap", "Meal Calendar", "Creates a meal calendar."),
    ],
)
def test_the_title_says_what_the_body_does_not(cut, title, sentence):
    body = f"# {title}\n\n{USES}\n## Steps\n\nFill a meal calendar with meals.\n"
    assert proposals(skill(cut, body)) == [f"{sentence} Use when planning dinners for a family or using up leftovers."]


def test_triggers_that_could_be_any_skills_are_not_enough():
    assert proposals(skill("Use when the", "## When to use\n\n- Returning after a long gap\n")) == []


def test_cutting_more_off_a_cut_description_is_no_repair():
    assert proposals(skill("Plans weekly family meals for the")) == []


def test_one_word_of_the_name_is_too_wide_a_trigger():
    missed = ["Write a resume for a CFO", "Please write my resume"]
    assert proposals(skill("Helps executives.", "A resume.", name="board-resume"), missed=missed) == []


def test_a_phrase_that_misses_share_and_the_author_uses():
    missed = ["Write a packing list for Oslo", "Can you check my packing list?", "Is Oslo cold in May?"]
    found = proposals(
        skill("Travel helper.", "## Steps\n\nKeep the packing list short.\n", name="trips"), missed=missed
    )
    assert found == ["Travel helper. Use when the user asks to write or check a packing list."]


def test_a_phrase_that_false_fires_share():
    fired = ["Suggest some wine pairings for a budget menu", "What are the best wine pairings?"]
    assert proposals(skill(GOOD), fired=fired) == [f"{GOOD} Not for requests about wine pairings."]
    assert proposals(skill(GOOD), fired=fired, right=["Plan a menu with wine pairings"]) == []


def test_the_authors_exclusion_is_used_unless_a_positive_prompt_contradicts_it():
    subject, fired = skill(GOOD, "## When not to use\n\n- Counting calories\n"), ["Count the calories in this menu"]
    assert proposals(subject, fired=fired) == [f"{GOOD} Not for counting calories."]
    assert proposals(subject, fired=fired, right=["Plan meals and count calories"]) == []


def test_a_catch_all_goes_only_when_it_does_harm():
    greedy = skill(f"{GOOD} Use for any request.")
    assert proposals(greedy, fired=["Fix my bike"]) == [GOOD]
    assert proposals(greedy, right=["Plan a menu"]) == []
    assert proposals(skill(f"{GOOD} Use for any question on vegan baking."), fired=["Fix my bike"]) == []


def test_a_catch_all_that_ends_a_list_leaves_the_list_whole():
    greedy = skill("Plans a week of meals. Use when the user wants a menu, a shopping list, or asks anything.")
    assert proposals(greedy, fired=["Fix my bike"]) == [
        "Plans a week of meals. Use when the user wants a menu, or a shopping list."
    ]


@pytest.mark.parametrize(
    ("description", "body", "expected"),
    [
        (
            "规划饮食。",
            "## 何时使用\n- 用户想要一周的菜单\n- 用户需要购物清单\n",
            "适用场景：用户想要一周的菜单；用户需要购物清单。",
        ),
        (
            "Planifica las comidas de la semana.",
            "## Cuándo usar\n- Cuando el usuario pide un menú\n",
            " Cuándo usarla: Cuando el usuario pide un menú.",
        ),
    ],
)
def test_the_language_is_the_descriptions(description, body, expected):
    assert proposals(skill(description, body)) == [description + expected]
    assert proposals(skill(description, USES)) == []


PIECES = st.sampled_from(
    [
        "Use when",
        "the user",
        "plans",
        "a",
        "meal",
        "and",
        ",",
        ".",
        "(",
        ")",
        '"',
        "<b>",
        "`",
        "—",
        ":",
        "菜单",
        "…",
        "\t",
    ]
)
PHRASES = st.lists(PIECES | st.text(max_size=4), max_size=9).map(" ".join)


@settings(max_examples=80)
@given(PHRASES, st.lists(PHRASES, max_size=4), st.lists(PHRASES, max_size=3))
def test_any_text_gives_candidates_within_the_limits(description, items, prompts):
    body = f"# Meals\n\n{' '.join(items)}\n\n## When to use\n" + "".join(f"- {item}\n" for item in items)
    for text in proposals(skill(description, body), missed=prompts, fired=prompts[:1]):
        assert text != description
        assert len(text) <= 1024
        assert not {"<", ">", "\n"} & set(text)


def test_the_rows_of_a_routing_table_are_not_lifted():
    rows = "".join(f"- When {what} dominates\n" for what in ("the writing", "product correctness", "the code"))
    body = f"Drafts technical essays from an author's notes.\n\n## When to use\n\n{rows}"
    skill = Skill.from_texts("essay-writer", {"SKILL.md": f"---\ndescription: Helps with stuff.\n---\n{body}"})
    assert [each.description for each in propose(Evidence(skill, (), ()))] == [
        "Drafts technical essays from an author's notes."
    ]


def test_a_short_description_with_no_full_stop_is_kept_when_nothing_could_replace_it():
    said = "Executes exactly one behaviour-preserving refactoring"
    body = "## When to use\n\n- The user asks to apply a step of an agreed plan\n"
    skill = Skill.from_texts("refactor-apply", {"SKILL.md": f"---\ndescription: {said}\n---\n{body}"})
    assert propose(Evidence(skill, (), ()))[0].description.startswith(f"{said}. Use when")
