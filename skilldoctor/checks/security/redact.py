"""Keeping secrets out of every output."""

import re

_SECRET = re.compile(r"\b(sk-|ghp_|xox[bp]-|AKIA)([\w-]{16,})")


def redact(text: str) -> str:
    """Mask each secret in place. Lines and columns stay where they were."""
    return _SECRET.sub(lambda match: match[1] + "*" * len(match[2]), text)
