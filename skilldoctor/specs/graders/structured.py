"""JSON in an answer: finding it, and holding it to a path or a schema."""

import json
import re
from functools import lru_cache
from itertools import islice
from typing import Any, NoReturn

from skilldoctor.skill.spans import Span
from skilldoctor.specs.graders.assertion import Json, Mark
from skilldoctor.specs.graders.numbers import within
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import shorten

MAX_STARTS = 20

_OBJECT = re.compile(r'\{\s*"')


@lru_cache(maxsize=64)
def compile_path(path: str) -> Any:
    import jsonpath_rfc9535 as jsonpath

    environment = jsonpath.JSONPathEnvironment()
    # These two run a backtracking engine on the spec's pattern.
    del environment.function_extensions["match"], environment.function_extensions["search"]
    rooted = path if path.startswith("$") else f"${path}" if path.startswith((".", "[")) else f"$.{path}"
    try:
        return environment.compile(rooted)
    except (jsonpath.JSONPathError, ValueError, OverflowError, RecursionError) as error:
        raise UserError(f"the JSON path `{shorten(path, 60)}` is not valid: {_reason(error)}") from error


@lru_cache(maxsize=64)
def compile_schema(schema: str) -> Any:
    import jsonschema_rs

    outside: list[str] = []

    def refuse(address: str) -> NoReturn:
        outside.append(address)
        raise ValueError(address)

    try:
        parsed = json.loads(schema)
        if not isinstance(parsed, dict | bool):
            raise ValueError("expected a map such as {type: object}")
        return jsonschema_rs.validator_for(parsed, retriever=refuse, pattern_options=jsonschema_rs.RegexOptions())
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        if outside:
            cause = f"the schema refers to `{shorten(outside[0], 80)}`, and nothing is fetched. Put it under `$defs`"
            raise UserError(cause) from error
        raise UserError(f"the JSON schema is not valid: {_reason(error)}") from error


def examine(check: Json, text: str, *, in_prose: bool) -> Mark | str:
    """The mark for the last code block that is JSON, or else for the whole text. A string says why there is none."""
    spans = [*(reversed(_code_blocks(text)) if in_prose else ()), Span(0, len(text))]
    if in_prose and check != Json():
        # The question is what the JSON says, so it may stand in a sentence.
        spans += [Span(start.start(), text.rfind("}") + 1) for start in islice(_OBJECT.finditer(text), MAX_STARTS)]
    first_fault = ""
    for span in spans:
        try:
            value = json.loads(span.of(text).removeprefix("\ufeff"), parse_constant=_not_json)
        except (ValueError, RecursionError) as error:
            first_fault = first_fault or f"not valid JSON: {_reason(error)}"
            continue
        try:
            return Mark(*_hold(check, value), span)
        except (ValueError, OverflowError, RecursionError) as error:
            return f"the JSON cannot be checked: {_reason(error)}"
    return first_fault


def _hold(check: Json, value: Any) -> tuple[bool, str]:
    values = _select(check.path, value) if check.path else [value]
    subject = f"`{check.path}`" if check.path else "the JSON"
    if not values:
        return False, f"nothing at {subject}"
    if check.schema is not None:
        for item in values:
            for fault in compile_schema(check.schema).iter_errors(item):
                place = "".join(f"/{step}" for step in fault.instance_path) or "the top"
                return False, f"{subject} breaks the schema at {shorten(place, 60)}: {_reason(fault)}"
    if check.equals is not None:
        wanted = json.loads(check.equals)
        shown = shorten(check.equals, 60)
        if any(_same(item, wanted, check.tolerance) for item in values):
            return True, f"{subject} equals {shown}"
        return False, f"{subject} is {shorten(json.dumps(values[0], ensure_ascii=False), 60)}, not {shown}"
    if check.schema is not None:
        return True, f"{subject} fits the schema"
    return True, f"found {subject}" if check.path else "valid JSON"


def _select(path: str, value: Any) -> list[Any]:
    from jsonpath_rfc9535 import JSONPathError

    try:
        return list(compile_path(path).find(value).values())
    except JSONPathError as error:
        raise ValueError(str(error)) from error


def _same(found: Any, wanted: Any, tolerance: float) -> bool:
    """As JSON sees it: 1 equals 1.0, and true equals neither."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_same(found[key], wanted[key], tolerance) for key in found)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(_same(a, b, tolerance) for a, b in zip(found, wanted, strict=True))
    if type(found) in (int, float) and type(wanted) in (int, float):
        return within(found, wanted, tolerance) if tolerance else bool(found == wanted)
    return type(found) is type(wanted) and found == wanted


def _code_blocks(text: str) -> list[Span]:
    blocks: list[Span] = []
    opened: int | None = None
    offset = 0
    for line in text.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            if opened is not None:
                blocks.append(Span(opened, offset))
            opened = offset + len(line) + 1 if opened is None else None
        offset += len(line) + 1
    return blocks


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"JSON has no {word}")


def _reason(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "nested too deeply"
    return shorten(str(error).partition("\n")[0], 140)
