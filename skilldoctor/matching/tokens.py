"""Text as a list of stemmed words. Nothing here depends on the fitted model.

A glossary and a list of synonyms let a prompt meet a description in another language, or in other words.
"""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

# Scripts whose words are not set apart by spaces (or, in Korean, carry their particles): read as pairs of characters.
UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])"
_TOKEN = re.compile(rf"([{UNSPACED}]+)|{_LETTER}+(?:['’]{_LETTER}+)?(?:\+\+|(?<=\b[cCfF])#)?")
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
# The stemmer's time grows with the word, and a longer one is a hash or a blob.
_LONGEST_WORD = 40

_STOP_LIST = """
a about above after again all also am an and any anything are as at be because been before being below between both
but by can cannot could did do does doing down during e each eg either else etc even ever every few for from further
g get got had has have having he her here him his how i ie if in into is it its itself just let like may me might
more most much must my need needs no nor not now of off on once one only onto or other our ours out over own per
please really s same shall she should so some something such t than that the their them then there these they thing
things this those through to too under until up upon us use used user users uses using very via vs want wants was we
were what when whenever where whether which while who whom whose why will with within without would yet you your
ain't aren't can't couldn't didn't doesn't don't dont hasn't haven't isn't shouldn't wasn't won't wouldn't
ask asked asking asks help hey hi ok okay say says thanks
"""
# Spanish, Portuguese, French, German and Russian, less the words that mean something in English or to a programmer.
_OTHER_STOP_LIST = """
al como con cuando de el en es esta este la las lo los mi para por que se su un una y
ao da das em meu minha na não ou quando um uma
au aux avec ce cette dans des du est et il je le les ma mes mon ne pas pour quand qui sur une à
auf aus bitte das dem den der die ein eine einem einen einer für ich im ist mein meine mir nicht oder und von wenn zu
а бы в во вот все для до же за и из или к как когда ли мне мой мы на не но о от по при с то у что это этот я
"""
ENGLISH_STOP_WORDS = frozenset(_STOP_LIST.split())
STOP_WORDS = ENGLISH_STOP_WORDS | frozenset(_OTHER_STOP_LIST.split())


class Token(NamedTuple):
    """A content word: its stem, and its place in the text."""

    stem: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """The content words of a text in order, each with its place in the text."""
    found = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match[1]:
            for at in range(start, max(start + 1, end - 1)):
                pair = text[at : min(at + 2, end)]
                # Hiragana alone is nearly always grammar.
                if not _HIRAGANA.fullmatch(pair):
                    found.append(Token(unicodedata.normalize("NFKC", pair), at, at + len(pair)))
        elif stem := _stem(match[0][:_LONGEST_WORD]):
            found.append(Token(stem, start, end))
    return found


def stem_set(text: str) -> frozenset[str]:
    return frozenset(token.stem for token in tokens(text))


@lru_cache(maxsize=50_000)
def _stem(typed: str) -> str:
    """The stem of a word, or nothing for a stop word or a number."""
    word = unicodedata.normalize("NFKC", typed).casefold().replace("’", "'")
    if word in STOP_WORDS:
        return ""
    head, _, tail = word.partition("'")
    word = tail if len(head) == 1 and len(tail) > 2 else head  # l'agent, agent's
    if word in STOP_WORDS or word.isdigit():
        return ""
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("russian" if _CYRILLIC.match(word) else "english").stemWord(word))


_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")


def terms(text: str) -> list[Token]:
    """Like `tokens`, but an everyday Chinese, Japanese or Korean word has its English stem."""
    if not _UNSPACED_LETTER.search(text):
        return tokens(text)
    pattern, english = _glossary()
    known = [Token(t.stem, *word.span()) for word in pattern.finditer(text) for t in tokens(english[word[0]])]
    # Blanks keep every other token's place. A character left alone between two words is nearly always grammar.
    rest = tokens(pattern.sub(lambda word: " " * len(word[0]), text))
    return sorted(known + [t for t in rest if len(t.stem) > 1 or not is_unspaced(t.stem)], key=lambda t: t.start)


def is_unspaced(stem: str) -> bool:
    """Whether the stem is in a script that is read as pairs of characters."""
    return bool(_UNSPACED_LETTER.match(stem))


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


def stems(text: str) -> list[str]:
    """Content stems in order, without stop words or numbers. Chinese, Japanese and Korean come as character pairs."""
    return [token.stem for token in tokens(text)]
