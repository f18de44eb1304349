"""The files of the skills that transcripts name, as they are now."""

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.usage.clients import CLIENTS
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.util.errors import UserError

_PROJECT_FOLDERS = (".claude/skills", ".agents/skills")


def is_named(skill: Skill, name: str) -> bool:
    """Whether a transcript means this skill. Claude Code puts a plugin's name first, and Codex goes by frontmatter."""
    plugin, _, own = name.rpartition(":")
    return (bool(skill.plugin) or not plugin) and own in (skill.name, skill.frontmatter.text("name"))


class SkillFinder:
    """Finds a skill by a client's name for it: among the `given` ones, or else where the client had it."""

    def __init__(self, index: TranscriptIndex, given: Sequence[Skill] = ()) -> None:
        self._index, self._given = index, given
        self._found: dict[tuple[str, str], Skill | None] = {}

    def preferring(self, skills: Sequence[Skill]) -> "SkillFinder":
        return SkillFinder(self._index, skills)

    def find(self, client: str, name: str) -> Skill | None:
        if (client, name) not in self._found:
            given = next((skill for skill in self._given if is_named(skill, name)), None)
            self._found[client, name] = given or self._installed(client, name)
        return self._found[client, name]

    def description(self, client: str, name: str) -> str | None:
        """What the client would list for the skill today, before any budget. None if that is not known."""
        return CLIENTS[client].description(skill) if (skill := self.find(client, name)) else None

    def is_manual(self, client: str, name: str) -> bool | None:
        """Whether its author has kept it from the model. None if its files cannot be found."""
        return CLIENTS[client].is_manual(skill) if (skill := self.find(client, name)) else None

    def is_managed(self, skill: Skill) -> bool:
        """Whether this is a plugin's installed copy, which the user did not name and the client will replace."""
        return skill not in self._given and ("plugins", "cache") in pairwise(skill.path.parts)

    def is_built_in(self, client: str, name: str) -> bool:
        return name in CLIENTS[client].built_ins and self.find(client, name) is None

    def is_command(self, client: str, name: str) -> bool:
        """Whether it is a custom /command, which Claude Code lists among the skills."""
        folders = [*self._homes(client), *(Path(project, ".claude") for project in self._projects)]
        return any(os.path.isfile(f"{folder}/commands/{name.replace(':', '/')}.md") for folder in folders)

    def _installed(self, client: str, name: str) -> Skill | None:
        recorded = [Path(self._recorded[name])] if name in self._recorded else []
        own = [path for home in self._homes(client) for path in CLIENTS[client].skill_folders(home, name)]
        projects = [Path(project, folder, name) for project in self._projects for folder in _PROJECT_FOLDERS]
        for folder in (*recorded, *own, *projects):
            if os.path.isfile(folder / "SKILL.md"):
                try:
                    return load(folder)
                except UserError:
                    continue
        return None

    def _homes(self, client: str) -> list[Path]:
        return list(dict.fromkeys(each.home for each in self._index.sources if each.client == client and each.home))

    @cached_property
    def _recorded(self) -> dict[str, str]:
        turns = (turn for transcript in self._index.transcripts for turn in transcript.turns if turn.loads)
        in_order = sorted(turns, key=lambda turn: turn.time)
        return {each.skill: each.folder for turn in in_order for each in turn.loads if each.folder}

    @cached_property
    def _projects(self) -> list[str]:
        return [folder for folder in {each.cwd: None for each in self._index.transcripts} if os.path.isdir(folder)]
