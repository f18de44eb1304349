"""Copies of what an accept replaced. They are plain files, so they outlive any damage to the database."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.keys import folder_name
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import state_folder

_LAYOUT = "v1"


@dataclass(frozen=True)
class Backup:
    """The copies kept of one accept. `after` exists for as long as it can be undone, and `before` stays."""

    before: Path

    @property
    def after(self) -> Path:
        return self.before.with_name(self.before.name.replace(".before.", ".after."))


def back_up(skill: Skill, accepted: bytes) -> Backup:
    """Back up SKILL.md, and the bytes that are about to replace it."""
    backup = Backup(_save(skill, "before", skill.main.data))
    write_atomically(backup.after, accepted)
    return backup


def set_aside(skill: Skill, data: bytes) -> Path:
    """Keep a copy of a proposal that the author wrote."""
    return _save(skill, "proposal", data)


def undoable(skill: Skill) -> list[Backup]:
    """The accepts that can still be undone, newest first."""
    backups = (Backup(path) for path in sorted(_folder(skill).glob("*.before.md"), reverse=True))
    return [backup for backup in backups if backup.after.exists()]


def latest(skill: Skill) -> Backup | None:
    return next(iter(undoable(skill)), None)


def _save(skill: Skill, kind: str, data: bytes) -> Path:
    folder = _folder(skill)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Numbered, because a clock can go backwards.
        number = 1 + max((int(name[:6]) for name in os.listdir(folder) if name[:6].isdecimal()), default=0)
    except OSError as error:
        raise UserError(f"cannot keep a backup here: {describe(error)}. Nothing was changed", folder) from error
    return write_atomically(folder / f"{number:06}-{time.strftime('%Y%m%d-%H%M%S')}.{kind}.md", data)


def _folder(skill: Skill) -> Path:
    return state_folder() / "backups" / _LAYOUT / folder_name(skill.file)
