"""Telling a new version of an entry from a copy of another."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from skilldoctor.leaderboard.board import Board, BoardEntry
from skilldoctor.matching.fingerprint import NEAR_COPY, SIZE, Fingerprint, FingerprintIndex, sketch
from skilldoctor.skill.snapshot import Skill

# What JavaScript counts as white space, since SkillGauge's hashes were made there.
_SPACE = re.compile("[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]+")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class SimilarEntry:
    """An entry that a skill resembles, with its number on the board."""

    number: int
    entry: BoardEntry
    likeness: float


def content_hash(skill: Skill) -> str:
    """The hash of SKILL.md as SkillGauge computes it."""
    return hashlib.sha256(_squeezed(skill.main.text).encode()).hexdigest()


def content_sketch(skill: Skill, old_name: str = "", new_name: str = "") -> Fingerprint:
    """The body's fingerprint. One too short to fill it may be a template's, so the description counts as well."""
    body, description = (_renamed(text, old_name, new_name) for text in (skill.main.body, skill.description))
    return made if len((made := sketch(body)).hashes) == SIZE else sketch(f"{description}\n{body}")


class BoardIndex:
    """A board's entries by place, by hash and by sketch."""

    def __init__(self, board: Board) -> None:
        self._entries = board.entries
        self._by_source: dict[str, list[int]] = {}
        self._by_hash: dict[str, list[int]] = {}
        self._by_sketch = FingerprintIndex()
        self._unsketched: set[str] = set()
        for number in range(len(board.entries)):
            self.add(number)

    def add(self, number: int) -> None:
        """Index the entry with this number, which is new or has changed."""
        entry = self._entries[number]
        self._by_source.setdefault(entry.source or "", []).append(number)
        self._by_hash.setdefault((entry.hash or "").lower(), []).append(number)
        self._by_sketch.add(number, entry.sketch())
        if not entry.fingerprint:
            self._unsketched.add(_squeezed(entry.plain_name))

    def earlier(self, entry: BoardEntry) -> int | None:
        """The entry that this one is a new version of."""
        numbers = self._by_source.get(entry.source or "", ())
        return next((n for n in numbers if _key(self._entries[n]) == _key(entry)), None)

    def original(self, entry: BoardEntry, skill: Skill) -> SimilarEntry | None:
        """The entry from another place, under any rubric, that this one is most nearly a copy of."""
        own = (self._entries[number] for number in self._by_source.get(entry.source or "", ()))
        if any(each.hash == entry.hash for each in own):
            return None  # It was let in as it is, so whatever is like it came later.
        matches = (match for match in self._matches(entry, skill) if not _same_skill(match.entry, entry))
        best = max(matches, key=lambda match: match.likeness, default=None)
        return best if best and best.likeness >= NEAR_COPY else None

    def _matches(self, entry: BoardEntry, skill: Skill) -> Iterator[SimilarEntry]:
        for digest in (entry.hash or "", *self._hashes_under_other_names(entry, skill)):
            for number in self._by_hash.get(digest, ()):
                if (self._entries[number].hash or "").lower() == digest:
                    yield SimilarEntry(number, self._entries[number], 1.0)
        own = entry.sketch()
        for number in self._by_sketch.near(own, without=self._by_source.get(entry.source or "", ())):
            other = self._entries[number]
            likeness = own.likeness(theirs := other.sketch())
            if NEAR_COPY / 4 < likeness < 1:
                likeness = max(likeness, content_sketch(skill, entry.name, other.plain_name).likeness(theirs))
            yield SimilarEntry(number, other, likeness)

    def _hashes_under_other_names(self, entry: BoardEntry, skill: Skill) -> Iterator[str]:
        """SkillGauge kept only a hash, which covers the name. Putting each of its names back finds a renamed copy."""
        text, name = _squeezed(skill.main.text), _squeezed(entry.name)
        if self._unsketched and (found := re.search(f"name:[\"']?({re.escape(name[:_LONGEST_NAME])})", text)):
            before, after = text[: found.start(1)].encode(), text[found.end(1) :].encode()
            yield from (hashlib.sha256(before + other.encode() + after).hexdigest() for other in self._unsketched)


def _key(entry: BoardEntry) -> tuple[str | None, str]:
    return entry.source, entry.rubric


def _same_skill(listed: BoardEntry, new: BoardEntry) -> bool:
    if listed.source:
        return listed.source == new.source
    # SkillGauge names a repository without its owner, or else takes the folder below `skills` for it.
    homes = {
        new.repository,
        (new.repository or "").rpartition("/")[2],
        *re.findall("/skills/([^/]+)", new.source or ""),
    }
    return listed.plain_name == new.name and listed.repository in homes


def _renamed(text: str, old: str, new: str) -> str:
    """In titles and prose too, where `pdf-tools` is `PDF tools`."""
    words = re.findall(r"[^\W_]+", old[:_LONGEST_NAME])
    return re.sub(rf"(?i)\b{'[-_ ]?'.join(words)}\b", lambda _: new[:_LONGEST_NAME], text) if words else text


def _squeezed(text: str) -> str:
    """Without comments, white space and case."""
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start + 4)) >= 0:
        kept.append(text[at:start])
        at = end + 3
    return _SPACE.sub("", "".join([*kept, text[at:]])).lower().encode("utf-8", "replace").decode()
