"""Reading a skill's folder into a snapshot."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skilldoctor.skill.packaging_reader import PackagingReader
from skilldoctor.skill.placement import Placement, read_placement
from skilldoctor.skill.snapshot import PROPOSAL_SUFFIX, SKILL_FILE, File, Skill
from skilldoctor.skill.surroundings import read_surroundings
from skilldoctor.util.atomic import TEMPORARY_SUFFIX
from skilldoctor.util.errors import UserError, describe

MAX_FILE_BYTES = 4_000_000
MAX_TOTAL_BYTES = 64_000_000
MAX_FILES = 5_000
LINK_TO_FOLDER = "this is a link to a folder"

SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", "venv", ".mypy_cache", ".ruff_cache"}
    | {".pytest_cache", ".tox"}
)
_MISNAMED = re.compile(r"skills?\.(md|markdown|md\.txt|md\.md)", re.IGNORECASE)
_LITTER = re.compile(
    rf"\.DS_Store|Thumbs\.db|4913|\.#.*|#.*#|.*(~|\.sw[a-p]|___jb_\w+___|{re.escape(TEMPORARY_SUFFIX)})"
    rf"|.*\.md{re.escape(PROPOSAL_SUFFIX)}",
    re.DOTALL,
)


def load(path: Path, *, trusted: bool = True, around: PackagingReader | None = None, top: Path | None = None) -> Skill:
    """Read the skill that `path` names: its folder, its SKILL.md, or a loose Markdown file.

    Skills that are read together may share `around`. No manifest above `top` is read.
    """
    skill = load_main(path, trusted=trusted)
    if skill.loose:
        return skill
    skill = replace(
        skill,
        others=_read_others(skill.folder, skill.main.path),
        packaging=(around or PackagingReader()).packaging(skill, str(top) if top else None),
        surroundings=read_surroundings(skill.folder, skill.main.data.decode(errors="replace")),
    )
    return skill if (where := read_placement(skill)) == Placement() else skill.with_facts(where)


def load_main(path: Path, *, trusted: bool = True) -> Skill:
    """Read a skill without its other files, which is enough to know a rival."""
    path = Path(os.path.abspath(path))
    if not os.path.lexists(path):
        raise UserError("no such file or folder", path)
    if os.path.isdir(path):
        folder, name = path, main_file_in(path)
        if name is None:
            raise UserError(f"this folder has no {SKILL_FILE}", path)
    else:
        folder, name = path.parent, path.name
    loose = not _MISNAMED.fullmatch(name)
    if loose and not File(name).is_markdown:
        raise UserError(f"expected a skill's folder or its {SKILL_FILE}", path)
    return Skill(folder, _read_main(folder, name, trusted), (), loose, trusted, plugin=_plugin_around(folder))


def _plugin_around(folder: Path) -> frozenset[str]:
    above = str(folder)
    for _ in range(3):
        above = os.path.dirname(above)
        if os.path.isfile(os.path.join(above, ".claude-plugin", "plugin.json")):
            with suppress(OSError):
                return frozenset(os.listdir(above))
    return frozenset()


def main_file_in(folder: Path) -> str | None:
    """SKILL.md as the disk spells it, or a near miss such as skill.md."""
    try:
        names = [name for name in os.listdir(folder) if _MISNAMED.fullmatch(name)]
    except OSError as error:
        raise UserError(f"cannot read this folder: {describe(error)}", folder) from error
    if SKILL_FILE in names:
        return SKILL_FILE
    # A SKILLS.md is more often the index of a library than a misspelling.
    for name in sorted(names):
        if not name.lower().startswith("skills") or _reads_as_skill(_read(folder / name, name)):
            return name
    return None


def read_regular(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file of ordinary size. Opening a pipe would hang, so that is an error too."""
    if os.path.isdir(path):
        raise UserError("this is a folder, not a file", path)
    file = _read(path, path.name, limit)
    if file.problem:
        raise UserError(file.problem, path)
    return file.data


def is_litter(path: Path) -> bool:
    """Whether this is no part of a skill: an editor's swap file, a cache or a proposal."""
    return bool(_LITTER.fullmatch(path.name)) or path.name in SKIPPED_FOLDERS


def walk(folder: Path) -> Iterator[Path]:
    """Every file and link that belongs to the skill, in a fixed order. Links to folders are not entered."""
    return (Path(path) for path in _walk(str(folder)))


def _walk(folder: str) -> Iterator[str]:
    """In plain strings, since making a `Path` costs more than reading a small file."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError:
            yield current
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in SKIPPED_FOLDERS:
                    pending.append(entry.path)
            elif not _LITTER.fullmatch(entry.name):
                yield entry.path


def _read_main(folder: Path, name: str, trusted: bool) -> File:
    path = folder / name
    main = _read(path, name)
    if main.problem:
        raise UserError(main.problem, path)
    # Authors link SKILL.md to a copy kept elsewhere. A link to any other file must not put that file in a report.
    if _leaves(folder, path) and not (trusted and _reads_as_skill(main)):
        raise UserError("this link leads outside the skill's folder, to a file that was not read as a skill", path)
    return main


def _reads_as_skill(file: File) -> bool:
    return any(field.key.lower() in ("name", "description") for field in file.frontmatter.fields)


def _read_others(folder: Path, main_name: str) -> tuple[File, ...]:
    files: list[File] = []
    total, prefix = 0, len(os.path.join(folder, ""))
    for path in _walk(str(folder)):
        relative = path[prefix:].replace(os.sep, "/") or "."
        if relative == main_name:
            continue
        problem = _link_problem(folder, path) if os.path.islink(path) else None
        files.append(File(relative, problem=problem) if problem else _read(path, relative))
        total += len(files[-1].data)
        if len(files) > MAX_FILES:
            raise UserError(f"this skill has more than {MAX_FILES:,} files, which is the limit", folder)
        if total > MAX_TOTAL_BYTES:
            raise UserError(f"this skill holds more than {MAX_TOTAL_BYTES // 10**6} MB, which is the limit", folder)
    return tuple(sorted(files, key=lambda file: file.path))


def _link_problem(folder: Path, link: str) -> str | None:
    if _leaves(folder, Path(link)):
        return "this link leads outside the skill's folder"
    return LINK_TO_FOLDER if os.path.isdir(link) else None


def _leaves(folder: Path, path: Path) -> bool:
    return os.path.islink(path) and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _read(path: Path | str, relative: str, limit: int = MAX_FILE_BYTES) -> File:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return File(relative, problem="this is a folder that cannot be read as part of a skill")
        if not stat.S_ISREG(status.st_mode):
            return File(relative, problem="this is a pipe, a socket or a device, not a file")
        if status.st_size > limit:
            return File(relative, problem=f"this file is larger than {limit / 10**6:g} MB, which is the limit")
        with open(path, "rb", buffering=0) as stream:
            data = stream.read()
        # Windows has no such bit, and nothing there is refused for the lack of it.
        return File(relative, data, executable=os.name == "nt" or bool(status.st_mode & 0o111))
    except OSError as error:
        return File(relative, problem=f"cannot read this file: {describe(error)}")
