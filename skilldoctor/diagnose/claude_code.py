"""A skill on Claude Code: where it stands among those installed, what shadows it, and the listing's budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.diagnose.outlook import Outlook, is_same, load_if_readable, misplaced
from skilldoctor.diagnose.stages import Cause, Stage, passed
from skilldoctor.hosts import catalogue, claude_code
from skilldoctor.hosts.claude_code import BUILT_IN_CHARACTERS, HOST, FittedListing, fit
from skilldoctor.hosts.installed import Installation, installation_around
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import plural


def outlook(skill: Skill, neighbours: Sequence[Skill], description: str | None, model: str | None) -> Outlook:
    """`description` is what Claude Code reads from the file, or None if it does not list the skill."""
    placement = placement_of(skill, model)
    # It may be linked in under another name.
    astray = [] if placement.installed and not skill.loose else misplaced(skill, catalogue.host(HOST))
    causes, listing = [*astray, *shadowed(skill, placement)], placement.listing
    if description is not None and not astray and not any(cause.blocking for cause in causes):
        causes += over_budget(skill, placement, neighbours, model)
    return Outlook(
        placement.installed,
        tuple(causes),
        (passed(Stage.BUDGET, f"the listing needs {listing.needed:,} of {listing.budget:,} characters"),),
        None if any(cause.blocking for cause in causes) else description,
        listing.entries,
        (listing.needed, listing.budget),
    )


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
    own = [folder for folder in folders if is_same(folder, skill.folder)]
    winners: dict[str, Path] = {}
    for folder in folders:
        winners.setdefault(folder.name, folder)
    # A link may install it under another name.
    winner = winners.get(own[0].name if own else skill.name)
    skills = [skill if folder == winner or folder in own else load_if_readable(folder) for folder in winners.values()]
    listing = _fit([*filter(None, skills), *([] if winner else [skill])], installation, model)
    return Placement(installation, bool(own), listing, None if winner in own else winner)


def shadowed(skill: Skill, placement: Placement) -> Iterator[Cause]:
    """A cause if the model sees another skill of this name."""
    other = load_if_readable(placement.shadowed_by) if placement.shadowed_by else None
    if other is None or _same_text(other, skill):
        return
    # `skill` may hold a proposed text, which is not what is on disk.
    if (on_disk := load_if_readable(skill.path)) and _same_text(other, on_disk):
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


def _same_text(one: Skill, other: Skill) -> bool:
    return one.main.lines == other.main.lines
