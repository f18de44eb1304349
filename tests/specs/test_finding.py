import json
import os

import pytest

from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import File
from skilldoctor.specs.answer_key import is_answer_key, without_answer_key
from skilldoctor.specs.graders import Assertion, Contains, Exists, Pattern
from skilldoctor.specs.loading import find_spec, frontmatter_cases, load_spec, spec_locations
from skilldoctor.specs.model import Prompt
from skilldoctor.util.errors import UserError
from tests.specs.samples import SHAPES, write
from tests.support import BODY, write_skill


@pytest.fixture
def skill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_skill(tmp_path, "chaser", "Chases invoices.")


def with_inputs(*files):
    return json.dumps({"evals": [{"prompt": "p", "files": files, "expectations": ["x"]}]})


def test_the_files_of_an_evals_folder_merge_and_other_files_are_passed_over(skill):
    cases = write(skill, "evals/evals.json", with_inputs("reviews.csv"))
    triggers = write(skill, "evals/triggers.yaml", SHAPES["own.yaml"])
    more = write(skill, "evals/triggers/more.csv", "prompt,should_trigger\nmore,no\n")
    for name, text in {
        "reviews.csv": "text,label\ngreat,positive\n",
        "ledger.csv": "name,size\na,3\n",
        "chat.json": '[{"message": "hi"}]',
        "truncated.json": '{"a": ',
        "eval_config.yaml": "timeout: 3\n",
        "benchmark.json": '{"runs": [], "results": [{"query": "old", "should_trigger": true, "trigger_rate": 1}]}',
        "summary.json": '{"skill_path": "..", "runs": [{"eval_id": 1, "with_skill": {}}]}',
        "results/old.json": SHAPES["bare.json"].replace("true", "false"),
        "fixtures/triggers.json": "{",
        "~$triggers.csv": "lock",
    }.items():
        write(skill, f"evals/{name}", text)
    spec = find_spec(skill, "chaser")
    assert (len(spec.prompts), len(spec.cases), spec.runs) == (3, 1, 2)
    assert (spec.path, spec.sources) == (triggers, (cases, triggers, more))
    assert set(spec.sources) < set(spec_locations(skill, "chaser"))
    assert load_spec(skill / "evals").prompts == spec.prompts


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("triggers.json", "[{"),
        ("chaser.yaml", "a: [\n"),
        ("mine.json", '[{"query": "a", "should_trigger": true},'),
        ("mine.csv", "prompt,expected\na,yes\nb,perhaps\n"),
        ("results.yaml", "trigger:\n  positive: [a]\n  negative: [a]\n"),
        ("triggers.json", '[{"sentence": "a", "should_trigger": true}]'),
        ("triggers.json", '["a", "b"]'),
    ],
)
def test_a_broken_spec_is_reported_even_beside_a_good_one(skill, name, text):
    write(skill, "evals/good.yaml", SHAPES["own.yaml"])
    path = write(skill, f"evals/{name}", text)
    with pytest.raises(UserError) as raised:
        find_spec(skill, "chaser")
    assert raised.value.file == path
    assert path in spec_locations(skill, "chaser")


def test_two_files_that_disagree_are_both_named(skill):
    write(skill, "evals/a.yaml", "positive: [same]")
    write(skill, "evals/b.yaml", "negative: [same]")
    with pytest.raises(UserError, match=r'b\.yaml:1: "same".*a\.yaml:1'):
        find_spec(skill, "chaser")


def test_a_file_named_for_the_skill_gives_only_what_evals_lacks(skill, tmp_path):
    assert find_spec(skill, "chaser") is None
    assert tmp_path / "eval_specs/chaser.yaml" in spec_locations(skill, "chaser")
    extra = write(tmp_path, "extra/chaser.json", SHAPES["bare.json"])
    assert find_spec(skill, "chaser", [extra.parent]).path == extra
    named = write(tmp_path, "eval_specs/chaser.yaml", "positive: [named]")
    write(skill, "evals/evals.json", with_inputs())
    spec = find_spec(skill, "chaser", [extra.parent])
    assert (spec.path, len(spec.prompts), len(spec.cases)) == (named, 1, 1)
    write(skill, "evals/own.yaml", "positive: [own]")
    assert find_spec(skill, "chaser").prompts == (Prompt("own", True),)


def test_inputs_come_from_beside_the_spec_or_from_the_skill(skill):
    for name in ("evals/files/a.txt", "evals/files/deep/b.txt", "assets/c.txt"):
        write(skill, name, name[-5])
    path = write(skill, "evals/evals.json", with_inputs("evals\\files\\a.txt", "files/deep", "../assets/c.txt"))
    wanted = (File("evals/files/a.txt", b"a"), File("files/deep/b.txt", b"b"), File("assets/c.txt", b"c"))
    assert load_spec(path).cases[0].files == find_spec(skill, "chaser").cases[0].files == wanted


@pytest.mark.parametrize(
    "name",
    [
        *("../../private.txt", "../private.txt", "../../absent", "ABSOLUTE", "C:\\private.txt", "~/private.txt"),
        *("link.txt", "up/private.txt", "holder", "SKILL.md", "evals.json", "triggers.yaml", "."),
        {"path": "../escape.txt", "content": "x"},
    ],
)
def test_a_spec_reads_nothing_outside_its_folders_and_hands_over_no_answers(skill, tmp_path, name):
    private = write(tmp_path, "private.txt", "private")
    write(skill, "evals/triggers.yaml", "positive: [a]")
    (skill / "evals/holder").mkdir()
    for link, target in {"link.txt": private, "up": tmp_path, "holder/inner.txt": private}.items():
        if link.partition("/")[0] == str(name).partition("/")[0]:
            (skill / "evals" / link).symlink_to(target)
    write(skill, "evals/evals.json", with_inputs(str(private) if name == "ABSOLUTE" else name))
    with pytest.raises(UserError, match="input"):
        find_spec(skill, "chaser")


def test_naming_another_skill_does_not_open_its_folder(skill, tmp_path):
    write(write_skill(tmp_path, "other", "Other."), "private.txt", "private")
    text = "skill_path: ../../other\npass:\n- {prompt: p, contains: x, files: [private.txt]}\n"
    assert load_spec(write(skill, "evals/a.yaml", text)).cases[0].files == ()


def test_a_spec_that_is_a_link_out_of_the_skill_is_not_read(skill, tmp_path):
    (skill / "evals").mkdir()
    (skill / "evals/a.yaml").symlink_to(write(tmp_path, "private.yaml", "positive: [private]"))
    with pytest.raises(UserError, match="outside the skill's folder"):
        find_spec(skill, "chaser")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_an_error_and_not_a_wait(tmp_path):
    os.mkfifo(tmp_path / "a.yaml")
    with pytest.raises(UserError, match="pipe"):
        load_spec(tmp_path / "a.yaml")


def test_the_cases_of_claude_plugin_eval(skill):
    loads = 'type: tool_used\ntool: Skill\ninput_match: \'"skill"\\s*:\\s*"acme:{}"\'\n'
    for name, text in {
        "late/prompt.md": "---\nruns: 3\n---\n\nChase it.\n",
        "late/graders/a-loads.md": f"---\n{loads.format('chaser')}---\n",
        "late/graders/b-date.md": "---\ntype: regex\nflags: i\nmatch: not_contains\n---\nsue\n",
        "late/graders/c-tone.md": "---\ntype: llm\n---\n\nIs polite.\n",
        "late/graders/d-file.md": "---\ntype: file_exists\npath: '*.eml'\n---\n",
        "late/graders/e-order.md": "---\ntype: tool_order\n---\n",
        "late/graders/f-ahead.md": "---\ntype: regex\npattern: a(?!b)\n---\n",
        "near/poem/case.yaml": "execution:\n  prompt: A poem.\ngraders:\n"
        "  - {type: tool_used, tool: Skill, input_match: chaser, min: 0, max: 0}\n",
        "other/prompt.md": "For another skill.",
        "other/graders/loads.md": f"---\n{loads.format('poet')}---\n",
        "setup/case.yaml": "prompt: p\ncontext: {scaffold_script: a.sh}\ngraders: [{type: llm, criteria: x}]\n",
    }.items():
        write(skill, f"evals/{name}", text)
    spec = find_spec(skill, "chaser")
    assert spec.prompts == (Prompt("Chase it.", True), Prompt("A poem.", False))
    assert [case.id for case in spec.cases] == ["late"]
    assert spec.cases[0].assertions == (
        Assertion("b-date", Pattern("(?-ms)sue"), negated=True),
        Assertion("Is polite."),
        Assertion("d-file", Exists(), file="*.eml"),
    )
    for note, cause in zip(spec.notes, ["tool_order", "look-around", "scaffold_script"], strict=True):
        assert cause in note
    assert set(spec.sources) < set(spec_locations(skill, "chaser"))
    assert load_spec(skill / "evals/late/prompt.md").cases == spec.cases
    write(skill, "evals/late/graders/g.md", "---\ntype: regex\npattern: (a\n---\n")
    with pytest.raises(UserError, match=r"g\.md:3: the pattern"):
        find_spec(skill, "chaser")


TESTS = "tests:\n  - scenario: late\n    input: Chase it\n    expected: [due, 1.10]\n    expected_not: sue\n"


def test_frontmatter_tests_are_substring_checks(tmp_path):
    (case,) = frontmatter_cases(load(write_skill(tmp_path, "a", "Broken: yaml: here", extra=TESTS)))
    assert (case.id, case.prompt) == ("late", "Chase it")
    checks = [(assertion.check, assertion.negated) for assertion in case.assertions]
    assert checks == [(Contains("due"), False), (Contains("1.10"), False), (Contains("sue"), True)]
    assert frontmatter_cases(load(write_skill(tmp_path, "b", "Fine.", extra="tests: [tests/test_a.py]\n"))) == ()
    with pytest.raises(UserError, match=r"SKILL\.md:5: this case checks nothing"):
        frontmatter_cases(load(write_skill(tmp_path, "c", "Fine.", extra="tests:\n  - input: a\n")))


def test_the_answer_key_is_kept_from_the_skill_that_an_arm_gets(tmp_path):
    folder = write_skill(tmp_path, "a", "Fine.", extra=TESTS + "license: MIT\n")
    for name in ("evals/results/1.md", "evals.json", "tests/mine.yaml", "references/evaluation.md", "scripts/eval.py"):
        write(folder, name, "positive: [a]")
    (folder / "notes.md").symlink_to(folder / "evals/results/1.md")
    skill = load(folder)
    given = without_answer_key(skill, load_spec(folder / "tests/mine.yaml"))
    assert [file.path for file in given.others] == ["references/evaluation.md", "scripts/eval.py"]
    assert given.main.text == f"---\nname: a\ndescription: Fine.\nlicense: MIT\n---\n\n{BODY}"
    assert not is_answer_key(skill, "tests/mine.yaml")
