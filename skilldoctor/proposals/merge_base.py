"""Finding, by content, the SKILL.md that a proposal with no record was made from.

A base that is too new drops the author's later edits, and one that is too old puts back what the proposal removed on
purpose. So the less there is to tie an earlier version to the proposal, the more closely it has to match.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from skilldoctor.proposals.autofix import autofix
from skilldoctor.proposals.merge import Conflict, carry_over, with_endings_of, without_description
from skilldoctor.skill.snapshot import PROPOSAL_SUFFIX, Skill
from skilldoctor.sources.git import Checkout, checkout_around

_TOKEN = re.compile(r"(?:\w+|\S)\s*")
_NAME = re.compile(rb"^name:[ \t\"']*([^\r\n\"']*)", re.MULTILINE)
# Two edits may both add a shorter line, such as a code fence, by chance.
_SHORTEST_TELLING_LINE = 10

_WordPairs = Counter[tuple[str, str]]


@dataclass(frozen=True)
class _GitVersions:
    """The versions of a SKILL.md in git, each list newest first."""

    beside: tuple[bytes, ...] = ()
    """In each commit that wrote the proposal."""
    just_before: tuple[bytes, ...] = ()
    """In the parents of those commits, since one commit may hold both the proposal and a later edit."""
    every: tuple[bytes, ...] = ()


def find_base(
    skill: Skill, proposed: bytes, last_here: bytes | None, stored: Callable[[], Iterable[bytes]]
) -> bytes | None:
    """`last_here` is the base of what was last staged in this folder, and `stored` gives those of every record.

    None when nothing shows the proposal to be older than the file as it is now.
    """
    proposal = _Proposal(skill, proposed)
    # That record may be of an earlier proposal, which was deleted or applied by hand.
    recorded = proposal.versions([last_here] if last_here and proposal.predates_edits_to(last_here) else [])
    if recorded and proposal.distance(recorded[0]) == 0:
        return recorded[0]
    git = _git_versions(skill)
    tied = [*recorded, *proposal.versions(git.beside)]
    # The first of equals wins, so a version that is tied to the proposal beats the present file.
    candidates = [*filter(proposal.resembles, tied), skill.main.data]
    if proposal.distance(skill.main.data) > 0:
        candidates += filter(proposal.could_come_from, proposal.earlier([*git.just_before, *stored()]))
        candidates += filter(proposal.is_a_fix_of, proposal.earlier(git.every))
    base = min(candidates, key=proposal.distance)
    return base if base != skill.main.data or base in recorded else None


class _Proposal:
    """A proposal's text, to compare with versions of its skill."""

    def __init__(self, skill: Skill, data: bytes) -> None:
        self._skill, self._data = skill, data
        self._pairs = self._word_pairs(data)
        self._shared_with_file = _lines(data) & _lines(skill.main.data)

    def versions(self, found: Iterable[bytes]) -> list[bytes]:
        """With the proposal's line endings. A version that equals the proposal is its aim, not its base."""
        versions = dict.fromkeys(with_endings_of(self._data, each) for each in found)
        now = self._skill.main.data
        return [now if each == with_endings_of(each, now) else each for each in versions if each != self._data]

    def predates_edits_to(self, version: bytes) -> bool:
        """It has none of the lines that the file has gained since that version."""
        return self._shared_with_file <= _lines(version)

    def earlier(self, found: Iterable[bytes]) -> list[bytes]:
        """The texts that are versions of this skill, and whose later edits the proposal lacks."""
        names = (None, _name(self._data), _name(self._skill.main.data))
        return self.versions(each for each in found if _name(each) in names and self.predates_edits_to(each))

    def distance(self, version: bytes) -> int:
        """How many pairs of adjacent words differ. The description is left out, as any proposal may replace it."""
        pairs = self._word_pairs(version)
        return (pairs - self._pairs).total() + (self._pairs - pairs).total()

    def resembles(self, version: bytes) -> bool:
        """They share half of the shorter text, which a trim does and a text written afresh does not."""
        pairs = self._word_pairs(version)
        return 2 * (pairs & self._pairs).total() >= min(pairs.total(), self._pairs.total())

    def is_a_fix_of(self, version: bytes) -> bool:
        """It is that version with another description, or with the mechanical repair."""
        if self.distance(version) == 0:
            return True
        mended = autofix(self._skill.with_source(version))
        return mended is not None and mended.skill.main.data == self._data

    def could_come_from(self, version: bytes) -> bool:
        """A mere likeness may save an edit, but is no ground for refusing the proposal."""
        try:
            carry_over(version, self._data, self._skill)
        except Conflict:
            return self.is_a_fix_of(version)
        return self.resembles(version)

    def _word_pairs(self, data: bytes) -> _WordPairs:
        text = "".join(without_description(self._skill.with_source(data))).replace("\r\n", "\n")
        return Counter(pairwise(["", *_TOKEN.findall(text), ""]))


def _name(data: bytes) -> bytes | None:
    found = _NAME.search(data)
    return found[1].strip() if found else None


def _lines(data: bytes) -> set[bytes]:
    return {text for line in data.splitlines() if len(text := line.strip()) >= _SHORTEST_TELLING_LINE}


def _git_versions(skill: Skill) -> _GitVersions:
    # A proposal lies beside a linked SKILL.md, and the text's history is where the link leads.
    file = Path(os.path.realpath(skill.file))
    checkout = checkout_around(file.parent)
    return _versions_in(checkout, file.relative_to(checkout.root).as_posix()) if checkout else _GitVersions()


@lru_cache(maxsize=16)
def _versions_in(checkout: Checkout, path: str) -> _GitVersions:
    """Cached, because the app asks again at every save."""
    written = []
    for change in checkout.changes(path + PROPOSAL_SUFFIX):
        if change.status == "D" or not change.path.endswith(PROPOSAL_SUFFIX):
            break
        written.append((change.commit, change.path.removesuffix(PROPOSAL_SUFFIX)))
        if change.status in "AC":
            break  # Anything older was another proposal.
    every = [f"{checkout.head}:{path}", *(f"{change.commit}:{change.path}" for change in checkout.changes(path))]
    return _GitVersions(
        tuple(checkout.read([f"{commit}:{file}" for commit, file in written])),
        tuple(checkout.read([f"{commit}^:{file}" for commit, file in written])),
        tuple(checkout.read(every)),
    )
