"""Deterministic graders: the same answer always gets the same mark, and no model is called."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span
from skilldoctor.specs.graders import patterns, structured
from skilldoctor.specs.graders.assertion import Assertion, Check, Contains, Exists, Json, Mark, Number, Pattern
from skilldoctor.specs.graders.numbers import numbers_in, within
from skilldoctor.util.text import shorten

__all__ = ["Assertion", "Check", "Contains", "Exists", "Json", "Mark", "Number", "Pattern", "grade", "validate"]

# A number further than this from its label belongs to something else.
LABEL_REACH = 60


def validate(check: Check) -> None:
    """Raise UserError now for whatever would stop `grade` after the runs were paid for."""
    match check:
        case Pattern(source) | Number(after=str(source)):
            patterns.compile_pattern(source)
        case Json(path=path, schema=schema):
            if path is not None:
                structured.compile_path(path)
            if schema is not None:
                structured.compile_schema(schema)


def grade(assertion: Assertion, reply: str, files: Sequence[File] = ()) -> Mark:
    """Mark a reply, or the files that the run wrote. A judged assertion is for a model, and must not come here."""
    check = assertion.check
    if check is None:
        raise ValueError(f"a model must judge this assertion: {assertion.desc}")
    if assertion.file is None:
        return _grade_text(check, assertion.negated, reply, in_prose=True)
    named = [file for file in files if _is_named(file.path, assertion.file)]
    if not named:
        # A file that was never written does not pass for being free of something.
        return Mark(assertion.negated and isinstance(check, Exists), f"no file `{assertion.file}` was written")
    marks = [_grade_file(check, assertion.negated, file) for file in named]
    # One file is enough to have something, and one is enough to spoil its absence.
    return next((mark for mark in marks if mark.passed != assertion.negated), marks[0])


def _is_named(path: str, name: str) -> bool:
    """A name with no folder matches in any folder."""
    name = name.removeprefix("./")
    spellings = (path,) if "/" in name else (path, path.rpartition("/")[2])
    globs = (name, name.replace("**/", ""))
    return name in spellings or any(fnmatchcase(spelling, glob) for spelling in spellings for glob in globs)


def _grade_file(check: Check, negated: bool, file: File) -> Mark:
    if isinstance(check, Exists):
        return Mark(not negated, f"`{file.path}` was written")
    if file.problem:
        return Mark(False, f"{file.path}: {file.problem}")
    mark = _grade_text(check, negated, file.text, in_prose=False)
    return Mark(mark.passed, f"{file.path}: {mark.detail}")


def _grade_text(check: Check, negated: bool, text: str, *, in_prose: bool) -> Mark:
    match check:
        case Pattern(source):
            mark = _found(text, patterns.search(source, text), f"nothing matches `{shorten(source, 60)}`")
        case Contains(wanted):
            hit = re.search(re.escape(wanted), text, re.IGNORECASE)
            mark = _found(text, Span(*hit.span()) if hit else None, f'"{shorten(wanted, 60)}" does not appear')
        case Number():
            mark = _number(check, text)
        case Json():
            examined = structured.examine(check, text, in_prose=in_prose)
            if isinstance(examined, str):
                return Mark(negated and check == Json(), examined)
            mark = examined
        case Exists():
            raise ValueError("only a file can exist")
    return replace(mark, passed=mark.passed != negated)


def _found(text: str, span: Span | None, otherwise: str) -> Mark:
    return Mark(True, f'found "{shorten(span.of(text), 60)}"', span) if span else Mark(False, otherwise)


def _number(check: Number, text: str) -> Mark:
    found = list(numbers_in(text))
    if check.after is not None:
        starts = [span.start for _, span in found]
        following = ((end, bisect.bisect_left(starts, end)) for end in patterns.match_ends(check.after, text))
        found = [found[at] for end, at in following if at < len(starts) and starts[at] - end <= LABEL_REACH]
    if not found:
        return Mark(False, f"no number follows `{shorten(check.after, 60)}`" if check.after else "there is no number")
    value, span = min(found, key=lambda number: abs(number[0] - check.value))
    written = shorten(span.of(text), 60)
    if within(value, check.value, check.tolerance):
        return Mark(True, f"found {written}", span)
    wanted = f"{check.value:.12g} ± {check.tolerance:g}" if check.tolerance else f"{check.value:.12g}"
    return Mark(False, f"wanted {wanted}; the nearest is {written}", span)
