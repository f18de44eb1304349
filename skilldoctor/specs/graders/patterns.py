"""Users' patterns, on RE2: no pattern and no answer can make a search hang."""

import re
from functools import lru_cache
from typing import Any

from skilldoctor.skill.spans import Span
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import shorten

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)", re.DOTALL)
_UNSUPPORTED = (
    (re.compile(r"\(\?<?[=!]"), "look-around. Write two assertions instead, or use `not_pattern`"),
    (re.compile(r"\\[1-9k]|\(\?P="), "back-references"),
)


class BeyondRe2(UserError):
    """The pattern may be sound for a backtracking engine."""


@lru_cache(maxsize=256)
def compile_pattern(source: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile("(?ims)" + _ESCAPE.sub(_in_re2_spelling, _encodable(source)), options)
    except re2.error as error:
        said = error.args[0]
        reason = (said.decode(errors="replace") if isinstance(said, bytes) else str(said)).replace("(?ims)", "")
        fault = f"the pattern `{shorten(source, 60)}` is not valid"
        for sign, feature in _UNSUPPORTED:
            if sign.match(reason.partition(": ")[2]) or (reason.endswith(("(?<", "(?P")) and sign.search(source)):
                raise BeyondRe2(f"{fault}: patterns run on RE2, which has no {feature}") from error
        raise UserError(f"{fault}: {shorten(reason, 140)}") from error


def search(source: str, text: str) -> Span | None:
    match = compile_pattern(source).search(_encodable(text))
    return Span(*match.span()) if match else None


def match_ends(source: str, text: str) -> list[int]:
    return [match.end() for match in compile_pattern(source).finditer(_encodable(text))]


def _in_re2_spelling(escape: re.Match[str]) -> str:
    """Most patterns were written for Python or JavaScript, which spell two escapes in another way."""
    if escape[1]:
        return rf"\x{{{escape[1]}}}"
    return r"\z" if escape[0] == r"\Z" else escape[0]


def _encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)
