"""A short sketch of a text that survives renaming and reformatting, for finding copies.

Leaderboards store these sketches, so a change to how they are made is a change of that file's format.
"""

import heapq
import re
import string
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from zlib import crc32

from skilldoctor.skill.snapshot import Skill

SIZE = 64
NEAR_COPY = 0.75

_FEWEST_RUNS = 12
_RUN = 4
_KEYS, _TEXTS_PER_KEY, _CANDIDATES = 24, 16, 4
_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->", re.DOTALL)
_LIST_NUMBER = re.compile(r"\n[ \t]*+\d{1,3}[.)](?= )")
_TYPOGRAPHY = re.compile("[\u00a0-\u00bf\u2000-\u206f\u3000-\u303f\ufeff\uff01-\uff0f\uff1a-\uff1f]")
_WIDE = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])")


@dataclass(frozen=True)
class Fingerprint:
    """The smallest hashes of a text's four-word runs, in order."""

    hashes: tuple[int, ...]

    def likeness(self, other: "Fingerprint") -> float:
        """Estimates the share of all runs that both texts have."""
        ours, theirs = set(self.hashes), set(other.hashes)
        sample = sorted(ours | theirs)[:SIZE]
        return len(ours.intersection(theirs, sample)) / len(sample) if sample else 0.0


class FingerprintIndex:
    """Finds the fingerprints that may be like a given one, in a time that does not grow with their number."""

    def __init__(self) -> None:
        self._holders: dict[int, list[int]] = {}

    def add(self, number: int, own: Fingerprint) -> None:
        for value in own.hashes[:_KEYS]:
            self._holders.setdefault(value, []).append(number)

    def near(self, own: Fingerprint, without: Collection[int] = ()) -> list[int]:
        """The likeliest matches first. A run that many texts share is a template's, so only its last few count."""
        shared = Counter(n for value in own.hashes[:_KEYS] for n in self._holders.get(value, ())[-_TEXTS_PER_KEY:])
        return [number for number, _ in shared.most_common(_CANDIDATES + len(without)) if number not in without]


def sketch(text: str) -> Fingerprint:
    text = _LIST_NUMBER.sub(" ", "\n" + text.lower())
    text = _COMMENT.sub(" ", text) if "<!--" in text else text
    if not text.isascii():
        text = " ".join(_WIDE.split(_TYPOGRAPHY.sub(" ", text)))
    words = text.encode("utf-8", "replace").translate(_SPACES).split()
    runs = list(set(map(crc32, map(b" ".join, zip(*(words[start:] for start in range(_RUN)), strict=False)))))
    heapq.heapify(runs)  # `nsmallest` loops in Python, and is slower.
    return Fingerprint(tuple(heapq.heappop(runs) for _ in range(min(SIZE, len(runs)))))


def fingerprint(skill: Skill) -> Fingerprint:
    """The sketch of a skill's body. Empty for one that is too short to tell."""
    made = sketch(skill.main.body)
    return made if len(made.hashes) >= _FEWEST_RUNS else Fingerprint(())


def copies(prints: Sequence[Fingerprint]) -> list[list[int]]:
    """Groups of near-copies, by index."""
    groups: dict[int, list[int]] = {}
    leaders = FingerprintIndex()
    for number, own in enumerate(prints):
        leader = next((each for each in leaders.near(own) if own.likeness(prints[each]) >= NEAR_COPY), number)
        groups.setdefault(leader, []).append(number)
        if leader == number:
            leaders.add(number, own)
    return [group for group in groups.values() if len(group) > 1]
