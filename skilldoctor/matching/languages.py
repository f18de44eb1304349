"""Telling whether two texts are in different languages, and which whole word a pair of characters is part of."""

import re
import unicodedata
from collections import Counter

from skilldoctor.matching.tokens import ENGLISH_STOP_WORDS, STOP_WORDS

_WORD = re.compile(r"[^\W\d_]+")
_KANA = re.compile("[\u3041-\u30fa]")
_HAN = "[\u3400-\u9fff]"
_RUN = re.compile(f"[\u30a1-\u30fa\u30fc\uff66-\uff9f]+|[\uac00-\ud7af]+|{_HAN}+")
_SCRIPTS = {"CJK": "Han", "HIRAGANA": "Han", "KATAKANA": "Han", "HALFWIDTH": "Han", "KATAKANA-HIRAGANA": "Han"}
_LEAST_LETTERS = 4
_MOST_CHARACTERS = 2000


def differ_in_language(prompt: str, description: str) -> bool:
    """Whether the description has nothing in the prompt's language. In doubt, they do not differ."""
    asked, offered = _languages(prompt), _languages(description)
    # English words turn up in requests of every language.
    asked = asked - {"English", "Latin"} or asked
    if "Latin" in asked | offered and all(each & {"Latin", "English", "not English"} for each in (asked, offered)):
        return False
    return bool(asked and offered) and asked.isdisjoint(offered)


def _languages(text: str) -> set[str]:
    """The scripts in a text. Japanese is told by its kana, and English by its small words."""
    text = text[:_MOST_CHARACTERS]
    names = (unicodedata.name(char, "LATIN").partition(" ")[0] for char in text if char.isalpha() and char > "\u024f")
    letters = Counter(_SCRIPTS.get(name, name) for name in names)
    found = {script for script, count in letters.items() if count >= _LEAST_LETTERS} - {"LATIN"}
    if "Han" in found and _KANA.search(text):
        found = found - {"Han"} | {"Japanese"}
    words = [word for word in _WORD.findall(text.casefold()) if word[0] <= "\u024f"]
    english = sum(word in ENGLISH_STOP_WORDS and len(word) > 1 for word in words)
    other = sum(word not in ENGLISH_STOP_WORDS and (word in STOP_WORDS or not word.isascii()) for word in words)
    if english >= 2 or (english and not other and not found):
        found.add("English")
    if other >= 2 and 3 * other > english:
        found.add("not English")
    return found or ({"Latin"} if words else set())


def word_around(text: str, start: int, end: int) -> str | None:
    """The typed word that holds a pair of characters, if the script shows where that word begins and ends."""
    run = next((run[0] for run in _RUN.finditer(text) if run.start() <= start and end <= run.end()), "")
    # Kana set off the words of Japanese. Nothing does so in Chinese.
    if re.match(_HAN, run) and len(run) > (4 if _KANA.search(text) else 2):
        return None
    return run if len(run) > 1 else None
