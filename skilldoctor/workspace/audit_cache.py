"""Findings kept by all that decides them. A rule is a pure function of a snapshot, so they cannot go stale."""

import contextlib
import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from skilldoctor.checks.engine import Audit, Selection, audit
from skilldoctor.errors import UserError
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.shelf import Shelf

_AUDITS = Shelf("audits/1", Audit, limit=30_000)


class CachedAudit:
    """Stands in for `audit`. A state folder that cannot be used costs time, and nothing else."""

    def __init__(self) -> None:
        self._new: dict[str, Audit] = {}

    def __call__(self, skill: Skill, selection: Selection) -> Audit:
        chosen = (
            selection.hosts,
            *(sorted(part or ()) for part in (selection.ignore, selection.opted_in, selection.themes)),
        )
        inputs = (_code_version(), skill.hash, str(skill.folder), skill.loose, skill.trusted, skill.facts, chosen)
        key = hashlib.sha256(ascii(inputs).encode()).hexdigest()
        with contextlib.suppress(UserError):
            if known := _AUDITS.get(key):
                return known
        self._new[key] = audit(skill, selection)
        return self._new[key]

    def save(self) -> None:
        new, self._new = self._new, {}
        if new:
            # A file name that is not valid Unicode cannot be stored.
            with contextlib.suppress(UserError, UnicodeEncodeError):
                _AUDITS.put_many(new)


@cache
def _code_version() -> str:
    """Changes with any upgrade or edit of the package."""
    stamps = [sys.version]
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for status in (os.stat(os.path.join(folder, name)) for name in sorted(names)):
            stamps.append(f"{status.st_mtime_ns} {status.st_size}")
    return hashlib.sha256("\n".join(stamps).encode()).hexdigest()
