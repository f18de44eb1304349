"""Scoring one skill by its settings: the inputs, the outside facts, and the cache of scorecards."""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cache, cached_property
from pathlib import Path

import msgspec

from skilldoctor.checks.engine import RuleSelection
from skilldoctor.checks.outline import Outline, outline
from skilldoctor.checks.registry import all_rules
from skilldoctor.checks.rules.publishing.metadata import source_address
from skilldoctor.config import Settings
from skilldoctor.hosts.catalogue import host
from skilldoctor.scoring.metrics import NO_FACTS, Facts
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.schema import Rubric
from skilldoctor.scoring.scorecard import score
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.sources.git import checkout_around
from skilldoctor.sources.github import popularity
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError

_ON_GITHUB = re.compile(r"https://github\.com/([A-Za-z0-9-]+)/(\w[\w.-]*)", re.ASCII)


def facts_for(skill: Skill, rubric: Rubric, *, online: bool = False) -> Facts:
    """Look up the outside facts that the rubric measures, and nothing on the network unless `online`."""
    facts, today = NO_FACTS, datetime.now(UTC).date()
    if "freshness" in rubric.measures:
        facts = Facts(as_of=today, changed=last_commit(skill))
    if "fund_depth" in rubric.measures:
        from skilldoctor.bench.saved_results import measured_depth  # Late: it would add over 100 ms to `check`.

        with optional_state():
            facts = msgspec.structs.replace(facts, depth=measured_depth(skill))
    if online and rubric.measures & {"stars", "owner_repositories"} and (at := _ON_GITHUB.match(source_address(skill))):
        stars, repositories = popularity(at[1], at[2].removesuffix(".git"))
        facts = msgspec.structs.replace(facts, as_of=today, stars=stars, owner_repositories=repositories)
    return facts


def last_commit(skill: Skill) -> date | None:
    path = Path(os.path.realpath(skill.path))
    # A fetched skill has no history, and one that only seems to lie in a repository has none of its own.
    if skill.origin or (checkout := checkout_around(path)) is None:
        return None
    inside = path.relative_to(checkout.root).as_posix()
    with contextlib.suppress(OSError, UserError, ValueError, OverflowError):
        seconds, commit = checkout.run("rev-list", "-1", "--timestamp", checkout.head, "--", inside).decode().split()
        # Where a shallow clone's history ends, every file seems to have been added that day.
        if commit not in checkout.shallow:
            return datetime.fromtimestamp(int(seconds), UTC).date()
    return None


_NO_FILE = File(SKILL_FILE)


@dataclass(frozen=True)
class ScoringInput:
    """All that decides a scorecard."""

    skill: Skill
    settings: Settings
    rubric: Rubric
    facts: Facts

    @cached_property
    def key(self) -> str:
        """The scorecard's cache key. Scoring is a pure function of what goes into it, so no entry can go stale."""
        # The hash stands for the files. Every other field of the snapshot counts too.
        rest = replace(self.skill, main=_NO_FILE, others=(), origin=None)
        parts = (_code_version(), self.skill.hash, rest, self.settings, self.rubric.hash, self.facts)
        try:
            data = msgspec.json.encode(parts, enc_hook=ascii, order="deterministic")
        except UnicodeEncodeError:
            data = ascii(parts).encode()
        return hashlib.sha256(data).hexdigest()

    def card(self) -> Scorecard:
        selection, kind = selection_of(self.settings), self.settings.skill_type
        return score(self.skill, self.rubric, selection, self.settings.only, skill_type=kind, facts=self.facts)


def selection_of(settings: Settings) -> RuleSelection:
    """The rules and hosts that the settings select. An unknown name is an error."""
    if unknown := [name for name in settings.ignore if name not in all_rules()]:
        raise UserError(f"there is no rule named {unknown[0]} to ignore. `skilldoctor rules` lists them")
    return RuleSelection(tuple(host(name).id for name in settings.hosts), frozenset(settings.ignore))


def scoring_input(skill: Skill, settings: Settings, rubric: Rubric) -> ScoringInput:
    return ScoringInput(skill, settings, rubric, facts_for(skill, rubric))


def check_skill(skill: Skill, settings: Settings) -> Scorecard:
    return scoring_input(skill, settings, load_rubric(settings.rubric)).card()


@dataclass(frozen=True)
class _SavedCard:
    """A scorecard without its skill, which is on the disk."""

    card: Scorecard
    outline: Outline


_CARDS = KeyValueStore("cards/1", _SavedCard, limit=30_000, is_cache=True)


class CardCache:
    """Saved scorecards for one chunk of skills. A state folder that cannot be used costs time, and nothing else."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._saved: dict[str, _SavedCard] = {}
        self._new: dict[str, _SavedCard] = {}
        with contextlib.suppress(UserError):
            self._saved = _CARDS.get_many(keys) if keys else {}

    def card(self, scoring: ScoringInput) -> Scorecard:
        """The light scorecard, with the skill's outline as a fact. It is computed unless it was saved."""
        if saved := self._saved.get(scoring.key):
            return replace(saved.card, skill=scoring.skill).light(saved.outline)
        card, outlined = scoring.card(), outline(scoring.skill)
        if not card.children:  # They are snapshots of their own.
            self._new[scoring.key] = _SavedCard(replace(card, skill=Skill(Path(), _NO_FILE)), outlined)
        return card.light(outlined)

    def save(self) -> None:
        # A file name that is not valid Unicode cannot be stored.
        with contextlib.suppress(UserError, UnicodeEncodeError):
            if self._new:
                _CARDS.put_many(self._new)


@cache
def _code_version() -> str:
    """Changes with any upgrade or edit of the package."""
    stamps = [sys.version]
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for status in (os.stat(os.path.join(folder, name)) for name in sorted(names)):
            stamps.append(f"{status.st_mtime_ns} {status.st_size}")
    return hashlib.sha256("\n".join(stamps).encode()).hexdigest()
