"""Git: cloning a repository to check, and reading the history of a checkout.

A checkout's own settings can name programs to run, so git is shown its objects and nothing else.
"""

import io
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from skilldoctor.skill.load import read_regular
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import work_tree
from skilldoctor.util.programs import find_program

READ_TIMEOUT_SECONDS = 10
MAX_COMMITS = 200

# A rename or a copy gives the old path before the new one.
_LOG_ENTRY = re.compile(r"([0-9a-f]{40})\0\n([A-Z])(?:(?<=[RC])\d+\0[^\0]*)?\0([^\0]*)\0")
CLONE_TIMEOUT_SECONDS = 300
_URL = re.compile(r"(?:https?|ssh|git)://\S+|file://.+|[\w.-]+@[\w.-]+:\S+")
_SHORTHAND = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*/[\w.-]+(?<!SKILL\.md)(?<!\.zip)(?<!\.skill)")
_PAGE = re.compile(
    r"(?:https://)?(?:www\.)?(github\.com/[^/?#]+/[^/?#]+)(?:/(?:tree|blob)/([^/?#]+)/?([^?#]*))?/?(?:[?#].*)?"
)
# Git sets these for a hook. Left in place, they would aim our commands at the repository that is being committed to.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class FileCommit(NamedTuple):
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

    def changes(self, path: str) -> list[FileCommit]:
        """The commits that touched a path below the root, newest first and through renames."""
        options = ("--follow", "--name-status", "--format=%H", "-z", f"--max-count={MAX_COMMITS}")
        log = os.fsdecode(self.run("log", *options, self.head, "--", path))
        return [FileCommit(*entry) for entry in _LOG_ENTRY.findall(log)]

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
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
        try:
            with tempfile.TemporaryDirectory(prefix="skilldoctor-git-") as scratch:
                Path(scratch, "refs").mkdir()
                Path(scratch, "HEAD").write_text(f"{self.head}\n", encoding="utf-8")
                Path(scratch, "shallow").write_bytes(os.fsencode(self.shallow))
                environment |= {"GIT_DIR": scratch, "GIT_OBJECT_DIRECTORY": str(self.git_folder / "objects")}
                command = [_git(), *arguments]
                return subprocess.run(
                    command,
                    input=stdin,
                    capture_output=True,
                    cwd=scratch,
                    env=environment,
                    timeout=READ_TIMEOUT_SECONDS,
                ).stdout
        except (OSError, UserError, ValueError, subprocess.TimeoutExpired):
            return b""


def checkout_around(path: Path) -> Checkout | None:
    """The checkout that holds a path, found without running git. None if there is none, or it has no commit."""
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


@dataclass(frozen=True)
class Repository:
    """A git repository's address, and optionally a branch and a path inside it."""

    url: str
    branch: str | None = None
    inside: str = ""

    @property
    def shown(self) -> str:
        """The address without a password or a token."""
        return re.sub(r"(?<=://)[^/]*@", "", self.url).rstrip("/")

    @property
    def name(self) -> str:
        return re.split(r"[/:\\]", self.url.rstrip("/"))[-1].removesuffix(".git").strip(".") or "repository"


def repository_named(target: str) -> Repository | None:
    """The repository that a URL, a GitHub page or `owner/name` stands for, or None."""
    if page := _PAGE.fullmatch(target):
        return Repository(f"https://{page[1]}", page[2] and unquote(page[2]), unquote(page[3] or ""))
    if _URL.fullmatch(target):
        return Repository(target)
    # When the first part is a folder here, this is a mistyped path and no reason to go online.
    if _SHORTHAND.fullmatch(target) and not os.path.exists(target.partition("/")[0]):
        return Repository(f"https://github.com/{target}")
    return None


def clone(repository: Repository, folder: Path) -> None:
    branch = [f"--branch={repository.branch}"] if repository.branch else []
    # Line endings are checked, so the files must have those that were committed.
    exact = ["--config=core.autocrlf=false", "--config=core.eol=lf", "--template="]
    try:
        done = run_git(
            "clone", "--quiet", "--depth=1", "--origin=origin", *exact, *branch, "--", repository.url, folder
        )
    except FileNotFoundError as error:
        raise UserError("fetching a repository needs git, which is not installed", repository.shown) from error
    except subprocess.TimeoutExpired as error:
        raise UserError(f"the clone took more than {CLONE_TIMEOUT_SECONDS} seconds", repository.shown) from error
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0].replace(repository.url, repository.shown)
        raise UserError(f"this is no file or folder here, and cloning it failed: {reason}", repository.shown)
    # A skill at the root could link to .git/config, where a token in the address would be.
    run_git("-C", folder, "config", "remote.origin.url", repository.shown)


def remote_of(work_tree: Path) -> Repository | None:
    try:
        url = os.fsdecode(run_git("-C", work_tree, "config", "--local", "--get", "remote.origin.url").stdout).strip()
    except (OSError, subprocess.TimeoutExpired):
        return None
    return Repository(url) if _URL.fullmatch(url) else None


def run_git(*arguments: str | Path, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Run git, which never asks for anything, and fetches nothing that a partial clone lacks."""
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "GIT_NO_LAZY_FETCH": "1"}
    if "GIT_SSH" not in environment:
        environment.setdefault("GIT_SSH_COMMAND", "ssh -oBatchMode=yes")
    command = [_git(), *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=CLONE_TIMEOUT_SECONDS)


def _git() -> str:
    """Given a bare name, Windows would run a git.exe in the current folder."""
    if (program := find_program("git")) is None:
        raise FileNotFoundError("git is not installed")
    return os.path.abspath(program)
