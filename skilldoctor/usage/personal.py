"""What in a real prompt looks personal. A spec is often published with its skill."""

import re

from skilldoctor.util.text import in_words

_KINDS = {
    "an email address": r"[\w.+-]{1,64}@[\w-]+\.[A-Za-z]{2,}",
    "a phone, card or account number": r"(?<![\w.-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ ()-]{0,2}\d){8,18}(?![\w-])"
    r"|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}\b",
    "a path with a user's name": r"(?:/home/|/Users/|\\Users\\)[\w.-]+",
    "a web address": r"https?://\S",
    "an IP address": r"\b(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}\b",
    "a secret, now masked": r"\*{8}",
}
_PASTED_LINES = 6
# A skill's scan leaves these alone, since a document gives examples. In a prompt they are likely to be real.
_NAMED_SECRET = re.compile(
    r"""((?:pass(?:word|wd|phrase|code|wort)|pwd|secret|token|api[ _-]?key|密码|パスワード|пароль)\w{0,20}["']?"""
    r"""(?: is:? | ?[=:：] ?)["'`]?)([^\s"'`]{4,})""",
    re.IGNORECASE,
)
_CARD = re.compile(r"(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\w-])")


def mask_typed_secrets(prompt: str) -> str:
    """Mask a password or a card number that someone typed into a request."""

    def named(found: re.Match[str]) -> str:
        is_word = found[2].rstrip(".,;:!?)").isalpha() and "=" not in found[1]
        return found[0] if is_word else found[1] + "*" * max(8, len(found[2]))

    def card(found: re.Match[str]) -> str:
        digits = [int(each) for each in reversed(found[0]) if each.isdigit()]
        luhn = sum(sum(divmod(digit * (1 + at % 2), 10)) for at, digit in enumerate(digits))
        return found[0] if luhn % 10 else "*" * len(found[0])

    return _CARD.sub(card, _NAMED_SECRET.sub(named, prompt))


def personal_warning(prompt: str) -> str | None:
    """What was found, in words. People's names and street addresses cannot be told from other words."""
    found = [kind for kind, pattern in _KINDS.items() if re.search(pattern, prompt)]
    found += ["pasted text"] * (prompt.count("\n") >= _PASTED_LINES)
    return f"it holds {in_words(found)}, and a spec is often published" if found else None
