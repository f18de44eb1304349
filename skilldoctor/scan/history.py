"""Each scored version of a skill or a library, and what changed from one to the next."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from skilldoctor.checks.outline import outline
from skilldoctor.checks.security.redact import redact
from skilldoctor.config import Settings
from skilldoctor.proposals.log import ProposalEvent, events
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.store.database import optional_state
from skilldoctor.store.journal import Journal
from skilldoctor.store.keys import place_key
from skilldoctor.triggers.past_rates import PastRates, past_rates
from skilldoctor.util.text import printable

KEPT_VERSIONS = 200
KEPT_LIBRARY_STATES = 50
ALERT_DROP = 10


@dataclass(frozen=True)
class SavedFinding:
    """A finding without its line, which moves with every edit."""

    rule: str
    severity: str
    file: str
    message: str


@dataclass(frozen=True)
class ScoredVersion:
    """One scored version of a skill."""

    at: float
    hash: str
    score: int
    grade: str
    gate_passed: bool
    pillars: dict[str, float | None]
    findings: tuple[SavedFinding, ...]
    description: str | None = None
    """With secrets masked. Release 0.1 did not keep it."""


@dataclass(frozen=True)
class LibraryState:
    """The score and grade of each skill at one time, by its path within the library."""

    at: float
    skills: dict[str, tuple[int, str]]


_VERSIONS = Journal("versions/1", ScoredVersion, KEPT_VERSIONS)
_LIBRARIES = Journal("libraries/1", LibraryState, KEPT_LIBRARY_STATES)


@dataclass(frozen=True)
class HistoryStep:
    """A version, with the change in score and the findings that came and went since the one before."""

    version: ScoredVersion
    change: int | None = None
    came: tuple[SavedFinding, ...] = ()
    went: tuple[SavedFinding, ...] = ()
    reworded: tuple[str, str] | None = None
    """The description before and after, if it changed."""

    @property
    def alert(self) -> bool:
        return (self.change or 0) < -ALERT_DROP


@dataclass(frozen=True)
class History:
    """A skill's versions, oldest first, and its accepts and undos."""

    steps: tuple[HistoryStep, ...] = ()
    events: tuple[ProposalEvent, ...] = ()
    rates: tuple[PastRates, ...] = ()

    @property
    def scores(self) -> list[int]:
        return [step.version.score for step in self.steps]


@dataclass(frozen=True)
class LibraryStep:
    """A state of a library, with what changed since the one before."""

    state: LibraryState
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    moved: tuple[tuple[str, tuple[int, str], tuple[int, str]], ...] = ()
    """Skills whose grade changed, or whose score fell far: the path, before and after."""

    @property
    def mean(self) -> float:
        return sum(score for score, _ in self.state.skills.values()) / max(1, len(self.state.skills))

    @property
    def alerts(self) -> list[str]:
        return [name for name, old, new in self.moved if old[0] - new[0] > ALERT_DROP]


def record(scored: Iterable[tuple[Scorecard, Settings]]) -> None:
    """Add each scorecard to its skill's history. A state folder that cannot be written never fails a check."""
    cards = {
        _key(card.skill.path, settings, card.rubric): card for card, settings in scored if _is_recorded(card, settings)
    }
    with optional_state():
        last = {key: (version.hash, version.score) for key, version in _VERSIONS.newest(cards).items()}
        if new := {
            key: _version(card) for key, card in cards.items() if last.get(key) != (card.skill.hash, card.score)
        }:
            _VERSIONS.append(new, lambda old, new: (old.hash, old.score) == (new.hash, new.score))


def record_library(root: Path, cards: Sequence[Scorecard], settings: Settings) -> None:
    if all(_is_recorded(card, settings) for card in cards):
        names = (printable(Path(os.path.relpath(card.skill.path, root)).as_posix()) for card in cards)
        state = LibraryState(time.time(), {n: (card.score, card.grade) for n, card in zip(names, cards, strict=True)})
        with optional_state():
            _LIBRARIES.append({_key(root, settings): state}, lambda old, new: old.skills == new.skills)


def history_of(skill: Path, settings: Settings) -> History:
    versions = _VERSIONS.read(_key(skill, settings))
    later = (
        HistoryStep(new, new.score - old.score, _only_in(new, old), _only_in(old, new), _reworded(old, new))
        for old, new in pairwise(versions)
    )
    return History((*map(HistoryStep, versions[:1]), *later), tuple(events(skill)), tuple(past_rates(skill)))


def library_history(root: Path, settings: Settings) -> list[LibraryStep]:
    states = _LIBRARIES.read(_key(root, settings))
    return [*map(LibraryStep, states[:1]), *(_library_step(old, new) for old, new in pairwise(states))]


def _library_step(before: LibraryState, after: LibraryState) -> LibraryStep:
    old, new = before.skills, after.skills
    both = ((name, old[name], new[name]) for name in new if name in old)
    moved = tuple((name, was, now) for name, was, now in both if was[1] != now[1] or was[0] - now[0] > ALERT_DROP)
    return LibraryStep(after, tuple(sorted(new.keys() - old)), tuple(sorted(old.keys() - new)), moved)


def _reworded(old: ScoredVersion, new: ScoredVersion) -> tuple[str, str] | None:
    known = old.description is not None and new.description is not None and old.description != new.description
    return (old.description or "", new.description or "") if known else None


def _only_in(ours: ScoredVersion, theirs: ScoredVersion) -> tuple[SavedFinding, ...]:
    """The findings that only ours has. A message can change with a count in it, and still be the same finding."""
    left = list(theirs.findings)
    unmatched = []
    for found in ours.findings:
        if found in left:
            left.remove(found)
        else:
            unmatched.append(found)
    reworded = Counter((found.rule, found.file) for found in left)
    new = []
    for found in unmatched:
        reworded[found.rule, found.file] -= 1
        if reworded[found.rule, found.file] < 0:
            new.append(found)
    return tuple(new)


def _is_recorded(card: Scorecard, settings: Settings) -> bool:
    return card.skill.origin is None and not settings.only


def _key(path: Path, settings: Settings, rubric_id: str | None = None) -> str:
    """Scores from different rubrics or for different hosts are not one trend. How a rubric was named is no matter."""
    rubric_id = rubric_id or load_rubric(settings.rubric).id
    return place_key(path, rubric_id, settings.skill_type or "", *sorted(settings.hosts))


def _version(card: Scorecard) -> ScoredVersion:
    findings = tuple(
        SavedFinding(f.rule, f.severity.value, printable(f.file), printable(f.message)) for f in card.findings
    )
    pillars = {pillar.id: pillar.score for pillar in card.pillars}
    return ScoredVersion(
        time.time(),
        card.skill.hash,
        card.score,
        card.grade,
        card.gate_passed,
        pillars,
        findings,
        printable(redact(outline(card.skill).description)),
    )
