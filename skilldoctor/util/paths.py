"""Where bundled data and the user's state live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]


def bundled(folder: str) -> Path:
    """The path of `rubrics`, `eval_specs` or `demo`: inside the package when installed, beside it in a checkout."""
    packed = _PACKAGE / "_data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / folder


def short_path(path: Path, within: Path | None = None) -> str:
    """The path relative to this folder, or else to the current one, when it lies below that."""
    if within and path.is_relative_to(within):
        return str(path.relative_to(within))
    here = os.getcwd().rstrip(os.sep) + os.sep
    return str(path).removeprefix(here) if f"{path}{os.sep}" != here else "."


def work_tree(path: Path) -> Path | None:
    """The top of the Git checkout that holds this path."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def state_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("skilldoctor", appauthor=False)


def unfinished_marker() -> Path:
    """The file that exists while several files are being changed. The records of such changes lie beside it."""
    return state_folder() / "changes" / "v1" / "unfinished"


def config_folder() -> Path:
    return _chosen_home() or platformdirs.user_config_path("skilldoctor", appauthor=False)


def _chosen_home() -> Path | None:
    home = os.environ.get("SKILLDOCTOR_HOME")
    return Path(home).expanduser().absolute() if home else None
