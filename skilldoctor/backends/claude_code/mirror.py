"""A likeness of the user's set-up that lists the same skills, and holds no credential, endpoint or program to run.

Settings can redirect the client or make it run a command in many ways, so only keys known to shape the listing cross.
"""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from skilldoctor.hosts.installed import Installation, as_mapping, read_json
from skilldoctor.util.paths import link_folder

LISTING_VARIABLES = ("SLASH_COMMAND_TOOL_CHAR_BUDGET", "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "ANTHROPIC_MODEL")

_LISTING_KEYS = (
    "disableBundledSkills",
    "model",
    "skillListingBudgetFraction",
    "skillListingMaxDescChars",
    "skillOverrides",
)


def mirror(cwd: Path, config: Path, root: Path) -> Path:
    """Fill `config` from the user's folder and `root` from the project's. Returns what stands for `cwd`."""
    installation = Installation(cwd)
    user, folders = installation.user_folder, installation.folders
    likenesses = {folder: root / folder.relative_to(folders[-1]) for folder in folders}
    plugins = _mirror_plugins(user / "plugins", config / "plugins", likenesses)
    _mirror_folder(user, config, plugins)
    _write(config / ".claude.json", {"skillUsage": installation.usage()})
    for folder, likeness in likenesses.items():
        likeness.mkdir(parents=True, exist_ok=True)
        if folder / ".claude" != user:
            _mirror_folder(folder / ".claude", likeness / ".claude", plugins)
    return likenesses[cwd]


def _mirror_folder(source: Path, target: Path, plugins: Collection[str]) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in ("skills", "commands"):
        if os.path.isdir(source / name):
            link_folder(target / name, source / name)
    for name in ("settings.json", "settings.local.json"):
        if settings := read_json(source / name):
            _write(target / name, _listing_settings(settings, plugins))


def _listing_settings(settings: Mapping[str, Any], plugins: Collection[str]) -> dict[str, Any]:
    kept = {key: settings[key] for key in _LISTING_KEYS if key in settings}
    kept["env"] = _only(settings.get("env"), LISTING_VARIABLES)
    kept["permissions"] = _only(settings.get("permissions"), ["deny"])
    kept["enabledPlugins"] = _only(settings.get("enabledPlugins"), plugins)  # Any other would be installed first.
    return kept


def _mirror_plugins(source: Path, target: Path, likenesses: Mapping[Path, Path]) -> Collection[str]:
    """The registers, which point at the plugins where they are. Returns the names of those installed."""
    installed = read_json(source / "installed_plugins.json")
    plugins = as_mapping(installed.get("plugins"))
    for copies in plugins.values():
        for copy in copies if isinstance(copies, list) else ():
            if likeness := likenesses.get(Path(str(as_mapping(copy).get("projectPath")))):
                copy["projectPath"] = str(likeness)
    _write(target / "installed_plugins.json", installed)
    _write(target / "known_marketplaces.json", read_json(source / "known_marketplaces.json"))
    return plugins.keys()


def _only(value: Any, keys: Collection[str]) -> dict[str, Any]:
    return {key: item for key, item in as_mapping(value).items() if key in keys}


def _write(path: Path, value: Mapping[str, Any]) -> None:
    if value:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(value), encoding="utf-8")
