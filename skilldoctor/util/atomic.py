"""Writes that leave the old file or the new one, never a mixture."""

import contextlib
import glob
import os
import secrets
import stat
from pathlib import Path

from skilldoctor.util.errors import UserError, describe

TEMPORARY_SUFFIX = ".skilldoctor-tmp"


def write_atomically(path: Path, data: bytes, *, follow_links: bool = True, like: Path | None = None) -> Path:
    """Replace the file, keeping its mode and owner, or taking those of `like`.

    Returns where the bytes went, which a symlink may change.
    """
    target = Path(os.path.realpath(path)) if follow_links else path
    temporary = target.with_name(f".{target.name}.{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")
    try:
        with open(temporary, "xb") as out:
            _inherit(Path(os.path.realpath(like)) if like else target, temporary)
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise UserError(f"cannot write this file: {describe(error)}. Nothing was changed.", path) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
    return target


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
        with contextlib.suppress(OSError):
            leftover.unlink()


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
