"""Links, anchors and paths, held against the files that the skill really has."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import unescape
from itertools import islice, pairwise
from urllib.parse import unquote

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import rule
from skilldoctor.checks.rules.common import and_more, around, at, example
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.checks.rules.written_paths import (
    BUNDLED,
    FILE_NAME,
    FOR_INSTANCE,
    SENTENCE_END,
    SKILL_DIR,
    SLOT,
    is_stand_in,
    not_there,
)
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import shorten

_MOST = 2000
_LISTED_SINGLY = 4
_MAY_LINK = re.compile(r"\](?:\(|: )(?!<?https?:)([^\s()]{0,500})")
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)")
_NAMES_A_FILE = re.compile(r"\.\.?/|[\w/-]+/$|(?:LICENSE|README|Makefile|Dockerfile)$")
_PROJECT_FOLDER = re.compile(r"\.\w+/")  # Such as .github, which is the user's and not the skill's.


@dataclass(frozen=True)
class _Target:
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
def link_targets(skill: Skill) -> list[_Target]:
    """The links that are meant to lead to a file, as against those that show what a link looks like."""
    found: list[_Target | None] = []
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


def _target(skill: Skill, file: File, span: Span, written: str) -> _Target | None:
    if len(written) > 500 or _NOT_A_FILE.match(written):
        return None
    path, _, anchor = (unquote(part) for part in re.sub(f"^{SKILL_DIR}", "", written).partition("#"))
    path = re.sub(r":\d+(?:-\d+)?$", "", path.partition("?")[0]).replace("\\", "/")
    files = layout(skill)
    choices = [_resolve(skill, root, path) for root in files.roots(file)] if path else [file.path]
    resolved = next((choice for choice in choices if files.exists(choice)), None)
    return _Target(file, span, written, resolved or choices[0], anchor) if resolved or _is_meant(path) else None


def _is_meant(path: str) -> bool:
    if BUNDLED.match(path.removeprefix("./")):
        return not SLOT.search(path)
    named = FILE_NAME.search(path) or _NAMES_A_FILE.match(path)
    return bool(named) and not is_stand_in(path) and "@" not in path and not _PROJECT_FOLDER.match(path)


def _is_dead(skill: Skill, target: _Target) -> bool:
    return not target.outside and not layout(skill).exists(target.path)


def _lacks_anchor(skill: Skill, target: _Target) -> bool:
    file = skill.by_path.get(target.path)
    if not (target.anchor and file and file.is_markdown and is_text(file)) or SLOT.search(target.anchor):
        return False
    return not re.fullmatch(r"L\d+(-L\d+)?", target.anchor) and _slug(target.anchor) not in _anchors(file)


def _resolve(skill: Skill, root: str, path: str) -> str:
    resolved = posixpath.normpath(posixpath.join(root, path))
    return posixpath.normpath(f"{resolved}/".removeprefix(f"../{skill.name}/"))


def _grouped(
    targets: list[_Target], key: Callable[[_Target], str] = lambda target: target.file.path
) -> Iterator[list[_Target]]:
    groups: dict[str, list[_Target]] = {}
    for target in targets:
        groups.setdefault(key(target), []).append(target)
    yield from groups.values()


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
    for group in _grouped(dead):
        in_main = group[0].file is skill.main
        for first, *rest in _by_fault(skill, group) if in_main else [group]:
            reason, advice = not_there(skill, first.path)
            message = f"The link's target, {shorten(first.written, 80)}, {reason}{and_more(len(rest) + 1)}"
            hit = at(first.file, first.span, message, help=advice)
            yield hit if in_main else replace(hit, severity=Severity.WARNING)


def _by_fault(skill: Skill, dead: list[_Target]) -> Iterator[list[_Target]]:
    """A few missing files are named one by one. Past that, a missing folder is one fault."""
    few = len({target.path for target in dead}) <= _LISTED_SINGLY
    return _grouped(dead, lambda target: target.path if few else _first_gap(skill, target.path))


def _first_gap(skill: Skill, path: str) -> str:
    while (folder := posixpath.dirname(path)) != path and folder and not layout(skill).exists(folder):
        path = folder
    return path


def _illustrates(target: _Target) -> bool:
    before = SENTENCE_END.split(around(target.file, target.span, 60)[0])[-1]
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
    for group in _grouped([target for target in link_targets(skill) if _lacks_anchor(skill, target)]):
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
    """Only the skill's own folder is sure to be installed with it."""
    outside = [target for target in link_targets(skill) if target.outside and target.file is skill.main]
    if outside and not skill.plugin:
        message = f"{shorten(outside[0].written, 80)} lies outside the skill's folder{and_more(len(outside))}"
        yield at(skill.main, outside[0].span, message)
