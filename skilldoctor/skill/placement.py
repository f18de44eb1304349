"""What decides whether a host finds a skill, and is not in its files: its place, its links and installed packages."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from skilldoctor.skill.snapshot import SKILL_FILE, Skill

MAX_DEPTH = 6
"""How many folders below their own the hosts that search go."""
# How far below a dot-folder a skill outside its `skills` may lie and still be taken for an attempt to install it.
_NEAR = 4
_MAX_FOLDERS = 5_000


@dataclass(frozen=True)
class Placement:
    """A fact about a skill's place on the disk."""

    place: tuple[str, ...] = ()
    """Its path from the nearest dot-folder above it, such as `.claude`, `skills`, `name`."""
    also_in: tuple[str, ...] = ()
    """The other skills folders of the same project that have an entry of its name, such as a link or a copy."""
    main_is_link: bool = False
    packaged: tuple[str, ...] = ()
    """The SKILL.md files under its node_modules folders, which the snapshot leaves out."""


def read_placement(skill: Skill) -> Placement:
    """Look at the disk around a skill."""
    parts = skill.path.parts
    dots = [at for at in range(len(parts) - 2, 0, -1) if parts[at].startswith(".")]
    near = [at for at in dots if len(parts) - at <= _NEAR + 1]
    dot = next((at for at in dots if "skills" in parts[at + 1 : at + 3]), near[0] if near else 0)
    place = parts[dot:] if dot else ()
    folders = _folders_with(skill.name, os.path.join(*parts[:dot])) if place else ()
    also_in = tuple(folder for folder in folders if folder != "/".join(place[:-1]))
    return Placement(place, also_in, os.path.islink(skill.file), _packaged(skill))


def skill_files_below(root: Path | str, depth: int = MAX_DEPTH) -> list[str]:
    """Every SKILL.md that a searching host finds: it follows links, and passes over only hidden folders."""
    files = (os.path.join(folder, SKILL_FILE) for folder in islice(_folders(str(root), depth), _MAX_FOLDERS))
    return sorted(filter(os.path.isfile, files))


def _folders(root: str, depth: int) -> Iterator[str]:
    level, seen = [root], {os.path.realpath(root)}
    for _ in range(depth + 1):
        below = []
        for folder in level:
            yield folder
            for name in _names_in(folder):
                path = os.path.join(folder, name)
                if not name.startswith(".") and os.path.isdir(path) and (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    below.append(path)
        level = below


def _folders_with(name: str, project: str) -> tuple[str, ...]:
    folders = (f"{folder}/skills" for folder in _names_in(project) if folder.startswith("."))
    return tuple(folder for folder in folders if os.path.isfile(os.path.join(project, folder, name, SKILL_FILE)))


def _packaged(skill: Skill) -> tuple[str, ...]:
    # Whoever wrote an archive must not get to send the search through a link.
    if skill.loose or not skill.trusted:
        return ()
    projects = {"", *(os.path.dirname(file.path) for file in skill.others if file.path.endswith("/package.json"))}
    found = []
    for project in sorted(projects)[:20]:
        if os.path.isdir(root := os.path.join(skill.folder, project, "node_modules")):
            found += skill_files_below(root, MAX_DEPTH - 2 - len(Path(project).parts))
    return tuple(Path(path).relative_to(skill.folder).as_posix() for path in found)


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
