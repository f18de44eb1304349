"""From what the user names to the skills in it: a tree, a file, a glob, an archive, a repository or a plugin."""

import contextlib
import glob
import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.config import SETTINGS_FILE
from skilldoctor.skill.discovery import MANIFEST_FOLDERS, find_skills, is_skill, require_skills, whole_skill
from skilldoctor.skill.load import SKIPPED_FOLDERS, load_main, main_file_in
from skilldoctor.skill.packaging import Archive
from skilldoctor.skill.snapshot import SKILL_FILE, File
from skilldoctor.sources import archives, git
from skilldoctor.util.errors import UserError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScanTarget:
    """One skill to check, and where it came from."""

    path: Path
    origin: str | None = None
    """Set for a skill from an archive or a repository, which is not trusted."""
    container: str | None = None
    """That archive or repository. `origin` starts with it."""
    problem: UserError | None = None
    """Why an archive gave no skills. It stands in for them, so that the other targets are still checked."""
    top: Path | None = None
    """The scratch folder that the archive or repository was put in."""
    archive: Archive | None = None


@contextlib.contextmanager
def open_targets(names: Sequence[str]) -> Iterator[list[ScanTarget]]:
    """Find the skills that the names stand for. What was unpacked or cloned is gone afterwards."""
    with contextlib.ExitStack() as stack:
        found = dict.fromkeys(target for name in dict.fromkeys(names) for target in _open(name, stack))
        if all(problems := [target.problem for target in found]):
            raise next(filter(None, problems))
        # A skill linked into several hosts' folders, whole or by its SKILL.md, is one skill.
        real = {target: os.path.realpath(_main_file(target)) for target in found}
        unique: dict[str, ScanTarget] = {}
        for target in sorted(found, key=lambda target: _links_in(_main_file(target))):
            unique.setdefault(real[target], target)
        yield [target for target in found if unique[real[target]] is target]


def library_root(names: Sequence[str], targets: Sequence[ScanTarget]) -> Path | None:
    """The folder, when just one was named and it holds skills."""
    root = Path(os.path.abspath(names[0]))
    return root if len(names) == 1 and os.path.isdir(root) and targets[0].path != root else None


def common_folder(targets: Sequence[ScanTarget]) -> Path | None:
    """Where the settings of a whole run are looked for, so that no one skill can set the gate for the rest."""
    if any(target.origin for target in targets):
        return None
    try:
        return Path(os.path.commonpath([target.path for target in targets]))
    except ValueError:  # On different drives.
        return None


def touched_by(files: Sequence[str]) -> list[str]:
    """The skills that these files are part of, or hold the settings or packaging of. Other files are passed over."""
    here = Path.cwd()
    touched: list[Path] = []
    for file in dict.fromkeys(Path(os.path.abspath(name)) for name in files):
        above = [folder for folder in (file, *file.parents) if folder == here or not here.is_relative_to(folder)]
        if outermost := next((folder for folder in reversed(above) if is_skill(folder)), None):
            touched.append(max(skill for skill in find_skills(outermost) if file.is_relative_to(skill)))
        elif file.name == SETTINGS_FILE and os.path.isdir(file.parent):
            touched += find_skills(file.parent)
        elif os.path.isdir(file.parent) and (file.parent.name in MANIFEST_FOLDERS or _is_plugin_command(file)):
            touched += find_skills(file.parents[1])
    return [str(skill) for skill in dict.fromkeys(touched)]


def _is_plugin_command(file: Path) -> bool:
    return file.parent.name == "commands" and os.path.isdir(file.parents[1] / ".claude-plugin")


def _main_file(target: ScanTarget) -> Path:
    return target.path / SKILL_FILE if os.path.isdir(target.path) else target.path


def _links_in(path: Path) -> int:
    return sum(map(os.path.islink, (path, *path.parents[:2])))


def _open(name: str, stack: contextlib.ExitStack) -> list[ScanTarget]:
    path = Path(name)
    if archives.is_archive(path):
        return _unpacked(path, stack)
    if os.path.lexists(path):
        return [ScanTarget(whole_skill(found)) for found in require_skills(path)]
    if repository := git.repository_named(name):
        folder = _scratch(stack) / repository.name
        git.clone(repository, folder)
        return _foreign(_named_by_its_skill(folder), repository.inside, repository.shown)
    if glob.has_magic(name):
        return _globbed(name, stack)
    raise UserError("no such file or folder", name)


def _unpacked(archive: Path, stack: contextlib.ExitStack) -> list[ScanTarget]:
    folder = _scratch(stack) / (archive.stem.strip(".") or "archive")
    folder.mkdir()
    try:
        archives.unpack(archive, folder)
        root = _named_by_its_skill(folder)
        found, names = _foreign(root, "", str(archive)), archives.landmarks(root)
        return [replace(each, archive=archives.shape(archive, names, each.path.relative_to(root))) for each in found]
    except UserError as error:
        return [ScanTarget(archive.absolute(), str(archive), str(archive), error)]


def _globbed(pattern: str, stack: contextlib.ExitStack) -> list[ScanTarget]:
    matches = [Path()]
    for part in Path(os.path.expanduser(pattern)).parts:
        matches = [match for folder in matches for match in _step(folder, part)]
    targets = [target for match in sorted(matches) for target in _matched(match, stack)]
    # A reference with frontmatter is part of its skill, and no loose skill beside it.
    folders = {target.path for target in targets}
    if targets := [each for each in targets if os.path.isdir(each.path) or folders.isdisjoint(each.path.parents)]:
        return targets
    raise UserError("no skill matches this pattern", pattern)


def _step(folder: Path, part: str) -> Iterator[Path]:
    """One part of a pattern. glob's own `**` would follow links round a loop, and into node_modules."""
    if part == "**":
        for current, inner, _ in os.walk(folder):
            inner[:] = [name for name in inner if name not in SKIPPED_FOLDERS]
            yield Path(current)
            yield from (link for name in inner if (link := Path(current, name)).is_symlink() and is_skill(link))
    elif os.path.lexists(folder / part):
        yield folder / part
    else:
        names = glob.glob(part, root_dir=folder, include_hidden=True)
        yield from (folder / name for name in names if name not in SKIPPED_FOLDERS)


def _matched(path: Path, stack: contextlib.ExitStack) -> list[ScanTarget]:
    """A pattern also matches things that are no skill, and those are passed over."""
    if archives.is_archive(path):
        return _unpacked(path, stack)
    with contextlib.suppress(UserError):
        if os.path.isdir(path):
            return [ScanTarget(found) for found in find_skills(path)]
        whole = Path(os.path.abspath(path.parent if path.name == SKILL_FILE else whole_skill(path)))
        if whole.is_dir() or (File(path.name).is_markdown and load_main(path).description):
            return [ScanTarget(whole)]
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


def _foreign(root: Path, inside: str, label: str) -> list[ScanTarget]:
    start = Path(os.path.realpath(root / inside))
    targets = []
    for path in map(whole_skill, find_skills(start) if start.exists() and start.is_relative_to(root) else ()):
        origin = "/".join([label, *path.relative_to(root).parts])
        if Path(os.path.realpath(path)).is_relative_to(root):
            targets.append(ScanTarget(path, origin, label, top=root))
        else:
            _log.warning("%s is a link that leads outside, and was not followed.", origin)
    if not targets:
        raise UserError(f"there is no {SKILL_FILE} in it", f"{label}/{inside}".rstrip("/"))
    return targets
