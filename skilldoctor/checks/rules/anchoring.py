"""Paths that lead to their file from only one working folder, or one place of installation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, around, at, grouped
from skilldoctor.checks.rules.layout import layout
from skilldoctor.checks.rules.links import created_files, link_targets, within_plugin
from skilldoctor.checks.rules.mentions import (
    Mention,
    is_optional,
    is_ordered,
    is_run,
    mentions,
    outputs,
    sentence_around,
)
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.skill.anchors import PLUGIN_ANCHOR, SKILL_ANCHOR
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.text import shorten

_USE_AN_ANCHOR = (
    "Start the path with the host's anchor: `${CLAUDE_SKILL_DIR}/` in Claude Code, `${CLAUDE_PLUGIN_ROOT}/` for a "
    "plugin's shared files, `{baseDir}/` in OpenClaw. For other hosts, say that it starts at the skill's folder."
)
_SCRIPT = {"scripts/scale.sh": "wc -l"}
_ANCHORED = {"SKILL.md": example("Run `sh ${CLAUDE_SKILL_DIR}/scripts/scale.sh`."), **_SCRIPT}
_MOST = 1000
_INSTALLED = re.compile(r"skills?/(?:user/|public/)?([\w.-]{1,80})/?([\w./-]{0,200})")
_HOST_FOLDER = re.compile(
    r"(?P<start>[^\s`\"'(=]*)(?:\.(?P<host>claude|agents|codex|cursor|gemini|copilot|github|opencode|openclaw|clawdbot)"
    r"(?:/workspace)?|/opencode|/mnt)/$"
)
_SAYS_WHERE = re.compile(
    r"(?i)(?:skill|plugin|SKILL\.md)\W{0,3}s? (?:own |base |root )?(?:dir|folder|root)|relative to|技能目录|skill ?目录"
    r"|(?:^|[\s`])cd \S"
)
_FOR_OPENCLAW = re.compile(r"\{baseDir\}|\.(?:openclaw|clawdbot)/")
_OTHER_HOSTS = re.compile(r"\.(?:codex|cursor|gemini|copilot|opencode)/|CODEX_HOME")
_MISNAMED_ANCHOR = re.compile(
    r"\$\{(?P<name>CLAUDE_(?:(?P<skill>SKILL)_(?:ROOT|PATH|HOME)|PLUGIN_(?:DIR|PATH|HOME)))\}(?=\"?/)"
)
_IN_THE_PROJECT = re.compile(r"(?i)\b(?:repo|repository|project|checkout|their|upstream|source)\b")


def _own_anchor(skill: Skill) -> str:
    """The anchor of the host that the skill is written for."""
    openclaw = skill.surroundings.host in ("openclaw", "clawdbot") or _FOR_OPENCLAW.search(skill.main.text)
    declared = re.search("openclaw|clawdbot", str(skill.frontmatter.value("metadata")))
    return "{baseDir}/" if openclaw or declared else SKILL_ANCHOR


def _anchoring(skill: Skill, edits: Sequence[Edit]) -> Fix | None:
    """It needs review, since only some hosts fill in an anchor."""
    if not edits or skill.surroundings.host not in (None, "claude", "openclaw", "clawdbot"):
        return None
    for_others = "agents/openai.yaml" in skill.by_path or _OTHER_HOSTS.search(skill.main.text)
    if for_others and "CLAUDE" in edits[0].text and not (skill.packaging.in_plugin or skill.surroundings.host):
        return None
    return replacing(skill.main, edits, f"Start the path with {edits[0].text.partition('/')[0]}")


@rule(
    "portability",
    Severity.WARNING,
    help=_USE_AN_ANCHOR,
    bad={"SKILL.md": example("Run `sh ~/.claude/skills/example/scripts/scale.sh`."), **_SCRIPT},
    good=_ANCHORED,
)
def hardcoded_install_path(skill: Skill) -> Iterator[Hit]:
    """A skill may be installed for a user, in a project, in a plugin or on another host. One path fits one of those."""
    file, calls = skill.main, []
    for found in islice(_INSTALLED.finditer(file.text), _MOST):
        path = found[2].rstrip("./")
        own = found[1] in (skill.name, skill.frontmatter.text("name"))
        before = around(file, Span(*found.span()))[0] if own else ""
        if not (host := _HOST_FOLDER.search(before)) or path == file.path or "PLUGIN_ROOT" in host[0]:
            continue
        bundled = layout(skill).exists(path) or path.startswith(("scripts/", "references/", "assets/"))
        if bundled if path else before[: host.start()].rstrip('"').endswith("cd "):
            calls.append((host, found))
    # Several locations side by side are a search for the right one.
    if len({re.sub(r"^\$\{?HOME\}?", "~", host[0]) for host, _ in calls}) != 1:
        return
    folders = [Span(found.start() - len(host[0]), found.end(1)) for host, found in calls]
    span = Span(folders[0].start, calls[0][1].end())
    message = f"{shorten(span.of(file.text), 90)} works for only one place of installation{and_more(len(calls))}"
    edits = [Edit(each, _own_anchor(skill)[:-1]) for each in folders if each.start >= file.frontmatter.body_start]
    severity = Severity.NOTE if _lives_at(skill, calls[0][0]) else None
    yield replace(at(file, span, message), severity=severity, fix=_anchoring(skill, edits))


def _lives_at(skill: Skill, written: re.Match[str]) -> bool:
    place = skill.surroundings
    in_a_home = bool(re.match(r"~|\$\{?HOME|/", written[0]))
    if place.host and place.host not in (written["host"], "agents", "config"):  # Installers link from .agents.
        return False
    if in_a_home:
        # A repository that is one skill, or one folder of skills, is installed by cloning it to that very path.
        cloned = place.repository in (".", "..") and not (place.plugin or skill.packaging.in_plugin)
        return cloned or place.personal or bool(place.host and place.repository != place.project)
    return bool(place.host) and not (place.personal and not place.repository)


@rule(
    "portability",
    Severity.WARNING,
    help=_USE_AN_ANCHOR,
    bad={"SKILL.md": example("Run `sh skills/example/scripts/scale.sh`."), **_SCRIPT},
    good=_ANCHORED,
)
def path_from_root(skill: Skill) -> Iterator[Hit]:
    """A path from the top of the author's repository leads nowhere in the project where the skill is used."""
    if skill.surroundings.host or skill.surroundings.personal:
        return
    file = skill.main
    links = {each.path for each in link_targets(skill) if each.file is file}
    rooted = [(each, to) for each in mentions(skill) if (to := _from_root(skill, each))]
    rooted = [(each, to) for each, to in rooted if not each.linked or each.path in links]
    used = {each.path for each, to in rooted if _is_needed(skill, each)}
    scripts = {each.path for each, _ in rooted if is_run(file, each.span)}
    for group in grouped(((each, to) for each, to in rooted if each.path in used), lambda it: it[0].path in scripts):
        first, to = next(pair for pair in group if _is_needed(skill, pair[0]))
        edits = [Edit(each.span, to) for each, to in group if not to.startswith("../")]
        count = len({each.path for each, _ in group})
        message = f"{first.written} is found only from the top of this repository or plugin{and_more(count)}"
        hit = replace(at(file, first.span, message), fix=_anchoring(skill, edits))
        if to.startswith("../"):
            # It is not installed with the skill, which may be meant for work on this very repository.
            severity = None if first.linked or (first.path in scripts and skill.surroundings.plugin) else Severity.NOTE
            hit = replace(hit, severity=severity, help="Copy the file into the skill, or link to it by URL.", fix=None)
        yield hit


def _from_root(skill: Skill, mention: Mention) -> str | None:
    """For a path that works only from a folder above the skill, how to write it. `../` if it is not installed."""
    path, place = mention.path, skill.surroundings
    if mention.anchor or mention.outside or path.startswith(".") or layout(skill).exists(path):
        return None
    _, named, own = f"/{path}".partition(f"/{skill.name}/")
    if named and own in skill.by_path:
        return _own_anchor(skill) + own
    found = place.above(path) if "/" in path or mention.linked else None
    if not found or not (top := place.repository or place.plugin) or found.count("../") > top.count(".."):
        return None
    inside = within_plugin(skill, found)
    return PLUGIN_ANCHOR + inside if inside else found


def _is_needed(skill: Skill, mention: Mention) -> bool:
    file, span = skill.main, mention.span
    # A path that a step writes to is one in the user's project, whatever this repository holds.
    if mention.path in outputs(skill) or mention.path in created_files(skill) or is_optional(file, span):
        return False
    if _IN_THE_PROJECT.search(" ".join(sentence_around(file, span))) or _is_explained(skill, mention):
        return False
    return mention.linked or (is_run if file.markdown.code_block_at(span.start) else is_ordered)(file, span)


def _is_explained(skill: Skill, mention: Mention) -> bool:
    """Whether the text before the path changes folder, or says where paths start."""
    return bool(_SAYS_WHERE.search(skill.main.text, max(0, mention.span.start - 1500), mention.span.end + 100))


@rule(
    "portability",
    Severity.NOTE,
    help=_USE_AN_ANCHOR,
    bad={"SKILL.md": example("Run `sh scripts/scale.sh`."), **_SCRIPT},
    good=_ANCHORED,
    weight=0,
)
def unanchored_command(skill: Skill) -> Iterator[Hit]:
    """Commands run in the user's project, so a bare path to a bundled script fails until the agent completes it."""
    file = skill.main
    own = (each for each in mentions(skill) if each.path in skill.by_path and not (each.anchor or each.linked))
    calls = [each for each in own if is_run(file, each.span)]
    if calls and not _SAYS_WHERE.search(file.body):
        message = f"{calls[0].written} is not in the folder where commands run{and_more(len(calls))}"
        edits = [Edit(each.span, _own_anchor(skill) + each.path) for each in calls]
        yield replace(at(file, calls[0].span, message), fix=_anchoring(skill, edits))


@rule(
    "portability",
    Severity.WARNING,
    help="Write `${CLAUDE_SKILL_DIR}`, with the braces. `${CLAUDE_PLUGIN_ROOT}` works only in a plugin.",
    bad={"SKILL.md": example("Run `sh $CLAUDE_SKILL_DIR/scripts/scale.sh`."), **_SCRIPT},
    good=_ANCHORED,
    weight=0,
)
def unexpanded_anchor(skill: Skill) -> Iterator[Hit]:
    """Claude Code fills in an anchor as text, and only in its exact form. Any other form reaches the shell unset."""
    file = skill.main
    bare = [
        found
        for found in islice(re.finditer(r"\$(CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT))\"?/([\w./-]*)", file.text), _MOST)
        if found.start() >= file.frontmatter.body_start and _is_there(skill, found[1], found[2].rstrip("."))
    ]
    if bare and f"{bare[0][1]}=" not in file.text:
        edits = [Edit(Span(found.start(), found.end(1)), f"${{{found[1]}}}") for found in bare]
        message = f"Claude Code does not fill in `${bare[0][1]}` without braces{and_more(len(bare))}"
        hit = at(file, edits[0].span, message, hosts=(DEFAULT,))
        # A shell test such as ${NAME:+...} would still find the variable unset.
        tested = f"{bare[0][1]}:" in file.text
        yield replace(hit, fix=None if tested else replacing(file, edits, "Put the name in braces", safe=True))
    yield from _unknown_anchor(skill)
    if not skill.plugin and skill.surroundings.plugin != ".":
        named = islice(re.finditer(rf"{re.escape(PLUGIN_ANCHOR)}((?:skills/[\w-]+/)?)([\w./-]*\w)", file.text), _MOST)
        # Outside a host's folder, a marketplace may yet make a plugin of the skill or of its repository.
        installed = bool(skill.surroundings.host)
        own = [Span(it.start(), it.start(2)) for it in named if it[2] in skill.by_path and (installed or not it[1])]
        if own:
            message = f"`{PLUGIN_ANCHOR[:-1]}` leads to this file only if the skill's folder is the top of a plugin"
            hit = at(file, own[0], message + and_more(len(own)), hosts=(DEFAULT,) * installed)
            fix = _anchoring(skill, [Edit(span, SKILL_ANCHOR) for span in own])
            yield replace(hit, severity=None if installed else Severity.NOTE, fix=fix)


def _unknown_anchor(skill: Skill) -> Iterator[Hit]:
    """A name such as `${CLAUDE_SKILL_ROOT}`, which looks like an anchor and is none."""
    file = skill.main
    found = islice(_MISNAMED_ANCHOR.finditer(file.text, file.frontmatter.body_start), _MOST)
    if unset := [each for each in found if f"{each['name']}=" not in file.text]:
        edits = [Edit(Span(*each.span()), (SKILL_ANCHOR if each["skill"] else PLUGIN_ANCHOR)[:-1]) for each in unset]
        message = f"Claude Code has no `{unset[0]['name']}`, and leaves it unset{and_more(len(unset))}"
        fix = replacing(file, edits, f"Write {edits[0].text}")
        yield replace(at(file, edits[0].span, message, hosts=(DEFAULT,)), fix=fix)


def _is_there(skill: Skill, anchor: str, path: str) -> bool:
    """Whether the path names a real file, as against one in an example of a hook."""
    place = skill.surroundings
    return path in skill.by_path if anchor == "CLAUDE_SKILL_DIR" else f"{place.plugin}/{path}" in place.present
