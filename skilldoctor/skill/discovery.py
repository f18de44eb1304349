"""Finding the skills in a folder tree, and beside another skill."""

import os
from collections.abc import Iterator
from pathlib import Path

from skilldoctor.skill.load import SKIPPED_FOLDERS, load_main, main_file_in
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.util.errors import UserError

MAX_DEPTH = 10
MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin")


def find_skills(root: Path, depth: int = MAX_DEPTH) -> list[Path]:
    """The skill that `root` is, or else those below it. A skill's own subfolders are part of that skill."""
    root = Path(os.path.abspath(root))
    if not os.path.lexists(root):
        raise UserError("no such file or folder", root)
    if not os.path.isdir(root):
        return [root]
    if _hides_skills(root):
        return [root, *skills_in(root)]
    if not main_file_in(root):
        return sorted(_search(root, depth)) or [path for path in sorted(root.glob("*.md")) if _loose_skill(path)]
    # A plugin may be a skill itself and ship more.
    return [root, *(skills_in(root / "skills") if os.path.isdir(root / ".claude-plugin") else ())]


def require_skills(root: Path) -> list[Path]:
    if found := find_skills(root):
        return found
    raise UserError(f"there is no {SKILL_FILE} in this folder or below it", root)


def whole_skill(path: Path) -> Path:
    """A skill's folder, given that or its SKILL.md."""
    return path.parent if os.path.isfile(path) and main_file_in(path.parent) == path.name else path


def skills_in(folder: Path) -> list[Path]:
    """The skills one level down, as a host reads a skills folder."""
    return sorted(_search(folder, 1))


def is_skill(folder: Path) -> bool:
    try:
        return main_file_in(folder) is not None
    except UserError:
        return False


def loose_twin(folder: Path) -> Skill | None:
    """`name.md` beside the folder `name`, when that is a skill too."""
    return _loose_skill(folder.parent / f"{folder.name}.md")


def _loose_skill(path: Path) -> Skill | None:
    try:
        skill = load_main(path, trusted=False) if os.path.isfile(path) else None
    except UserError:
        return None
    return skill if skill and skill.description and skill.frontmatter.get("name") else None


def _is_plugins_folder(folder: Path) -> bool:
    """Whether this is the skills folder of a plugin."""
    return folder.name == "skills" and any(os.path.isdir(folder.parent / name) for name in MANIFEST_FOLDERS)


def _hides_skills(folder: Path) -> bool:
    """Whether a plugin's skills folder has a SKILL.md of its own. The skills beside that are no part of it."""
    return _is_plugins_folder(folder) and is_skill(folder)


def _search(folder: Path, depth: int) -> Iterator[Path]:
    try:
        with os.scandir(folder) as entries:
            children = [entry for entry in entries if entry.name not in SKIPPED_FOLDERS and os.path.isdir(entry)]
    except OSError:
        return
    for child in children:
        path = Path(child.path)
        if is_skill(path):
            yield path
            if depth > 1 and _hides_skills(path):
                yield from _search(path, 1)
            elif depth > 1 and os.path.isdir(path / ".claude-plugin"):
                yield from _search(path / "skills", 1)
        elif depth > 1 and child.is_symlink() and _is_plugins_folder(path):
            yield from _search(path, 1)
        # Hosts load a linked skill, but a link to any other folder may be a loop or the whole disk.
        elif depth > 1 and not child.is_symlink():
            yield from _search(path, depth - 1)
