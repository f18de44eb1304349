"""Scratch projects: making one, filling it, and reading back what a run wrote."""

import contextlib
import itertools
import json
import os
import re
import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from skilldoctor.backends.base import CallError, Trial
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.load import MAX_FILES, MAX_TOTAL_BYTES, read_regular, walk
from skilldoctor.skill.snapshot import SKILL_FILE, File
from skilldoctor.util.errors import UserError, describe

# What no folder can be called, and what the client passes over without a word.
_UNLISTABLE = re.compile(r"[\x00-\x1f\x7f/<>]|: |^\s|\s$|^\.{0,2}$|^synced$|^anthropic-skills:", re.IGNORECASE)


@contextlib.contextmanager
def scratch_project() -> Iterator[tuple[Path, Path]]:
    """A private folder, and an empty project inside it. Both are gone afterwards."""
    try:
        with tempfile.TemporaryDirectory(prefix="skilldoctor-", ignore_cleanup_errors=True) as name:
            scratch = Path(os.path.realpath(name))
            project = scratch / "project"
            (project / ".git").mkdir(parents=True)  # The client looks no higher than this for skills.
            yield scratch, project
    except OSError as error:
        raise UserError(f"cannot use a scratch folder: {describe(error)}", error.filename) from error


def install(trial: Trial, project: Path) -> dict[str, ListingEntry]:
    """Write the listing as skills that hold a description and nothing else. Returns the entries by folder name."""
    root = project / ".claude" / "skills"
    root.mkdir(parents=True)
    entries = {entry.name: entry for entry in trial.listing}
    if not _make_skill(root, trial.skill_name, entries[trial.skill_name]):
        raise UserError(f"Claude Code does not list a skill whose folder is called {trial.skill_name!r}. Rename it")
    folders = {trial.skill_name: entries[trial.skill_name]}
    for name, entry in entries.items():
        if name != trial.skill_name:
            # A decoy's name need not be fit for a folder. It competes under the nearest one that is.
            plain = re.sub(r"\W+", "-", name)[:50].strip("-") or "skill"
            stand_ins = itertools.chain([plain], (f"{plain}-{number}" for number in range(2, len(entries) + 3)))
            choices = itertools.chain([name], (other for other in stand_ins if other not in entries))
            if (folder := next((choice for choice in choices if _make_skill(root, choice, entry)), None)) is None:
                raise UserError(f"cannot make a folder for the skill {name!r}", root)
            folders[folder] = entry
    return folders


def write_files(files: Iterable[File], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for file in files:
        spelled = PureWindowsPath(file.path)  # It knows both separators, and drives.
        if spelled.anchor or not spelled.parts or "\0" in file.path or {"..", ".git"} & set(spelled.parts):
            raise UserError("this path cannot be used inside a run's folder", file.path)
        if file.problem is None:
            path = folder / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
            if file.executable:
                path.chmod(path.stat().st_mode | stat.S_IXUSR)


def changed_files(project: Path, inputs: Iterable[File]) -> tuple[File, ...]:
    if project.is_symlink():
        raise CallError("the run replaced its folder with a link")
    before = {Path(file.path).as_posix(): file.data for file in inputs}
    files: list[File] = []
    size = 0
    for path in walk(project):
        file = _read(path, path.relative_to(project).as_posix())
        if file.problem or file.data != before.get(file.path):
            files.append(file)
            size += len(file.data)
        if len(files) > MAX_FILES or size > MAX_TOTAL_BYTES:
            raise CallError(f"the run wrote more than {MAX_FILES:,} files or {MAX_TOTAL_BYTES // 10**6} MB")
    return tuple(sorted(files, key=lambda file: file.path))


def _make_skill(root: Path, name: str, entry: ListingEntry) -> bool:
    if _UNLISTABLE.search(name) or Path(name).name != name:
        return False
    try:
        (root / name).mkdir()
    except (OSError, ValueError):  # Too long, taken in another case, or not allowed on this system.
        return False
    source = f"---\ndescription: {_scalar(entry.description or name)}\n---\n"
    (root / name / SKILL_FILE).write_bytes(source.encode("utf-8", "replace"))
    return True


def _scalar(description: str) -> str:
    """YAML that the client reads back as this very text."""
    # It trims spaces, and only then turns a zero-width space into one. Three hyphens would end the frontmatter.
    kept = re.sub(r"\A | \Z", "\u200b", description)
    return json.dumps(kept, ensure_ascii=False).replace("--", r"-\u002d")


def _read(path: Path, relative: str) -> File:
    if path.is_symlink():
        return File(relative, problem="this is a link, which was not followed")
    try:
        return File(relative, read_regular(path))
    except UserError as error:
        return File(relative, problem=error.cause)
