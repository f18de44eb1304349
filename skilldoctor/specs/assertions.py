"""Reading assertions: ours, which name the check as a key, and other tools', which give a `type` and a `value`."""

import json
import re
from collections.abc import Iterator

from skilldoctor.specs import words
from skilldoctor.specs.builder import SpecBuilder
from skilldoctor.specs.graders import Assertion, Contains, Exists, Json, Matcher, Number, Pattern, validate
from skilldoctor.specs.nodes import SpecNode, fold
from skilldoctor.util.text import one_line

_PROSE = ("desc", "description", "text", "check", "assertion", "criterion", "criteria", "expectation", "statement")
_OWN_KEYS = (*words.TEXT_CHECKS, "number", "tolerance", "json_path", "equals", "schema", "file_exists", "required")
_TEXT_KINDS = {fold(key): kind for kind, keys in words.TEXT_CHECKS.items() for key in keys}
_TEXT_KINDS |= {"filecontains": "contains", "filenotcontains": "not_contains", "filematches": "pattern"}
_JUDGED_KINDS = ("llm", "llmrubric", "rubric", "judge", "llmjudge", "semantic", "prompt")

_Found = tuple[Matcher, bool, SpecNode]
"""A check, whether it is negated, and where it is written."""


def read_assertions(listed: SpecNode, into: SpecBuilder) -> list[Assertion]:
    """Read a list of assertions, a single one, or lists grouped under headings."""
    grouped = listed.is_map and all(field.is_list for field in listed.fields)
    if grouped and not listed.get(*_TEXT_KINDS):
        return [assertion for group in listed.fields for assertion in read_assertions(group, into)]
    return [assertion for item in listed.items for assertion in _read_one(item, into)]


def make_assertion(
    check: Matcher,
    negated: bool,
    at: SpecNode,
    desc: str | None = None,
    file: str | None = None,
    required: bool = False,
) -> Assertion:
    """Make an assertion of a check, or raise at its place if the check is not valid."""
    with at.blamed():
        validate(check)
    return Assertion(desc or _describe(check, negated, file), check, negated, file, required)


def text_check(kind: str, value: SpecNode) -> Iterator[_Found]:
    """One check for each of the values. `null` is a word like any other here."""
    for item in value.items if value.is_list else [value]:
        text = item.text(f"`{value.key or kind}`")
        yield Pattern(text) if kind.endswith("pattern") else Contains(text), kind.startswith("not_"), item


def _read_one(item: SpecNode, into: SpecBuilder) -> list[Assertion]:
    if not item.is_map:
        return [Assertion(item.text("an assertion").strip())]
    if len(item.fields) == 1 and " " in item.fields[0].key and item.fields[0].is_scalar:
        # A sentence with a colon in it, which YAML takes for a map.
        return [Assertion(f"{item.fields[0].key}: {item.fields[0].node.value}".strip())]
    for field in item.fields:
        if fold(field.key) not in _TEXT_KINDS:
            field.reject_misspelling(_OWN_KEYS)
    kind = item.text_of("type", "kind") or ""
    prose = next((value.text().strip() for key in _PROSE if (value := item.get(key)) and value.is_scalar), None)
    desc = prose or item.text_of("name")
    required, inverted = item.flag("required", "critical"), item.flag("not", "negate")
    file = item.text_of("file_exists", "file", *(("path", "value") if fold(kind) == "fileexists" else ()))
    file = file or (item.text_of("path") if fold(kind).startswith("file") else None)
    found = list(_typed_checks(fold(kind), item, file)) or list(_keyed_checks(item, file))
    if found:
        return [make_assertion(check, negated != inverted, at, desc, file, required) for check, negated, at in found]
    if fold(kind) in _JUDGED_KINDS:
        desc = item.text_of("value", "rubric", "prompt") or desc
    elif kind and not prose:
        into.note(f"an assertion of type `{kind}` cannot be graded here, and is left out", item)
        return []
    elif fold(kind) in _TEXT_KINDS:
        desc = f"{kind}: {prose}"  # The text may be what to look for, or a sentence about it: a judge can tell.
    if not desc:
        raise item.error("this assertion checks nothing. Give it `pattern`, `contains`, or a `desc` for a judge")
    if inverted:
        raise item.error("`not` needs a check to negate. For a judge, say it in `desc`")
    return [Assertion(desc, file=file, required=required)]


def text_checks(item: SpecNode, *, skip_empty: bool = True) -> Iterator[_Found]:
    for field in item.fields:
        kind = _TEXT_KINDS.get(fold(field.key))
        if kind and not (skip_empty and field.is_null):
            yield from text_check(kind, item.find(field.key) or field)


def _keyed_checks(item: SpecNode, file: str | None) -> list[_Found]:
    found = list(text_checks(item, skip_empty=False))
    if number := item.find("number"):
        found.append((Number(number.number(), _tolerance(item), item.text_of("after")), False, item))
    equals, schema, path = item.find("equals"), item.find("schema", "json_schema"), item.text_of("json_path")
    if path or schema or item.find("json"):
        check = Json(path, equals.json() if equals else None, _schema(schema) if schema else None, _tolerance(item))
        found.append((check, bool(item.find("json")) and not item.flag("json"), item))
    elif equals:
        raise equals.error("`equals` needs a `json_path`. For the reply's text, use `pattern` or `contains`")
    if file and item.find("file_exists"):
        found.append((Exists(), False, item))
    return found


def _typed_checks(kind: str, item: SpecNode, file: str | None) -> Iterator[_Found]:
    value = item.get("value", "values", "expected", "substring")
    if kind == "fileexists" and file:
        yield Exists(), bool(item.get("exists")) and not item.flag("exists"), item
    elif kind in ("json", "isjson", "validjson", "jsonvalid", "containsjson", "jsonschema"):
        schema = value or item.get("schema")
        yield Json(schema=_schema(schema) if schema else None), False, item
    elif kind == "jsonpath" and (path := item.text_of("path")):
        equals = item.find("equals", "value", "expected")
        yield Json(path, equals.json() if equals else None, tolerance=_tolerance(item)), False, item
    elif kind in _TEXT_KINDS and (pattern := item.get("pattern", "regex")):
        yield from text_check("not_pattern" if _TEXT_KINDS[kind].startswith("not_") else "pattern", pattern)
    elif value is None:
        return
    elif kind in _TEXT_KINDS:
        yield from text_check(_TEXT_KINDS[kind], value)
    elif kind in ("containsany", "icontainsany") and value.items:
        yield Pattern("|".join(_literal(choice) for choice in value.items)), False, value
    elif kind in ("startswith", "muststartwith"):
        yield Pattern(rf"\A\s*{_literal(value)}"), False, value
    elif kind in ("equals", "exact"):
        yield Pattern(rf"\A\s*{_literal(value)}\s*\z"), False, value
    elif kind in ("number", "numeric"):
        yield Number(value.number(), _tolerance(item)), False, value


def _literal(value: SpecNode) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", value.text("the text to look for"))


def _schema(value: SpecNode) -> str:
    if value.is_scalar and value.node.value.lstrip().startswith("{"):
        try:
            return json.dumps(json.loads(value.node.value))
        except (ValueError, RecursionError) as error:
            raise value.error(f"the schema is not valid JSON: {error}") from error
    return value.json()


def _tolerance(item: SpecNode) -> float:
    value = item.get("tolerance")
    if value and value.number() < 0:
        raise value.error("`tolerance` cannot be negative")
    return value.number() if value else 0.0


def _describe(check: Matcher, negated: bool, file: str | None) -> str:
    """For an assertion whose author gave it no words."""
    match check:
        case Pattern(source):
            yes, no, what = "matches", "does not match", f"`{source}`"
        case Contains(text):
            yes, no, what = "contains", "does not contain", f'"{text}"'
        case Number(value):
            yes, no, what = "gives", "does not give", f"{value:.12g}"
        case Json(path=str(path), equals=equals):
            yes, no, what = "has", "does not have", f"`{path}` equal to {equals}" if equals else f"`{path}`"
        case Json(schema=schema):
            yes, no, what = "is", "is not", "JSON that fits the schema" if schema else "valid JSON"
        case Exists():
            yes, no, what = "is", "is not", "written"
    return one_line(f"{file or ''} {no if negated else yes} {what}")
