import json

import pytest

from skilldoctor.skill.snapshot import File
from skilldoctor.specs.graders import Assertion, Contains, Exists, Json, Number, Pattern, grade, validate
from skilldoctor.util.errors import UserError


def mark(check, reply="", files=(), **how):
    return grade(Assertion("it", check, **how), reply, files)


@pytest.mark.parametrize(
    ("check", "reply", "found"),
    [
        (Pattern("due (on|by)"), "é 😀 It is DUE by May", "DUE by"),
        (Pattern("first.*last"), "first\nthen last", "first\nthen last"),
        (Pattern("^total$"), "a\nTotal\nb", "Total"),
        (Pattern(r"caf\u00e9\Z"), "\ud800 café", "café"),
        (Pattern("(?-i)TODO"), "todo", None),
        (Pattern("(a+)+$"), "a" * 50_000 + "b", None),
        (Contains("a.b (É)"), "İ then A.B (é)", "A.B (é)"),
        (Contains("a.b"), "axb", None),
    ],
    ids=range(8),
)
def test_text_checks_mark_what_they_found_and_negate(check, reply, found):
    plain, negated = mark(check, reply), mark(check, reply, negated=True)
    assert (plain.passed, negated.passed) == (found is not None, found is None)
    assert (plain.span and plain.span.of(reply)) == found
    assert negated.span == plain.span


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("It costs $1,234.50.", 1234.5),
        ("a change of −1.5", -1.5),
        ("a balance of -$20", -20),
        ("rows 10-20", 20),
        ("E = 2.6e-4", 0.00026),
        ("2.6 × 10⁻⁴", 0.00026),
        (r"$2.6 \times 10^{-4}$", 0.00026),
        ("take 75mg", 75),
        ("p = .05", 0.05),
        ("答案是42。", 42),
        ("AD=83,29", 29),
    ],
)
def test_numbers_are_read_as_people_write_them(reply, value):
    assert mark(Number(value), reply).passed


@pytest.mark.parametrize(
    ("reply", "value"),
    [("chr7", 7), ("142", 42), ("42.5", 42), ("-42", 42), ("1,042", 42), ("rows 10-20", -20), ("1e999", 1), ("", 0)],
)
def test_a_part_of_something_else_is_not_the_number(reply, value):
    assert not mark(Number(value), reply).passed


def test_the_tolerance_includes_its_limit():
    assert mark(Number(0.3, 0.1), "0.4").passed
    assert mark(Number(0.3, 0.1), "0.41 or 7").detail == "wanted 0.3 ± 0.1; the nearest is 0.41"


def test_a_label_picks_the_number_that_follows_it():
    reply = "Recall: 80%. Precision: 90%."
    assert mark(Number(90, after="precision"), reply).span.of(reply) == "90"
    assert not mark(Number(90, after="recall"), reply).passed


@pytest.mark.parametrize(
    ("reply", "valid"),
    [
        ('{"a": 1}', True),
        ("Here:\n```json\n[1]\n```\nRun:\n```sh\nls\n```", True),
        ('{"a": 1,}', False),
        ("NaN", False),
        ('Sure: {"a": 1}', False),
        ("[" * 100_000, False),
    ],
    ids=range(6),
)
def test_json_validity(reply, valid):
    assert mark(Json(), reply).passed is valid
    assert mark(Json(), reply, negated=True).passed is not valid


@pytest.mark.parametrize(
    ("check", "passed"),
    [
        (Json("$.items[0].n"), True),
        (Json("items[-1].n", "2.0"), True),
        (Json("$.items[?@.n > 1].n", "2"), True),
        (Json("$.items[0].n", "true"), False),
        (Json("$.items[0].n", "1.05", tolerance=0.1), True),
        (Json("$.gone", "null"), True),
        (Json("$.absent", "null"), False),
        (Json("$.items[*]", schema='{"required": ["n"]}'), True),
        (Json(schema='{"properties": {"items": {"maxItems": 1}}}'), False),
        (Json(schema='{"$defs": {"a": {"type": "object"}}, "$ref": "#/$defs/a"}'), True),
    ],
)
def test_json_paths_and_schemas(check, passed):
    assert mark(check, 'I get {"items": [{"n": 1}, {"n": 2}], "gone": null}.').passed is passed


def test_a_reply_with_no_json_does_not_pass_for_lacking_a_path():
    assert not mark(Json("$.error"), "no idea", negated=True).passed


def test_deep_json_is_a_failed_mark():
    assert not mark(Json("$..a"), "[" * 400 + "]" * 400).passed


def test_a_schema_fetches_nothing(tmp_path):
    other = tmp_path / "other.json"
    other.write_text("{}", encoding="utf-8")
    for address in (other.as_uri(), "urn:example:elsewhere"):
        with pytest.raises(UserError, match="nothing is fetched"):
            validate(Json(schema=json.dumps({"$ref": address})))


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        (Pattern("a(?=b)"), "look-around"),
        (Pattern("(?<!a)b"), "look-around"),
        (Pattern(r"(a)\1"), "back-references"),
        (Pattern("(?P<a>x)(?P=a)"), "back-references"),
        (Pattern("(a"), r"missing \)"),
        (Number(1, after="["), "not valid"),
        (Json("$.["), "JSON path"),
        (Json(schema='{"type": "thing"}'), "schema is not valid"),
    ],
)
def test_a_bad_check_names_its_fault_and_prints_nothing(check, cause, capfd):
    with pytest.raises(UserError, match=cause):
        validate(check)
    assert capfd.readouterr().err == ""


FILES = [File("out/a.md", b"Total: 3"), File("b.md", b"TODO"), File("big.txt", problem="too large")]


@pytest.mark.parametrize(
    ("check", "file", "passes", "passes_negated"),
    [
        (Exists(), "out/a.md", True, False),
        (Exists(), "a.md", True, False),
        (Exists(), "**/b.md", True, False),
        (Exists(), "c.md", False, True),
        (Contains("todo"), "*.md", True, False),
        (Contains("todo"), "a.md", False, True),
        (Contains("todo"), "c.md", False, False),
        (Contains("todo"), "big.txt", False, False),
    ],
)
def test_files(check, file, passes, passes_negated):
    assert mark(check, "todo", FILES, file=file).passed is passes
    assert mark(check, "todo", FILES, file=file, negated=True).passed is passes_negated
    assert mark(check, "todo", FILES, file=file).span is None


def test_prose_is_never_graded_here():
    with pytest.raises(ValueError, match="judge"):
        grade(Assertion("is polite"), "is polite")
