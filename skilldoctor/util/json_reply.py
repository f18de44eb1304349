"""JSON as chat models return it: among prose, in fences, with smart quotes, comments and trailing commas."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

_MOST_FALSE_STARTS = 500

# A quotation mark closes a string only where JSON could go on, so one inside the string needs no escape.
_GOES_ON = r"""(?=\s*+(?::|[}\]]\s*(?:[,}\]`]|$)|,?\s*+//|,\s*+(?:["“”'‘{\[}\]]|\w++\s*+:\s*+["“”'‘{\[\d]|\Z)))"""
_TOKEN = re.compile(
    rf"""(?<![\w"”'’])(?:["“”](?P<double>(?:\\.|[^\\]){{0,4000}}?)["“”]|['‘](?P<single>(?:\\.|[^\\]){{0,4000}}?)['’])"""
    rf"{_GOES_ON}|(?P<dropped>(?<!:)//[^\n]*|,(?=\s*+(?://[^\n]*+\s*+)?[}}\]]))"
    r"|\b(?P<constant>None|True|False)\b|\b(?P<key>[A-Za-z_][\w.]{0,100}+)(?=:)"
    # Passing over what follows a string that never ends keeps the search for its end from being repeated.
    r"""|(?<![\w"”'’])(?P<unclosed>["“”'‘][^\n]{0,200})""",
    re.DOTALL | re.MULTILINE,
)
_CONSTANTS = {"None": "null", "True": "true", "False": "false"}
_OPENING = re.compile(r"""\{(?=\s*+(?:["“”'‘]|[\w.]++:|//))|\[(?=\s*+\{)""")
_DECODER = json.JSONDecoder(strict=False)


def readings(text: str) -> Iterator[list[Any]]:
    """The objects and lists in the text: first as written, then with the usual slips mended."""
    yield list(_values(text))
    text = text.replace("\xa0", " ")  # A web page indents with these.
    if opening := _OPENING.search(text):
        yield list(_values(_TOKEN.sub(_mended, text[opening.start() :])))


def _values(text: str) -> Iterator[Any]:
    position = 0
    for _ in range(_MOST_FALSE_STARTS):
        with contextlib.suppress(ValueError, RecursionError):
            while opening := _OPENING.search(text, position):
                position = opening.end()
                value, position = _DECODER.raw_decode(text, opening.start())
                yield value
            return


def _mended(token: re.Match[str]) -> str:
    if token.lastgroup in ("double", "single"):
        return '"' + re.sub(r'(?s)\\.|"', _escaped, token[token.lastgroup]) + '"'
    if token.lastgroup == "key":
        return f'"{token[0]}"'
    return token["unclosed"] or _CONSTANTS.get(token[0], "")


def _escaped(found: re.Match[str]) -> str:
    """An escape that JSON does not have, such as `\\_`, is Markdown's."""
    return '\\"' if found[0] == '"' else found[0] if found[0][1] in '"\\/bfnrtu' else found[0][1]
