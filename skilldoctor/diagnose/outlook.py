"""What one host would do with a skill on this machine, beyond what the skill's files decide."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.diagnose.stages import Cause, Stage, StageResult
from skilldoctor.hosts.catalogue import Host
from skilldoctor.hosts.folders import folder_holding, misplacement
from skilldoctor.hosts.installed import installation_around
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.load import load_main
from skilldoctor.skill.placement import read_placement
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class Outlook:
    """A host's part of a diagnosis."""

    installed: bool
    causes: tuple[Cause, ...] = ()
    results: tuple[StageResult, ...] = ()
    """For the stages of which the host has something of its own to say, should nothing stop the skill there."""
    shown: str | None = None
    """What is left of the description in the listing."""
    listing: tuple[ListingEntry, ...] = ()
    budget: tuple[int, int] | None = None
    remark: str | None = None


def is_installed(skill: Skill, host: Host) -> bool:
    """Whether the skill lies in one of the host's folders, or is linked into one."""
    return folder_holding(read_placement(skill), host) is not None or _linked_in(skill, host)


def misplaced(skill: Skill, host: Host) -> list[Cause]:
    """The cause, if the skill lies in or near a host's folder where this host does not look."""
    found = None if _linked_in(skill, host) else misplacement(skill, read_placement(skill), host)
    return (
        [Cause(Stage.FOUND, found.message, found.cure, None, found.meant_for_it, rule="wrong-folder")] if found else []
    )


def _linked_in(skill: Skill, host: Host) -> bool:
    project = installation_around(skill.folder).project
    links = (project / Path(folder).expanduser() / skill.name for folder in host.folders)
    # Hosts that search pass over a hidden folder, even a linked one.
    return not skill.loose and not skill.name.startswith(".") and any(is_same(link, skill.folder) for link in links)


def is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def load_if_readable(path: Path) -> Skill | None:
    with contextlib.suppress(UserError):
        return load_main(path)
    return None
