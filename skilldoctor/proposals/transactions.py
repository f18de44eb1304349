"""Changes to several files that are applied, and undone, all together or not at all.

Copies of both sides and a manifest go to the state folder first. While the files are being written, a marker names
that folder. If the process dies, the next one finds the marker and puts back what had been written.
"""

import contextlib
import logging
import os
import stat
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from skilldoctor.skill.load import read_regular
from skilldoctor.store.database import exclusive
from skilldoctor.util.atomic import clear_leftovers, rename, write_atomically
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import short_path, unfinished_marker

_MANIFEST, _APPLIED = "manifest.json", "applied"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileChange:
    """One file before and after. None is a file that does not exist, and a mode of None is left as it is."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode_before: int | None = None
    mode_after: int | None = None
    undone: bool = True
    """False for a change that an undo leaves, such as the removal of a proposal."""

    def reversed(self) -> "FileChange":
        return FileChange(self.path, self.after, self.before, self.mode_after, self.mode_before, self.undone)


class _Entry(msgspec.Struct):
    path: bytes
    mode_before: int | None
    mode_after: int | None
    undone: bool


class _Manifest(msgspec.Struct):
    schema: Literal[1]
    at: float
    what: str
    skills: list[bytes]
    files: list[_Entry]
    undoes: str | None = None


@dataclass(frozen=True)
class Transaction:
    """A set of changes that was applied."""

    folder: Path
    """Holds the old files as NUMBER.before, and the new ones as NUMBER.after."""
    at: float
    what: str
    skills: tuple[Path, ...]
    """Their real paths."""

    @property
    def changes(self) -> list[FileChange]:
        return _changes(self.folder)


def apply(
    changes: Sequence[FileChange], what: str, skills: Sequence[Path], undoes: Transaction | None = None
) -> Transaction:
    """Write all the changes. The caller holds `exclusive`. A file that is no longer as `before` stops all of them."""
    _recover()
    folder = _save(changes, what, skills, undoes)
    marker = write_atomically(unfinished_marker(), folder.name.encode())
    try:
        for change in changes:
            if _content(change.path) != change.before:
                raise UserError("this file was saved just now. Nothing was changed; try again", change.path)
            _write(change)
        write_atomically(folder / _APPLIED, b"")
    except BaseException:
        _roll_back(folder)
        marker.unlink()
        raise
    _settle(folder)
    marker.unlink()
    return _read(folder)


def undo(transaction: Transaction, merge: Callable[[FileChange], bytes]) -> Transaction:
    """Take a transaction back. `merge` gives the content for a file that has been edited since, or raises."""
    changes = []
    for change in (each.reversed() for each in reversed(transaction.changes) if each.undone):
        now = _content(change.path)
        changes.append(
            replace(change, before=now, after=change.after if now in (change.before, change.after) else merge(change))
        )
    return apply(changes, f"undo of {transaction.what}", transaction.skills, transaction)


def latest(under: Path) -> Transaction | None:
    """The newest transaction that can be undone, of those that changed this skill or a skill below this folder."""
    real = Path(os.path.realpath(under))
    applied = sorted(unfinished_marker().parent.glob(f"*/{_APPLIED}"), reverse=True)
    found = (_read(mark.parent) for mark in applied)
    return next((each for each in found if any(skill.is_relative_to(real) for skill in each.skills)), None)


def recover() -> None:
    """Put back the files of a transaction whose process was killed."""
    with exclusive():
        _recover()


def _recover() -> None:
    if (marker := unfinished_marker()).exists():
        folder = marker.parent / read_regular(marker).decode()
        if (folder / _APPLIED).exists():
            _settle(folder)
        elif (folder / _MANIFEST).exists():
            _roll_back(folder)
            _log.warning("An interrupted %s was taken back, so its files are as they were.", _manifest(folder).what)
        marker.unlink()


def _settle(folder: Path) -> None:
    """An undo cannot be undone, and nor can what it has undone."""
    if undoes := _manifest(folder).undoes:
        (folder.parent / undoes / _APPLIED).unlink(missing_ok=True)
        rename(folder / _MANIFEST, folder / f"undo-{_MANIFEST}")
        (folder / _APPLIED).unlink()


def _roll_back(folder: Path) -> None:
    for change in (each.reversed() for each in reversed(_changes(folder))):
        with contextlib.suppress(UserError):
            clear_leftovers(change.path)
            now = _content(change.path)
            if now == change.before and (now != change.after or change.mode_after is not None):
                _write(change)
            elif now != change.after:
                _log.warning(
                    "%s has been edited since, and is left. Its old text is in %s", short_path(change.path), folder
                )


def _write(change: FileChange) -> None:
    try:
        if change.after is None:
            change.path.unlink()
            return
        if change.after != change.before:
            change.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(change.path, change.after)
        if change.mode_after is not None:
            change.path.chmod(stat.S_IMODE(change.mode_after))
    except OSError as error:
        raise UserError(f"cannot change this file: {describe(error)}. Nothing was changed", change.path) from error


def _content(path: Path) -> bytes | None:
    return read_regular(path) if os.path.lexists(path) else None


def _save(changes: Sequence[FileChange], what: str, skills: Sequence[Path], undoes: Transaction | None) -> Path:
    root = unfinished_marker().parent
    try:
        root.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Numbered, because a clock can go backwards.
        folder = root / f"{1 + max((int(name) for name in os.listdir(root) if name.isdecimal()), default=0):06}"
        folder.mkdir()
    except OSError as error:
        raise UserError(f"cannot keep a backup here: {describe(error)}. Nothing was changed", root) from error
    for number, change in enumerate(changes):
        for side, data in (("before", change.before), ("after", change.after)):
            if data is not None:
                write_atomically(folder / f"{number}.{side}", data)
    files = [_Entry(os.fsencode(each.path), each.mode_before, each.mode_after, each.undone) for each in changes]
    places = [os.fsencode(os.path.realpath(skill)) for skill in skills]
    manifest = _Manifest(1, time.time(), what, places, files, undoes.folder.name if undoes else None)
    write_atomically(folder / _MANIFEST, msgspec.json.encode(manifest))
    return folder


def _manifest(folder: Path) -> _Manifest:
    try:
        return msgspec.json.decode(read_regular(folder / _MANIFEST), type=_Manifest)
    except msgspec.DecodeError as error:
        raise UserError(f"this record of a change cannot be read: {error}", folder / _MANIFEST) from error


def _read(folder: Path) -> Transaction:
    manifest = _manifest(folder) if (folder / _MANIFEST).exists() else _Manifest(1, time.time(), "undo", [], [])
    return Transaction(folder, manifest.at, manifest.what, tuple(Path(os.fsdecode(each)) for each in manifest.skills))


def _changes(folder: Path) -> list[FileChange]:
    return [
        FileChange(
            Path(os.fsdecode(entry.path)),
            _content(folder / f"{number}.before"),
            _content(folder / f"{number}.after"),
            entry.mode_before,
            entry.mode_after,
            entry.undone,
        )
        for number, entry in enumerate(_manifest(folder).files)
    ]
