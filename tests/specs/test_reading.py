import contextlib
import json
import random

import pytest

from skilldoctor.skill.snapshot import File
from skilldoctor.specs.editing import add_prompts
from skilldoctor.specs.graders import Assertion, Contains, Exists, Json, Number, Pattern
from skilldoctor.specs.loading import load_spec
from skilldoctor.specs.model import Prompt
from skilldoctor.util.errors import UserError
from tests.specs.samples import CASES, FIRES, QUIET, SAVINGS, SHAPES, write
from tests.support import write_skill


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_prompts_however_it_was_saved(tmp_path, name):
    for saving in SAVINGS:
        spec = load_spec(write(tmp_path, name, SHAPES[name], saving), "chaser")
        assert spec.prompts == (Prompt(FIRES, True), Prompt(QUIET, False))
        assert (spec.cases, spec.name) == ((), None)
        assert bool(spec.notes) == (saving[1] == "cp1252")


@pytest.mark.parametrize(
    "text", ["yes", "1.10", "null", "~", "007", "2024-01-02", "Fix ticket #12 now", "Translate this: hi", "!now do it"]
)
def test_a_prompt_stays_the_text_that_was_written(tmp_path, text):
    spec = load_spec(write(tmp_path, "a.yaml", f"trigger:\n  positive:\n    - {text}\n"))
    assert spec.prompts == (Prompt(text, True),)


def test_a_prompt_that_may_be_cut_by_a_comment_gets_a_note(tmp_path):
    spec = load_spec(write(tmp_path, "a.yaml", "positive:\n  - post to #general\n"))
    assert "a.yaml:2: ` #` starts a comment" in spec.notes[0]


def test_duplicates_on_one_side_count_once(tmp_path):
    spec = load_spec(write(tmp_path, "a.yaml", "positive: [a, b, a]"))
    assert [prompt.text for prompt in spec.prompts] == ["a", "b"]


def test_settings_and_a_skill_path_beside_the_spec_or_the_current_folder(tmp_path, monkeypatch):
    skill = write_skill(tmp_path, "chaser", "Chases.")
    monkeypatch.chdir(tmp_path)
    for written in ("../../chaser", "chaser"):
        text = f"skill_path: {written}\nname: n\ndescription: d\nmodel: 4.10\nruns: 5\ndraft: true\ntrigger:\n"
        spec = load_spec(write(tmp_path, "a/b/spec.yaml", text))
        assert (spec.skill_path, spec.name, spec.description) == (skill, "n", "d")
        assert (spec.model, spec.runs, spec.draft) == ("4.10", 5, True)


def test_our_own_assertions(tmp_path):
    spec = load_spec(write(tmp_path, "a.yaml", CASES))
    (case,) = spec.cases
    assert (case.id, case.expected, case.missing) == ("reminder", "A polite note", ("gone.txt",))
    assert case.files == (File("in/a.txt", b"one\n"),)
    assert case.assertions == (
        Assertion("names the date", Pattern(r"due (on|by) \d"), required=True),
        Assertion('does not contain "null"', Contains("null"), negated=True),
        Assertion('does not contain "1.10"', Contains("1.10"), negated=True),
        Assertion("gives 1e-05", Number(1e-5, 0.5, "total")),
        Assertion('has `$.a` equal to {"b": [1, "yes", null]}', Json("$.a", '{"b": [1, "yes", null]}')),
        Assertion("out.json is JSON that fits the schema", Json(schema='{"type": "object"}'), file="out.json"),
        Assertion("is valid JSON", Json()),
        Assertion("*.tmp is not written", Exists(), negated=True, file="*.tmp"),
        Assertion("Is polite, as in: please"),
    )
    assert "`gone.txt` does not exist" in spec.notes[0]


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"expected_output": "Is kind"}, "Is kind"),
        ({"expected_output": "x", "expectations": ["Is kind"]}, "Is kind"),
        ({"expected_output": "Is kind", "assertions": []}, "Is kind"),
        ({"expected_behavior": ["Is kind"]}, "Is kind"),
        ({"assertions": [{"name": "kind", "description": "Is kind"}]}, "Is kind"),
        ({"assertions": [{"name": "kind", "check": "Is kind"}]}, "Is kind"),
        ({"assertions": [{"text": "Is kind", "type": "quality"}]}, "Is kind"),
        ({"assert": [{"type": "llm-rubric", "value": "Is kind"}]}, "Is kind"),
        ({"kind": "positive", "checks": {"output": [{"type": "regex", "value": "a+"}], "safety": []}}, Pattern("a+")),
        ({"assertions": [{"type": "contains-any", "value": ["a.", "b"]}]}, Pattern(r"a\.|b")),
        ({"assertions": [{"type": "file_exists", "path": "a"}, {"type": "command", "run": "ls"}]}, Exists()),
        ({"must_include": ["a"]}, Contains("a")),
    ],
)
def test_other_tools_output_cases(tmp_path, fields, wanted):
    row = {"id": 1, "prompt": "p", **fields}
    for document in ({"skill_name": "s", "evals": [row]}, [row], row):
        spec = load_spec(write(tmp_path, "evals.json", json.dumps(document)))
        (assertion,) = spec.cases[0].assertions
        assert (assertion.desc if assertion.judged else assertion.check) == wanted
        assert spec.prompts == ()


def test_case_ids_are_unique_and_a_repeated_case_counts_once(tmp_path):
    rows = [{"id": "a", "prompt": prompt, "expectations": ["x"]} for prompt in "pqp"]
    assert [case.id for case in load_spec(write(tmp_path, "a.json", json.dumps(rows))).cases] == ["a", "a-2"]


ASSERT = "pass:\n  - prompt: p\n    assert:\n      - "
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
FAULTS = [
    ("a.yaml", "trigger:\n  positive: [same one]\n  negative:\n    - same one\n", 4, '"same one" is listed both'),
    ("a.yaml", "- query: a\n  should_trigger: maybe\n", 2, '"maybe", which does not say'),
    ("a.yaml", "- query: a\n  should_trigger: -1\n", 2, "does not say"),
    (
        "a.yaml",
        "- {query: a, should_trigger: true}\n- {query: b, expected_behavior: fires}\n",
        2,
        "no `should_trigger`",
    ),
    ("a.yaml", "- {q: a, expect: trigger}\n- {q: b, expect: unsure}\n", 2, '"unsure"'),
    ("a.yaml", "positive:\n  - {query: a, should_trigger: false}\n", 2, "says the opposite"),
    ("a.yaml", "trigger:\n  postive: [a]\n", 2, "Did you mean `positive`"),
    ("a.yaml", "triger:\n  positive: [a]\n", 1, "Did you mean `trigger`"),
    ("a.yaml", "trigger:\n  good: [a]\n", 2, "does not say whether"),
    ("a.yaml", "trigger: [a, b]\n", 1, "must hold a `positive` list"),
    ("a.yaml", "trigger:\n  positive: [a]\n  positive: [b]\n", 3, "given twice"),
    ("a.yaml", "trigger:\n  positive:\n    - ''\n", 3, "a prompt is empty"),
    ("a.yaml", "trigger:\n  positive:\n    - promt: a\n", 3, "has no `prompt`"),
    ("a.yaml", "trigger:\n  positive:\n    - [a]\n", 3, "must be text"),
    *(
        ("a.yaml", f"trigger:\nruns: {runs}\n", 2, "`runs` must be")
        for runs in ("0", "-1", "2.5", "true", "[3]", "9999")
    ),
    ("a.yaml", "decoys:\n  - description: x\n", 2, "decoy has no `name`"),
    ("a.yaml", ASSERT + "{pattern: 'a(b'}\n", 4, "is not valid"),
    ("a.yaml", ASSERT + "{desc: x, patern: a}\n", 4, "Did you mean `pattern`"),
    ("a.yaml", ASSERT + "{desc: x, pattern: }\n", 4, "`pattern` is empty"),
    ("a.yaml", ASSERT + "{number: many}\n", 4, "must be a number"),
    ("a.yaml", ASSERT + "{number: 1, tolerance: -1}\n", 4, "cannot be negative"),
    ("a.yaml", ASSERT + "{required: true}\n", 4, "checks nothing"),
    ("a.yaml", "pass:\n  - prompt: p\n", 2, "checks nothing"),
    ("a.yaml", "trigger:\n  positive: [a\n", 3, "not valid YAML"),
    ("a.yaml", BOMB, 15, "once aliases are expanded"),
    ("a.yaml", "", None, "is empty"),
    ("a.json", '{"colour": "red"}', 1, "no prompts or cases"),
    ("a.json", '[\n{"query": "a", "should_trigger": true},\n]', 2, "remove the comma"),
    ("a.json", '[\n{"query": "a", "should_trigger": True}]', 2, "found `True`"),
    ("a.json", '[\n{"query": null, "should_trigger": true}]', 2, "a prompt is empty"),
    ("a.json", '[\n{"query": "a", "should_trigger": null}]', 2, "an empty value"),
    ("a.json", '["\\ud800"]', 1, "half of a character"),
    ("a.json", "[" * 100_000, 1, "levels deep"),
    ("a.json", " " * 4_000_001, None, "larger than 4 MB"),
    ("a.jsonl", '{"prompt": "a", "expected_skill": "x"}\n', 1, "needs the skill's name"),
    ("a.csv", 'prompt,should_trigger\n"two\nlines",yes\nb,\n', 4, "an empty value"),
    ("a.csv", "prompt,should_trigger\none, two,yes\n", 2, "more cells than the header"),
    ("a.csv", 'prompt,should_trigger\na,yes\n"b,no\nc,no\n', 3, "a quote opens here"),
    ("a.csv", "name,size\na,3\n", 1, "no header row"),
    ("a.csv", "id,should_trigger\n1,true\n", 1, "no header row"),
    ("a.xlsx", "PK\x03\x04", None, "Save the sheet as CSV"),
]


@pytest.mark.parametrize(("name", "text", "line", "cause"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_an_error_names_file_line_and_cause(tmp_path, name, text, line, cause):
    path = write(tmp_path, name, text)
    with pytest.raises(UserError) as raised:
        load_spec(path)
    assert cause in raised.value.cause
    assert (raised.value.file, raised.value.line) == (path, line)


@pytest.mark.parametrize(
    ("fires", "quiet", "code_page"),
    [
        ("Напомни клиенту об оплате счёта", "Напиши стихотворение", "cp1251"),
        ("請求書の支払いを催促して", "詩を書いて", "shift_jis"),
        ("催一下发票", "写一首诗", "gbk"),
        ("pay £5", "don’t", "cp1252"),
    ],
)
def test_a_sheet_from_excel_is_read_and_edited_in_its_own_encoding(tmp_path, fires, quiet, code_page):
    text = f"prompt,should_trigger\n{fires},TRUE\n"
    unicode = [(bom, encoding) for bom in ("", "\ufeff") for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    for bom, encoding in [("", code_page), ("\ufeff", "utf-32-be"), *unicode]:
        path = write(tmp_path, "a.csv", text, (bom, encoding, "\r\n"))
        before = path.read_bytes()
        add_prompts(path, [Prompt(quiet, False)])
        assert load_spec(path).prompts == (Prompt(fires, True), Prompt(quiet, False))
        assert path.read_bytes() == before + f"{quiet},FALSE\r\n".encode(encoding)


def test_a_guessed_encoding_gets_a_note(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_bytes("positive:\n  - café\n  - ".encode() + b"caf\xe9\n")
    assert "not UTF-8, so it is read as Windows-1252" in load_spec(path).notes[0]


def test_only_user_errors_escape_from_damaged_files(tmp_path):
    chance = random.Random(7)
    pieces = [*"{}[]\"',:-#&*!|>\n\t\r \\\0é\u2028", "null", "[]", "{}", "<<: ", "? ", "1e999", "\\u0000", "../", "- "]
    for name, text in [*SHAPES.items(), *[("cases.yaml", CASES)] * 8] * 20:
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 5, 20]) :]
        path = write(tmp_path, name, text)
        with contextlib.suppress(UserError):
            before = load_spec(path, "chaser")
            add_prompts(path, [Prompt("new", chance.random() < 0.5)], "chaser")
            assert len(load_spec(path, "chaser").prompts) == len(before.prompts) + 1
