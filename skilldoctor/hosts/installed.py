"""Where Claude Code looks for skills on this machine, and what it has installed and used there."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skilldoctor.hosts.claude_code import DEFAULT_FRACTION, budget_for
from skilldoctor.skill.snapshot import SKILL_FILE

SKILLS = Path(".claude", "skills")


@dataclass(frozen=True)
class Installation:
    """The skills and settings that a Claude Code session started in `project` would find."""

    project: Path

    @property
    def user_folder(self) -> Path:
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")

    @property
    def folders(self) -> list[Path]:
        """The project and its parents, up to the git root or the home folder."""
        folders = []
        for folder in (self.project, *self.project.parents):
            folders.append(folder)
            if os.path.exists(folder / ".git") or folder == Path.home():
                break
        return folders

    @property
    def roots(self) -> list[Path]:
        """The folders of skills in the listing's order: the user's, the project's, then its parents'."""
        roots = [self.user_folder / "skills", *(folder / SKILLS for folder in self.folders)]
        return [root for root in dict.fromkeys(roots) if os.path.isdir(root)]

    def skills(self) -> list[Path]:
        """Every installed skill's folder. Of two with the same name, the host takes the first."""
        return [folder for root in self.roots for folder in _children(root) if os.path.isfile(folder / SKILL_FILE)]

    def plugin_skills(self) -> list[Path]:
        """The skills of the plugins that are installed for this project, and not switched off."""
        registered = as_mapping(read_json(self.user_folder / "plugins" / "installed_plugins.json").get("plugins"))
        enabled, found = as_mapping(self._setting("enabledPlugins")), []
        for name, copies in registered.items():
            for copy in map(as_mapping, copies if isinstance(copies, list) else [copies]):
                here = copy.get("projectPath") in (None, *map(str, self.folders))
                if here and enabled.get(name) is not False and isinstance(folder := copy.get("installPath"), str):
                    found += [path for path in _children(Path(folder, "skills")) if os.path.isfile(path / SKILL_FILE)]
        return found

    def usage(self) -> dict[str, Any]:
        """By name, the host's record of the skills that were called before. They get the listing's budget first."""
        state = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        return as_mapping(read_json(state).get("skillUsage"))

    def budget(self, model: str | None) -> int:
        if (fixed := os.environ.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", "")).isdecimal() and int(fixed):
            return int(fixed)
        fraction, chosen = self._setting("skillListingBudgetFraction"), self._setting("model")
        valid = isinstance(fraction, int | float) and 0 < fraction <= 1
        return budget_for(
            model or (chosen if isinstance(chosen, str) else None), fraction if valid else DEFAULT_FRACTION
        )

    def has_built_ins(self) -> bool:
        return not (
            os.environ.get("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") == "1" or self._setting("disableBundledSkills")
        )

    def _setting(self, key: str) -> Any:
        own = self.project / ".claude"
        files = (own / "settings.local.json", own / "settings.json", self.user_folder / "settings.json")
        return next((value for file in files if (value := read_json(file).get(key)) is not None), None)


def installation_around(folder: Path) -> Installation:
    """The installation of the project in whose dot-folder a skill lies, or else that of the current folder."""
    for parent in folder.parents:
        if parent.name.startswith(".") and parent.parent != Path.home() and os.path.isdir(parent / "skills"):
            return Installation(parent.parent)
    return Installation(Path.cwd())


def _children(root: Path) -> list[Path]:
    try:
        return sorted(root.iterdir())
    except OSError:
        return []


def read_json(path: Path) -> dict[str, Any]:
    """The object in one of the host's files. A damaged one is empty, since it is the host's to complain about."""
    try:
        return as_mapping(json.loads(path.read_bytes())) if path.is_file() else {}
    except (OSError, ValueError, RecursionError):
        return {}


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
