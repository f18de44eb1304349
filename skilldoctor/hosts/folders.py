"""Whether a host looks for skills where a skill lies."""

import difflib
from dataclasses import dataclass
from functools import lru_cache

from skilldoctor.hosts import codex
from skilldoctor.hosts.catalogue import KNOWN, Host
from skilldoctor.skill.placement import Placement
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.util.text import plural

_NOT_FOR_INSTALLING = ("plugins", "worktrees")
# Antigravity reads it, so a skill there is astray only for someone who names one of our hosts.
_IN_USE_ELSEWHERE = ".agent/skills"


@dataclass(frozen=True)
class Misplacement:
    """Why a host does not find a skill where it lies."""

    message: str
    cure: str
    meant_for_it: bool
    """The place is the host's own, or a slip for it. Otherwise the skill is installed for another host."""
    surely_a_mistake: bool = False
    """No other tool would want it there."""


def searched_by(host: Host) -> tuple[str, ...]:
    """The host's folders, each from its dot-folder on, whether that lies in a project or at home."""
    return tuple(dict.fromkeys(folder.removeprefix("~/") for folder in host.folders if "/" in folder))


_ALL_FOLDERS = frozenset(folder for known in KNOWN for folder in searched_by(known))
_DOT_FOLDERS = frozenset(folder.partition("/")[0] for folder in _ALL_FOLDERS) - {".config"}


def folder_holding(where: Placement, host: Host) -> str | None:
    """The host's folder in which the skill lies, at any depth."""
    path = "/".join(where.place) + "/"
    return next((folder for folder in searched_by(host) if path.startswith(f"{folder}/")), None)


def misplacement(skill: Skill, where: Placement, host: Host) -> Misplacement | None:
    """What is wrong with a place in a host's dot-folder, or in a slip for one. Elsewhere nothing is installed."""
    searched = searched_by(host)
    if not where.place or not searched or where.place[1] in _NOT_FOR_INSTALLING or skill.plugin:
        return None
    if not skill.loose and not set(where.also_in).isdisjoint(searched):
        return None
    parent = "/".join(where.place[:-1])
    if folder := folder_holding(where, host):
        wanted = f"{folder}/{skill.name}/{SKILL_FILE}"
        depth = len(where.place) - folder.count("/") - 1
        if skill.loose or (depth == 0 and host.depth == 1):
            wanted = wanted if skill.loose else f"{folder}/<name>/{SKILL_FILE}"
            return Misplacement("A skill needs a folder of its own", f"Move this file to {wanted}.", True, True)
        hidden = [name for name in where.place[1:] if name.startswith(".") and name != ".system"]
        if hidden and host.id == codex.HOST:
            message = f"Codex passes over folders whose name starts with a dot, such as {hidden[0]}/"
            return Misplacement(message, "Rename that folder, or move the skill out of it.", True)
        if host.depth and depth > host.depth:
            levels = "one level" if host.depth == 1 else plural(host.depth, "level")
            message = f"{host.title} looks only {levels} below {folder}, and this skill is in {parent}/"
            return Misplacement(message, f"Move or link the skill to {wanted}.", True, _is_own(folder, host))
        return None
    top = "/".join(where.place[:2])
    slip = _slip_for(top) if len(where.place) > 2 else f"{where.place[0]}/skills"
    if slip not in _ALL_FOLDERS and where.place[0] not in _DOT_FOLDERS and where.place[:2] != (".config", "opencode"):
        return None
    message = f"{host.title} does not look for skills in {parent}/"
    if slip and slip in searched:
        cure = f"Move or link the skill to {slip}/{skill.name}/{SKILL_FILE}."
        sure = top != _IN_USE_ELSEWHERE and where.place[0] != ".github" and not skill.loose and not where.also_in
        return Misplacement(f"{message}, but in {slip}/", cure, True, sure)
    own = any(folder.startswith(f"{where.place[0]}/") for folder in searched)
    return Misplacement(message, f"Move or link the skill to {host.folders[0]}/{skill.name}/{SKILL_FILE}.", own)


def _is_own(folder: str, host: Host) -> bool:
    """Whether the folder is named after the host. In a shared one, the skill may be meant for a host that searches."""
    return folder.startswith(f".{host.id.partition('-')[0]}/")


@lru_cache(maxsize=256)
def _slip_for(folder: str) -> str | None:
    """The host's folder from which this one differs by a letter, a swap or its case."""
    close = [] if folder in _ALL_FOLDERS else difflib.get_close_matches(folder.lower(), sorted(_ALL_FOLDERS), 1, 0.91)
    return close[0] if close and abs(len(close[0]) - len(folder)) <= 1 else None
