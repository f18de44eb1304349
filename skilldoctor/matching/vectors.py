"""Sparse vectors of stems and of their fragments."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

Vector = dict[str, float]


def stem_vector(stems: Iterable[str], rarity: Mapping[str, float]) -> Vector:
    return {stem: rarity.get(stem, 1.0) * (1 + math.log(count)) for stem, count in Counter(stems).items()}


def fragment_vector(stems: Mapping[str, float]) -> Vector:
    """Spread each stem's weight over its fragments, so that typos, compounds and cognates still meet."""
    vector: Vector = {}
    for stem, weight in stems.items():
        parts = fragments(stem)
        share = weight / math.sqrt(len(parts))
        for part in parts:
            vector[part] = vector.get(part, 0.0) + share
    return vector


@lru_cache(maxsize=20_000)
def fragments(stem: str) -> tuple[str, ...]:
    if stem[0] >= "\u3041":
        return (stem, *stem)
    padded = f" {stem} "
    return tuple(padded[at : at + 4] for at in range(max(1, len(padded) - 3)))


def unit(vector: Vector, slack: float = 0.0) -> Vector:
    """Scale to length 1. With slack a short vector stays shorter, so that saying less is no way to match better."""
    length = math.hypot(slack, *vector.values())
    return {key: value / length for key, value in vector.items()}


def dot(a: Vector, b: Vector) -> float:
    # A set's order changes from run to run, and only an exact sum does not depend on it.
    return math.fsum([a[key] * b[key] for key in a.keys() & b.keys()])
