"""Keeping secrets out of every output."""

import re

from skilldoctor.checks.security.secrets import find_secrets

_VISIBLE = re.compile(r"\S")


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
