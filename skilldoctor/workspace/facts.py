"""Gathering what a rubric needs to know from outside a skill's files."""

import contextlib
import os
import re
from datetime import UTC, date, datetime
from pathlib import Path

from msgspec.structs import replace

from skilldoctor.checks.rules.publishing.declared import source_address
from skilldoctor.errors import UserError
from skilldoctor.paths import work_tree
from skilldoctor.scoring.facts import NO_FACTS, Facts
from skilldoctor.scoring.rubric import Rubric
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill

_GIT_SECONDS = 10
_ON_GITHUB = re.compile(r"https://github\.com/([A-Za-z0-9-]+)/(\w[\w.-]*)", re.ASCII)


def facts_for(skill: Skill, rubric: Rubric, *, online: bool = False) -> Facts:
    """Only what the rubric measures is looked up, and nothing on the network unless `online`."""
    facts = NO_FACTS
    if "freshness" in rubric.measures:
        facts = replace(facts, as_of=datetime.now(UTC).date(), changed=last_commit(skill))
    if "fund_depth" in rubric.measures:
        from skilldoctor.workspace.benching import measured_depth

        with contextlib.suppress(UserError):
            facts = replace(facts, depth=measured_depth(skill))
    if online and rubric.measures & {"stars", "owner_repositories"} and (at := _ON_GITHUB.match(source_address(skill))):
        from skilldoctor.workspace.market import standing

        stars, repositories = standing(at[1], at[2].removesuffix(".git"))
        facts = replace(facts, as_of=datetime.now(UTC).date(), stars=stars, owner_repositories=repositories)
    return facts


def last_commit(skill: Skill) -> date | None:
    """A repository's own settings can name programs to run, so git is shown its objects and nothing else."""
    import tempfile

    path = Path(os.path.realpath(skill.path))
    root = work_tree(path)
    # A fetched skill has no history, and one that only seems to lie in a repository has none of its own.
    if root is None or skill.origin:
        return None
    try:
        own, common = _git_folders(root / ".git")
        head = _head(own, common)
        with tempfile.TemporaryDirectory(prefix="skilldoctor-git-") as scratch:
            return _ask_git(Path(scratch), common, head, path.relative_to(root).as_posix())
    except (OSError, UserError, ValueError, OverflowError):
        return None


def _git_folders(dot_git: Path) -> tuple[Path, Path]:
    """A work tree or a submodule has a file that points to its folder, and a work tree shares another's objects."""
    own = dot_git if dot_git.is_dir() else dot_git.parent / _text(dot_git).removeprefix("gitdir: ")
    return own, own / (_text(own / "commondir") or ".")


def _head(own: Path, common: Path) -> str:
    head = _text(own / "HEAD")
    if head.startswith("ref: "):
        name = head.removeprefix("ref: ")
        head = _text(common / name) or next(
            (row.partition(" ")[0] for row in _text(common / "packed-refs").split("\n") if row.endswith(f" {name}")), ""
        )
    if not re.fullmatch("[0-9a-f]{40}", head):
        raise ValueError("no commit is checked out")
    return head


def _text(path: Path) -> str:
    return os.fsdecode(read_regular(path)).strip() if path.is_file() else ""


def _ask_git(scratch: Path, common: Path, head: str, inside: str) -> date | None:
    import subprocess

    (scratch / "refs").mkdir()
    (scratch / "HEAD").write_text(f"{head}\n", encoding="utf-8")
    (scratch / "shallow").write_text(cut := _text(common / "shallow"), encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_DIR": str(scratch), "GIT_OBJECT_DIRECTORY": str(common / "objects")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
    command = ["git", "rev-list", "-1", "--timestamp", head, "--", inside]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, cwd=scratch, env=environment, timeout=_GIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        return None
    seconds, _, commit = done.stdout.decode("ascii").strip().partition(" ")
    # Where a shallow clone's history ends, every file seems to have been added that day.
    return datetime.fromtimestamp(int(seconds), UTC).date() if commit and commit not in cut else None
