"""What lies around a skill on the disk: its plugin, its repository, and which of the paths that it names are there."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.anchors import PATH

_LEVELS = 8
_MOST_PATHS = 300
_MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json")
_SIGNS_OF_A_HOME = (".bashrc", ".zshrc", ".gitconfig", ".chezmoiignore", "dot_claude", "settings.json")
_HOST_FOLDER = re.compile(r"/(?:\.|dot_)([a-z]+)/(?:workspace/|opencode/)?[\w-]*skills?/(?:[^/]+/){1,2}$")


@dataclass(frozen=True)
class Surroundings:
    """The place of a skill. Each path is from the skill's folder, such as `../..`."""

    plugin: str | None = None
    """The top of its plugin."""
    repository: str | None = None
    """The top of its git repository."""
    host: str | None = None
    """The host's folder that it is installed in, without the dot: `claude` for .claude/skills."""
    project: str | None = None
    """The folder that holds the host's folder."""
    personal: bool = False
    """It lies in someone's home folder, or in their repository of dotfiles."""
    present: frozenset[str] = frozenset()
    """What SKILL.md names outside the skill, from any folder above it, and is there."""
    absent: frozenset[str] = frozenset()
    """What was looked for and is not there. Of a path in neither set, nothing is known."""

    def above(self, path: str) -> str | None:
        """Where a path leads from the nearest folder above the skill that has it."""
        return next((up for level in range(1, _LEVELS + 1) if (up := "../" * level + path) in self.present), None)


NOWHERE = Surroundings()


def read_surroundings(folder: Path, text: str) -> Surroundings:
    """Look around the skill whose SKILL.md has this text. No file is opened, and no folder is listed."""
    above = {".": str(folder)}
    repository = None
    for level in range(_LEVELS + 1):
        up = "/".join([".."] * level) or "."
        above[up] = os.path.normpath(os.path.join(folder, up))
        if _has(above[up], ".git"):
            repository = up
            break
    installed = _HOST_FOLDER.search(f"{folder.as_posix()}/")
    project = "/".join([".."] * (installed[0].count("/") - 1)) if installed else None
    # A skill in a plugin's own .claude/skills is for those who work on the plugin.
    plugin = _plugin_top({up: at for up, at in above.items() if not project or len(up) < len(project)})
    homes = [above[up] for up in (project, repository) if up and up in above]
    personal = not plugin and any(map(_is_home, homes))
    top = repository or plugin or project
    looked = _look_for(text, {up: at for up, at in above.items() if not top or len(up) <= len(top)}, plugin, top)
    present = frozenset(path for path, there in looked.items() if there)
    host = installed[1] if installed and not plugin else None
    return Surroundings(
        plugin, repository, host, project if host else None, personal, present, frozenset(looked) - present
    )


def _has(folder: str, *paths: str) -> bool:
    return any(os.path.exists(os.path.join(folder, path)) for path in paths)


def _is_home(folder: str) -> bool:
    named = os.path.basename(folder).lower().endswith("dotfiles") or folder == os.path.expanduser("~")
    return named or _has(folder, *_SIGNS_OF_A_HOME)


def _plugin_top(above: dict[str, str]) -> str | None:
    for up, folder in list(above.items())[:5]:
        if _has(folder, *_MANIFESTS):
            return up
        # A plugin that a marketplace describes needs no manifest, so only its skills folder shows where it starts.
        if _has(folder, ".claude-plugin/marketplace.json"):
            return "../.." if os.path.basename(above.get("..", "")) == "skills" and len(up) > 2 else None
    return None


def _look_for(text: str, above: dict[str, str], plugin: str | None, top: str | None) -> dict[str, bool]:
    words = sorted({word for word in text.split() if ("/" in word or ".md" in word) and "://" not in word})
    named = [found for word in words[: 10 * _MOST_PATHS] for found in PATH.finditer(word[:500])]
    looked: dict[str, bool] = {}

    def look(path: str) -> bool:
        if path not in looked:
            # If the skill's folder is a link, `..` may mean either of its parents.
            joined = os.path.join(above["."], path)
            looked[path] = os.path.exists(os.path.normpath(joined)) or os.path.exists(joined)
        return looked[path]

    for found in [each for each in named if "." in each["path"][:-1] or each["plugin"]][:_MOST_PATHS]:
        start = plugin if found["plugin"] else "."
        path = posixpath.normpath(posixpath.join(start or ".", found["path"].rstrip(".")))
        if path.startswith("../"):
            if top and path.count("../") <= top.count(".."):
                look(path)
                look(posixpath.dirname(path))
        elif not (found["skill"] or found["plugin"]):
            # With no top in sight, the folders above may have nothing to do with the skill.
            for up in list(above)[1:] if top or path.startswith("scripts/") else ():
                if _has(above[up], path.partition("/")[0]) and not look(f"{up}/{path}"):
                    look(posixpath.dirname(f"{up}/{path}"))
    return looked
