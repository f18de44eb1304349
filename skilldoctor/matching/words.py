"""The content words of a text, and how much each one says."""

from skilldoctor.matching.model import shipped_model
from skilldoctor.matching.tokens import tokens


def stems(text: str) -> list[str]:
    """Content stems in order, without stop words or numbers. Chinese, Japanese and Korean come as character pairs."""
    return [token.stem for token in tokens(text)]


def weight(stem: str) -> float:
    """Rarity among skills and prompts: about 0.3 for "code", and 1 for a word that hardly anyone uses."""
    return shipped_model().rarity.get(stem, 1.0)
