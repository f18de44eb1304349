"""Keeping secrets out of every output."""

import re
from collections.abc import Iterable
from functools import cached_property

from skilldoctor.checks.security.scanned_files import text_files
from skilldoctor.checks.security.secrets import Certainty, Secret, find_secrets, secrets_in
from skilldoctor.skill.snapshot import Skill

_VISIBLE = re.compile(r"\S")
# A recovery phrase is made of ordinary words, so it takes more of it to be recognised.
_FRAGMENT, _FRAGMENT_OF_WORDS = 8, 14
_MAX_REMEMBERED = 200_000


def redact(text: str) -> str:
    """Mask each secret in place. Lines and columns stay where they were.

    Redact a whole text before cutting it: a line from the middle of a private key cannot be recognised by itself.
    """
    # A mask ends a word, which can lay bare a secret that was joined to the one before.
    while spans := sorted(secret.span for secret in find_secrets(text)):
        pieces, position = [], 0
        for span in spans:
            start, end = max(span.start, position), max(span.end, position)
            pieces += [text[position:start], _VISIBLE.sub("*", text[start:end])]
            position = end
        masked = "".join(pieces) + text[position:]
        if masked == text:
            break
        text = masked
    return text


class Redactor:
    """Masks secrets in messages, also those that a rule has cut or reshaped until only their source gives them away."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = values

    @classmethod
    def of_skill(cls, skill: Skill) -> "Redactor":
        return cls(value for file in text_files(skill) for value in _values(file.text, secrets_in(file)))

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Redactor":
        return cls(value for text in texts for value in _values(text, find_secrets(text)))

    def __call__(self, message: str) -> str:
        message = redact(message)
        if not self._fragments:
            return message
        letters, folded = list(message), _folded(message)
        for width in (_FRAGMENT, _FRAGMENT_OF_WORDS):
            for start in range(len(message) - width + 1):
                if folded[start : start + width] in self._fragments:
                    letters[start : start + width] = _VISIBLE.sub("*", message[start : start + width])
        return "".join(letters)

    @cached_property
    def _fragments(self) -> set[str]:
        fragments: set[str] = set()
        for value in self._values:
            width = _FRAGMENT_OF_WORDS if re.match(r"[a-z]+\W", value) and " " in value else _FRAGMENT
            value = _folded(" ".join(value[:_MAX_REMEMBERED].split()))
            fragments.update(value[start : start + width] for start in range(len(value) - width + 1))
            if len(fragments) > _MAX_REMEMBERED:
                break
        return fragments


def _values(text: str, secrets: Iterable[Secret]) -> list[str]:
    return [secret.span.of(text) for secret in secrets if secret.certainty is not Certainty.SAMPLE]


def _folded(text: str) -> str:
    """As a name or an anchor would spell it, and of the same length."""
    return text.encode("ascii", "replace").decode().lower().replace("-", " ")
