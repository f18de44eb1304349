"""Causes that lie in where a skill is kept, and in what is installed with it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.budget import Fit, fit
from skilldoctor.hosts.builtins import BUILT_IN_CHARACTERS
from skilldoctor.hosts.catalogue import DEFAULT, Host, hosts
from skilldoctor.hosts.installed import Installation, installation_around
from skilldoctor.repair.causes import Cause, Stage
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.text import plural

# How far below a host's dot-folder a misplaced skill may lie and still be taken for an attempt to install it.
_NEAR = 4
_NOT_FOR_INSTALLING = ("plugins", "worktrees")


@dataclass(frozen=True)
class Placement:
    """A skill among those that Claude Code has installed."""

    installation: Installation
    installed: bool
    listing: Fit
    """With this skill in it. One that is not installed stands where a project's skill would."""
    shadowed_by: Path | None


def place(skill: Skill, model: str | None) -> Placement:
    installation = installation_around(skill.folder)
    folders = installation.skills()
    real = os.path.realpath(skill.folder)
    own = [folder for folder in folders if os.path.realpath(folder) == real]
    first = next((folder for folder in folders if folder.name == (own[0].name if own else skill.name)), None)
    winners = {folder.name: folder for folder in reversed(folders)}
    skills = [
        skill if folder in own or folder == first else _try(folder)
        for folder in folders
        if winners[folder.name] == folder
    ]
    listing = _fit([*filter(None, skills), *([] if first else [skill])], installation, model)
    return Placement(installation, bool(own), listing, None if first in own else first)


def misplaced(skill: Skill, host: Host, placement: Placement) -> Iterator[Cause]:
    """Only a skill inside some host's dot-folder can be in the wrong one. Any other is yet to be installed."""
    homes = {Path(folder).parent.name for known in hosts().values() for folder in known.folders}
    parts = skill.path.parts
    at = next((i for i in range(len(parts) - 2, max(-1, len(parts) - 2 - _NEAR), -1) if parts[i] in homes), None)
    if (
        at is None
        or not host.folders
        or parts[at + 1] in _NOT_FOR_INSTALLING
        or _linked_in(skill, host, Path(*parts[:at]))
    ):
        return
    where, wanted = "/".join(parts[at:-1]), f"{host.folders[0]}/{skill.name}/{SKILL_FILE}"
    read = any(folder.removeprefix("~/") == "/".join(parts[at : at + 2]) for folder in host.folders)
    ours = any(Path(folder).parent.name == parts[at] for folder in host.folders)
    if not read and (host.id != DEFAULT or not placement.installed):
        message = f"{host.title} does not look for skills in {where}/"
        yield Cause(Stage.FOUND, message, f"Move or link the skill to {wanted}.", blocking=ours)
    elif skill.loose or parts[-1] == "skills":
        yield Cause(Stage.FOUND, "A skill needs a folder of its own", f"Move this file to {wanted}.", blocking=True)
    elif host.id == DEFAULT and not placement.installed and len(parts) - at > 3:
        message = f"Claude Code looks only one level below {parts[at]}/skills, and this skill is in {where}/"
        yield Cause(Stage.FOUND, message, f"Move or link the skill to {wanted}.", blocking=True)


def shadowed(skill: Skill, placement: Placement) -> Iterator[Cause]:
    other = _try(placement.shadowed_by) if placement.shadowed_by else None
    if other is None or other.main.data == skill.main.data:
        return
    if placement.installed:
        message = f"Another skill of this name, at {other.folder}, shadows this one: the model sees only that copy"
        yield Cause(Stage.FOUND, message, "Remove or rename one of the two.", blocking=True)
    else:
        message = f"The installed copy, at {other.folder}, differs from this one, and it is the one that the model sees"
        yield Cause(Stage.FOUND, message, "Install this version, or replace that folder with a link to this one.")


def over_budget(skill: Skill, placement: Placement, neighbours: Sequence[Skill], model: str | None) -> Iterator[Cause]:
    cure = (
        "Remove skills that you do not use, shorten descriptions, or raise `skillListingBudgetFraction` in Claude "
        "Code's settings. Calling the skill once by name also moves it up."
    )
    if skill.name in placement.listing.dropped:
        when = "" if placement.installed else "Once installed, "
        message = f"{when}the model sees only the name: {_shortfall(placement.listing)}"
        yield Cause(Stage.BUDGET, message[0].upper() + message[1:], cure, blocking=placement.installed)
    elif not placement.installed:
        together = _fit(sorted([skill, *neighbours], key=lambda each: each.name), placement.installation, model)
        if skill.name in together.dropped:
            message = f"Installed with the skills beside it, it would be listed by name only: {_shortfall(together)}"
            yield Cause(Stage.BUDGET, message, cure)


def _shortfall(listing: Fit) -> str:
    return (
        f"{plural(len(listing.entries), 'skill')} and the built-ins need {listing.needed:,} characters, and the "
        f"listing's budget for this model is {listing.budget:,}"
    )


def _fit(skills: Sequence[Skill], installation: Installation, model: str | None) -> Fit:
    entries = [entry for skill in skills if (entry := claude_code.entry(skill))]
    reserved = BUILT_IN_CHARACTERS if installation.has_built_ins() else 0
    return fit(entries, installation.budget(model), installation.used(), reserved)


def _linked_in(skill: Skill, host: Host, project: Path) -> bool:
    links = (project / Path(folder).expanduser() / skill.name for folder in host.folders)
    return not skill.loose and any(os.path.realpath(link) == os.path.realpath(skill.folder) for link in links)


def _try(folder: Path) -> Skill | None:
    try:
        return load_main(folder)
    except UserError:
        return None
