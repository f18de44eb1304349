"""Fetching a git repository to check."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.errors import UserError

TIMEOUT_SECONDS = 300

_URL = re.compile(r"(?:https?|ssh|git|file)://\S+|[\w.-]+@[\w.-]+:\S+")
_SHORTHAND = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*/[\w.-]+")
_PAGE = re.compile(r"(https://github\.com/[^/]+/[^/]+)/(?:tree|blob)/([^/]+)/?(.*)")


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
        return Repository(*page.groups())
    if _URL.fullmatch(target):
        return Repository(target)
    # When the first part is a folder here, this is a mistyped path and no reason to go online.
    if _SHORTHAND.fullmatch(target) and not os.path.exists(target.partition("/")[0]):
        return Repository(f"https://github.com/{target}")
    return None


def clone(repository: Repository, folder: Path) -> None:
    branch = [f"--branch={repository.branch}"] if repository.branch else []
    command = ["git", "clone", "--quiet", "--depth=1", "--template=", *branch, "--", repository.url, str(folder)]
    environment = {"GIT_SSH_COMMAND": "ssh -oBatchMode=yes", **os.environ}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS
        )
    except FileNotFoundError as error:
        raise UserError("fetching a repository needs git, which is not installed", repository.shown) from error
    except subprocess.TimeoutExpired as error:
        raise UserError(f"the clone took more than {TIMEOUT_SECONDS} seconds", repository.shown) from error
    if done.returncode:
        said = (
            done.stderr.decode("utf-8", "replace").strip().partition("\n")[0].replace(repository.url, repository.shown)
        )
        raise UserError(f"this is no file or folder here, and cloning it failed: {said}", repository.shown)
