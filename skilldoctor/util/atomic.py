"""Writes that leave the old file or the new one, never a mixture."""

import contextlib
import glob
import os
import stat
import sys
import time
from functools import lru_cache
from pathlib import Path

from skilldoctor.util.errors import UserError, describe

TEMPORARY_SUFFIX = ".skilldoctor-tmp"
# No write takes this long, so an older temporary file has lost its writer.
_ABANDONED_AFTER_SECONDS = 600

_RENAME_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def write_atomically(path: Path, data: bytes, *, follow_links: bool = True, like: Path | None = None) -> Path:
    """Replace the file, keeping its mode and owner, or taking those of `like`.

    Returns where the bytes went, which a symlink may change.
    """
    target = Path(os.path.realpath(path)) if follow_links else path
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
    _sweep(target.parent)
    try:
        with contextlib.ExitStack() as until_renamed:
            with open(temporary, "xb") as out:
                if sys.platform != "win32":  # Windows cannot rename an open file.
                    until_renamed.callback(os.close, held := os.dup(out.fileno()))
                    _lock(held)
                _inherit(Path(os.path.realpath(like)) if like else target, temporary)
                out.write(data)
                out.flush()
                os.fsync(out.fileno())
            rename(temporary, target)
    except OSError as error:
        raise UserError(f"cannot write this file: {describe(error)}. Nothing was changed.", path) from error
    finally:
        _discard(temporary)
    return target


def rename(source: Path, target: Path) -> None:
    """Move a file over another. Windows refuses while either is open, as in a virus scanner, so we wait a little."""
    for seconds in _RENAME_WAITS:
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(seconds)
    return os.replace(source, target)


def save_text(path: Path, text: str) -> None:
    """Write a file that the user asked for, and the folders above it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8")  # A pipe or a device must not be replaced.
        else:
            write_atomically(path, text.encode("utf-8", "replace"))
    except OSError as error:
        raise UserError(f"cannot write this file: {describe(error)}", path) from error


def clear_leftovers(path: Path) -> None:
    """Remove what a killed writer left beside this file. Only for a caller that holds the lock on it."""
    target = Path(os.path.realpath(path))
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.*{TEMPORARY_SUFFIX}"):
        _discard(leftover)


def _discard(temporary: Path) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":  # It does not delete a read-only file.
            temporary.chmod(stat.S_IWRITE)
        temporary.unlink()


@lru_cache(maxsize=256)
def _sweep(folder: Path) -> None:
    """Remove what killed writers left in a folder. Once is enough for a process that writes many files there."""
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            with contextlib.suppress(OSError):
                if name.startswith(".") and name.endswith(TEMPORARY_SUFFIX) and _is_abandoned(folder / name):
                    (folder / name).unlink()


def _is_abandoned(temporary: Path) -> bool:
    status = temporary.lstat()
    if time.time() - status.st_mtime > _ABANDONED_AFTER_SECONDS:
        return True
    # A writer locks its file before the first byte, so an empty one may be about to be locked.
    if not (stat.S_ISREG(status.st_mode) and status.st_size):
        return False
    with temporary.open("rb") as file:
        return _lock(file.fileno())


def _lock(descriptor: int) -> bool:
    """Take a lock that dies with this process. False if another holds it, or the system has no such locks."""
    if sys.platform != "win32":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


def _inherit(old: Path, new: Path) -> None:
    try:
        status = old.lstat()
    except FileNotFoundError:
        return
    if not stat.S_ISREG(status.st_mode):
        return
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):  # Only root may give a file away.
            os.chown(new, status.st_uid, status.st_gid)
    new.chmod(stat.S_IMODE(status.st_mode))
