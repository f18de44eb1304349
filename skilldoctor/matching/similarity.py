"""How alike two texts are."""

from functools import lru_cache

from skilldoctor.matching.model import shipped_model
from skilldoctor.matching.vectors import Vector, dot, stem_vector, unit
from skilldoctor.matching.words import stems


def similarity(a: str, b: str) -> float:
    """The cosine of the texts' stems, weighted by rarity: 0 with no content word in common, 1 for the same words."""
    return min(1.0, round(dot(_vector(a), _vector(b)), 9))


# Large enough to compare every pair of a big library without reading a description twice.
@lru_cache(maxsize=4096)
def _vector(text: str) -> Vector:
    return unit(stem_vector(stems(text), shipped_model().rarity))
