"""Carrying a proposal over to a file that its author has edited since. Their edit always survives."""

import difflib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from skilldoctor.checks.autofix import autofix
from skilldoctor.checks.editing import with_description
from skilldoctor.skill.snapshot import PROPOSAL_SUFFIX, Skill
from skilldoctor.sources.git import Checkout, checkout_around
from skilldoctor.util.errors import UserError

_TOKEN = re.compile(r"(?:\w+|\S)\s*")
_NAME = re.compile(rb"^name:[ \t\"']*([^\r\n\"']*)", re.MULTILINE)
# Two edits may both add a shorter line, such as a code fence, by chance.
_SHORTEST_TELLING_LINE = 10
_WordPairs = Counter[tuple[str, str]]


class _Change(NamedTuple):
    start: int
    end: int
    """Lines of the common ancestor, counted from 0; the end is exclusive."""
    text: bytes


class MergeConflict(UserError):
    """A change cannot be carried over without losing an edit of the author's."""


def carry_over(old: bytes, new: bytes, current: Skill) -> bytes:
    """Make the change from `old` to `new` in the skill as it is now."""
    if with_endings_of(old, new) == new and with_endings_of(current.main.data, old) != old:
        # A checkout may have changed every line ending, which is no edit of any line.
        old, new = with_endings_of(current.main.data, old), with_endings_of(current.main.data, new)
    if current.main.data in (old, new):
        return new
    before, after = current.with_source(old), current.with_source(new)
    if _written(before) != _written(after) and current.description not in (before.description, after.description):
        field = current.frontmatter.get("description")
        raise MergeConflict("you have edited the description since", current.file, field.line if field else None)
    try:
        merged = current.with_source(_merge_lines(old, new, current))
    except MergeConflict:
        # The same line may differ only in its ending or its quotes.
        if _without_description(before) != _without_description(after):
            raise
        if before.description != after.description == current.description:
            return current.main.data
        return with_description(current, after.description).main.data
    if merged.frontmatter.error and not (current.frontmatter.error or after.frontmatter.error):
        raise MergeConflict("the frontmatter would not be valid, given what you have edited since", current.file)
    return merged.main.data


def with_endings_of(model: bytes, data: bytes) -> bytes:
    """`data` with the line endings of `model`, if each of them has only one kind."""
    ours, theirs = _ending(data), _ending(model)
    return data.replace(ours, theirs) if ours and theirs else data


def _ending(data: bytes) -> bytes | None:
    if b"\0" in data or b"\n" not in data:  # In UTF-16 a line ending is other bytes.
        return None
    return {0: b"\n", data.count(b"\n"): b"\r\n"}.get(data.count(b"\r\n"))


def _written(skill: Skill) -> str | None:
    field = skill.frontmatter.get("description")
    return field.span.of(skill.main.text) if field else None


def _without_description(skill: Skill) -> tuple[str, str]:
    """The text before the description's value, and the text after it."""
    field, text = skill.frontmatter.get("description"), skill.main.text
    return (text[: field.span.start], text[field.span.end :]) if field else (text, "")


def _merge_lines(old: bytes, new: bytes, current: Skill) -> bytes:
    base = old.splitlines(keepends=True)
    merged: list[bytes] = []
    last = _Change(-1, 0, b"")
    for change in sorted(_changes(base, new) | _changes(base, current.main.data)):
        # Two changes that start at one place have no right order.
        if change.start < last.end or change.start == last.start:
            raise MergeConflict("you have edited the same lines since", current.file, change.start + 1)
        merged += [*base[last.end : change.start], change.text]
        last = change
    return b"".join([*merged, *base[last.end :]])


def _changes(base: list[bytes], changed: bytes) -> set[_Change]:
    lines = changed.splitlines(keepends=True)
    opcodes = difflib.SequenceMatcher(None, base, lines).get_opcodes()
    return {_Change(a, b, b"".join(lines[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"}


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
    """Find, by content, the SKILL.md that a proposal with no record was made from.

    A base that is too new drops the author's later edits, and one that is too old puts back what the proposal removed
    on purpose. So the less there is to tie an earlier version to the proposal, the more closely it has to match.

    `last_here` is the base of what was last staged in this folder, and `stored` gives those of every record.
    Returns None when nothing shows the proposal to be older than the file as it is now.
    """
    proposal = _ProposalText(skill, proposed)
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


class _ProposalText:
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
        fixed = autofix(self._skill.with_source(version))
        return fixed is not None and fixed.skill.main.data == self._data

    def could_come_from(self, version: bytes) -> bool:
        """A mere likeness may save an edit, but is no ground for refusing the proposal."""
        try:
            carry_over(version, self._data, self._skill)
        except MergeConflict:
            return self.is_a_fix_of(version)
        return self.resembles(version)

    def _word_pairs(self, data: bytes) -> _WordPairs:
        text = "".join(_without_description(self._skill.with_source(data))).replace("\r\n", "\n")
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
