"""What stops a skill before the model can choose it: its own file, where it is kept, and what is installed with it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from skilldoctor.checks.conflicts import FINISH_MERGE
from skilldoctor.checks.finding import Hit
from skilldoctor.checks.registry import skill_rules
from skilldoctor.checks.rules.frontmatter import conflict_in_frontmatter
from skilldoctor.hosts import catalogue, claude_code
from skilldoctor.hosts.catalogue import DEFAULT, Host, hosts
from skilldoctor.hosts.claude_code import BUILT_IN_CHARACTERS, FittedListing, fit
from skilldoctor.hosts.installed import Installation, installation_around
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural

# How far below a host's dot-folder a misplaced skill may lie and still be taken for an attempt to install it.
_NEAR = 4
_NOT_FOR_INSTALLING = ("plugins", "worktrees")


class Stage(StrEnum):
    """The stages that a skill must pass to fire, in order."""

    FOUND = "found"
    PARSED = "parsed"
    LISTED = "listed"
    BUDGET = "budget"
    CHOSEN = "chosen"


@dataclass(frozen=True)
class Cause:
    """A reason why a skill stops at a stage, and what to do about it."""

    stage: Stage
    message: str
    cure: str
    line: int | None = None
    blocking: bool = False
    """No wording of the description could help while this holds."""

    @property
    def in_full(self) -> str:
        place = f" (line {self.line})" if self.line else ""
        return f"{self.message}{place}. {self.cure}"


# The rules whose findings can keep a skill from firing. They run here even if the author has switched them off.
_RULES = {
    Stage.FOUND: ("wrong-file-name",),
    Stage.PARSED: (
        *("not-utf8-text", "missing-frontmatter", "late-frontmatter", "unclosed-frontmatter", "invalid-yaml"),
        *("description-cut-by-yaml", "dashes-in-frontmatter", "duplicate-key", "missing-description", "misspelt-key"),
    ),
    Stage.LISTED: ("not-offered-to-model", "description-too-long"),
    Stage.CHOSEN: ("placeholder-description", "triggers-out-of-sight", "vague-description", "short-description"),
}
_BLOCKING = ("wrong-file-name", "not-offered-to-model")


def causes_in_file(skill: Skill, host_id: str) -> list[Cause]:
    """The causes that lie in the skill's own file. The rules of `check` find them."""
    if conflict := conflict_in_frontmatter(skill):
        # The other rules would read a mixture of two versions.
        return [Cause(Stage.PARSED, conflict.message, FINISH_MERGE, conflict.line, blocking=True)]
    hidden = host_id == DEFAULT and claude_code.view(skill).hidden_by is not None
    causes = [
        Cause(stage, hit.message, hit.help or rule.help, hit.line, blocking=hidden and rule.id in _BLOCKING)
        for stage, ids in _RULES.items()
        for rule in (skill_rules()[id] for id in ids)
        for hit in rule.check(skill)
        if _bears_on_firing(rule.id, hit, skill, host_id)
    ]
    if host_id != DEFAULT and all(cause.stage is Stage.CHOSEN for cause in causes):
        cure = f"`skilldoctor check --host {host_id}` shows the place."
        problems = catalogue.view(skill, host_id).problems
        causes += [Cause(Stage.PARSED, problem.removesuffix("."), cure) for problem in problems]
    return causes


def _bears_on_firing(rule: str, hit: Hit, skill: Skill, host_id: str) -> bool:
    """Whether the hit can keep the skill from firing on this host. Some rules report more than that."""
    if rule == "misspelt-key":
        return host_id == DEFAULT and "`when_to_use`" in hit.message
    if rule == "not-offered-to-model":
        return catalogue.view(skill, host_id).shown is None
    # Claude Code takes the last of two keys, where a stricter host refuses the file.
    if rule == "duplicate-key" and host_id == DEFAULT:
        return sum(field.key == "description" for field in skill.frontmatter.fields) > 1
    return not hit.hosts or host_id in hit.hosts


@dataclass(frozen=True)
class Placement:
    """A skill among those that Claude Code has installed."""

    installation: Installation
    installed: bool
    listing: FittedListing
    """With this skill in it. One that is not installed stands where a project's skill would."""
    shadowed_by: Path | None


def placement_of(skill: Skill, model: str | None) -> Placement:
    """Where the skill stands among those installed around it."""
    installation = installation_around(skill.folder)
    folders = installation.skills()
    own = [folder for folder in folders if _is_same(folder, skill.folder)]
    winners: dict[str, Path] = {}
    for folder in folders:
        winners.setdefault(folder.name, folder)
    # A link may install it under another name.
    winner = winners.get(own[0].name if own else skill.name)
    skills = [skill if folder == winner or folder in own else _load_if_readable(folder) for folder in winners.values()]
    listing = _fit([*filter(None, skills), *([] if winner else [skill])], installation, model)
    return Placement(installation, bool(own), listing, None if winner in own else winner)


def misplaced(skill: Skill, host: Host, placement: Placement) -> Iterator[Cause]:
    """Causes for a skill in the wrong place within a host's dot-folder. One outside is yet to be installed."""
    dot_folder = _dot_folder_above(skill)
    if dot_folder is None or not host.folders or _linked_in(skill, host, dot_folder.parent):
        return
    path = skill.path.relative_to(dot_folder.parent)  # Such as .claude/skills/group/name
    if path.parts[1] in _NOT_FOR_INSTALLING:
        return
    where, wanted = path.parent.as_posix(), f"{host.folders[0]}/{skill.name}/{SKILL_FILE}"
    searched = [Path(folder.removeprefix("~/")) for folder in host.folders]
    found_anyway = host.id == DEFAULT and placement.installed
    if not found_anyway and Path(*path.parts[:2]) not in searched:
        message = f"{host.title} does not look for skills in {where}/"
        meant_for_it = any(folder.parent.name == dot_folder.name for folder in searched)
        yield Cause(Stage.FOUND, message, f"Move or link the skill to {wanted}.", blocking=meant_for_it)
    elif skill.loose or path.name == "skills":
        yield Cause(Stage.FOUND, "A skill needs a folder of its own", f"Move this file to {wanted}.", blocking=True)
    elif host.id == DEFAULT and not found_anyway and len(path.parts) > 3:
        message = f"Claude Code looks only one level below {dot_folder.name}/skills, and this skill is in {where}/"
        yield Cause(Stage.FOUND, message, f"Move or link the skill to {wanted}.", blocking=True)


def shadowed(skill: Skill, placement: Placement) -> Iterator[Cause]:
    """A cause if the model sees another skill of this name."""
    other = _load_if_readable(placement.shadowed_by) if placement.shadowed_by else None
    if other is None or _same_text(other, skill):
        return
    # `skill` may hold a proposed text, which is not what is on disk.
    if (on_disk := _load_if_readable(skill.path)) and _same_text(other, on_disk):
        message = f"The model sees the copy at {other.folder}, which a change made here does not reach"
        yield Cause(Stage.FOUND, message, "Update that copy too, or replace its folder with a link to this one.")
    elif placement.installed:
        message = f"Another skill of this name, at {other.folder}, shadows this one: the model sees only that copy"
        yield Cause(Stage.FOUND, message, "Remove or rename one of the two.", blocking=True)
    else:
        message = f"The installed copy, at {other.folder}, differs from this one, and it is the one that the model sees"
        yield Cause(Stage.FOUND, message, "Install this version, or replace that folder with a link to this one.")


def over_budget(skill: Skill, placement: Placement, neighbours: Sequence[Skill], model: str | None) -> Iterator[Cause]:
    """A cause if the listing's budget drops the description, or would once the skill is installed."""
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


def _shortfall(listing: FittedListing) -> str:
    return (
        f"{plural(len(listing.entries), 'skill')} and the built-ins need {listing.needed:,} characters, and the "
        f"listing's budget for this model is {listing.budget:,}"
    )


def _fit(skills: Sequence[Skill], installation: Installation, model: str | None) -> FittedListing:
    entries = [entry for skill in skills if (entry := claude_code.entry(skill))]
    reserved = BUILT_IN_CHARACTERS if installation.has_built_ins() else 0
    return fit(entries, installation.budget(model), set(installation.usage()), reserved)


def _dot_folder_above(skill: Skill) -> Path | None:
    names = {Path(folder).parent.name for known in hosts().values() for folder in known.folders} - {""}
    return next((folder for folder in skill.path.parents[:_NEAR] if folder.name in names), None)


def _linked_in(skill: Skill, host: Host, project: Path) -> bool:
    links = (project / Path(folder).expanduser() / skill.name for folder in host.folders)
    return not skill.loose and any(_is_same(link, skill.folder) for link in links)


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _same_text(one: Skill, other: Skill) -> bool:
    return one.main.lines == other.main.lines


def _load_if_readable(folder: Path) -> Skill | None:
    try:
        return load_main(folder)
    except UserError:
        return None
