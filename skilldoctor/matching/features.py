"""What the judge measures about a prompt and a skill. Fitting and the product both run this code."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.clauses import split_clauses
from skilldoctor.matching.tokens import tokens
from skilldoctor.matching.vectors import Vector, dot, fragment_vector, stem_vector, unit


@dataclass(frozen=True)
class Text:
    stems: Vector
    fragments: Vector
    pairs: frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Offer:
    name: Text
    purpose: Text
    exclusions: Text


def read_text(text: str, rarity: Mapping[str, float], slack: float = 0.0) -> Text:
    stems = [token.stem for token in tokens(text)]
    vector = stem_vector(stems, rarity)
    return Text(unit(vector, slack), unit(fragment_vector(vector), slack), frozenset(pairwise(stems)))


def read_offer(entry: Entry, rarity: Mapping[str, float]) -> Offer:
    clauses = split_clauses(entry.description)
    return Offer(
        read_text(entry.name, rarity),
        read_text(f"{entry.name} {clauses.purpose}", rarity, 3),
        read_text(" ".join(clauses.exclusions), rarity, 3),
    )


def closeness(prompt: Text, offer: Offer) -> float:
    return dot(prompt.fragments, offer.purpose.fragments)


def features(prompt: Text, offer: Offer, rival: float, crowded: bool) -> dict[str, float]:
    close = closeness(prompt, offer)
    return {
        "bias": 1.0,
        "close": math.sqrt(close),
        "name": dot(prompt.fragments, offer.name.fragments),
        "pairs": math.log1p(len(prompt.pairs & offer.purpose.pairs)),
        "excluded": sum(
            w * w for s, w in prompt.stems.items() if s in offer.exclusions.stems and s not in offer.purpose.stems
        )
        ** 0.5,
        "rival": math.sqrt(rival) * crowded,
        "crowded": crowded * math.sqrt(close),
    }
