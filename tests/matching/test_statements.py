import pytest

from skilldoctor.matching.statements import Kind, find_statements, in_description, plain
from skilldoctor.matching.statements.english import Form, form_of, in_third_person, series, with_article
from skilldoctor.skill.snapshot import Skill


def skill(body="", extra="", description="Plans meals."):
    source = f"---\nname: meal-planner\ndescription: {description}\n{extra}---\n{body}"
    return Skill.from_texts("meal-planner", {"SKILL.md": source})


def texts(found, kind):
    return [statement.text for statement in find_statements(found, kind)]


@pytest.mark.parametrize(
    "heading",
    [
        "When to use",
        "2. When to Use This Skill",
        "🎯 **When to activate**",
        "Use when:",
        "Triggers",
        "Use cases",
        "何时使用",
        "使用する場面",
        "사용 시점",
        "Когда использовать",
        "Cuándo usar",
        "Quand l'utiliser",
        "Wann verwenden",
    ],
)
def test_a_section_of_uses_in_any_common_wording(heading):
    assert texts(skill(f"## {heading}\n\n- Planning a week of dinners\n"), Kind.USE) == ["Planning a week of dinners"]


@pytest.mark.parametrize(
    "heading", ["When NOT to use", "Do not use when", "Out of scope", "不适用场景", "Cuándo no usar"]
)
def test_a_section_of_exclusions(heading):
    found = skill(f"## {heading}\n\n- Counting calories\n")
    assert (texts(found, Kind.EXCLUSION), texts(found, Kind.USE)) == (["Counting calories"], [])


@pytest.mark.parametrize("heading", ["When to use a wok", "When a step fails", "Steps"])
def test_a_section_about_something_else_gives_nothing(heading):
    assert not find_statements(skill(f"## {heading}\n\n- Frying noodles\n\nUse it when the pan is hot.\n"))


@pytest.mark.parametrize(
    "turn",
    [
        "**Do not use for:**",
        "Not for:",
        "Pick another skill instead for:",
        "### Avoid it for",
        "**Never for these**",
        "##\u00a0When not to use",
    ],
)
def test_a_negative_list_inside_a_section_of_uses(turn):
    found = skill(f"## When to use\n\n- Planning dinners\n\n{turn}\n\n- Counting calories\n")
    assert (texts(found, Kind.USE), texts(found, Kind.EXCLUSION)) == (["Planning dinners"], ["Counting calories"])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_item_keeps_its_lead_and_its_line(ending):
    body = "# Meals\n\nUse this skill when the user asks to:\n\n- Plan **dinners**\n".replace("\n", ending)
    [statement] = find_statements(skill(body), Kind.USE)
    assert (statement.text, statement.lead, statement.line) == ("Plan dinners", "when the user asks to", 9)


def test_quoted_requests_take_the_side_of_their_section():
    body = '## When to use\n- "What is for dinner?"\n## When not to use\n- “Is this healthy?” → use "nutrition"\n'
    assert texts(skill(body), Kind.EXAMPLE) == ["What is for dinner?"]
    assert texts(skill(body), Kind.COUNTER_EXAMPLE) == ["Is this healthy?"]


@pytest.mark.parametrize(
    "extra",
    [
        "triggers: [plan my meals, weekly menu]\n",
        "triggers: plan my meals, weekly menu\n",
        "metadata:\n  trigger_phrases:\n    - plan my meals\n    - weekly menu\n    - 7\n",
    ],
)
def test_keys_that_no_host_shows(extra):
    assert texts(skill(extra=extra), Kind.EXAMPLE) == ["plan my meals", "weekly menu"]


def test_the_key_that_the_model_sees_is_not_hidden():
    assert texts(skill(extra="when-to-use: Use when planning dinners.\n"), Kind.USE) == ["when planning dinners."]
    assert not find_statements(skill(extra="when_to_use: Use when planning dinners.\n"))


def test_code_is_not_searched():
    assert not find_statements(skill("```markdown\n## When to use\n- Planning dinners\n```\n"))


def test_statements_of_the_description():
    found = in_description(skill(description="Plans meals. Triggers on 'what's for dinner'. Not for wine pairing."))
    assert [(s.kind, s.text) for s in found if s.kind is not Kind.SUMMARY] == [
        (Kind.EXAMPLE, "what's for dinner"),
        (Kind.EXCLUSION, "for wine pairing."),
    ]


def test_plain_text_keeps_words_and_marks_code():
    assert plain("✅ A *big* [pan](pan.md), `salt` and `a_b.py`") == "A big pan, salt and `a_b.py`"


@pytest.mark.parametrize(
    ("phrase", "form"),
    [
        ("review a contract", Form.ACTION),
        ("quickly reviews contracts", Form.DOES),
        ("reviewing a contract", Form.DOING),
        ("a contract needs review", Form.CLAUSE),
        ("user wants a review", Form.CLAUSE),
        ("throughput degrades halfway through a run", Form.CLAUSE),
        ("test coverage gaps", Form.THING),
        ("missing signatures", Form.THING),
        ("contracts that are overdue", Form.THING),
    ],
)
def test_forms(phrase, form):
    assert form_of(phrase) is form


def test_small_grammar():
    assert [in_third_person(text) for text in ("Verify a plan", "Fix bugs", "Find and fix bugs")] == [
        "Verifies a plan",
        "Fixes bugs",
        "Finds and fixes bugs",
    ]
    assert [with_article(noun) for noun in ("audit", "user story", "SLA")] == ["an audit", "a user story", "an SLA"]
    assert series(["a, b or c", "d"]) == "a, b or c; or d"
