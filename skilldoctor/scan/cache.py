"""Scorecards kept by all that decides them. Scoring is a pure function of those things, so they cannot go stale."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from skilldoctor.checks.outline import Outline
from skilldoctor.scoring.results import Scorecard
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError

_NO_FILE = File(SKILL_FILE)


@dataclass(frozen=True)
class _Kept:
    card: Scorecard
    """Without its skill, which is on the disk."""
    outline: Outline


_CARDS = KeyValueStore("cards/1", _Kept, limit=30_000, is_cache=True)


class CardCache:
    """A state folder that cannot be used costs time, and nothing else."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._known: dict[str, _Kept] = {}
        self._new: dict[str, _Kept] = {}
        with contextlib.suppress(UserError):
            self._known = _CARDS.get_many(keys) if keys else {}

    def get(self, key: str, skill: Skill) -> tuple[Scorecard, Outline] | None:
        kept = self._known.get(key)
        return (replace(kept.card, skill=skill), kept.outline) if kept else None

    def put(self, key: str, card: Scorecard, outline: Outline) -> None:
        if not card.children:  # They are snapshots of their own.
            self._new[key] = _Kept(replace(card, skill=Skill(Path(), _NO_FILE)), outline)

    def save(self) -> None:
        # A file name that is not valid Unicode cannot be stored.
        with contextlib.suppress(UserError, UnicodeEncodeError):
            if self._new:
                _CARDS.put_many(self._new)


def card_key(skill: Skill, *inputs: object) -> str:
    """The hash stands for the files. Every other field of the snapshot counts too."""
    parts = (_code_version(), skill.hash, replace(skill, main=_NO_FILE, others=(), origin=None), inputs)
    try:
        data = msgspec.json.encode(parts, enc_hook=ascii, order="deterministic")
    except UnicodeEncodeError:
        data = ascii(parts).encode()
    return hashlib.sha256(data).hexdigest()


@cache
def _code_version() -> str:
    """Changes with any upgrade or edit of the package."""
    stamps = [sys.version]
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for status in (os.stat(os.path.join(folder, name)) for name in sorted(names)):
            stamps.append(f"{status.st_mtime_ns} {status.st_size}")
    return hashlib.sha256("\n".join(stamps).encode()).hexdigest()
