"""Finding the JSON in a model's reply: strictly with `find_json`, or with its slips repaired."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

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
_FENCE = re.compile(r"(?m)^[^\S\n]*+(?:```|~~~).*")
_CONSTANTS = {"None": "null", "True": "true", "False": "false"}
_OPENING = re.compile(r"""\{(?=\s*+(?:["“”'‘]|[\w.]++:|//))|\[(?=\s*+\{)""")


class JsonMatch(NamedTuple):
    """A JSON value, and the offsets in the reply between which it is written."""

    value: Any
    start: int
    end: int


def _reject_constant(word: str) -> NoReturn:
    raise ValueError(f"JSON has no {word}")


_STRICT = json.JSONDecoder(parse_constant=_reject_constant)
_LENIENT = json.JSONDecoder(strict=False)


def find_json(text: str, *, in_blocks: bool = True, in_sentence: bool = True) -> JsonMatch:
    """The one valid JSON value of a reply: its last code block that is JSON, all of it, or its last object or list.

    Nothing is repaired, and no part of a cut-off value is taken. Raises the first ValueError or RecursionError met.
    """
    errors = []
    for start, end in [*(reversed(_code_blocks(text)) if in_blocks else ()), (0, len(text))]:
        try:
            return JsonMatch(_STRICT.decode(text[start:end].removeprefix("\ufeff")), start, end)
        except (ValueError, RecursionError) as error:
            errors.append(error)
    if in_sentence and (matches := list(_scan(text, salvage=False))):
        rest = text[matches[-1].end :]
        if "}" not in rest and not _OPENING.search(rest):
            return matches[-1]
    raise errors[0]


def json_readings(text: str) -> Iterator[list[Any]]:
    """All objects and lists of a pasted reply: first as written, then with the usual slips repaired.

    Of a cut-off value, only the members that are whole are given.
    """
    yield [match.value for match in _scan(text, salvage=True)]
    text = text.replace("\xa0", " ")  # A web page indents with these.
    if opening := _OPENING.search(text):
        yield [match.value for match in _scan(_TOKEN.sub(_repaired, text[opening.start() :]), salvage=True)]


def _scan(text: str, *, salvage: bool) -> Iterator[JsonMatch]:
    """With `salvage`, the search goes on inside a broken value, and otherwise after the place where it breaks."""
    position = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (opening := _OPENING.search(text, position)):
        try:
            value, position = (_LENIENT if salvage else _STRICT).raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            false_starts += 1
            position = opening.end() if salvage else getattr(error, "pos", len(text))
        else:
            yield JsonMatch(value, opening.start(), position)


def _code_blocks(text: str) -> list[tuple[int, int]]:
    fences = list(_FENCE.finditer(text))
    return [(opening.end() + 1, closing.start()) for opening, closing in zip(fences[::2], fences[1::2], strict=False)]


def _repaired(token: re.Match[str]) -> str:
    if token.lastgroup in ("double", "single"):
        return '"' + re.sub(r'(?s)\\.|"', _escaped, token[token.lastgroup]) + '"'
    if token.lastgroup == "key":
        return f'"{token[0]}"'
    return token["unclosed"] or _CONSTANTS.get(token[0], "")


def _escaped(found: re.Match[str]) -> str:
    """An escape that JSON does not have, such as `\\_`, is Markdown's."""
    return '\\"' if found[0] == '"' else found[0] if found[0][1] in '"\\/bfnrtu' else found[0][1]
