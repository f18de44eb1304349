"""Links and their anchors, held against the files that the skill really has."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import unescape
from itertools import islice, pairwise
from urllib.parse import unquote

from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, at, grouped
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.checks.rules.mentions import (
    FILE_NAME,
    FOR_INSTANCE,
    SLOT,
    is_stand_in,
    is_used,
    is_written,
    mentions,
    outputs,
    repointing,
    resolve,
    sentence_around,
    why_missing,
)
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.anchors import ANCHOR
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import shorten

BUNDLED = re.compile(r"(?:references?|scripts|assets)/[\w./-]{1,200}")
_MOST = 2000
_LISTED_SINGLY = 4
_MAY_LINK = re.compile(r"\](?:\(|: )(?!<?https?:)([^\s()]{0,500})")
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)")
_NAMES_A_FILE = re.compile(r"\.\.?/|[\w/-]+/$|(?:LICENSE|README|Makefile|Dockerfile)$")
_PROJECT_FOLDER = re.compile(r"\.\w+/")  # Such as .github, which is the user's and not the skill's.


@dataclass(frozen=True)
class LinkTarget:
    """Where a link leads."""

    file: File
    span: Span
    written: str
    path: str
    """From the skill's folder. It starts with `..` when it lies outside."""
    anchor: str

    @property
    def outside(self) -> bool:
        return self.path.partition("/")[0] == ".."


@analysis
def link_targets(skill: Skill) -> list[LinkTarget]:
    """The links that are meant to lead to a file, as against those that show what a link looks like."""
    found: list[LinkTarget | None] = []
    for file in layout(skill).documents():
        if file is skill.main or _needs_a_look(skill, file):
            found += [_target(skill, file, link.span, link.target) for link in file.markdown.links[:_MOST]]
    return [target for target in found if target]


def _needs_a_look(skill: Skill, file: File) -> bool:
    """A reference need not be parsed when everything in it that resembles a link is sound."""
    written = {link[1] for link in islice(_MAY_LINK.finditer(file.text), _MOST)}
    found = filter(None, (_target(skill, file, Span(0, 0), text) for text in written))
    return any(text.startswith("<") for text in written) or any(
        _is_dead(skill, target) or _lacks_anchor(skill, target) for target in found
    )


def _target(skill: Skill, file: File, span: Span, written: str) -> LinkTarget | None:
    if len(written) > 500 or _NOT_A_FILE.match(written):
        return None
    start = ANCHOR.match(written)
    path, _, anchor = (unquote(part) for part in written[start.end() if start else 0 :].partition("#"))
    path = re.sub(r":\d+(?:-\d+)?$", "", path.partition("?")[0]).replace("\\", "/")
    files = layout(skill)
    from_plugin = bool(start and start["plugin"])
    ways = (resolve(skill, root, path, from_plugin=from_plugin) for root in files.roots(file))
    if not (choices := list(filter(None, ways)) if path else [file.path]):
        return None
    resolved = next((choice for choice in choices if files.exists(choice)), None)
    return LinkTarget(file, span, written, resolved or choices[0], anchor) if resolved or _is_meant(path) else None


def _is_meant(path: str) -> bool:
    if BUNDLED.match(path.removeprefix("./")):
        return not SLOT.search(path)
    named = FILE_NAME.search(path) or _NAMES_A_FILE.match(path)
    return bool(named) and not is_stand_in(path) and "@" not in path and not _PROJECT_FOLDER.match(path)


def _is_dead(skill: Skill, target: LinkTarget) -> bool:
    if target.outside:
        return target.file is skill.main and target.path in skill.surroundings.absent
    # An agent also tries a path from the project's folder. Whether it will be there is for `path-from-root` to say.
    return not layout(skill).exists(target.path) and not skill.surroundings.above(target.path)


@analysis
def created_files(skill: Skill) -> frozenset[str]:
    """The paths of dead links to files that a step creates."""
    dead = (target for target in link_targets(skill) if _is_dead(skill, target))
    return frozenset(target.path for target in dead if is_written(target.file, target.span))


def _lacks_anchor(skill: Skill, target: LinkTarget) -> bool:
    file = skill.by_path.get(target.path)
    if not (target.anchor and file and file.is_markdown and is_text(file)) or SLOT.search(target.anchor):
        return False
    return not re.fullmatch(r"L\d+(-L\d+)?", target.anchor) and _slug(target.anchor) not in _anchors(file)


@rule(
    "files",
    Severity.ERROR,
    help="Add the file, correct the path, or remove the link.",
    bad=example("Keep within [the limits](references/salt.md)."),
    good={"SKILL.md": example("Keep within [the limits](references/salt.md)."), "references/salt.md": "Two percent."},
)
def broken_link(skill: Skill) -> Iterator[Hit]:
    """The agent carries on without a file that it cannot find, and reports nothing."""
    if skill.loose:
        return
    dead = [target for target in link_targets(skill) if _is_dead(skill, target) and not _illustrates(target)]
    dead = [target for target in dead if target.path not in created_files(skill) and target.path not in outputs(skill)]
    for group in grouped(dead, lambda target: target.file.path):
        in_main = group[0].file is skill.main
        for first, *rest in _by_fault(skill, group) if in_main else [group]:
            reason, advice = why_missing(skill, first.path)
            message = f"The link's target, {shorten(first.written, 80)}, {reason}{and_more(len(rest) + 1)}"
            hit = replace(at(first.file, first.span, message, help=advice), fix=_relinking(skill, [first, *rest]))
            if not in_main and len({each.path for each in group}) > _LISTED_SINGLY:
                # So many mean a page that was copied from a larger manual, and nobody mends its links.
                yield replace(hit, severity=Severity.NOTE)
            else:
                # A neighbour may be installed separately.
                yield hit if in_main and not first.outside else replace(hit, severity=Severity.WARNING)


def _relinking(skill: Skill, dead: list[LinkTarget]) -> Fix | None:
    """The fix for the links to the first target, in their text too where that repeats the path."""
    first = dead[0]
    written = first.written.partition("#")[0]
    if ANCHOR.match(written) or "?" in written or ":" in written:
        return None
    pattern = re.compile(rf"(?<=[(\[`<\"']){re.escape(written)}(?=[)\]`>\"'# ])")
    links = (target.span for target in dead if target.path == first.path)
    spans = {Span(*found.span()) for link in links for found in pattern.finditer(first.file.text, *link)}
    return repointing(skill, first.file, first.path, sorted(spans), start=posixpath.dirname(first.file.path))


def _by_fault(skill: Skill, dead: list[LinkTarget]) -> list[list[LinkTarget]]:
    """A few missing files are named one by one. Past that, a missing folder is one fault, as is all outside."""
    few = len({target.path for target in dead}) <= _LISTED_SINGLY
    return grouped(dead, lambda each: ".." if each.outside else each.path if few else _first_gap(skill, each.path))


def _first_gap(skill: Skill, path: str) -> str:
    while (folder := posixpath.dirname(path)) != path and folder and not layout(skill).exists(folder):
        path = folder
    return path


def _illustrates(target: LinkTarget) -> bool:
    before = sentence_around(target.file, target.span)[0][-60:].rpartition("\n")[2]
    return before.endswith("<code>") or (bool(FOR_INSTANCE.search(before)) and not BUNDLED.match(target.path))


def _slug(text: str) -> str:
    """Renderers disagree about punctuation in anchors, so only letters and digits are compared."""
    return re.sub(r"[\W_]+", "", text.lower())


@analysis
def _anchors(file: File) -> frozenset[str]:
    """A few too many, as a comment in a block of code passes for a heading. That spares a parse."""
    lines = file.lines
    headings = [line for line in lines if "# " in line[:12]]
    headings += [line for line, below in pairwise(lines) if below.startswith(("==", "--"))]
    titles = Counter(_slug(unescape(re.sub(r"\]\([^()]*\)|<[^<>]*>|\{#[^{}]*\}", "", line))) for line in headings)
    numbered = (f"{title}{number}" for title, count in titles.items() for number in range(1, count))
    marked = any(mark in file.text for mark in ("id=", "name=", "{#", "{:"))
    named = re.findall(r"""(?:\bid=|\bname=|\{: ?#|\{#)["']?([\w.-]+)""", file.text) if marked else []
    return frozenset(map(_slug, (*titles, *numbered, *named, *headings, "top", "")))


@rule(
    "files",
    Severity.WARNING,
    help="Point the link at a heading that is there.",
    bad={"SKILL.md": example("Keep within [the limits](salt.md#limits)."), "salt.md": "# Amounts\n\nTwo percent."},
    good={"SKILL.md": example("Keep within [the limits](salt.md#amounts)."), "salt.md": "# Amounts\n\nTwo percent."},
    weight=0.5,
)
def broken_anchor(skill: Skill) -> Iterator[Hit]:
    """A link to a section that is gone sends the agent looking for instructions that it will not find."""
    dead = (target for target in link_targets(skill) if _lacks_anchor(skill, target))
    for group in grouped(dead, lambda target: target.file.path):
        first = group[0]
        message = f"{first.path} has no heading for #{shorten(first.anchor, 60)}{and_more(len(group))}"
        hit = at(first.file, first.span, message)
        yield hit if first.file is skill.main else replace(hit, severity=Severity.NOTE)


@rule(
    "portability",
    Severity.NOTE,
    help="Copy what the skill needs into its folder, or link to it by URL.",
    bad=example("Follow [the house rules](../shared/rules.md)."),
    good=example("Follow [the house rules](https://example.com/rules)."),
)
def link_leaves_skill(skill: Skill) -> Iterator[Hit]:
    """Only the skill's own folder, or its plugin, is sure to be installed with it."""
    file, in_plugin = skill.main, bool(skill.surroundings.plugin)
    links = [each for each in link_targets(skill) if each.outside and each.file is file and not _is_dead(skill, each)]
    named = (each for each in mentions(skill) if each.outside and not each.linked)
    steps = [each for each in named if each.path in skill.surroundings.present and is_used(file, each.span)]
    places = [(each.span, each.written, each.path) for each in links]
    places += [(each.span, each.anchor + each.written, each.path) for each in steps]
    outside = sorted(place for place in places if not within_plugin(skill, place[2]))
    if outside and (in_plugin or not skill.plugin):
        span, written, _ = outside[0]
        where = "both the skill and its plugin, so it is not installed" if in_plugin else "the skill's folder"
        hit = at(file, span, f"{shorten(written, 80)} lies outside {where}{and_more(len(outside))}")
        yield replace(hit, severity=Severity.WARNING if in_plugin else None)


def within_plugin(skill: Skill, path: str) -> str | None:
    """A path from the skill's folder as one from the top of its plugin. None if it lies outside."""
    if skill.surroundings.plugin is None:
        return None
    folder = "/".join(skill.folder.parts[1:])
    top, target = (posixpath.normpath(f"/{folder}/{each}") for each in (skill.surroundings.plugin, path))
    inside = posixpath.relpath(target, top)
    return None if inside.partition("/")[0] == ".." else inside
