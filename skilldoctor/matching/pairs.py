"""The pairs of a library's skills that are most alike, found without comparing every skill with every other."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.similarity import rarity
from skilldoctor.matching.tokens import terms

Vector = dict[str, float]

_NAME_WEIGHT = 0.15
# A skill that resembles many others says less by resembling one more.
_HUB_WEIGHT, _HUB_NEIGHBOURS = 0.4, 5
_WORDS_LOOKED_UP = 24
_SKILLS_PER_WORD = 30
_CANDIDATES = 24
_RARE, _MOST_SHARED, _SHARE_OF_FIRST = 0.5, 6, 0.25


@dataclass(frozen=True)
class Likeness:
    """How alike two entries are."""

    words: float
    """The cosine of their words, from 0 to 1."""
    rank: float
    """For ordering only. It also counts their names, and discounts skills that resemble everything."""


class LibraryWords:
    """A library's entries as vectors, in which a word weighs less the more of the library uses it."""

    def __init__(self, entries: Sequence[ListingEntry]) -> None:
        counts = [_words(f"{entry.name.replace('-', ' ')} {entry.description}") for entry in entries]
        self._weights = {stem: weight * math.sqrt(rarity(stem)) for stem, weight in _weights(counts).items()}
        self._tails = [_tails(entry.description) for entry in entries]
        self._unseen = math.log(1 + len(entries)) + 1
        self.vectors = [self._vector(each) for each in counts]
        grams = [_grams(entry.name) for entry in entries]
        weights = _weights(grams)
        self._names = [_unit({gram: weights[gram] for gram in each}) for each in grams]
        users = defaultdict(list)
        for index, vector in enumerate(self.vectors):
            for stem, weight in vector.items():
                users[stem].append((weight, index))
        self._users = {stem: heapq.nlargest(_SKILLS_PER_WORD, each) for stem, each in users.items()}
        self.nearest = [self._closest(vector, _CANDIDATES, but=index) for index, vector in enumerate(self.vectors)]
        """For each entry, the closest others with their cosines, closest first."""
        self._hubs = [sum(list(each.values())[:_HUB_NEIGHBOURS]) / _HUB_NEIGHBOURS for each in self.nearest]

    def likeness(self, first: int, second: int) -> Likeness:
        words, names = (_dot(each[first], each[second]) for each in (self.vectors, self._names))
        hubs = self._hubs[first] + self._hubs[second]
        return Likeness(min(1.0, words), words + _NAME_WEIGHT * names - _HUB_WEIGHT * hubs)

    def closest_to(self, request: str, most: int) -> dict[int, float]:
        """The entries that share the most with a request, with their cosines."""
        return self._closest(self._vector(_words(request[:2000])), most)

    def shared_stems(self, first: int, second: int) -> frozenset[str]:
        """The few words that say the most about what two entries have in common. Everyday words say nothing."""
        one, other = self.vectors[first], self.vectors[second]
        both = (one.keys() & other.keys()) - self._tails[first] - self._tails[second]
        products = {stem: one[stem] * other[stem] for stem in both if rarity(stem) >= _RARE}
        telling = sorted(products, key=lambda stem: (-products[stem], stem))[:_MOST_SHARED]
        return frozenset(stem for stem in telling if products[stem] >= _SHARE_OF_FIRST * products[telling[0]])

    def _vector(self, counts: Counter[str]) -> Vector:
        return _unit({s: (1 + math.log(n)) * self._weights.get(s, self._unseen) for s, n in counts.items()})

    def _closest(self, vector: Vector, most: int, but: int | None = None) -> dict[int, float]:
        partial: defaultdict[int, float] = defaultdict(float)
        known = (stem for stem in vector if len(self._users.get(stem, ())) > (but is not None))
        for stem in heapq.nlargest(_WORDS_LOOKED_UP, known, key=vector.__getitem__):
            own = vector[stem]
            for weight, index in self._users[stem]:
                partial[index] += own * weight
        partial.pop(-1 if but is None else but, None)
        exact = {
            index: _dot(vector, self.vectors[index]) for index in heapq.nlargest(most, partial, key=partial.__getitem__)
        }
        return dict(sorted(exact.items(), key=lambda item: (-item[1], item[0])))


def _words(text: str) -> Counter[str]:
    return Counter(token.stem for token in terms(text))


def _tails(text: str) -> set[str]:
    """The words that only end a compound with an everyday word, as "grade" does in "production-grade"."""
    found = terms(text) if "-" in text else []
    ends = {b for a, b in pairwise(found) if text[a.end : b.start] == "-" and rarity(a.stem) < _RARE}
    return {each.stem for each in ends} - {each.stem for each in found if each not in ends}


def _grams(name: str) -> Counter[str]:
    """Runs of four letters, since a name may run its words together."""
    words = (f" {word} " for word in re.findall(r"[^\W_]+", name.lower()))
    return Counter(word[at : at + 4] for word in words for at in range(max(1, len(word) - 3)))


def _weights(documents: Sequence[Counter[str]]) -> Vector:
    used = Counter(key for document in documents for key in document)
    return {key: math.log((1 + len(documents)) / (1 + count)) + 1 for key, count in used.items()}


def _unit(weights: Mapping[str, float]) -> Vector:
    length = math.hypot(*weights.values()) or 1
    return {key: weight / length for key, weight in weights.items()}


def _dot(one: Vector, other: Vector) -> float:
    return math.fsum([one[key] * other[key] for key in one.keys() & other.keys()])
