"""Finding the skills in a folder tree, and beside another skill."""

import os
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.skill.load import SKIPPED_FOLDERS, main_file_in
from skilldoctor.skill.snapshot import SKILL_FILE

MAX_DEPTH = 10


def find_skills(root: Path, depth: int = MAX_DEPTH) -> list[Path]:
    """The skill that `root` is, or else those below it. A skill's own subfolders are part of that skill."""
    root = Path(os.path.abspath(root))
    if not os.path.lexists(root):
        raise UserError("no such file or folder", root)
    if not os.path.isdir(root) or main_file_in(root):
        return [root]
    found: list[Path] = []
    _search(root, depth, found)
    return sorted(found)


def require_skills(root: Path) -> list[Path]:
    if found := find_skills(root):
        return found
    raise UserError(f"there is no {SKILL_FILE} in this folder or below it", root)


def skills_beside(folder: Path) -> list[Path]:
    found: list[Path] = []
    _search(folder.parent, 1, found)
    return sorted(path for path in found if path != folder)


def _search(folder: Path, depth: int, found: list[Path]) -> None:
    try:
        with os.scandir(folder) as entries:
            children = [entry for entry in entries if entry.name not in SKIPPED_FOLDERS and os.path.isdir(entry)]
    except OSError:
        return
    for child in children:
        path = Path(child.path)
        try:
            is_skill = main_file_in(path) is not None
        except UserError:
            continue
        if is_skill:
            found.append(path)
        # Hosts load a linked skill, but a link to any other folder may be a loop or the whole disk.
        elif depth > 1 and not child.is_symlink():
            _search(path, depth - 1, found)
