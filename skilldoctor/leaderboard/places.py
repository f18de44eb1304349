"""Where a skill came from, in words that hold on every machine and give away no path of this one."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from skilldoctor.sources.cloning import Repository, remote_of
from skilldoctor.sources.targets import Target
from skilldoctor.util.paths import work_tree


@dataclass(frozen=True)
class Place:
    repository: str
    """For readers."""
    source: str
    """The same for every version of one skill."""


class Places:
    def __init__(self, board: Path) -> None:
        folder = Path(os.path.realpath(board)).parent
        self._project = work_tree(folder) or folder
        self._remotes: dict[Path, Repository | None] = {}

    def of(self, target: Target) -> Place:
        if target.origin is None or target.container is None:
            return self._local(target.path)
        inside = target.origin.removeprefix(target.container).strip("/")
        if os.path.isfile(target.container):
            archive = Path(target.container)
            return Place(archive.name, _joined(self._local(archive).source, inside))
        if target.container.startswith("file://"):
            return self._local(Path(url2pathname(urlsplit(target.container).path), inside))
        return _hosted(Repository(target.container), inside)

    def _local(self, path: Path) -> Place:
        path = Path(os.path.realpath(path))
        top = work_tree(path)
        if top and top not in self._remotes:
            self._remotes[top] = remote_of(top)
        if top and (remote := self._remotes[top]) and not remote.url.startswith("file://"):
            return _hosted(remote, path.relative_to(top).as_posix())
        home = top or path.parent
        if path.is_relative_to(self._project):
            return Place(home.name, _joined(".", path.relative_to(self._project).as_posix()))
        digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:12]
        return Place(home.name, _joined(f"local-{digest}", path.relative_to(home).as_posix()))


def _hosted(repository: Repository, inside: str) -> Place:
    """Every way to write a repository's address gives the same place."""
    address = re.sub(r"^\w+://|^[^/@]*@", "", repository.shown).removesuffix(".git")
    address = re.sub(r":(\d+/|/)?", "/", address, count=1)
    return Place(address.removeprefix("github.com/"), _joined(address.lower(), inside))


def _joined(home: str, inside: str) -> str:
    """Without hosts' own folders: `.claude/skills/pdf` is a mirror of `skills/pdf`, and no rival."""
    parts = inside.split("/")
    mirrors = {index - 1 for index, part in enumerate(parts) if part == "skills" and parts[index - 1].startswith(".")}
    return "/".join([home, *(part for index, part in enumerate(parts) if index not in mirrors and part.strip("."))])
