"""Saving edits to spec files, all or none, and taking them back."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.load import read_regular
from skilldoctor.specs.finding import EVALS
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe


@dataclass(frozen=True)
class FileChange:
    """What an edit did to one file."""

    path: Path
    before: bytes | None
    """None when the edit created the file."""
    after: bytes


def save(changes: Sequence[FileChange]) -> list[FileChange]:
    """Write the changes, and return those that altered a file."""
    made = [change for change in changes if change.after != change.before]
    before, after = {c.path: c.before for c in made}, {c.path: c.after for c in made}
    _swap(before, after, "this file changed while the edit was being made. Try again")
    return made


def revert(changes: Sequence[FileChange]) -> None:
    """Put the old bytes back. `changes` are in the order in which they were made, and may be of several edits."""
    cause = "this file has changed since that edit, so nothing is undone"
    before: dict[Path, bytes | None] = {}
    after: dict[Path, bytes] = {}
    for change in changes:
        if after.get(change.path, change.before) != change.before:
            raise UserError(cause, change.path)
        before.setdefault(change.path, change.before)
        after[change.path] = change.after
    _swap(after, before, cause)


def content_of(path: Path) -> bytes | None:
    return read_regular(path) if os.path.lexists(path) else None


def require_folder(path: Path) -> None:
    """Refuse a file whose folder is gone. Only evals/ is ever made: any other was taken away on purpose."""
    folder = path.parent.parent if path.parent.name == EVALS else path.parent
    if not os.path.isdir(folder):
        raise UserError("this folder does not exist, so nothing is saved. Was it renamed or moved?", folder)


def _swap(old: Mapping[Path, bytes | None], new: Mapping[Path, bytes | None], if_changed: str) -> None:
    for path, data in old.items():
        require_folder(path)
        if content_of(path) != data:
            raise UserError(if_changed, path)
        if data is not None and not os.access(path, os.W_OK):
            raise UserError("this file is read-only", path)
    with contextlib.ExitStack() as undo:
        for path, data in new.items():
            _put(path, data)
            undo.callback(_put, path, old[path])
        undo.pop_all()


def _put(path: Path, data: bytes | None) -> None:
    in_evals = path.parent.name == EVALS
    try:
        if data is None:
            path.unlink()
        elif in_evals:
            path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot change this folder: {describe(error)}", path.parent) from error
    if data is not None:
        write_atomically(path, data)
    elif in_evals:
        with contextlib.suppress(OSError):  # It holds other files.
            path.parent.rmdir()
