"""Assertions and their deterministic graders: the same answer always gets the same result, with no model call."""

import bisect
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NoReturn

import re2

from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span
from skilldoctor.util.errors import UserError
from skilldoctor.util.json_reply import find_json
from skilldoctor.util.text import shorten

# A number further than this from its label belongs to something else.
LABEL_REACH = 60

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)", re.DOTALL)
_UNSUPPORTED = (
    (re.compile(r"\(\?<?[=!]"), "look-around. Write two assertions instead, or use `not_pattern`"),
    (re.compile(r"\\[1-9k]|\(\?P="), "back-references"),
)

# Each character becomes one character, so that spans stay true.
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
_NUMBER = re.compile(
    r"""
    (?P<sign>(?<![\w)%-])[-−–][$€£]?)?
    (?<![A-Za-z_0-9])(?<![0-9]\.)                           # not the 7 of chr7, nor the 3 of 1.2.3
    (?P<digits>[1-9][0-9]{0,2}(?:(?:,|\{,\}|[\u202f\u2009])[0-9]{3}(?![0-9]))++(?:\.[0-9]+)?
        | [0-9]++(?:\.[0-9]+)? | (?<!\.)\.[0-9]+)
    (?: [eE](?P<e>[-+−–]?[0-9]{1,3})
        | [ ]?(?:[x×*·]|\\times|\\cdot)[ ]?10
          (?: (?:\^|\*\*)[({]?(?P<caret>[-+−–]?[0-9]{1,3})[)}]? | (?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}) )
    )?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Pattern:
    """An RE2 pattern, found anywhere. Case is ignored and `.` crosses lines, unless it begins with `(?-i)` or so."""

    source: str


@dataclass(frozen=True)
class Contains:
    """Text found anywhere, whatever its case."""

    text: str


@dataclass(frozen=True)
class Number:
    """A number in the text, within `tolerance` of `value`."""

    value: float
    tolerance: float = 0.0
    after: str | None = None
    """A pattern for the label that the number follows. Without one, any number in the text will do."""


@dataclass(frozen=True)
class Json:
    """Valid JSON, and what else is asked of it. Values are kept as JSON text, so that a case stays hashable."""

    path: str | None = None
    equals: str | None = None
    schema: str | None = None
    tolerance: float = 0.0


@dataclass(frozen=True)
class Exists:
    """The assertion's file was written."""


Matcher = Pattern | Contains | Number | Json | Exists


@dataclass(frozen=True)
class Assertion:
    """One thing that is asked of an answer."""

    desc: str
    check: Matcher | None = None
    """None when `desc` is all there is, for a model to judge."""
    negated: bool = False
    file: str | None = None
    """A name or a glob: look at the files that the run wrote, and not at its reply."""
    required: bool = False
    """When this one fails, the case fails, whatever the others say."""

    @property
    def judged(self) -> bool:
        return self.check is None


@dataclass(frozen=True)
class AssertionResult:
    """Whether an answer met an assertion, and why."""

    passed: bool
    detail: str
    """What was or was not found. It may quote the answer."""
    span: Span | None = None
    """Where in the reply."""


def validate(check: Matcher) -> None:
    """Raise UserError now for whatever would stop `grade` after the runs were paid for."""
    match check:
        case Pattern(source) | Number(after=str(source)):
            _compile_pattern(source)
        case Json(path=path, schema=schema):
            if path is not None:
                _compile_path(path)
            if schema is not None:
                _compile_schema(schema)


def grade(assertion: Assertion, reply: str, files: Sequence[File] = ()) -> AssertionResult:
    """Grade a reply, or the files that the run wrote. A judged assertion is for a model, and must not come here."""
    check = assertion.check
    if check is None:
        raise ValueError(f"a model must judge this assertion: {assertion.desc}")
    if assertion.file is None:
        return _grade_text(check, assertion.negated, reply, in_prose=True)
    named = [file for file in files if _is_named(file.path, assertion.file)]
    if not named:
        # A file that was never written does not pass for being free of something.
        return AssertionResult(
            assertion.negated and isinstance(check, Exists), f"no file `{assertion.file}` was written"
        )
    marks = [_grade_file(check, assertion.negated, file) for file in named]
    # One file is enough to have something, and one is enough to spoil its absence.
    return next((mark for mark in marks if mark.passed != assertion.negated), marks[0])


def _is_named(path: str, name: str) -> bool:
    """A name with no folder matches in any folder."""
    name = name.removeprefix("./")
    spellings = (path,) if "/" in name else (path, path.rpartition("/")[2])
    globs = (name, name.replace("**/", ""))
    return name in spellings or any(fnmatchcase(spelling, glob) for spelling in spellings for glob in globs)


def _grade_file(check: Matcher, negated: bool, file: File) -> AssertionResult:
    if isinstance(check, Exists):
        return AssertionResult(not negated, f"`{file.path}` was written")
    if file.problem:
        return AssertionResult(False, f"{file.path}: {file.problem}")
    mark = _grade_text(check, negated, file.text, in_prose=False)
    return AssertionResult(mark.passed, f"{file.path}: {mark.detail}")


def _grade_text(check: Matcher, negated: bool, text: str, *, in_prose: bool) -> AssertionResult:
    match check:
        case Pattern(source):
            mark = _found(text, search(source, text), f"nothing matches `{shorten(source, 60)}`")
        case Contains(wanted):
            hit = re.search(re.escape(wanted), text, re.IGNORECASE)
            mark = _found(text, Span(*hit.span()) if hit else None, f'"{shorten(wanted, 60)}" does not appear')
        case Number():
            mark = _number(check, text)
        case Json():
            return _grade_json(check, negated, text, in_prose=in_prose)
        case Exists():
            raise ValueError("only a file can exist")
    return replace(mark, passed=mark.passed != negated)


def _found(text: str, span: Span | None, otherwise: str) -> AssertionResult:
    return (
        AssertionResult(True, f'found "{shorten(span.of(text), 60)}"', span)
        if span
        else AssertionResult(False, otherwise)
    )


def _number(check: Number, text: str) -> AssertionResult:
    found = list(_numbers_in(text))
    if check.after is not None:
        starts = [span.start for _, span in found]
        labels = _compile_pattern(check.after).finditer(_encodable(text))
        following = ((label.end(), bisect.bisect_left(starts, label.end())) for label in labels)
        found = [found[at] for end, at in following if at < len(starts) and starts[at] - end <= LABEL_REACH]
    if not found:
        return AssertionResult(
            False, f"no number follows `{shorten(check.after, 60)}`" if check.after else "there is no number"
        )
    value, span = min(found, key=lambda number: abs(number[0] - check.value))
    written = shorten(span.of(text), 60)
    if _is_within(value, check.value, check.tolerance):
        return AssertionResult(True, f"found {written}", span)
    wanted = f"{check.value:.12g} ± {check.tolerance:g}" if check.tolerance else f"{check.value:.12g}"
    return AssertionResult(False, f"wanted {wanted}; the nearest is {written}", span)


class UnsupportedPattern(UserError):
    """The pattern needs a feature that RE2 lacks. It may be sound for a backtracking engine."""


@lru_cache(maxsize=256)
def _compile_pattern(source: str) -> Any:
    """Compile a user's pattern on RE2, where no pattern and no answer can make a search hang."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile("(?ims)" + _ESCAPE.sub(_in_re2_spelling, _encodable(source)), options)
    except re2.error as error:
        message = error.args[0]
        reason = (message.decode(errors="replace") if isinstance(message, bytes) else str(message)).replace(
            "(?ims)", ""
        )
        invalid = f"the pattern `{shorten(source, 60)}` is not valid"
        for sign, feature in _UNSUPPORTED:
            if sign.match(reason.partition(": ")[2]) or (reason.endswith(("(?<", "(?P")) and sign.search(source)):
                raise UnsupportedPattern(f"{invalid}: patterns run on RE2, which has no {feature}") from error
        raise UserError(f"{invalid}: {shorten(reason, 140)}") from error


def search(source: str, text: str) -> Span | None:
    match = _compile_pattern(source).search(_encodable(text))
    return Span(*match.span()) if match else None


def _in_re2_spelling(escape: re.Match[str]) -> str:
    """Most patterns were written for Python or JavaScript, which spell two escapes in another way."""
    if escape[1]:
        return rf"\x{{{escape[1]}}}"
    return r"\z" if escape[0] == r"\Z" else escape[0]


def _encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def _numbers_in(text: str) -> Iterator[tuple[float, Span]]:
    """The numbers in prose, in the ways that models write them."""
    for match in _NUMBER.finditer(text):
        digits = re.sub(r"[^0-9.]", "", match["digits"])
        exponent = (match["e"] or match["caret"] or match["raised"] or "0").translate(_PLAIN_DIGITS)
        yield float(f"{'-' if match['sign'] else ''}{digits}e{exponent}"), Span(*match.span())


def _is_within(found: float, wanted: float, tolerance: float) -> bool:
    """Whether two numbers are close enough. The limit is inside, though 0.4 - 0.3 is a hair over 0.1 in floats."""
    return math.isclose(found, wanted, rel_tol=1e-12, abs_tol=tolerance * (1 + 1e-9))


@lru_cache(maxsize=64)
def _compile_path(path: str) -> Any:
    import jsonpath_rfc9535 as jsonpath  # 40 ms, and few specs have a path.

    environment = jsonpath.JSONPathEnvironment()
    # These two run a backtracking engine on the spec's pattern.
    del environment.function_extensions["match"], environment.function_extensions["search"]
    rooted = path if path.startswith("$") else f"${path}" if path.startswith((".", "[")) else f"$.{path}"
    try:
        return environment.compile(rooted)
    except (jsonpath.JSONPathError, ValueError, OverflowError, RecursionError) as error:
        raise UserError(f"the JSON path `{shorten(path, 60)}` is not valid: {_reason(error)}") from error


@lru_cache(maxsize=64)
def _compile_schema(schema: str) -> Any:
    import jsonschema_rs  # 20 ms, and few specs have a schema.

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


def _grade_json(check: Json, negated: bool, text: str, *, in_prose: bool) -> AssertionResult:
    only_validity = check == Json()
    try:
        # When the question is what the JSON says, it may stand in a sentence.
        value, start, end = find_json(text, in_blocks=in_prose, in_sentence=in_prose and not only_validity)
    except (ValueError, RecursionError) as error:
        return AssertionResult(negated and only_validity, f"not valid JSON: {_reason(error)}")
    try:
        passed, detail = _check_json(check, value)
    except (ValueError, OverflowError, RecursionError) as error:
        return AssertionResult(negated and only_validity, f"the JSON cannot be checked: {_reason(error)}")
    return AssertionResult(passed != negated, detail, Span(start, end))


def _check_json(check: Json, value: Any) -> tuple[bool, str]:
    values = _select(check.path, value) if check.path else [value]
    subject = f"`{check.path}`" if check.path else "the JSON"
    if not values:
        return False, f"nothing at {subject}"
    if check.schema is not None:
        for item in values:
            for fault in _compile_schema(check.schema).iter_errors(item):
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
    from jsonpath_rfc9535 import JSONPathError  # Late, as above.

    try:
        return list(_compile_path(path).find(value).values())
    except JSONPathError as error:
        raise ValueError(str(error)) from error


def _same(found: Any, wanted: Any, tolerance: float) -> bool:
    """As JSON sees it: 1 equals 1.0, and true equals neither."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_same(found[key], wanted[key], tolerance) for key in found)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(_same(a, b, tolerance) for a, b in zip(found, wanted, strict=True))
    if type(found) in (int, float) and type(wanted) in (int, float):
        return _is_within(found, wanted, tolerance) if tolerance else bool(found == wanted)
    return type(found) is type(wanted) and found == wanted


def _reason(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "nested too deeply"
    return shorten(str(error).partition("\n")[0], 140)
