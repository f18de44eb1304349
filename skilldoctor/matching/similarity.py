"""How alike two texts are, by the rare words that they share."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from skilldoctor.matching.model import shipped_model
from skilldoctor.matching.tokens import stems


def rarity(stem: str) -> float:
    """Rarity among skills and prompts: about 0.3 for "code", and 1 for a word that hardly anyone uses."""
    return shipped_model().rarity.get(stem, 1.0)


def similarity(a: str, b: str) -> float:
    """The cosine of the texts' stems, weighted by rarity: 0 with no content word in common, 1 for the same words."""
    return cosine(_read(a), _read(b))


def cosine(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    # A set's order changes from run to run, and only an exact sum does not depend on it.
    return min(1.0, round(math.fsum([one[stem] * other[stem] for stem in one.keys() & other.keys()]), 9))


# Large enough to compare every pair of a big library without reading a description twice.
@lru_cache(maxsize=4096)
def _read(text: str) -> dict[str, float]:
    return vector(stems(text))


def vector(content: Iterable[str]) -> dict[str, float]:
    """The stems, weighted by rarity and count, at unit length."""
    weights = {stem: rarity(stem) * (1 + math.log(count)) for stem, count in Counter(content).items()}
    length = math.hypot(*weights.values())
    return {stem: value / length for stem, value in weights.items()}
