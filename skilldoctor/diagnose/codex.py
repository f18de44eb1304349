"""A skill on Codex: listed by name alone unless descriptions are switched on, and then within a budget."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skilldoctor.diagnose.outlook import Outlook, is_installed, load_if_readable, misplaced
from skilldoctor.diagnose.stages import Cause, Stage, not_checked, passed
from skilldoctor.hosts import catalogue, codex
from skilldoctor.hosts.codex import HOST, OMIT_DESCRIPTIONS, POLICY_FILE, VERSION
from skilldoctor.hosts.codex_installed import CodexInstallation
from skilldoctor.hosts.installed import installation_around
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.names import telling_words
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import in_words, plural, shorten

NAMES_ONLY = (
    f"Codex {VERSION} lists no descriptions by default, so the name alone must draw the skill. Release 0.172.0 listed "
    f"them, and `{OMIT_DESCRIPTIONS} = false` under `[features]` in its config.toml brings them back."
)


def outlook(skill: Skill, neighbours: Sequence[Skill], description: str | None) -> Outlook:
    """`description` is what Codex reads from the file, or None if it does not list the skill."""
    host, setup = catalogue.host(HOST), CodexInstallation(installation_around(skill.folder).project)
    installed, causes = is_installed(skill, host), misplaced(skill, host)
    if setup.is_switched_off(skill):
        message = f"`[[skills.config]]` in {short_path(setup.config_file)} switches this skill off"
        causes.append(Cause(Stage.LISTED, message, "Remove that entry, or set `enabled = true`.", blocking=True))
    if description is None or causes:
        return Outlook(installed, tuple(causes), shown=None)
    own = ListingEntry(codex.name_of(skill), description)
    entries = sorted([own, *_others(skill, () if installed else neighbours, setup)], key=lambda entry: entry.name)
    kept, described = codex.characters_kept(entries, setup.budget), setup.omits_descriptions is False
    causes += _over_budget(skill, entries, kept, setup)
    most = max(kept, 0) if described else 0
    needed = codex.size(entries) if described else codex.size(entries, 0)
    results = [passed(Stage.BUDGET, f"the listing needs about {needed:,} of {setup.budget:,} characters")]
    if not described:
        results += [passed(Stage.LISTED, "offered to the model, by name only"), not_checked(Stage.CHOSEN, _name(skill))]
    return Outlook(
        installed,
        tuple(causes),
        tuple(results),
        description[:most].rstrip() or None,
        tuple(ListingEntry(entry.name, entry.description[:most].rstrip()) for entry in entries),
        (needed, setup.budget),
        None if described else NAMES_ONLY,
    )


def _name(skill: Skill) -> str:
    if words := telling_words(codex.name_of(skill), skill.description):
        return f"no prompt was tried. The name can draw a request that speaks of {in_words(words)}"
    return "no prompt was tried, and the name and the description are in different languages"


def _over_budget(skill: Skill, entries: Sequence[ListingEntry], kept: int, setup: CodexInstallation) -> Iterator[Cause]:
    description, field = codex.capped(skill.description), skill.frontmatter.get("description")
    if kept >= len(description):
        return
    need = f"{plural(len(entries), 'skill')} need about {codex.size(entries):,} characters, and the budget is"
    need += f" {setup.budget:,}"
    cure = "Remove skills that you do not use, shorten descriptions, or raise `skills.max_context_tokens`."
    is_certain = kept >= 0 and setup.omits_descriptions is False
    if kept < 0:
        message = f"Even the names do not fit Codex's listing, so it drops some skills, perhaps this one: {need}"
    else:
        when = "Codex" if is_certain else "Where it lists descriptions, Codex"
        lost = shorten(description[description.rfind(" ", 0, kept + 1) + 1 :], 200)
        message = f'{when} shortens each to about {kept} characters: {need}. This one loses "{lost}"'
        cure = f"Say when to use it in the first sentence. {cure}"
    yield Cause(
        Stage.BUDGET,
        message,
        cure,
        field.line if field else None,
        rule="codex-listing-over-budget",
        doubtful=not is_certain,
    )


def _others(skill: Skill, neighbours: Sequence[Skill], setup: CodexInstallation) -> Iterator[ListingEntry]:
    """The entries of the installed skills, and of those that would be installed with this one."""
    found = [*neighbours, *filter(None, map(load_if_readable, setup.skill_files))]
    by_file = {os.path.realpath(other.file): other for other in found}
    by_file.pop(os.path.realpath(skill.file), None)
    for other in by_file.values():
        shown = catalogue.view(_with_policy(other), HOST).shown
        if shown is not None and not setup.is_switched_off(other) and not os.path.islink(other.file):
            yield ListingEntry(codex.name_of(other), shown)


def _with_policy(skill: Skill) -> Skill:
    try:
        return replace(skill, others=(File(POLICY_FILE, read_regular(skill.folder / POLICY_FILE)),))
    except UserError:
        return skill
