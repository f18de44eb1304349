"""Reading the history of a checkout.

A repository's own settings can name programs to run, so git is shown its objects and nothing else.
"""

import io
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skilldoctor.skill.load import read_regular
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import work_tree

TIMEOUT_SECONDS = 10
MAX_COMMITS = 200

# A rename or a copy gives the old path before the new one.
_LOG_ENTRY = re.compile(r"([0-9a-f]{40})\0\n([A-Z])(?:(?<=[RC])\d+\0[^\0]*)?\0([^\0]*)\0")


class FileChange(NamedTuple):
    """A commit that touched a file."""

    commit: str
    status: str
    """Git's letter: A added, C copied, D deleted, M modified, R renamed."""
    path: str
    """What the file was called in that commit."""


@dataclass(frozen=True)
class Checkout:
    """A work tree at one commit. A question that git cannot answer gets an empty or a partial answer."""

    root: Path
    git_folder: Path
    head: str

    @property
    def shallow(self) -> str:
        """The commits at which a shallow clone's history ends, one to a line."""
        return _text(self.git_folder / "shallow")

    def changes(self, path: str) -> list[FileChange]:
        """Newest first, and through renames. The path is relative to the root."""
        options = ("--follow", "--name-status", "--format=%H", "-z", f"--max-count={MAX_COMMITS}")
        log = os.fsdecode(self.run("log", *options, self.head, "--", path))
        return [FileChange(*entry) for entry in _LOG_ENTRY.findall(log)]

    def read(self, files: Sequence[str]) -> list[bytes]:
        """The content of each `commit:path` that exists."""
        asked = os.fsencode("".join(f"{file}\n" for file in files if "\n" not in file))
        answer = io.BytesIO(self.run("cat-file", "--batch", stdin=asked) if files else b"")
        contents = []
        while header := answer.readline():
            if found := re.fullmatch(rb"[0-9a-f]{40} \w+ (\d+)\n", header):
                contents.append(answer.read(int(found[1]) + 1)[:-1])
        return contents

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        import subprocess
        import tempfile

        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
        try:
            with tempfile.TemporaryDirectory(prefix="skilldoctor-git-") as scratch:
                Path(scratch, "refs").mkdir()
                Path(scratch, "HEAD").write_text(f"{self.head}\n", encoding="utf-8")
                Path(scratch, "shallow").write_bytes(os.fsencode(self.shallow))
                environment |= {"GIT_DIR": scratch, "GIT_OBJECT_DIRECTORY": str(self.git_folder / "objects")}
                command = ["git", *arguments]
                return subprocess.run(
                    command, input=stdin, capture_output=True, cwd=scratch, env=environment, timeout=TIMEOUT_SECONDS
                ).stdout
        except (OSError, UserError, ValueError, subprocess.TimeoutExpired):
            return b""


def checkout_around(path: Path) -> Checkout | None:
    """None outside a repository, and in one with no commit. This starts no program."""
    root = work_tree(path)
    if root is None:
        return None
    try:
        own, common = _git_folders(root / ".git")
        head = _head(own, common)
    except (OSError, UserError, ValueError):
        return None
    return Checkout(root, common, head) if re.fullmatch("[0-9a-f]{40}", head) else None


def _git_folders(dot_git: Path) -> tuple[Path, Path]:
    """A work tree or a submodule has a file that points to its folder, and a work tree shares another's objects."""
    own = dot_git if dot_git.is_dir() else dot_git.parent / _text(dot_git).removeprefix("gitdir: ")
    return own, own / (_text(own / "commondir") or ".")


def _head(own: Path, common: Path) -> str:
    head = _text(own / "HEAD")
    if not head.startswith("ref: "):
        return head
    name = head.removeprefix("ref: ")
    return _text(common / name) or next(
        (row.partition(" ")[0] for row in _text(common / "packed-refs").split("\n") if row.endswith(f" {name}")), ""
    )


def _text(path: Path) -> str:
    return os.fsdecode(read_regular(path)).strip() if path.is_file() else ""
