from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.specs.editing import add_prompts, writable_spec
from skilldoctor.specs.graders import Assertion, Contains
from skilldoctor.specs.loading import case_set_path, case_sets, find_spec, load_spec
from skilldoctor.specs.model import EvalCase, Prompt, PromptOrigin, Spec
from skilldoctor.specs.render import render_spec
from skilldoctor.util.errors import UserError
from tests.specs.samples import CASES, SAVINGS, SHAPES, write
from tests.support import write_skill

NEW = (Prompt('say: "né", #1; [ok]', True), Prompt("no", False), Prompt("two\nlines", False))
TEXTS = (st.text() | st.text(" \n\t:#-'\"\\aé\x85\u2028😀")).filter(str.strip)


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


@pytest.mark.parametrize("name", SHAPES)
def test_adding_only_inserts_and_keeps_the_encoding_and_line_endings(tmp_path, name):
    for saving in SAVINGS:
        bom, encoding, newline = saving
        path = write(tmp_path, name, SHAPES[name], saving)
        before, old = path.read_bytes().decode(encoding), load_spec(path, "chaser")
        for prompt in NEW[:2]:
            add_prompts(path, [prompt], "chaser")
        after = path.read_bytes().decode(encoding)
        assert set(load_spec(path, "chaser").prompts) == {*old.prompts, *NEW[:2]}
        assert is_subsequence(before, after)
        assert after.startswith(bom)
        assert after.count("\n") == after.count(newline)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.yaml", "negative:\n- 'a'  # why\n\n# End\n", "negative:\n- 'a'  # why\n- 'new'\n\n# End\n"),
        ("a.yaml", "trigger:\n  negative: []  # none\n", "trigger:\n  negative:  # none\n    - new\n"),
        ("a.yaml", "trigger:\n  negative:\nruns: 2\n", "trigger:\n  negative:\n    - new\nruns: 2\n"),
        ("a.yaml", "trigger:\nruns: 2\n", "trigger:\n  negative:\n    - new\nruns: 2\n"),
        ("a.yaml", "should_trigger:\n    - a\n", "should_trigger:\n    - a\nshould_not_trigger:\n    - new\n"),
        ("a.yaml", "negative: [\n  a  # why\n]\n", 'negative: [\n  a,  # why\n  "new"\n]\n'),
        ("a.yaml", "negative:\n  - |\n    a\n", "negative:\n  - |\n    a\n  - new\n"),
        ("a.yaml", "negative:\n  - |\n    a", "negative:\n  - new\n  - |\n    a"),
        ("a.yaml", "negative: a, b\n", 'negative: ["a, b", "new"]\n'),
        ("a.yaml", "# Soon\n", "# Soon\ntrigger:\n  positive: []\n  negative:\n    - new\n"),
        (
            "a.yaml",
            "pass:\n  - {prompt: p, contains: x}\n",
            "pass:\n  - {prompt: p, contains: x}\ntrigger:\n  negative:\n    - new\n",
        ),
        ("a.json", "[]", '[{"query": "new", "should_trigger": false}]'),
        (
            "a.json",
            '[\n  {\n    "id": 7,\n    "q": "a",\n    "label": "Positive"\n  }\n]',
            '[\n  {\n    "id": 7,\n    "q": "a",\n    "label": "Positive"\n  },\n'
            '  {\n    "id": 8,\n    "q": "new",\n    "label": "Negative"\n  }\n]',
        ),
        ("a.csv", "should_trigger;prompt;x\nYES;a;b\n", "should_trigger;prompt;x\nYES;a;b\nNO;new;\n"),
    ],
)
def test_the_new_prompt_looks_like_its_neighbours(tmp_path, name, before, after):
    path = write(tmp_path, name, before)
    add_prompts(path, [Prompt("new", False)])
    assert path.read_text(encoding="utf-8") == after


@pytest.mark.parametrize("name", ["a.yaml", "a.json", "a.jsonl", "a.csv", "a.tsv"])
def test_a_missing_file_is_made_in_the_format_of_its_name(tmp_path, name):
    path = tmp_path / "evals" / name
    for prompt in NEW:
        add_prompts(path, [prompt])
    assert load_spec(path).prompts == NEW


@pytest.mark.parametrize(
    ("name", "text", "prompt", "cause"),
    [
        ("a.yaml", "positive: [a]\n", Prompt("a", False), "already in the spec, as one that should fire"),
        ("a.yaml", "positive: [a]\n", Prompt(" ", False), "empty"),
        ("a.yaml", "positive: [a\n", Prompt("b", False), "not valid YAML"),
        ("a.yaml", "colour: red\n", Prompt("b", False), "no prompts or cases"),
        ("a.csv", "prompt,should_trigger\né,yes\n", Prompt("日本", False), "cp1252"),
        (
            "a.yaml",
            "trigger: {positive: &all [a]}\npass:\n- {prompt: p, contains: *all}\n",
            Prompt("b", True),
            "in an editor",
        ),
    ],
)
def test_a_refusal_leaves_the_file_alone(tmp_path, name, text, prompt, cause):
    path = write(tmp_path, name, text, SAVINGS[-1])
    before = path.read_bytes()
    with pytest.raises(UserError, match=cause):
        add_prompts(path, [prompt])
    assert path.read_bytes() == before
    assert list(tmp_path.glob("*tmp")) == []


def test_a_prompt_that_another_file_has_is_refused(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    write(skill, "evals/more.csv", "prompt,should_trigger\na,yes\n")
    with pytest.raises(UserError, match=r"more\.csv:2"):
        add_prompts(skill / "evals/triggers.yaml", [Prompt("a", False)])


def test_where_a_new_prompt_goes(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    fresh = skill / "evals/triggers.yaml"
    assert writable_spec(skill, None) == fresh
    assert writable_spec(skill, load_spec(case_set_path("blast-alignment"))) == fresh
    write(skill, "evals/evals.json", '[{"prompt": "p", "expectations": ["x"]}]')
    assert writable_spec(skill, find_spec(skill, "chaser")) == fresh
    own = write(skill, "evals/queries.csv", SHAPES["plain.csv"])
    assert writable_spec(skill, find_spec(skill, "chaser")) == own


def test_nothing_is_saved_through_a_link_out_of_the_skill(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    (skill / "evals").symlink_to(tmp_path)
    with pytest.raises(UserError, match="outside"):
        writable_spec(skill, None)


def assert_reads_back(spec, folder):
    spec = replace(spec, path=folder / "out.yaml", sources=(), notes=())
    text = render_spec(spec, "A note\non two lines")
    assert text.startswith("# A note\n# on two lines\n\n")
    assert replace(load_spec(write(folder, "out.yaml", text)), sources=(), notes=()) == spec
    return text


def test_a_rendered_spec_reads_back_equal(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    spec = load_spec(write(tmp_path, "a.yaml", SHAPES["own.yaml"] + CASES))
    text = assert_reads_back(replace(spec, skill_path=skill, model="4.10"), tmp_path)
    assert "skill_path: chaser\n" in text
    assert "    prompt: |\n      Write a reminder.\n" in text
    for library in case_sets():
        assert_reads_back(Spec(cases=library.cases), tmp_path)


@settings(max_examples=40)
@given(TEXTS)
def test_any_text_survives_rendering_and_adding(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("any")
    case = EvalCase("a", text, (Assertion("d", Contains(text)),))
    rendered = assert_reads_back(
        Spec(None, (Prompt(text, True),), (ListingEntry("a", text.strip()),), cases=(case,)), folder
    )
    assert yaml.safe_load(rendered)["trigger"]["positive"] == [text]
    for name in ("own.yaml", "flow.yaml", "own.json"):
        path = write(folder, name, SHAPES[name])
        add_prompts(path, [Prompt(text, True)])
        assert Prompt(text, True) in load_spec(path).prompts


@pytest.mark.parametrize(
    ("origins", "top", "row"),
    [
        ("author author", "trigger:", "- a\n"),
        ("model model", "draft: true\n\ntrigger:", "- a\n"),
        ("skill skill", "draft: true\norigin: skill\n\ntrigger:", "- a\n"),
        ("skill model", "trigger:", "- prompt: a\n      origin: skill\n"),
        ("author model", "trigger:", "- a\n"),
    ],
)
def test_pins_and_origins_are_rendered(tmp_path, origins, top, row):
    first, second = map(PromptOrigin, origins.split())
    text = render_spec(Spec(prompts=(Prompt("a", True, False, first), Prompt("b", False, True, second))))
    assert text.startswith(top)
    assert row in text
    prompts = load_spec(write(tmp_path, "a.yaml", text)).prompts
    assert [(prompt.pinned, prompt.origin) for prompt in prompts] == [(False, first), (True, second)]
