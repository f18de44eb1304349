"""Where hosts look for skills, OpenClaw's gates, and what only the reference validator refuses."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml

from skilldoctor.checks.finding import UNNAMED, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import at, grouped
from skilldoctor.checks.rules.layout import is_sample
from skilldoctor.hosts import openclaw
from skilldoctor.hosts.catalogue import KNOWN, SPEC, broken_by, host
from skilldoctor.hosts.faults import Fault, faults
from skilldoctor.hosts.folders import folder_holding, misplacement
from skilldoctor.skill.placement import Placement
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.text import shorten

_SYSTEMS = {
    **dict.fromkeys(("darwin", "mac", "macos", "macosx", "osx"), "darwin"),
    **dict.fromkeys(("win32", "win", "win64", "windows"), "win32"),
    **dict.fromkeys(("linux", "gnulinux"), "linux"),
}
_DISTRIBUTIONS = dict.fromkeys(("ubuntu", "debian", "fedora", "arch", "wsl"), "linux")
_SEARCHING = ("codex", "cursor", "opencode")
_SIGN = re.compile(r"[:-]\s+[\[{&!]")
_NOT_STRICT = {
    yaml.FlowSequenceStartToken: "a list in square brackets",
    yaml.FlowMappingStartToken: "a map in braces",
    yaml.AnchorToken: "an anchor",
    yaml.TagToken: "a tag",
}


@rule(
    "loading",
    Severity.ERROR,
    help="Move or link the skill to a folder that the host reads.",
    bad={"SKILL.md (in .claude/skill/example)": example()},
    weight=0,
)
def wrong_folder(skill: Skill) -> Iterator[Hit]:
    """Each host reads only its own folders, and some only one level deep. A skill elsewhere is skipped in silence."""
    where = skill.fact(Placement)
    # `loose-file` reports a file without a folder.
    if where is None or skill.loose:
        return
    astray = [(known.id, found) for known in KNOWN if (found := misplacement(skill, where, known))]
    # With no host named, the first that it was surely meant for speaks for all.
    first = next((id for id, found in astray if found.surely_a_mistake), None)
    for id, found in astray:
        severity = None if found.meant_for_it else Severity.WARNING
        audience = (id, UNNAMED) if id == first else (id,)
        yield Hit(found.message, help=found.cure, severity=severity, hosts=(id,), shown_for=audience)


@rule(
    "loading",
    Severity.WARNING,
    help="Keep packages outside the skills folder, and give a sample another name than SKILL.md.",
    bad={"SKILL.md": example(), "vendor/oven/SKILL.md": example(name="oven")},
    weight=0,
)
def unintended_skill(skill: Skill) -> Iterator[Hit]:
    """Hosts that search below a skill list every SKILL.md there: in node_modules, in vendor and among samples."""
    where = skill.fact(Placement) or Placement()
    # `nested-skill` reports the others.
    samples = [file.path for file in skill.others if file.path.endswith(f"/{SKILL_FILE}") and is_sample(file)]
    if found := [path for path in (*where.packaged, *samples) if "/." not in f"/{path}"]:
        is_searched = folder_holding(where, host("codex")) is not None
        more = f" (and {len(found) - 1:,} more)" * (len(found) > 1)
        message = f"{found[0]}{more} is listed as a skill of its own"
        yield Hit(message, hosts=_SEARCHING, shown_for=(*_SEARCHING, *[UNNAMED] * is_searched))


@rule(
    "loading",
    Severity.ERROR,
    help="Write `darwin`, `linux` or `win32`.",
    bad=example(extra="metadata:\n  openclaw:\n    os: [macos]\n"),
    good=example(extra="metadata:\n  openclaw:\n    os: [darwin]\n"),
)
def unknown_os_name(skill: Skill) -> Iterator[Hit]:
    """OpenClaw compares `os` exactly with Node's name for the system, and hides the skill if none matches."""
    systems, never = openclaw.gates(skill).os, openclaw.matches_no_system(skill)
    unknown = [system for system in systems if system.text not in openclaw.PLATFORMS]
    for system, *_ in grouped(unknown, lambda system: system.text):
        letters = re.sub(r"[\W_]", "", system.text.lower())
        meant = _SYSTEMS.get(letters) or _DISTRIBUTIONS.get(letters)
        if any(other.text == meant for other in systems):
            continue
        outcome = "so the skill is never offered" if never else "so it matches no machine"
        message = f"OpenClaw knows no `os` named `{shorten(system.text, 30)}`, {outcome}"
        hit = at(skill.main, system.span, message) if system.span else Hit(message, system.line)
        if meant:
            hit = replace(hit, help=f"Write `{meant}`.")
        if meant and system.span:
            title = f"Write `{meant}` for `{system.text}`"
            hit = replace(hit, fix=replacing(skill.main, [Edit(system.span, meant)], title, safe=letters in _SYSTEMS))
        yield replace(hit, hosts=(openclaw.HOST,), severity=None if never else Severity.WARNING)


@rule(
    "loading",
    Severity.NOTE,
    help="Rename the block to `openclaw`.",
    bad=example(extra="metadata:\n  clawdbot:\n    requires:\n      bins: [oven]\n"),
    good=example(extra="metadata:\n  openclaw:\n    requires:\n      bins: [oven]\n"),
    weight=0,
)
def outdated_openclaw_block(skill: Skill) -> Iterator[Hit]:
    """Since July 2026 OpenClaw reads gates only under `metadata.openclaw`, and not under its earlier names."""
    field = skill.frontmatter.get("metadata")
    if field is None or not isinstance(field.value, dict) or openclaw.HOST in field.value:
        return
    for span in field.inner_keys:
        written = span.of(skill.main.text)
        block = field.value.get(key := written.strip("\"'"))
        if key in openclaw.OLD_BLOCKS and isinstance(block, dict) and block.keys() & {"os", "requires"}:
            message = f"OpenClaw no longer reads `metadata.{key}`, so it offers the skill where these needs are not met"
            edit = Edit(span, written.replace(key, openclaw.HOST))
            fix = replacing(skill.main, [edit], f"Rename `{key}` to `{openclaw.HOST}`")
            yield replace(at(skill.main, span, message), shown_for=(openclaw.HOST, UNNAMED), fix=fix)
            return


@rule(
    "loading",
    Severity.ERROR,
    help="Delete the spaces after the three dashes.",
    bad=example().replace("---", "--- ", 1),
)
def space_after_fence(skill: Skill) -> Iterator[Hit]:
    """Gemini CLI finds frontmatter only if a line break follows the opening `---` at once."""
    if Fault.SPACED_FENCE in faults(skill) and (opening := skill.frontmatter.opening):
        line = skill.main.text[opening.end : skill.frontmatter.span.start]
        edit = Edit(Span(opening.end, opening.end + len(line.rstrip("\r\n"))), "")
        fix = replacing(skill.main, [edit], "Delete the spaces after `---`", safe=True)
        yield Hit("A space follows the opening `---`", 1, hosts=broken_by(Fault.SPACED_FENCE), fix=fix)


@rule(
    "portability",
    Severity.ERROR,
    help="Write lists and maps as indented lines, without anchors or tags, and save the file without a BOM.",
    bad=example(extra="allowed-tools: [Read, Grep]\n"),
    good=example(extra="allowed-tools: Read Grep\n"),
)
def refused_by_validator(skill: Skill) -> Iterator[Hit]:
    """The specification's reference validator reads only a strict part of YAML. Reported only for the host `spec`."""
    matter, only = skill.frontmatter, (SPEC,)
    if Fault.BOM in faults(skill):
        yield Hit(
            "The reference validator finds no frontmatter behind a byte order mark", 1, hosts=only, shown_for=only
        )
    # Scanning is slow, and few frontmatters have such a sign at the start of a value.
    if matter.error or not _SIGN.search(matter.span.of(skill.main.text)):
        return
    try:
        token = next((t for t in yaml.scan(matter.span.of(skill.main.text)) if type(t) in _NOT_STRICT), None)
    except yaml.YAMLError:
        return
    if token:
        line = skill.main.positions.line(matter.span.start + token.start_mark.index)
        yield Hit(f"The reference validator does not read {_NOT_STRICT[type(token)]}", line, hosts=only, shown_for=only)
