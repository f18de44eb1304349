import pytest
import yaml

from skilldoctor.checks.autofix import autofix
from skilldoctor.hosts import claude_code
from skilldoctor.skill.load import load
from tests.checks.rules.helpers import findings, make
from tests.support import BODY as INSTRUCTIONS
from tests.support import RECORDED, tree, write_recorded, write_skill

BODY = "\n# Title\n\nText.\n"
FAULTS = {
    "hash": ("---\nname: a\ndescription: Fixes ticket #12 and more\n---\n", "Fixes ticket #12 and more"),
    "dashes": ("---\nname: a\ndescription: Before --- after\n---\n", "Before --- after"),
    "ruled comment": ("---\nname: a\n# --- keys ---\ndescription: Some words\n---\n", "Some words"),
    "colon on two lines": ("---\nname: a\ndescription: Use when: this\n  or that\n---\n", "Use when: this or that"),
    "nested quotes": ('---\nname: a\ndescription: "Says "hi" twice"\n---\n', 'Says "hi" twice'),
    "unindented wrap": ("---\nname: a\ndescription: One line\nand another\n---\n", "One line and another"),
    "no space": ("---\nname: a\ndescription:Some words\n---\n", "Some words"),
    "capital key": ("---\nname: a\nDescription: Some words\n---\n", "Some words"),
    "blank first line": ("\n---\nname: a\ndescription: Some words\n---\n", "Some words"),
    "comment first": ("<!-- mine -->\n---\nname: a\ndescription: Some words\n---\n", "Some words"),
    "unclosed": ("---\nname: a\ndescription: Some words\n", "Some words"),
    "dots": ("---\nname: a\ndescription: Some words\n...\n", "Some words"),
    "lost first word": ("---\nname: a\ndescription: !important words\n---\n", "!important words"),
    "nested colon": ("---\nname: a\ndescription: Some words\nmetadata:\n  note: a: b\n---\n", "Some words"),
    "indented key": ("---\nname: a\n  description: Some words\n---\n", "Some words"),
    "another key": ("---\nname: a\ndescription: >\n  Some words\nargument-hint: [a] [b]\n---\n", "Some words"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_gets_what_the_author_wrote(fault, newline, tmp_path, cli):
    source, meant = FAULTS[fault]
    folder = write_skill(tmp_path, "a", source=(source + BODY).replace("\n", newline))
    result = cli("fix", folder, "--backend", "local", "--format", "json").json
    assert (result["verdict"], result["calls"], result["after"]["description"]) == ("repaired", 0, meant)
    assert cli("accept", folder).code == 0
    assert cli("why", folder, "--format", "json").json["shown"] == meant
    text = (folder / "SKILL.md").read_bytes().decode()
    assert text.endswith(BODY.replace("\n", newline))
    assert yaml.safe_load(text.split(f"---{newline}")[1])["name"] == "a"
    assert ("<!-- mine -->" in text) == ("mine" in source)
    assert autofix(load(folder)) is None


def test_utf16_becomes_utf8(tmp_path):
    text = "---\nname: a\ndescription: Café words\n---\nBody\n"
    assert autofix(load(write_skill(tmp_path, "a", source=text.encode("utf-16")))).skill.main.data == text.encode()


def test_a_real_comment_is_not_taken_into_the_description(tmp_path):
    assert autofix(load(write_skill(tmp_path, "a", "Scales bread.  # TODO: shorten"))) is None


@pytest.mark.parametrize("name", [name for name, case in RECORDED.items() if case["listed"]])
def test_no_repair_loses_a_word_or_a_key(name, tmp_path):
    skill = load(write_recorded(tmp_path, name))
    mended = autofix(skill)
    after = mended.skill if mended else skill
    assert {f.key.lower() for f in skill.frontmatter.fields} <= {f.key.lower() for f in after.frontmatter.fields}
    assert after.description == skill.description or not skill.description
    assert not mended or not claude_code.view(after).fallback


SAVED_AS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
}
OURS, THEIRS = "description: Picks a frame. Use when asked.\n", "description: Sizes a bicycle. Use when asked.\n"
START, BASE, MIDDLE, END = f"{'<' * 7} HEAD\n", f"{'|' * 7} 1a2b3c\n", f"{'=' * 7}\n", f"{'>' * 7} wording\n"
CONFLICTS = {
    "two descriptions": (f"---\nname: a\n{START}{OURS}{MIDDLE}{THEIRS}{END}---\n", 3),
    "diff3": (f"---\nname: a\n{START}{OURS}{BASE}description: Old\n{MIDDLE}{THEIRS}{END}---\n", 3),
    "another key": (f"---\nname: a\n{OURS}{START}license: MIT\n{MIDDLE}license: ISC\n{END}---\n", 4),
    "in a block": (f"---\nname: a\ndescription: >\n{START}  One\n{MIDDLE}  Two\n{END}---\n", 4),
    "in quotes": (f'---\nname: a\ndescription: "Picks\n{START}  one\n{MIDDLE}  two\n{END}  frame"\n---\n', 4),
    "over the closing fence": (f"---\nname: a\n{START}{OURS}---\nOne\n{MIDDLE}{THEIRS}---\nTwo\n{END}", 3),
    "over both fences": (f"{START}---\nname: a\n{OURS}---\n{MIDDLE}---\nname: a\n{THEIRS}---\n{END}", 1),
    "one side has none": (f"{START}{MIDDLE}---\nname: a\n{THEIRS}---\n{END}", 1),
    "unclosed": (f"---\nname: a\n{START}{OURS}{MIDDLE}{THEIRS}{END}", 3),
    "no fences": (f"# A\n\n{START}{OURS}{MIDDLE}{THEIRS}{END}", 3),
    "only the last marker": (f"---\nname: a\n{THEIRS}{END}---\n", 4),
    "only the divider": (f"---\nname: a\n{OURS}{MIDDLE}{THEIRS}---\n", 4),
    "longer markers": (f"---\nname: a\n<<<{START}{OURS}==={MIDDLE}{THEIRS}>>>{END}---\n", 3),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("conflict", CONFLICTS)
def test_a_merge_conflict_is_named_and_never_repaired(conflict, saved, tmp_path, cli):
    source, line = CONFLICTS[conflict]
    folder = write_skill(tmp_path, "a", source=SAVED_AS[saved](source + "\n" + INSTRUCTIONS))
    fixed = cli("fix", folder, "--backend", "local", "--format", "json").json
    assert (fixed["verdict"], list(tree(folder))) == ("not_wording", ["SKILL.md"])
    assert f"merge conflict is left in the frontmatter (line {line})" in fixed["summary"]
    why = cli("why", folder, "--format", "json").json
    [cause] = why["causes"]
    assert ("merge conflict" in cause["message"], why["shown"]) == (True, claude_code.view(load(folder)).shown)
    errors = [each for each in findings(load(folder)) if each.severity == "error" and each.rule != "byte-order-mark"]
    assert [(each.line, each.message) for each in errors] == [(line, cause["message"])]


@pytest.mark.parametrize(
    "source",
    [
        f"---\nname: a\ndescription: Ticket #1 and more\n---\n\n{START}One\n{MIDDLE}Two\n{END}",
        f"---\nname: a\ndescription: Ticket #1 and more\nnote: |\n  {START}---\n",
        f"# A\n\n```\n{START}One\n{MIDDLE}Two\n{END}```\n\n{OURS}",
    ],
)
def test_markers_elsewhere_do_not_stop_a_repair(source):
    assert autofix(make(source))


WORDS = 'Keeps soil analyses. Use when adding a result. Triggers on "log my test".'
REST = "## Steps\n\nAdd a row.\n"
STRAYS = {
    "under the title": (f"# Title\n\ndescription: {WORDS}\n\n", WORDS),
    "tight": (f"# Title\ndescription: {WORDS}\n\n", WORDS),
    "with a name": (f"# Title\n\nname: soil-notes\ndescription: {WORDS}\n\n", WORDS),
    "name apart": (f"# Title\n\nname: soil-notes\n\ndescription: {WORDS}\n\n", WORDS),
    "above the title": (f"name: soil-notes\ndescription: {WORDS}\n# Title\n\n", WORDS),
    "no opening fence": (f"name: soil-notes\ndescription: {WORDS}\n---\n\n# Title\n\n", WORDS),
    "fenced under the title": (f"# Title\n\n---\nname: soil-notes\ndescription: {WORDS}\n---\n\n", WORDS),
    "below a frontmatter": (f"---\nname: soil-notes\n---\n\n# Title\n\ndescription: {WORDS}\n\n", WORDS),
    "capital": (f"# Title\n\nDescription: {WORDS}\n\n", WORDS),
    "colons": ("# Title\n\ndescription: Use when: a, or b: c\n\n", "Use when: a, or b: c"),
    "hash and dashes": ("# Title\n\ndescription: Counts.  # of beds --- or pots\n\n", "Counts. # of beds --- or pots"),
    "wrapped": (
        "# Title\n\ndescription: One, for\nexample: two.\nUse when: x\n\n",
        "One, for example: two. Use when: x",
    ),
    "indented wrap": ("# Title\n\ndescription: One line\n  and another\n\n", "One line and another"),
    "quoted": ('# Title\n\ndescription: "Use when: asked"\n\n', "Use when: asked"),
    "starts with a quote": ('# Title\n\ndescription: "Soil" notes for beds\n\n', '"Soil" notes for beds'),
    "block": ("# Title\n\ndescription: >\n  One line\n\n  and another\n\n", "One line and another"),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("stray", STRAYS)
def test_a_description_in_the_body_is_moved_word_for_word(stray, saved, tmp_path, cli):
    source, meant = STRAYS[stray]
    save = SAVED_AS[saved]
    folder = write_skill(tmp_path, "soil-notes", source=save(source + REST))
    result = cli("fix", folder, "--backend", "local", "--format", "json").json
    assert (result["verdict"], result["after"]["description"]) == ("repaired", meant)
    assert cli("accept", folder).code == 0
    skill = load(folder)
    _, matter, body = skill.main.data.decode("utf-8-sig").replace("\r\n", "\n").split("---\n")
    assert skill.main.data == save(f"---\n{matter}---\n\n# Title\n\n{REST}"), body
    keys = yaml.safe_load(matter)
    assert (keys.pop("name"), keys.pop("description").split(), keys) == ("soil-notes", meant.split(), {})
    assert autofix(skill) is None
    assert (cli("undo", folder).code, tree(folder)) == (0, {"SKILL.md": save(source + REST)})


def test_the_keys_beside_a_stray_description_move_with_it_and_a_list_stays():
    source = "# Title\n\nlicense: MIT\nmetadata:\n  name: x\ndescription: Some words\n- A step\n"
    mended = autofix(make(source, name="1234")).skill
    assert {field.key: field.value for field in mended.frontmatter.fields} == {
        "name": "1234",
        "license": "MIT",
        "metadata": {"name": "x"},
        "description": "Some words",
    }
    assert mended.main.body == "\n# Title\n\n- A step\n"


@pytest.mark.parametrize(
    "source",
    [
        "# Title\n\n```yaml\n\ndescription: An example\n```\n",
        "# Title\n\n~~~\n\ndescription: An example\n",
        "# Title\n\n    description: An example\n",
        "# Title\n\n<!--\n\ndescription: An old text\n-->\n",
        "# Title\n\nWrite this:\n\ndescription: An example\n",
        "# Title\n\nEach ticket needs a\ndescription: keep it short.\n",
        "# Title\n\n## Fields\n\ndescription: What the ticket is about\n",
        "# Title\n\ndescription: One\n\ndescription: Two\n",
        "# Title\n\ndescription:\n\nText.\n",
        "---\ndescription: Some words\n---\n\n# Title\n\ndescription: Other words\n",
    ],
)
def test_what_is_not_plainly_the_skills_description_is_not_moved(source):
    assert autofix(make(source)) is None
