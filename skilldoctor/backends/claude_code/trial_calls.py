"""What becomes of the tool calls of a trial. The client may read a file that we wrote, and do nothing else."""

import contextlib
import os
import re
from pathlib import Path

from skilldoctor.backends.base import ToolCall, Trial
from skilldoctor.backends.claude_code.project import write_files
from skilldoctor.backends.session_tools import ROOT, scratch_files
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.skill.snapshot import File
from skilldoctor.util.errors import UserError

# Hidden files set up the client, and bunfig.toml its runtime. A HEAD makes the folder a repository, with a config.
# On Windows, a tilde spells the short name of a hidden folder.
_SETS_SOMETHING_UP = re.compile(r"(^|[/\\])\.|~|^(HEAD|bunfig\.toml)\W*$", re.IGNORECASE)
# The client would decode these, a PDF by running a program, and ours hold only text.
_DECODED = (".gif", ".ipynb", ".jpeg", ".jpg", ".pdf", ".png", ".webp")


def write_scratch_files(trial: Trial, project: Path) -> set[Path]:
    """Write a session's files, and return their paths. A read of one that is left out is answered from memory."""
    written = set()
    for name, text in scratch_files(trial).items():
        if not _SETS_SOMETHING_UP.search(name):
            with contextlib.suppress(OSError, UserError):  # Too long, a folder's name too, or outside the project.
                write_files([File(name, text.encode("utf-8", "replace"))], project)
                written.add(project / name)
    return written


def decide(call: ToolCall, tracker: TrialTracker, project: Path, files: set[Path]) -> str | ToolCall:
    """The words that refuse a call, or the read that the client may carry out in its place."""
    if call.name == "Read":
        path = Path(os.path.normpath(project / str(call.input.get("file_path"))))
        if path in files and path.suffix.lower() not in _DECODED:
            # The client gets the path that was checked, so it cannot take the model's spelling another way.
            return ToolCall(call.name, call.input | {"file_path": str(path)})
    # The model knows the project by its real folder, and the tracker by ROOT.
    asked = {name: _under_root(value, project) for name, value in call.input.items()}
    return tracker.answer(ToolCall(call.name, asked)).text.replace(ROOT, str(project))


def _under_root(value: object, project: Path) -> object:
    if not isinstance(value, str):
        return value
    return value.replace(os.sep, "/").replace(f"{project.as_posix()}/", f"{ROOT}/")
