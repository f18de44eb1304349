"""Where Codex looks for skills on this machine, and the settings that bear on its listing."""

import os
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from skilldoctor.hosts import codex
from skilldoctor.hosts.installed import Installation, as_mapping
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.placement import skill_files_below
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

_MAX_TOKENS = 10_000


@dataclass(frozen=True)
class CodexInstallation:
    """The skills and settings that a Codex session started in `project` would find."""

    project: Path

    @property
    def user_folder(self) -> Path:
        return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")

    @property
    def config_file(self) -> Path:
        return self.user_folder / "config.toml"

    @cached_property
    def skill_files(self) -> list[Path]:
        folders = Installation(self.project).folders
        roots = [folder / dot / "skills" for folder in folders for dot in (".agents", ".codex")]
        roots += [Path.home() / ".agents" / "skills", self.user_folder / "skills"]
        return list({os.path.realpath(file): Path(file) for root in roots for file in skill_files_below(root)}.values())

    @cached_property
    def _config(self) -> dict[str, Any]:
        try:
            return tomllib.loads(read_regular(self.config_file).decode())
        except (UserError, ValueError, RecursionError):
            return {}

    @property
    def omits_descriptions(self) -> bool | None:
        """The user's choice, or None if it is left to the release."""
        chosen = as_mapping(self._config.get("features")).get(codex.OMIT_DESCRIPTIONS)
        return chosen if isinstance(chosen, bool) else None

    @property
    def max_tokens(self) -> int | None:
        tokens = as_mapping(self._config.get("skills")).get("max_context_tokens")
        return min(tokens, _MAX_TOKENS) if type(tokens) is int and tokens > 0 else None

    @property
    def budget(self) -> int:
        return self.max_tokens * codex.BYTES_PER_TOKEN if self.max_tokens else codex.DEFAULT_BUDGET

    @cached_property
    def switched_off(self) -> list[tuple[str, str]]:
        """For each skill that the settings switch off, `name` and its name, or `path` and its real path."""
        entries = as_mapping(self._config.get("skills")).get("config")
        return [
            (key, os.path.realpath(value) if key == "path" else value)
            for entry in map(as_mapping, entries if isinstance(entries, list) else ())
            for key in ("name", "path")
            if entry.get("enabled") is False and isinstance(value := entry.get(key), str) and "\0" not in value
        ]

    def is_switched_off(self, skill: Skill) -> bool:
        return not {("name", codex.name_of(skill)), ("path", os.path.realpath(skill.file))}.isdisjoint(
            self.switched_off
        )
