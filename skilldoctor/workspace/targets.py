"""From what the user names to the skills in it: a tree, a file, a glob, an archive, a repository or a plugin."""

import contextlib
import glob
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.skill.discovery import find_skills, require_skills, whole_skill
from skilldoctor.skill.load import load_main, main_file_in
from skilldoctor.skill.snapshot import SKILL_FILE, File
from skilldoctor.workspace import archives, repositories


@dataclass(frozen=True)
class Target:
    path: Path
    origin: str | None = None
    """Set for a skill from an archive or a repository, which is not trusted."""


@contextlib.contextmanager
def open_targets(names: Sequence[str]) -> Iterator[list[Target]]:
    """What was unpacked or cloned is gone afterwards."""
    with contextlib.ExitStack() as stack:
        found = [target for name in names for target in _open(name, stack)]
        unique: dict[str, Target] = {}
        # A skill linked into several hosts' folders is one skill.
        for target in sorted(found, key=lambda target: os.path.islink(target.path)):
            unique.setdefault(os.path.realpath(target.path), target)
        kept = set(unique.values())
        yield [target for target in dict.fromkeys(found) if target in kept]


def library_root(names: Sequence[str], targets: Sequence[Target]) -> Path | None:
    """The folder, when just one was named and it holds skills."""
    root = Path(os.path.abspath(names[0]))
    return root if len(names) == 1 and os.path.isdir(root) and targets[0].path != root else None


def _open(name: str, stack: contextlib.ExitStack) -> list[Target]:
    path = Path(name)
    if os.path.isfile(path) and path.suffix.lower() in archives.SUFFIXES:
        folder = _scratch(stack) / (path.stem.strip(".") or "archive")
        folder.mkdir()
        archives.unpack(path, folder)
        return _foreign(_named_by_its_skill(folder), "", name)
    if os.path.lexists(path):
        return [Target(whole_skill(found)) for found in require_skills(path)]
    if repository := repositories.repository_named(name):
        folder = _scratch(stack) / repository.name
        repositories.clone(repository, folder)
        return _foreign(_named_by_its_skill(folder), repository.inside, repository.shown)
    if glob.has_magic(name):
        matches = sorted(glob.glob(os.path.expanduser(name), recursive=True, include_hidden=True))
        if targets := [target for match in matches for target in _matched(Path(match), stack)]:
            return targets
        raise UserError("no skill matches this pattern", name)
    raise UserError("no such file or folder", name)


def _matched(path: Path, stack: contextlib.ExitStack) -> list[Target]:
    """A pattern also matches things that are no skill, and those are passed over."""
    if os.path.isdir(path):
        return [Target(found) for found in find_skills(path)]
    if path.suffix.lower() in archives.SUFFIXES:
        return _open(str(path), stack)
    whole = whole_skill(Path(os.path.abspath(path)))
    with contextlib.suppress(UserError):
        if whole.is_dir() or (File(path.name).is_markdown and load_main(path).description):
            return [Target(whole)]
    return []


def _scratch(stack: contextlib.ExitStack) -> Path:
    made = stack.enter_context(tempfile.TemporaryDirectory(prefix="skilldoctor-", ignore_cleanup_errors=True))
    return Path(os.path.realpath(made))


def _named_by_its_skill(folder: Path) -> Path:
    """A skill at the root has no folder of its own, and gets the name that an installer would give it."""
    if main_file_in(folder):
        with contextlib.suppress(UserError, OSError):
            name = load_main(folder, trusted=False).frontmatter.text("name")
            if name.replace("-", "").isalnum():
                return folder.rename(folder.with_name(name))
    return folder


def _foreign(root: Path, inside: str, label: str) -> list[Target]:
    start = Path(os.path.realpath(root / inside))
    found = find_skills(start) if start.exists() and start.is_relative_to(root) else []
    within = [whole_skill(path) for path in found if Path(os.path.realpath(path)).is_relative_to(root)]
    if not within:
        raise UserError(f"there is no {SKILL_FILE} in it", label)
    return [Target(path, "/".join([label, *path.relative_to(root).parts])) for path in within]
