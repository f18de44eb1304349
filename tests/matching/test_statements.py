import pytest

from skilldoctor.matching.clauses import plain
from skilldoctor.matching.trigger_phrases import StatementKind
from skilldoctor.matching.trigger_statements import counter_examples, examples, find_statements
from skilldoctor.skill.snapshot import Skill


def skill(body="", extra="", description="Plans meals."):
    source = f"---\nname: meal-planner\ndescription: {description}\n{extra}---\n{body}"
    return Skill.from_texts("meal-planner", {"SKILL.md": source})


def texts(found, kind):
    return [line.text for each in find_statements(found) for line in each.lines if line.kind is kind and line.is_item]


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
    assert texts(skill(f"## {heading}\n\n- Planning a week of dinners\n"), StatementKind.USE) == [
        "Planning a week of dinners"
    ]


@pytest.mark.parametrize(
    "heading", ["When NOT to use", "Do not use when", "Out of scope", "不适用场景", "Cuándo no usar"]
)
def test_a_section_of_exclusions(heading):
    found = skill(f"## {heading}\n\n- Counting calories\n")
    assert (texts(found, StatementKind.EXCLUSION), texts(found, StatementKind.USE)) == (["Counting calories"], [])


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
    assert (texts(found, StatementKind.USE), texts(found, StatementKind.EXCLUSION)) == (
        ["Planning dinners"],
        ["Counting calories"],
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_list_keeps_its_lead(ending):
    body = "# Meals\n\nUse this skill when the user asks to:\n\n- Plan **dinners**\n".replace("\n", ending)
    [statement] = find_statements(skill(body))
    assert [line.text for line in statement.lines] == ["Use this skill when the user asks to:", "Plan dinners"]


def test_quoted_requests_take_the_side_of_their_section():
    body = '## When to use\n- "What is for dinner?"\n## When not to use\n- “Is this healthy?” → use "nutrition"\n'
    assert examples(skill(body)) == ["What is for dinner?"]
    assert counter_examples(skill(body)) == ["Is this healthy?"]


@pytest.mark.parametrize(
    "extra",
    [
        "triggers: [plan my meals, weekly menu]\n",
        "triggers: plan my meals, weekly menu\n",
        "metadata:\n  trigger_phrases:\n    - plan my meals\n    - weekly menu\n    - 7\n",
    ],
)
def test_keys_that_no_host_shows(extra):
    assert examples(skill(extra=extra)) == ["plan my meals", "weekly menu"]


def test_the_key_that_the_model_sees_is_not_hidden():
    [statement] = find_statements(skill(extra="when-to-use: Use when planning dinners.\n"))
    assert statement.lines[0].text == "Use when planning dinners."
    assert not find_statements(skill(extra="when_to_use: Use when planning dinners.\n"))


def test_code_is_not_searched():
    assert not find_statements(skill("```markdown\n## When to use\n- Planning dinners\n```\n"))


@pytest.mark.parametrize(
    ("description", "wanted", "unwanted"),
    [
        ("Plans meals. Triggers on 'what's for dinner'. Not for wine pairing.", ["what's for dinner"], []),
        ('Use when the user says "plan a menu", but not for "pick a wine".', ["plan a menu"], ["pick a wine"]),
        ('Use when asked, as in the request "Dinner? Make it cheap."', ["Dinner? Make it cheap."], []),
        (
            "献立を作る。「今夜は何がいい？」『献立を作って』と言われたら使う。",
            ["今夜は何がいい？", "献立を作って"],
            [],
        ),
        ("规划饮食。用户说“今晚吃什么”时使用。", ["今晚吃什么"], []),
        ("Plant Essen, wenn jemand „Was koche ich heute?“ fragt.", ["Was koche ich heute?"], []),
        ("Planifie les repas quand on demande « un menu simple ».", ["un menu simple"], []),
        ('Applies the "Healthy Plate" standard.', [], []),
        ('Use when the user says "/meals" or "cook <dish>".', [], []),
    ],
)
def test_requests_that_a_description_quotes(description, wanted, unwanted):
    found = skill(description=description)
    assert (examples(found), counter_examples(found)) == (wanted, unwanted)


def test_listed_example_prompts_need_no_quotation_marks():
    assert examples(skill("## Example prompts\n- Plan my week\n## Examples\n- A menu for May\n")) == ["Plan my week"]


def test_plain_text_keeps_words_and_marks_code():
    assert plain("✅ A *big* [pan](pan.md), `salt` and `a_b.py`") == "A big pan, salt and `a_b.py`"
