"""Reading one list of a spec, whose rows are trigger prompts, cases for paired runs, or both."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.specs import words
from skilldoctor.specs.assertions import make_assertion, read_assertions, text_check, text_checks
from skilldoctor.specs.builder import PromptRow, SpecBuilder
from skilldoctor.specs.graders import Assertion, UnsupportedPattern
from skilldoctor.specs.model import EvalCase, Prompt, PromptOrigin
from skilldoctor.specs.nodes import SpecNode, fold
from skilldoctor.util.text import one_line


def mark_of(row: SpecNode, key: str) -> SpecNode | None:
    """A row's `pinned` or `origin`. Other tools use these keys too, so no value and no repeat is an error."""
    return next((field for field in row.fields if fold(field.key) == key), None)


def pin_in(field: SpecNode | None) -> bool | None:
    return words.label_of(field.node.value) if field and field.is_scalar else None


def origin_in(field: SpecNode | None) -> PromptOrigin | None:
    word = fold(unicodedata.normalize("NFKC", field.node.value)).rstrip(".") if field and field.is_scalar else ""
    return next((origin for origin in PromptOrigin if origin == word), None)


def is_foreign(field: SpecNode) -> bool:
    """Whether this `pinned` or `origin` holds a value that has no meaning here."""
    read = pin_in if fold(field.key) == "pinned" else origin_in
    return not field.is_null and read(field) is None


def is_map_for_marks(row: SpecNode) -> bool:
    """Whether the row would be plain text, were it not for its pin or its origin."""
    keys = {field.key for field in row.fields}
    return {"prompt"} < keys <= {"prompt", *words.MARKS}


_CUT_BY_COMMENT = re.compile(r" #[^\s#][^\r\n]*")
_LABEL_HINT = "Write true or false"


@dataclass(frozen=True)
class LabelColumns:
    """Which keys of a list's rows say whether the skill should fire."""

    label: tuple[str, ...] = ()
    route: tuple[str, ...] = ()


def columns_of(rows: Sequence[SpecNode]) -> LabelColumns:
    def used(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(key for key in keys if fold(key) in present)

    present = {fold(field.key) for row in rows for field in row.fields}
    label, route = used((*words.LABEL, *words.INVERSE_LABEL)), used(words.ROUTE)
    if label or route or any(row.get(*words.CHECKS) for row in rows):
        return LabelColumns(label, route)
    for key in used(words.MAYBE_LABEL):
        values = [value for row in rows if (value := row.get(key))]
        readable = sum(value.is_scalar and words.label_of(value.node.value) is not None for value in values)
        # Beside an expected answer, `kind: positive` sorts the cases and `expected: yes` is that answer.
        if 2 * readable >= len(values) > 0 and not used([other for other in words.EXPECTED if other != key]):
            return LabelColumns((key,))
    return LabelColumns(route=() if used(words.EXPECTED) else used(["skill"]))


def read_side(listed: SpecNode, side: bool, into: SpecBuilder) -> None:
    """Read a list whose key gives the label."""
    for row in listed.items:
        if row.is_map and not row.find(*words.PROMPT) and all(field.is_list for field in row.fields):
            for group in row.fields:
                read_side(group, side, into)
            continue
        own = row.get(*words.LABEL)
        if own and _label(own) != side:
            raise own.error(f"this prompt is listed under `{listed.key}`, but its `{own.key}` says the opposite")
        into.rows.append(PromptRow(_prompt(row, prompt_text(row, into), side, into), row, listed, by_side=True))


def read_rows(listed: SpecNode, into: SpecBuilder) -> None:
    """Read a list whose rows give their own labels, or are cases."""
    rows = listed.items
    columns = columns_of(rows)
    routes = [_routes(row.find(*columns.route)) for row in rows]
    name = _bare_name(into.skill_name or "")
    named = bool(name) and any(name in route for route in routes if route)
    labelled = sum(row.find(*columns.label) is not None for row in rows)
    for row, route in zip(rows, routes, strict=True):
        text = prompt_text(row, into)
        label = row.find(*columns.label)
        side = None
        if label and not (label.is_null and row.get(*words.CHECKS)):
            # In a file that serves several skills, a prompt meant for another one should not load this one.
            side = _label(label) and not (named and route and name not in route)
        elif route is not None:
            if not name:
                raise row.error("this file says which skill each prompt should load, so it needs the skill's name")
            side = name in route
            if not named:
                into.note(
                    f"no prompt here expects `{into.skill_name}`, so all count as ones that should not fire", rows[0]
                )
        if side is not None:
            into.rows.append(PromptRow(_prompt(row, text, side, into), row, listed))
        # Prose beside a label explains it. A row that has lost its label must not pass for a case.
        by_prose = side is None and 2 * labelled < len(rows)
        if row.get(*words.CHECKS) or (by_prose and row.get(*words.EXPECTED)):
            read_case(row, into)
        elif side is None:
            key = columns.label[0] if columns.label else "should_trigger"
            raise row.error(
                f"this prompt has no `{key}`, and no assertions. {_LABEL_HINT} for whether the skill should fire"
            )


def serves_another_skill(row: PromptRow, skill_name: str | None) -> bool:
    """Whether the row is a negative here only, or a positive not only here, because it names another skill."""
    columns, name = columns_of(row.listed.items), _bare_name(skill_name or "")
    if row.by_side or not (_routes(row.at.find(*columns.route)) or set()) - {name}:
        return False
    named = any(name in (_routes(other.find(*columns.route)) or ()) for other in row.listed.items)
    return named or row.at.get(*columns.label) is None


def _prompt(row: SpecNode, text: str, side: bool, into: SpecBuilder) -> Prompt:
    pin = mark_of(row, "pinned")
    if pin and is_foreign(pin):
        into.note(f"`{pin.key}` is {pin.shown}, so this prompt is not pinned. {_LABEL_HINT}", pin)
    return Prompt(text, side, bool(pin_in(pin)), origin_in(mark_of(row, "origin")) or into.origin)


def read_case(row: SpecNode, into: SpecBuilder, *, substrings: bool = False) -> None:
    """Read a case. With `substrings`, `expected` is text to find, as in SkillGauge, and not a description."""
    try:
        _read_case(row, into, substrings)
    except UnsupportedPattern as error:
        into.case_fault = into.case_fault or error
        into.notes.append(f"{error}. This stops only `bench`")


def _read_case(row: SpecNode, into: SpecBuilder, substrings: bool) -> None:
    text = prompt_text(row, into)
    notes = len(into.notes)
    listed = (found for key in words.ASSERTIONS if (found := row.get(key)))
    assertions = [assertion for found in listed for assertion in read_assertions(found, into)]
    expected = row.get(*words.EXPECTED)
    if expected and fold(expected.key) == "expected" and (substrings or row.find("expected_not")):
        assertions += [make_assertion(*found) for found in text_check("contains", expected)]
        expected = None
    # A sheet has to write its checks as columns of the case itself.
    assertions += [make_assertion(*found) for found in text_checks(row)]
    if expected and expected.is_list:
        assertions += read_assertions(expected, into)
    described = "" if not expected or expected.is_list else expected.json() if expected.is_map else expected.text()
    if not assertions and described:
        assertions = [Assertion(described.strip())]
    if not assertions:
        if len(into.notes) > notes:
            into.note("this case has nothing left to check, and is left out", row)
            return
        raise row.error("this case checks nothing. Give it an `assert` list")
    files, missing = into.read_inputs(row.get("files", "input_files"))
    given = (field.text() for key in ("name", "eval_name", "id", "scenario") if (field := row.get(key)))
    into.cases.append(EvalCase(one_line(next(given, "")), text, tuple(assertions), files, described, missing))


def prompt_text(row: SpecNode, into: SpecBuilder) -> str:
    """A row's prompt as its author meant it, even where YAML sees a map, a tag or a comment."""
    value = (row.get(*words.PROMPT) or row.find(*words.PROMPT)) if row.is_map else row
    if value is None:
        # `- Translate this: hello` is a map to YAML. No key of a spec has a capital or a space.
        if len(row.fields) == 1 and re.match(r"[^a-z\"'{]|[^:]* ", row.written) and "\n" not in row.written:
            return row.written
        raise row.error("this entry has no `prompt`. If it is a prompt with `: ` in it, put it in quotes")
    text = value.text("a prompt")
    if not value.is_plain:
        return text
    if value.written.startswith("!") and not value.written.startswith("!!"):
        return value.written
    if cut := _CUT_BY_COMMENT.match(value.document, value.node.end_mark.index):
        if cut[0][2].isdigit():
            return text + cut[0].rstrip()
        into.note("` #` starts a comment here. If the rest belongs to the prompt, put it in quotes", value)
    return text


def _label(value: SpecNode) -> bool:
    label = words.label_of(value.node.value) if value.is_scalar else None
    if label is None:
        raise value.error(
            f"`{value.key}` is {value.shown}, which does not say whether the skill should fire. {_LABEL_HINT}"
        )
    return label != (fold(value.key) in map(fold, words.INVERSE_LABEL))


def _routes(value: SpecNode | None) -> set[str] | None:
    """The skills that should load: none at all when the value is empty, and None when there is no such key."""
    if value is None:
        return None
    names = (name for item in value.items for name in re.split("[,|]", item.text("a skill's name")))
    return {_bare_name(name) for name in names if fold(name) not in words.NO_SKILL}


def _bare_name(name: str) -> str:
    """Without a plugin's prefix, a command's slash or a full stop."""
    return unicodedata.normalize("NFKC", name).strip().rpartition(":")[2].strip("/.").casefold()
