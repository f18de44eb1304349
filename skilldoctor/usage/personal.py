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
    "a masked secret": r"\*{8}",
}
_PASTED_LINES = 6


def personal_warning(prompt: str) -> str | None:
    """What was found, in words. People's names and street addresses cannot be told from other words."""
    found = [kind for kind, pattern in _KINDS.items() if re.search(pattern, prompt)]
    found += ["pasted text"] * (prompt.count("\n") >= _PASTED_LINES)
    return f"it holds {in_words(found)}, and a spec is often published" if found else None
