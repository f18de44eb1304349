"""Finding a quote in a skill's files, as the model was shown them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from skilldoctor.checks.rules.layout import is_text
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import printable

MIN_WORDS = 3
_MIN_LETTERS = 10

_WIDE = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_WIDE}]|[^\W_{_WIDE}]+")
_GAP = re.compile(r"\.{3,}|…|\*{4,}|\[(?:redacted|masked)\]", re.IGNORECASE)
_PLACE = re.compile(r"\A\s*(?:[\w./-]+\.\w+(?::\d+|,? line \d+)?|line \d+):\s+", re.IGNORECASE)


@dataclass(frozen=True)
class Quote:
    text: str
    file: str
    line: int


def shown(file: File) -> str:
    """Secrets are masked, and lines stay where they were."""
    return printable(redact(file.text.replace("\r\n", "\n")))


def is_trivial(quote: str) -> bool:
    """A word or two stands in any text. Two characters of Chinese or Japanese count as one word."""
    longest = max((_words(part) for part in _GAP.split(quote)), key=len)
    wide = sum(bool(re.match(f"[{_WIDE}]", word)) for word in longest)
    return len(longest) - wide / 2 < MIN_WORDS or sum(map(len, longest)) + wide < _MIN_LETTERS


class Sources:
    """Only the words and their order have to match. Models change spacing, case, punctuation and markup."""

    def __init__(self, skill: Skill) -> None:
        self._files = [_Words(file) for file in skill.files if is_text(file)]

    def find(self, quote: str) -> Quote | None:
        for text in dict.fromkeys([quote, _PLACE.sub("", quote), quote.replace("\\n", "\n")]):
            parts = [f" {' '.join(words)} " for part in _GAP.split(text) if (words := _words(part))]
            for file in self._files if parts else ():
                if line := file.line_of(parts):
                    return Quote(text, file.path, line)
        return None


class _Words:
    def __init__(self, file: File) -> None:
        self._file = file
        self.path = file.path

    @cached_property
    def _text(self) -> str:
        return _folded(shown(self._file))

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(_WORD.findall(self._text))} "

    def line_of(self, parts: list[str]) -> int | None:
        """Where the first part starts, if the others follow it."""
        places: list[int] = []
        position = 0
        for part in parts:
            if (found := self._joined.find(part, position)) < 0:
                return None
            places.append(found)
            position = found + len(part) - 1
        before = self._joined.count(" ", 0, places[0])
        first = next(word for index, word in enumerate(_WORD.finditer(self._text)) if index == before)
        return self._text.count("\n", 0, first.start()) + 1


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(text: str) -> list[str]:
    return _WORD.findall(_folded(text))
