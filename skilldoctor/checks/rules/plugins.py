"""Whether a skill survives its packaging: a plugin, a marketplace, a checkout or a zip."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from skilldoctor.checks.finding import Fix, Hit, Replacement, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more
from skilldoctor.hosts.catalogue import broken_by, hosts
from skilldoctor.hosts.faults import Fault
from skilldoctor.skill.packaging import Archive, Defect, PackagingProblem
from skilldoctor.skill.plugin_links import text_link
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.util.text import one_line, shorten

_MANIFEST = "../../.claude-plugin/plugin.json"
_PLUGIN = {SKILL_FILE: example(), _MANIFEST: '{"name": "bakery"}'}
_CODEX_PLUGIN = {SKILL_FILE: example(), "../../plugins/bakery/.codex-plugin/plugin.json": '{"name": "bakery"}'}
_NOT_LOADED = "so {host} does not load this skill from the plugin"


def _listing(paths: str) -> dict[str, str]:
    return {**_PLUGIN, _MANIFEST: f'{{"name": "bakery", "skills": {paths}}}'}


def _hits(skill: Skill, defect: Defect, blocked: str = _NOT_LOADED, otherwise: str = "") -> Iterator[Hit]:
    """A hit for each problem of this kind, which ends in its effect when it blocks the skill, or else `otherwise`."""
    for problem in skill.packaging.problems:
        if problem.defect is not defect or _is_mended(skill, problem):
            continue
        effect = (blocked if problem.blocks else otherwise or blocked).format(host=hosts()[problem.host].title)
        cause = problem.cause
        cause = cause if "." in cause.split()[0] else cause[0].upper() + cause[1:]  # A file's name keeps its case.
        severity = None if problem.blocks else Severity.WARNING
        message = f"{cause}{and_more(problem.count)}, {effect}"
        yield Hit(message, problem.line, problem.file, severity=severity, hosts=(problem.host,), fix=_fix(problem))


def _is_mended(skill: Skill, problem: PackagingProblem) -> bool:
    """A skill that is a plugin itself holds the manifest, and a fix changes that in the snapshot alone."""
    file = skill.by_path.get(problem.edited_file or problem.file)
    return file is not None and any(file.text[each.start : each.end] != each.old for each in problem.edits)


def _fix(problem: PackagingProblem) -> Fix | None:
    if not (edits := problem.edits):
        return None
    old, new = (shorten(one_line(text).lstrip(", "), 70) for text in (edits[0].old, edits[0].new))
    title = f"Change {old} to {new}{and_more(len(edits))}" if old else f"Add {new} to the manifest"
    file = problem.edited_file or problem.file
    return Fix(title, tuple(Replacement(file, *each) for each in edits), safe=problem.certain)


@rule(
    "loading",
    Severity.ERROR,
    help="Mend the manifest. Its paths start with `./`, and are read from the plugin's folder.",
    bad=_listing('"skills/"'),
    good=_listing('"./skills/"'),
    fatal=True,
)
def invalid_plugin_manifest(skill: Skill) -> Iterator[Hit]:
    """One fault in plugin.json or marketplace.json stops the whole plugin, however sound its skills are."""
    blocked = "so {host} refuses the plugin, and none of its skills load"
    return _hits(skill, Defect.INVALID, blocked, "so {host} refuses that plugin. Another plugin still loads this skill")


@rule(
    "portability",
    Severity.WARNING,
    help="Correct the value in plugin.json, or remove it.",
    bad={**_PLUGIN, _MANIFEST: '{"name": "bakery", "author": "Ines"}'},
    good={**_PLUGIN, _MANIFEST: '{"name": "bakery", "author": {"name": "Ines"}}'},
    weight=0.3,
)
def fragile_plugin_manifest(skill: Skill) -> Iterator[Hit]:
    """Claude Code 2.1.358 loads the skills in spite of these faults in plugin.json. Release 2.1.129 fails on them."""
    return _hits(skill, Defect.FRAGILE, "so older releases of {host} fail to load the plugin")


@rule(
    "loading",
    Severity.ERROR,
    help="Give the path of a skill's folder, or of a folder of skills, from the plugin's own folder.",
    bad=_listing('["./bakery/skills/example"]'),
    good=_listing('["./skills/example"]'),
    fatal=True,
)
def broken_plugin_path(skill: Skill) -> Iterator[Hit]:
    """A `skills` path that leads nowhere loads nothing, and the install still succeeds."""
    return _hits(skill, Defect.DEAD_PATH, otherwise="so {host} loads nothing from that path")


@rule(
    "loading",
    Severity.ERROR,
    help="Move the skill to skills/<name>/ in the plugin, or list its folder under `skills` in plugin.json.",
    bad={**_PLUGIN, "../SKILL.md": example(name="bakery")},
    good=_PLUGIN,
    fatal=True,
)
def skill_not_registered(skill: Skill) -> Iterator[Hit]:
    """A plugin loads the folders directly in skills/ and those that it lists. A SKILL.md in skills/ hides the rest."""
    advice = "Move that SKILL.md into a folder of its own."
    yield from (replace(hit, help=advice) for hit in _hits(skill, Defect.HIDDEN))
    yield from _hits(skill, Defect.UNREACHED)
    # These may be meant.
    advice = "Add it to the manifest, unless it is not meant to ship."
    for hit in _hits(skill, Defect.LEFT_OUT, "so an install in {host} does not bring this skill"):
        yield replace(hit, severity=Severity.WARNING, help=advice)


@rule(
    "loading",
    Severity.ERROR,
    help="Delete the command, since `/name` runs the skill too. Or rename one of the two.",
    bad={**_PLUGIN, "../../commands/example.md": "Load the bakery:example skill."},
    good={**_PLUGIN, "../../commands/scale.md": "Load the bakery:example skill."},
    fatal=True,
)
def command_shadows_skill(skill: Skill) -> Iterator[Hit]:
    """In a plugin, a command takes the place of a skill of the same name, in the listing and in a call."""
    blocked = "so {host} lists and runs the command, and the skill's own text never loads"
    return _hits(skill, Defect.SHADOWED, blocked, "so {host} lists the command's description in place of the skill's")


@rule(
    "loading",
    Severity.ERROR,
    help="Put real files in the plugin, or make the folder that holds them the plugin.",
    bad={**_CODEX_PLUGIN, "../../plugins/bakery/skills (a link to this path)": "../../skills"},
    good={**_CODEX_PLUGIN, "../../plugins/bakery/skills/example/SKILL.md": example()},
    fatal=True,
)
def plugin_link_dropped(skill: Skill) -> Iterator[Hit]:
    """Codex installs a plugin by copying its files and folders. It leaves links out, even those within the plugin."""
    return _hits(skill, Defect.LINKED, "so the installed plugin lacks this skill")


@rule(
    "loading",
    Severity.ERROR,
    help="Put the real file here. Or check it out again with `git config core.symlinks true`.",
    bad="../../source/example/SKILL.md",
    fatal=True,
)
def link_checked_out_as_text(skill: Skill) -> Iterator[Hit]:
    """Where Git cannot make a symbolic link, as by default on Windows, it writes a file that holds the link's path."""
    cause = "holds only the path `{}`: it is a symbolic link that was checked out as text"
    if target := text_link(skill.main.data):
        message = f"{skill.main.path} {cause.format(shorten(target, 70))}, so no host gets the skill"
        yield Hit(message, 1, hosts=broken_by(Fault.NO_FRONTMATTER))
    for file in skill.others:
        # Git ends such a file with no line break, and a setting that is a path may be kept in a dotfile.
        is_likely = file.data.startswith(b"../") and not file.data.endswith(b"\n") and "/." not in f"/{file.path}"
        if is_likely and (target := text_link(file.data)):
            message = f"{file.path} {cause.format(shorten(target, 70))}"
            yield Hit(message, 1, file.path, severity=Severity.WARNING)
    yield from _hits(skill, Defect.TEXT_LINK)


@rule(
    "loading",
    Severity.NOTE,
    help="For an upload, zip one skill's folder, so that the archive holds <name>/SKILL.md and no other SKILL.md.",
    bad={SKILL_FILE: example(), "rye/SKILL.md": example(name="rye")},
    facts=(Archive("example.zip", ("example",)),),
    fatal=True,
    weight=0,
)
def upload_zip_shape(skill: Skill) -> Iterator[Hit]:
    """A skill upload to claude.ai is reported to need one top folder, with the only SKILL.md and no plugin manifest.

    A zip may be meant for another use, so this is an error only with `--host claude-ai`.
    """
    if not (archive := skill.fact(Archive)):
        return
    count = archive.skills + sum(PurePosixPath(file.path).name == SKILL_FILE for file in skill.others)
    if archive.manifest:
        cause = f"is laid out as a plugin, with {archive.manifest}"
    elif count > 1:
        cause = f"holds {count:,} files named {SKILL_FILE}"
    elif len(archive.place) != 1:
        cause = f"has its {SKILL_FILE} " + (f"{len(archive.place)} folders deep" if archive.place else "in no folder")
    else:
        return
    file = "../" * (len(archive.place) + 1) + archive.name
    yield Hit(f"{archive.name} {cause}, so it is refused as a skill upload", file=file, hosts=("claude-ai",))
