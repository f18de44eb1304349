"""Fetching a git repository to check."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from skilldoctor.util.errors import UserError

TIMEOUT_SECONDS = 300

_URL = re.compile(r"(?:https?|ssh|git)://\S+|file://.+|[\w.-]+@[\w.-]+:\S+")
_SHORTHAND = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*/[\w.-]+(?<!SKILL\.md)(?<!\.zip)(?<!\.skill)")
_PAGE = re.compile(
    r"(?:https://)?(?:www\.)?(github\.com/[^/?#]+/[^/?#]+)(?:/(?:tree|blob)/([^/?#]+)/?([^?#]*))?/?(?:[?#].*)?"
)
# Git sets these for a hook. Left in place, they would aim our commands at the repository that is being committed to.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str | None = None
    inside: str = ""

    @property
    def shown(self) -> str:
        """Without a password or a token."""
        return re.sub(r"(?<=://)[^/]*@", "", self.url).rstrip("/")

    @property
    def name(self) -> str:
        return re.split(r"[/:\\]", self.url.rstrip("/"))[-1].removesuffix(".git").strip(".") or "repository"


def repository_named(target: str) -> Repository | None:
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
    # Line endings are judged, so the files must have those that were committed.
    exact = ["--config=core.autocrlf=false", "--config=core.eol=lf", "--template="]
    try:
        done = _git("clone", "--quiet", "--depth=1", "--origin=origin", *exact, *branch, "--", repository.url, folder)
    except FileNotFoundError as error:
        raise UserError("fetching a repository needs git, which is not installed", repository.shown) from error
    except subprocess.TimeoutExpired as error:
        raise UserError(f"the clone took more than {TIMEOUT_SECONDS} seconds", repository.shown) from error
    if done.returncode:
        said = done.stderr.strip().partition("\n")[0].replace(repository.url, repository.shown)
        raise UserError(f"this is no file or folder here, and cloning it failed: {said}", repository.shown)
    # A skill at the root could link to .git/config, where a token in the address would be.
    _git("-C", folder, "config", "remote.origin.url", repository.shown)


def remote_of(work_tree: Path) -> Repository | None:
    try:
        url = _git("-C", work_tree, "config", "--local", "--get", "remote.origin.url").stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return None
    return Repository(url) if _URL.fullmatch(url) else None


def _git(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    if "GIT_SSH" not in environment:
        environment.setdefault("GIT_SSH_COMMAND", "ssh -oBatchMode=yes")
    return subprocess.run(
        ["git", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment,
        timeout=TIMEOUT_SECONDS,
    )
