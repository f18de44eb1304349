import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.checks.registry import BODY, DESCRIPTION, example
from skilldoctor.skill.load import load
from tests.checks.rules.helpers import alarms, findings, make
from tests.support import write_skill


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        (example().encode("utf-16"), "not-utf8-text"),
        (example().encode("utf-16-be"), "not-utf8-text"),
        (bytes(range(256)) * 4, "not-utf8-text"),
        (example("Café.").encode("latin-1"), "bad-encoding"),
        (example("Knead.\0"), "bad-encoding"),
        (example().replace("\n", "\r"), "missing-frontmatter"),
        ("<!-- generated -->\n" + example(), "late-frontmatter"),
        (example().removeprefix("---\n"), "missing-frontmatter"),
        (example().replace("\n---\n", "\n...\n"), "unclosed-frontmatter"),
        (example().replace("\n---\n", "\n"), "unclosed-frontmatter"),
        (example(description=f'"{DESCRIPTION}'), "invalid-yaml"),
        (example(description=f'"Scales "big" loaves. {DESCRIPTION}"'), "invalid-yaml"),
        (example().replace("description: ", "description:"), "invalid-yaml"),
        (example(extra="argument-hint: [recipe] [loaves]\n"), "fragile-yaml"),
        (example(description=f"!Important {DESCRIPTION}"), "description-cut-by-yaml"),
        (example(description=f'"{DESCRIPTION} --- and more"'), "dashes-in-frontmatter"),
        (example().replace("description:", "Description:"), "missing-description"),
        (example(description="\n  - bread\n  - dough"), "missing-description"),
        (example().replace("name:", "nmae:"), "missing-name"),
        (example(name="Bread Scaler"), "invalid-name"),
        (example(extra="disable_model_invocation: true\n"), "misspelt-key"),
        (example(extra="allowed-tool: Read\n"), "misspelt-key"),
        (example(extra="user-invocable: maybe\n"), "wrong-value-type"),
        (example(extra=f"when_to_use: {'x' * 1500}\n"), "description-too-long"),
        (example(description=DESCRIPTION + "x" * 1600), "description-too-long"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_one_fault_gives_one_finding(source, rule):
    assert alarms(make(source)) == [rule]


@pytest.mark.parametrize(
    "extra", ["version: 1.0\n", "tags: [a, b]\n", "allowed-tools: [Read, Grep]\n", "tools: Read\n", "# A remark\n"]
)
def test_other_keys_are_at_most_a_note(extra):
    assert alarms(make(example(extra=extra))) == []


def test_a_name_may_be_in_any_script():
    assert alarms(make(example(name="хлеб"), name="хлеб")) == []


def test_a_plugin_may_use_the_name_of_a_built_in(tmp_path):
    folder = write_skill(tmp_path / "skills", "status", source=example(name="status"))
    assert alarms(load(folder)) == ["name-shadows-builtin"]
    (tmp_path / ".claude-plugin").mkdir()
    (tmp_path / ".claude-plugin" / "plugin.json").write_text('{"name": "kit"}', encoding="utf-8")
    assert alarms(load(folder)) == []


def test_a_loose_file_is_not_blamed_for_its_folder_or_its_links(tmp_path):
    (tmp_path / "draft.md").write_text(example("Read [this](references/a.md)."), encoding="utf-8")
    assert alarms(load(tmp_path / "draft.md")) == ["loose-file"]


def test_the_lost_words_are_marked():
    skill = make(example(description="Picks size #7 needles. Use when the user knits."))
    (found,) = findings(skill, "description-cut-by-yaml")
    assert skill.main.lines[2][found.columns[0] - 1 : found.columns[1] - 1].startswith("#7 needles")


@pytest.mark.parametrize(
    "description",
    [
        "Пересчитывает рецепты хлеба по весу муки для любого числа буханок и любой формы для выпечки.",
        "Rechnet Brotrezepte nach dem Gewicht des Mehls um, für mehr Laibe oder eine andere Form.",
        "Ajusta recetas de pan según el peso de la harina, con más hogazas o con otro molde de horno.",
        "パンのレシピを小麦粉の重さに合わせて換算します。食パンの数を変えたいときに。",
        "Scales bread recipes by the weight of the flour. Use for larger batches and other tins.",
        "Scales bread recipes by the weight of the flour. Triggers on: double this loaf, dough weight.",
        "Scales bread recipes by weight. Use for any task involving dough. Do not use it for every request.",
    ],
)
def test_a_sound_description_passes_in_any_language(description):
    assert findings(make(example("## When to use\n\nFor bread.", description=f'"{description}"'))) == []


@pytest.mark.parametrize(
    ("description", "body", "extra", "rule"),
    [
        ("Always use this skill. It scales bread recipes by their weight.", "", "", "overbroad-description"),
        ("Scales bread. Use whenever the user asks anything.", "", "", "overbroad-description"),
        ("A method for the arithmetic of dough.", "", "triggers: [double a loaf]\n", "triggers-out-of-sight"),
        ("Bread arithmetic.", "Use this skill when the user bakes.", "", "triggers-out-of-sight"),
        ("面包配方的换算方法，按面粉的种类排列。", "## 何时使用\n\n想多做几个面包。", "", "triggers-out-of-sight"),
        ('"TODO: write this"', "", "", "placeholder-description"),
    ],
)
def test_a_description_that_cannot_trigger_well(description, body, extra, rule):
    assert alarms(make(example(body, description=description, extra=extra))) == [rule]


def test_wording_does_not_matter_to_a_skill_that_only_the_user_calls():
    skill = make(example(description="Bread.", extra="disable-model-invocation: true\n"))
    assert {found.rule for found in findings(skill)} == {"not-offered-to-model", "key-outside-spec"}


PIECES = [
    "---\n",
    "name: ",
    "description: ",
    "a",
    " #",
    ": ",
    '"',
    "\n",
    "\r",
    "\t",
    "\ufeff",
    "é",
    "[",
    "](a.md#b)",
    "`",
]
PIECES += ["```\n", "$1", " !`", "<a>", "# ", "- ", "|", "\0", "İ", "as appropriate", "scripts/a.py", "TODO: ", BODY]


@given(st.sampled_from(["", "---\n", example()]), st.lists(st.sampled_from(PIECES), max_size=25))
def test_every_finding_on_any_text_has_a_place_in_the_file(start, pieces):
    skill = make(start + "".join(pieces))
    for found in findings(skill):
        assert found.line is None or 1 <= found.line <= len(skill.main.lines)
        if found.columns:
            assert 1 <= found.columns[0] < found.columns[1] <= len(skill.main.lines[found.line - 1]) + 2
