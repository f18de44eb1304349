"""What a snapshot knows of the plugin, the marketplace and the skills around it.

Every `file` here is relative to the skill's folder, so it usually starts with `../`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

CLAUDE_CODE, CODEX = "claude-code", "codex"


class Defect(StrEnum):
    """A kind of fault in how a skill is packaged."""

    INVALID = "invalid"
    """The host refuses the manifest."""
    FRAGILE = "fragile"
    """Today's release gets past a fault in the manifest, and older ones do not."""
    DEAD_PATH = "dead-path"
    """A path in a manifest leads to nothing that the host loads."""
    HIDDEN = "hidden"
    """A SKILL.md in the folder above stands for that whole folder."""
    UNREACHED = "unreached"
    """The skill lies where the plugin does not look."""
    LEFT_OUT = "left-out"
    """A manifest lists those beside it, and not this one."""
    SHADOWED = "shadowed"
    """A command has its name."""
    LINKED = "linked"
    """The plugin reaches it through a link that the installer drops."""
    TEXT_LINK = "text-link"
    """The plugin reaches it through a link that was checked out as a text file."""


class ManifestEdit(NamedTuple):
    """New text for the characters from `start` to `end` of a manifest, which hold `old`."""

    start: int
    end: int
    old: str
    new: str


@dataclass(frozen=True)
class PackagingProblem:
    """One fault outside a skill's folder that bears on it."""

    defect: Defect
    file: str
    cause: str
    """What is wrong, as a clause. The rule adds the effect."""
    line: int | None = None
    blocks: bool = True
    """False when the skill's instructions reach the model all the same."""
    host: str = CLAUDE_CODE
    edits: tuple[ManifestEdit, ...] = ()
    certain: bool = False
    """The edits surely do what the author meant."""
    edited_file: str | None = None
    """The manifest that the edits are for, when that is not `file`."""
    count: int = 1
    """How many like faults in the file it stands for."""


def merged(problems: Iterable[PackagingProblem]) -> list[PackagingProblem]:
    """One problem for the like faults of each file, since every skill of a plugin carries them."""
    groups: dict[tuple[object, ...], list[PackagingProblem]] = {}
    for each in dict.fromkeys(problems):
        key = (each.defect, each.file, each.host, each.blocks, each.certain if each.edits else None)
        groups.setdefault(key, []).append(each)
    return [
        replace(
            first,
            edits=(*first.edits, *(e for p in rest for e in p.edits)),
            count=first.count + sum(p.count for p in rest),
        )
        if rest
        else first
        for first, *rest in groups.values()
    ]


@dataclass(frozen=True)
class Callee:
    """What was found of a skill that this one hands over to."""

    name: str
    """As the step writes it, with any plugin's prefix."""
    header: bytes | None = None
    """The frontmatter of the skill of that name beside this one. None when it was found nowhere."""
    closest: str | None = None
    """For a missing skill, a neighbour with nearly that name."""


@dataclass(frozen=True)
class Packaging:
    """The faults around a skill, and the skills that it calls. A callee that may live elsewhere is left out."""

    problems: tuple[PackagingProblem, ...] = ()
    callees: tuple[Callee, ...] = ()
    in_plugin: bool = False


@dataclass(frozen=True)
class Archive:
    """The zip that a skill came from: a fact on its snapshot."""

    name: str
    place: tuple[str, ...]
    """The folders from the top of the archive down to the skill."""
    skills: int = 1
    """How many SKILL.md files lie outside this skill's folder, plus its own."""
    manifest: str | None = None
    """The path of a plugin's manifest in it."""
