"""Two short word lists that let a prompt meet a description in other words, or in another language."""

import re
from functools import cache
from pathlib import Path

from skilldoctor.matching.tokens import UNSPACED, Token, stem_set, tokens

_UNSPACED = re.compile(f"[{UNSPACED}]")


def terms(text: str) -> list[Token]:
    """Like `tokens`, but an everyday Chinese, Japanese or Korean word has its English stem."""
    if not _UNSPACED.search(text):
        return tokens(text)
    pattern, english = _glossary()
    known = [Token(t.stem, *word.span()) for word in pattern.finditer(text) for t in tokens(english[word[0]])]
    # Blanks keep every other token's place. A character left alone between two words is nearly always grammar.
    rest = tokens(pattern.sub(lambda word: " " * len(word[0]), text))
    return sorted(known + [t for t in rest if len(t.stem) > 1 or not is_unspaced(t.stem)], key=lambda t: t.start)


def is_unspaced(stem: str) -> bool:
    return bool(_UNSPACED.match(stem))


@cache
def synonyms() -> dict[str, set[str]]:
    """For a stem, the stems that often stand for it."""
    table: dict[str, set[str]] = {}
    for line in _lines("synonyms.txt"):
        group = stem_set(line)
        for stem in group:
            table.setdefault(stem, set()).update(group)
    return table


@cache
def _glossary() -> tuple[re.Pattern[str], dict[str, str]]:
    english = {word: row[0] for row in map(str.split, _lines("glossary.txt")) for word in row[1:]}
    return re.compile("|".join(sorted(english, key=len, reverse=True))), english


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
