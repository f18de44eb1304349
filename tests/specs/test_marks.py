import pytest

from skilldoctor.specs.loading import find_spec, load_spec
from skilldoctor.specs.model import Prompt
from tests.specs.samples import SAVINGS, write
from tests.support import write_skill


def marks(spec):
    return [(prompt.pinned, prompt.origin) for prompt in spec.prompts]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "positive:\n- {prompt: a, pinned: yes, origin: skill}\nnegative:\n- b\n"),
        ("a.json", '[\n{"q": "a", "expect": 1, "Pinned": true, "origin": "skill"},\n\n{"q": "b", "expect": 0}]'),
        ("a.jsonl", '\n{"q": "a", "expect": 1, "pinned": 1, "origin": "skill"}\n\n{"q": "b", "expect": 0}'),
        ("a.csv", "prompt;should_trigger;Pinned;Origin\na;WAHR;WAHR;Skill\n\nb;FALSCH;FALSCH\n"),
        ("a.tsv", "positive\tnegative\tpinned\torigin\na\t\tTRUE\tskill\n\n\tb\n"),
    ],
)
def test_pins_origins_and_lines_are_read_in_every_format(tmp_path, name, text):
    for saving in SAVINGS:
        path = write(tmp_path, name, text, saving)
        spec = load_spec(path)
        assert marks(spec) == [(True, "skill"), (False, "author")]
        assert spec.locations == {Prompt("a", True): (path, 2), Prompt("b", False): (path, 4)}
        assert spec.draft


@pytest.mark.parametrize(
    ("text", "origins", "draft"),
    [
        ("draft: true\npositive: [a, {prompt: b, origin: author}]", ["model", "author"], True),
        ("draft: true\norigin: skill\npositive: [a, {prompt: b, origin: jira}]", ["skill", "skill"], True),
        ("draft: true\norigin: [jira]\npositive: [a]", ["model"], True),
        ("draft: true\npositive: [{prompt: a, origin: author}]", ["author"], False),
        ("draft: true\npositive: []", [], True),
        ("positive: [{prompt: a, origin: Ｍodel.}]", ["model"], True),
        ("origin: skill\npositive: [a]", ["author"], False),
        ("positive: [{prompt: a, origin: {repo: x}, Origin: y}]", ["author"], False),
    ],
)
def test_a_spec_is_a_draft_while_a_prompt_is_not_the_authors(tmp_path, text, origins, draft):
    spec = load_spec(write(tmp_path, "a.yaml", text))
    assert ([prompt.origin for prompt in spec.prompts], spec.draft) == (origins, draft)


def test_an_unreadable_pin_gets_a_note(tmp_path):
    spec = load_spec(write(tmp_path, "a.yaml", "positive:\n- prompt: a\n  pinned: ture\n"))
    assert marks(spec) == [(False, "author")]
    assert 'a.yaml:3: `pinned` is "ture"' in spec.notes[0]


def test_copies_of_a_prompt_give_it_their_pin_and_their_best_origin(tmp_path):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    first = write(skill, "evals/a.yaml", "draft: true\npositive: [{prompt: a, pinned: true}]\n")
    write(skill, "evals/b.csv", "prompt,should_trigger\na,yes\n")
    write(skill, "evals/one/prompt.md", "---\nname: one\n---\n\nb\n")
    write(skill, "evals/one/graders/fires.md", "---\ntype: tool_used\ntool: Skill\n---\n")
    write(skill, "evals/two/case.yaml", "graders: [{type: tool_used, tool: Skill}]\nprompt: c\n")
    spec = find_spec(skill, "chaser")
    assert (marks(spec)[0], spec.draft) == ((True, "author"), False)
    assert [spec.locations[prompt] for prompt in spec.prompts] == [
        (first, 2),
        (skill / "evals/one/prompt.md", 5),
        (skill / "evals/two/case.yaml", 2),
    ]
