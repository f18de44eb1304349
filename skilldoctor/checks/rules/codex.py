"""What only Codex minds: its policy file, its stricter loader, and a listing of names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skilldoctor.checks.finding import UNNAMED, Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.outline import outline
from skilldoctor.checks.registry import DESCRIPTION, example, library_rule, rule
from skilldoctor.checks.rules.common import at, at_value, grouped
from skilldoctor.hosts import codex
from skilldoctor.hosts.catalogue import host
from skilldoctor.hosts.codex import HOST, IMPLICIT, POLICY_FILE, VERSION
from skilldoctor.hosts.faults import Fault, faults
from skilldoctor.hosts.folders import folder_holding
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.names import telling_words
from skilldoctor.skill.placement import Placement
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span, newline_of
from skilldoctor.util.text import plural, shorten

_MANUAL = f"policy:\n  {IMPLICIT}: false\n"
_MANUAL_KEY = "disable-model-invocation: true\n"
_WRITE_POLICY = f"In {POLICY_FILE}, write `policy:`, and indented below it `{IMPLICIT}: false`."
_MEANT_OFF = re.compile(
    r"^[ \t]{0,16}(allow[-_]?implicit[-_]?invocation[ \t]*:[ \t]*[\"']?(?:false|no|off|0)\b[\"']?)",
    re.IGNORECASE | re.MULTILINE,
)
_POLICY_LIKE = re.compile(r"(?:\.?agents?/)?openai\.ya?ml", re.IGNORECASE)


def _audience(skill: Skill) -> tuple[str, ...]:
    """Who hears of a trait that only Codex minds: those who name it, and anyone if the skill is made for it."""
    where = skill.fact(Placement)
    is_for_codex = (POLICY_FILE in skill.by_path and skill.by_path[POLICY_FILE].data) or (
        where and folder_holding(where, host(HOST))
    )
    return (HOST, UNNAMED) if is_for_codex else (HOST,)


@rule(
    "loading",
    Severity.NOTE,
    help="Remove the setting if the model should choose the skill by itself.",
    bad={"SKILL.md": example(), POLICY_FILE: _MANUAL},
    weight=0,
)
def not_offered_by_codex(skill: Skill) -> Iterator[Hit]:
    """agents/openai.yaml can keep a skill out of Codex's listing. That is often meant."""
    policy = codex.policy(skill)
    # With both switches set, nobody needs to be told.
    audience = (HOST,) if Fault.MANUAL_ONLY in faults(skill) else (HOST, UNNAMED)
    if policy.manual_at:
        how = f"it runs only when the user types `${shorten(codex.name_of(skill), 70)}`"
        message = f"`{IMPLICIT}: false` in {POLICY_FILE} keeps it from Codex's model: {how}"
        yield Hit(message, policy.manual_at, POLICY_FILE, shown_for=audience)
    if policy.other_products_at:
        message = f"`policy.products` in {POLICY_FILE} leaves out `codex`, so Codex does not list the skill"
        yield Hit(message, policy.other_products_at, POLICY_FILE, shown_for=audience)


@rule(
    "loading",
    Severity.WARNING,
    help=_WRITE_POLICY,
    bad={"SKILL.md": example(extra=_MANUAL_KEY), POLICY_FILE: "interface:\n  display_name: Bread\n"},
    good={"SKILL.md": example(extra=_MANUAL_KEY), POLICY_FILE: _MANUAL},
)
def manual_only_ignored(skill: Skill) -> Iterator[Hit]:
    """Codex does not read `disable-model-invocation`, so a skill that is meant to be manual fires there by itself."""
    policy = codex.policy(skill)
    if Fault.MANUAL_ONLY not in faults(skill) or policy.manual_at or policy.other_products_at or _tried_policy(skill):
        return
    file, fix = skill.by_path.get(POLICY_FILE), None
    if file and not file.problem and not policy.error and "policy" not in file.text:
        newline, end = newline_of(file.text), len(file.text)
        added = newline * (not file.text.endswith("\n") and end > 0) + _MANUAL.replace("\n", newline)
        fix = replacing(file, [Edit(Span(end, end), added)], f"Turn implicit invocation off in {POLICY_FILE}")
    message = "Codex ignores `disable-model-invocation`, so its model can still choose this skill by itself"
    hit = at_value(skill, "disable-model-invocation", message, hosts=(HOST,))
    # An author who turns implicit invocation on has chosen this.
    chosen = file and re.search(rf"{IMPLICIT}:\s*true", file.text)
    yield replace(hit, shown_for=(HOST,) if chosen else _audience(skill), fix=fix)


def _tried_policy(skill: Skill) -> tuple[File, Span] | None:
    """Where the author turns implicit invocation off, whether or not Codex reads it there."""
    for file in skill.others:
        if _POLICY_LIKE.fullmatch(file.path) and (found := _MEANT_OFF.search(file.text)):
            return file, Span(*found.span(1))
    found = _MEANT_OFF.search(skill.main.text, *skill.frontmatter.span)
    return (skill.main, Span(*found.span(1))) if found else None


@rule(
    "loading",
    Severity.WARNING,
    help=_WRITE_POLICY,
    bad={"SKILL.md": example(), POLICY_FILE: _MANUAL.replace("false", '"false"')},
    good={"SKILL.md": example(), POLICY_FILE: _MANUAL},
)
def codex_policy_ignored(skill: Skill) -> Iterator[Hit]:
    """Codex drops all of agents/openai.yaml for one wrong value, and reads its switch in one place only."""
    policy, tried = codex.policy(skill), _tried_policy(skill)
    if tried and not policy.manual_at:
        file, span = tried
        if file.path != POLICY_FILE:
            cause = f"it reads this setting only in {POLICY_FILE}"
        else:
            cause = policy.error[0] if policy.error else f"it reads only `{IMPLICIT}`, under `policy`"
        message = f"Codex ignores this, so its model can still choose the skill by itself: {cause}"
        yield replace(at(file, span, message, hosts=(HOST,)), fix=_rewritten_switch(skill, file, span))
    # `invalid-data-file` reports YAML that does not parse.
    elif policy.error and "not valid YAML" not in policy.error[0]:
        cause, line = policy.error
        yield Hit(f"Codex ignores this whole file: {cause}", line, POLICY_FILE, help="Mend that value.", hosts=(HOST,))


def _rewritten_switch(skill: Skill, file: File, span: Span) -> Fix | None:
    written = f"{IMPLICIT}: false"
    mended = File(file.path, (file.text[: span.start] + written + file.text[span.end :]).encode(errors="replace"))
    if not codex.is_manual(replace(skill, others=(mended,))):
        return None
    return replacing(file, [Edit(span, written)], f"Write `{written}`", safe=True)


@rule(
    "loading",
    Severity.ERROR,
    help="Link the skill's whole folder, or put a copy of the file here.",
    bad={"SKILL.md (itself a link)": example()},
)
def linked_skill_file(skill: Skill) -> Iterator[Hit]:
    """Codex follows a link to a skill's folder, but passes over a SKILL.md that is itself a link."""
    if Fault.LINKED_FILE in faults(skill):
        yield Hit("SKILL.md is a symbolic link, so the skill is not found", hosts=(HOST,), shown_for=_audience(skill))


@rule(
    "loading",
    Severity.ERROR,
    help="Save the file as UTF-8.",
    bad={"SKILL.md (saved as Latin-1)": example("Serve it in a café.")},
)
def undecodable_skill_file(skill: Skill) -> Iterator[Hit]:
    """Codex skips a skill whose SKILL.md has one byte that is not UTF-8, even in the body."""
    if Fault.BAD_BYTES in faults(skill):
        line = skill.main.positions.line(max(0, skill.main.text.find("\ufffd")))
        message = "A byte on this line is not UTF-8, so the whole skill is skipped"
        yield Hit(message, line, hosts=(HOST,), shown_for=_audience(skill))


@rule(
    "portability",
    Severity.NOTE,
    help="Name the skill, and its folder, for its task, in the words that a user would type.",
    bad=example(name="my-helper"),
    good=example(name="bread-scaler"),
    weight=0,
)
def name_cannot_draw(skill: Skill) -> Iterator[Hit]:
    """Codex 0.177.3 lists no descriptions by default, so there the name alone must say what the skill is for."""
    name = codex.name_of(skill)
    if skill.description and not codex.is_manual(skill) and telling_words(name, skill.description) == ():
        message = (
            f"Codex {VERSION} shows the model only the name, and `{shorten(name, 70)}` may not draw a request: "
            "it has no word of the task as the description puts it"
        )
        yield replace(at_value(skill, "name", message), shown_for=_audience(skill))


@library_rule(
    "size",
    Severity.WARNING,
    help="Install fewer skills together, shorten the descriptions, or put what matters first in each.",
    bad={
        f".agents/skills/loaf-{number}/SKILL.md": example(name=f"loaf-{number}", description=DESCRIPTION * 10)
        for number in range(22)
    },
    good={"one/SKILL.md": example(name="one")},
)
def codex_listing_over_budget(skills: Sequence[Skill]) -> Iterator[Hit]:
    """Where Codex lists descriptions, it cuts all of them from the end to fit, so a closing "Use when" goes first."""
    for group in grouped(skills, lambda skill: skill.path.parent):
        entries = [ListingEntry(skill.name, codex.capped(outline(skill).description)) for skill in group]
        if codex.size(entries) <= codex.DEFAULT_BUDGET:
            continue
        kept, folder = codex.characters_kept(entries), group[0].path.parent
        outcome = f"each description is cut to about {kept} characters, where descriptions are listed at all"
        message = (
            f"{plural(len(group), 'skill')} in {folder.name}/ pass Codex's budget of {codex.DEFAULT_BUDGET:,} "
            f"characters: {outcome if kept >= 0 else 'some are not listed'}"
        )
        audience = (HOST, UNNAMED) if folder.parent.name in (".agents", ".codex") else (HOST,)
        yield Hit(message, hosts=(HOST,), shown_for=audience)
