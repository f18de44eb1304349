"""A short sketch of a text that survives renaming and reformatting, for finding copies."""

import heapq
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from skilldoctor.skill.snapshot import Skill

SIZE = 64
NEAR_COPY = 0.75

_FEWEST_RUNS = 12
_RUN = 4
_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->", re.DOTALL)
_WIDE = re.compile("([\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af])")


@dataclass(frozen=True)
class Fingerprint:
    """The smallest hashes of the body's four-word runs. Empty for a body too short to tell."""

    hashes: tuple[int, ...]

    def likeness(self, other: "Fingerprint") -> float:
        """Estimates the share of all runs that both texts have."""
        ours, theirs = set(self.hashes), set(other.hashes)
        sample = sorted(ours | theirs)[:SIZE]
        return sum(value in ours and value in theirs for value in sample) / len(sample) if sample else 0.0


def fingerprint(skill: Skill) -> Fingerprint:
    if known := skill.fact(Fingerprint):
        return known
    body = skill.main.body.lower()
    body = _COMMENT.sub(" ", body) if "<!--" in body else body
    if len(body.encode()) > 1.5 * len(body):
        body = _WIDE.sub(r" \1 ", body)
    words = body.encode().translate(_SPACES).split()
    runs = set(map(crc32, map(b" ".join, zip(*(words[start:] for start in range(_RUN)), strict=False))))
    return Fingerprint(tuple(heapq.nsmallest(SIZE, runs)) if len(runs) >= _FEWEST_RUNS else ())


def copies(prints: Sequence[Fingerprint]) -> list[list[int]]:
    """Groups of near-copies, by index. Each text is compared only with the groups that it shares a hash with."""
    groups: dict[int, list[int]] = {}
    leaders: dict[int, list[int]] = {}
    for index, own in enumerate(prints):
        smallest = own.hashes[: SIZE // 8]
        near = dict.fromkeys(leader for value in smallest for leader in leaders.get(value, ())[-SIZE:])
        leader = next((each for each in near if own.likeness(prints[each]) >= NEAR_COPY), index)
        groups.setdefault(leader, []).append(index)
        for value in smallest if leader == index else ():
            leaders.setdefault(value, []).append(index)
    return [group for group in groups.values() if len(group) > 1]
