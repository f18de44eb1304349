"""Where bundled data and the user's state live."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from skilldoctor.util.errors import UserError

_PACKAGE = Path(__file__).resolve().parents[1]
# Nothing can be found or made below this, even by root.
_NO_HOME = Path(os.path.abspath(os.devnull))


def bundled(folder: str) -> Path:
    """The path of `rubrics`, `eval_specs` or `demo`: inside the package when installed, beside it in a checkout."""
    packed = _PACKAGE / "_data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / folder


def short_path(path: Path, within: Path | None = None) -> str:
    """The path relative to this folder, or else to the current one, when it lies below that.

    A relative path has forward slashes, so that reports and diffs are the same on every system.
    """
    if within and path.is_relative_to(within):
        return path.relative_to(within).as_posix()
    here = os.getcwd().rstrip(os.sep) + os.sep
    shown = str(path).removeprefix(here) if f"{path}{os.sep}" != here else "."
    return shown if os.path.isabs(shown) else shown.replace(os.sep, "/")


def link_folder(link: Path, folder: Path) -> None:
    """Link to a folder, or else copy it: Windows allows links only to some users."""
    try:
        link.symlink_to(folder, target_is_directory=True)
    except OSError:
        shutil.copytree(folder, link, ignore_dangling_symlinks=True)


def work_tree(path: Path) -> Path | None:
    """The top of the Git checkout that holds this path."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def state_folder() -> Path:
    return _own_folder(platformdirs.user_data_path)


def unfinished_marker() -> Path:
    """The file that exists while several files are being changed. The records of such changes lie beside it."""
    return state_folder() / "changes" / "v1" / "unfinished"


def config_folder() -> Path:
    return _own_folder(platformdirs.user_config_path)


def stand_in_for_missing_home() -> None:
    """Give a user without a home folder, as in some containers, one that is empty and cannot be written."""
    if os.path.expanduser("~") == "~":
        os.environ["USERPROFILE" if os.name == "nt" else "HOME"] = str(_NO_HOME)


def blaming_missing_home(error: UserError) -> UserError:
    """The error, or its real cause if it is about a file in a home folder that the user does not have."""
    if error.file and _NO_HOME in Path(str(error.file)).parents:
        return UserError("this needs a home folder, and there is none. Set HOME, or SKILLDOCTOR_HOME for saved state")
    return error


def _own_folder(usual: Callable[..., Path]) -> Path:
    chosen = os.environ.get("SKILLDOCTOR_HOME")
    try:
        return Path(chosen).expanduser().absolute() if chosen else usual("skilldoctor", appauthor=False)
    except RuntimeError:  # There is no home folder.
        return _NO_HOME / "skilldoctor"
