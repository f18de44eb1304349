"""The content words of a text, and how much each one says."""

from skilldoctor.matching.tokens import tokens


def stems(text: str) -> list[str]:
    """Content stems in order, without stop words or numbers. Chinese, Japanese and Korean come as character pairs."""
    return [token.stem for token in tokens(text)]
