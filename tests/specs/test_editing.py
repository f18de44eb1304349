import contextlib
import os
import random
from dataclasses import astuple, replace

import pytest

from skilldoctor.specs.editing import add_prompts, change_prompt, remove_prompt
from skilldoctor.specs.loading import case_set_path, find_spec, load_spec
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.specs.specfile import SpecChange, revert
from skilldoctor.util.errors import UserError
from tests.specs.samples import FIRES, QUIET, SAVINGS, SHAPES, write
from tests.support import write_skill

TEXTS = ['say: "né", #1; [ok]', "no", "two\nlines", "it's, plain", "Fix #12", "- a | b", "# not a comment", "&x *y"]
MORE_SHAPES = {
    "draft.yaml": f"draft: true\norigin: skill\n\ntrigger:\n  positive:\n    - {FIRES}\n  negative:\n    - {QUIET}\n",
    "groups.yaml": f"positive:\n  direct:\n    - {FIRES}\nnegative:\n  near: [{QUIET}]\n",
    "odd.yaml": "positive:\n  - Fix ticket #7 now\n  - Say this: hi\n  - |\n    a\n    b\nnegative:\n  - |\n    c",
    "twice.yaml": f"positive:\n- {FIRES}\n- {{prompt: {FIRES}, pinned: true}}\nnegative:\n",
    "named.json": f'{{"examples": [{{"prompt": "{FIRES}", "should_trigger": true}}]}}',
    "pairs.csv": f'"Positive","Negative"\n"{FIRES}","{QUIET}"\n"a\nb"\n',
}


def states(path):
    return {astuple(prompt) for prompt in load_spec(path, "chaser").prompts}


def edit_at_random(chance, path, spare=()):
    """Make one edit, check that it reads back, and return its changes."""
    spec = load_spec(path, "chaser")
    editable = [prompt for prompt in spec.prompts if prompt.text not in spare]
    unused = [text for text in TEXTS if text not in {prompt.text for prompt in spec.prompts}]
    fresh = Prompt(
        chance.choice(unused or ["last"]), chance.random() < 0.5, chance.random() < 0.5, chance.choice([*PromptOrigin])
    )
    old, action = chance.choice(editable or [None]), chance.random()
    wanted = states(path)
    if old is None or (unused and action < 0.2):
        changes = add_prompts(path, [fresh], "chaser")
        wanted.add(astuple(fresh))
    elif action < 0.45 or not unused:
        changes = remove_prompt(spec, old, "chaser")
        wanted.remove(astuple(old))
    else:
        keys = chance.sample(["text", "should_trigger", "pinned", "origin"], chance.randint(1, 3))
        new = replace(old, **{key: getattr(fresh, key) for key in keys})
        changes = change_prompt(spec, old, new, "chaser")
        wanted = wanted - {astuple(old)} | {astuple(new)}
    assert states(path) == wanted
    return changes


@pytest.mark.parametrize("name", [*SHAPES, *MORE_SHAPES])
def test_random_edits_read_back_and_revert_restores_the_bytes(tmp_path, name):
    chance = random.Random(name)
    spare = (FIRES, QUIET) if name == "several.json" else (QUIET,) if name == "routing.jsonl" else ()
    for saving in SAVINGS[:3]:
        path = write(tmp_path, name, (SHAPES | MORE_SHAPES)[name], saving)
        before = path.read_bytes()
        changes = [change for _ in range(10) for change in edit_at_random(chance, path, spare)]
        assert path.read_bytes().startswith(saving[0].encode(saving[1]))
        revert(changes)
        assert path.read_bytes() == before


def test_only_user_errors_escape_from_edits_to_damaged_files(tmp_path):
    chance = random.Random(3)
    pieces = [*"{}[]\"',:-#&*!|>\n\t\r \\", "null", "[]", "{}", "<<: ", "? ", "- ", " # c\n", "&a ", "!!str "]
    for name, text in [*(SHAPES | MORE_SHAPES).items()] * 6:
        at = chance.randrange(len(text))
        path = write(tmp_path, name, text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 5]) :])
        with contextlib.suppress(UserError):
            for _ in range(3):
                edit_at_random(chance, path)


def edit(path, how):
    """Change the prompt `a`, or with None remove it."""
    spec = load_spec(path, "chaser")
    old = next(prompt for prompt in spec.prompts if prompt.text == "a")
    return change_prompt(spec, old, replace(old, **how), "chaser") if how else remove_prompt(spec, old, "chaser")


PIN, UNPIN, REWORD = {"pinned": True}, {"pinned": False}, {"text": "c, d"}
FIRE, REST, APPROVE = {"should_trigger": True}, {"should_trigger": False}, {"origin": PromptOrigin.AUTHOR}


@pytest.mark.parametrize(
    ("name", "before", "how", "after"),
    [
        ("a.yaml", "positive:\n- 'a'  # why\n", REWORD, "positive:\n- 'c, d'  # why\n"),
        ("a.yaml", "positive: [a, b]", REWORD, 'positive: ["c, d", b]'),
        ("a.yaml", "positive:\n- a  # why\n", PIN, "positive:\n- prompt: a  # why\n  pinned: true\n"),
        ("a.yaml", "positive:\n- pinned: yes\n  prompt: a  # why\n- b\n", UNPIN, "positive:\n- a  # why\n- b\n"),
        ("a.yaml", "positive:\n- {prompt: a, pinned: 1}\n- prompt: b", UNPIN, "positive:\n- {prompt: a}\n- prompt: b"),
        ("a.yaml", "positive: [{prompt: a, origin: model}]", APPROVE, "positive: [a]"),
        ("a.yaml", "draft: true\npositive: [a]", APPROVE, 'draft: true\npositive: [{prompt: a, origin: "author"}]'),
        ("a.yaml", "positive: [a, {prompt: a, pinned: 1}]", {"text": "c"}, "positive: [c, {prompt: c, pinned: 1}]"),
        (
            "a.yaml",
            "positive:\n- prompt: a\n  should_trigger: yes  # why\nnegative:\n    - b\n",
            REST,
            "positive: []\nnegative:\n    - b\n    - prompt: a\n      should_trigger: no  # why\n",
        ),
        ("a.yaml", "positive: a  # why\nnegative: b\n", REST, "positive: []  # why\nnegative: [b, a]\n"),
        (
            "a.yaml",
            "positive:  # all\n  # One\n  - a  # why\nruns: 2\n",
            None,
            "positive: []  # all\n  # One\nruns: 2\n",
        ),
        ("a.yaml", "positive: [\n  b,  # why\n  a  # not\n]\n", None, "positive: [\n  b  # why\n]\n"),
        ("a.yaml", "# One\nquery: a\nshould_trigger: true\n", None, "# One\n[]\n"),
        ("a.json", '[{"q":"a","expect":"trigger"}]', PIN, '[{"q":"a","expect":"trigger","pinned":true}]'),
        ("a.json", '[{"q": "a", "expect": "trigger"}]', REST, '[{"q": "a", "expect": "no-trigger"}]'),
        ("a.json", '{"positive": [\n  "b",\n  "a"\n]}', None, '{"positive": [\n  "b"\n]}'),
        ("a.jsonl", '{"q": "a", "expected_skill": null}\n', FIRE, '{"q": "a", "expected_skill": "chaser"}\n'),
        ("a.jsonl", '{"query": "a", "should_trigger": true}\n', None, ""),
        ("a.csv", "prompt,label\na,YES\nb,NO\n", PIN, "prompt,label,pinned\na,YES,true\nb,NO,\n"),
        ("a.csv", "prompt,label,pinned\na,YES,true\nb,NO,\n", UNPIN, "prompt,label\na,YES\nb,NO\n"),
        ("a.csv", "prompt,label,x\na,YES, y \n", REWORD, 'prompt,label,x\n"c, d",YES, y \n'),
        ("a.csv", "positive,negative,x\na,,y\n", REST, "positive,negative,x\n,a,y\n"),
        ("a.csv", "positive,negative\na,b\n", None, "positive,negative\n,b\n"),
        ("a.csv", "a,true\n", None, "prompt,should_trigger\n"),
    ],
)
def test_an_edit_keeps_the_authors_layout(tmp_path, name, before, how, after):
    for saving in SAVINGS[:2]:
        if saving[2] == "\n" or before.count("\n") > 1:
            path = write(tmp_path, name, before, saving)
            wanted = write(tmp_path, "wanted", after, saving).read_bytes()
            assert edit(path, how) == [SpecChange(path, write(tmp_path, "old", before, saving).read_bytes(), wanted)]
            assert path.read_bytes() == wanted


@pytest.mark.parametrize(
    ("text", "how", "cause"),
    [
        ("#\n- {query: a, should_trigger: true, contains: x}", None, "also a case.*Edit it there"),
        ("#\n- {query: a, should_trigger: true, contains: x}", REWORD, "also a case.*Edit it there"),
        ("#\n- {query: a, expected_skill: poet}", FIRE, "another skill. Edit it there"),
        ("#\n- {query: a, expected_skill: [chaser, poet]}", None, "another skill. Edit it there"),
        ("positive:\n- &one a\nnote: *one", REWORD, "anchor.*Edit it there"),
        ("note: &all\n- a\npositive: *all", None, "anchor.*Edit it there"),
        ("positive:\n- {prompt: a, origin: jira}", {"origin": PromptOrigin.MODEL}, "overwrite. Edit it there"),
        ("positive: [a]\nnegative: [b]", {"text": " b"}, "already in the spec, as one that should not fire"),
    ],
)
def test_an_edit_that_would_lose_something_names_the_line(tmp_path, text, how, cause):
    path = write(tmp_path, "a.yaml", text)
    with pytest.raises(UserError, match=rf"a\.yaml:2: .*{cause}"):
        edit(path, how)
    assert path.read_text(encoding="utf-8") == text


def test_a_plugin_case_and_a_bundled_library_are_never_edited(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    write(skill, "evals/one/case.yaml", "graders: [{type: tool_used, tool: Skill}]\nprompt: a\n")
    path = write(skill, "evals/triggers.yaml", "positive: [a, b]")
    with pytest.raises(UserError, match=r"case\.yaml:2: .*Edit it there"):
        edit(skill, PIN)
    remove_prompt(load_spec(skill), Prompt("b", True))
    assert path.read_text(encoding="utf-8") == "positive: [a]"
    with pytest.raises(UserError, match="comes with skilldoctor"):
        add_prompts(case_set_path("blast-alignment"), [Prompt("a", True)])


@pytest.fixture
def two_files(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    first = write(skill, "evals/a.yaml", "positive: [a]\n")
    return skill, first, write(skill, "evals/b.csv", "prompt,should_trigger\na,yes\n")


def test_an_edit_reaches_every_file_and_is_undone_in_all_or_none(two_files):
    skill, first, second = two_files
    changes = edit(skill, REST | PIN)
    assert states(first) == states(second) == {("a", False, True, "author")}
    second.write_bytes(changes[1].after + b"\n")
    with pytest.raises(UserError, match=r"b\.csv: this file has changed"):
        revert(changes)
    assert first.read_bytes() == changes[0].after


def test_a_failed_write_takes_back_the_ones_before_it(two_files, monkeypatch):
    skill, first, second = two_files
    real_replace = os.replace

    def disk_full(source, target):
        if target == second:
            raise OSError("No space left")
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", disk_full)
    with pytest.raises(UserError, match="no space"):
        edit(skill, None)
    assert first.read_bytes() == b"positive: [a]\n"


def test_a_prompt_that_left_the_file_meanwhile_is_not_edited(two_files):
    _, first, _ = two_files
    spec = load_spec(first)
    first.write_bytes(b"negative: [a]\n")
    with pytest.raises(UserError, match="no longer in the spec"):
        remove_prompt(spec, Prompt("a", True))


def test_adding_is_all_or_nothing_and_its_undo_leaves_no_trace(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    path = skill / "evals/triggers.yaml"
    with pytest.raises(UserError, match="twice"):
        add_prompts(path, [Prompt("a", True), Prompt("a", False)])
    assert add_prompts(path, []) == []
    assert not path.parent.exists()
    changes = add_prompts(path, [Prompt("a", True), Prompt("b", False)])
    assert changes == [SpecChange(path, None, path.read_bytes())]
    revert(changes)
    assert not path.parent.exists()


@pytest.mark.parametrize("name", sorted(SHAPES.keys() - {"routing.jsonl", "several.json"}))
def test_an_emptied_file_still_reads_and_takes_new_prompts(tmp_path, name):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    path = write(skill, f"evals/triggers-{name.replace('.txt', '.tsv')}", SHAPES[name])
    for prompt in load_spec(path).prompts:
        remove_prompt(find_spec(skill, "chaser"), prompt)
    assert find_spec(skill, "chaser").prompts == load_spec(path).prompts == ()
    add_prompts(path, [Prompt("a", False)])
    assert find_spec(skill, "chaser").prompts == (Prompt("a", False),)


def test_a_renamed_folder_is_not_made_again(two_files):
    skill, first, _ = two_files
    changes, spec = edit(skill, PIN), load_spec(skill)
    skill.rename(skill.with_name("renamed"))
    for attempt in (
        lambda: add_prompts(first, [Prompt("b", True)]),
        lambda: add_prompts(skill / "triggers.yaml", [Prompt("b", True)]),
        lambda: remove_prompt(spec, Prompt("a", True)),
        lambda: revert(changes),
    ):
        with pytest.raises(UserError, match="renamed or moved"):
            attempt()
    assert not skill.exists()
