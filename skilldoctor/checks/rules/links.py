"""Links, anchors and the paths that the body names, held against the files that the skill really has."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import unescape
from itertools import islice, pairwise
from urllib.parse import unquote

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, around, at, grouped
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import shorten

SKILL_DIR = r"(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|[<{]skill[-_ ](?:dir|root|path)\w*[>}])\"?/"
_BUNDLED = re.compile(r"(?:references?|scripts|assets)/[\w./-]{1,200}")
_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,5}$")
_SLOT = re.compile(r"[{}<>$*\[\]|…]|\.\.\.|path/to|N\+1")
_FOR_INSTANCE = re.compile(
    r"\b(?:e\.g\.|for (?:example|instance)|such as|examples?\W*:|like\W*$)|例如|比如|例:|例：", re.I
)
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?]\s|。|\n\s*(?:\n|[-*|#]|\d+\.)|```")

_MADE_UP_NAME = re.compile(
    r"(?:\b(?:foo|bar|baz|xxx+|yyyy|nnn+|x|filename)|(?:^|/)(?:file\d?|your[-_]\w+|my[-_]\w+|(?:\w+[-_])?name))\.\w+$",
    re.IGNORECASE,
)
_MOST = 2000
_LISTED_SINGLY = 4
_MAY_LINK = re.compile(r"\](?:\(|: )(?!<?https?:)([^\s()]{0,500})")
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)")
_NAMES_A_FILE = re.compile(r"\.\.?/|[\w/-]+/$|(?:LICENSE|README|Makefile|Dockerfile)$")
_PROJECT_FOLDER = re.compile(r"\.\w+/")  # Such as .github, which is the user's and not the skill's.


def _is_stand_in(path: str) -> bool:
    return bool(_SLOT.search(path) or _MADE_UP_NAME.search(path))


def _why_missing(skill: Skill, path: str) -> tuple[str, str | None]:
    """Why the path fails, and the cure if there is a likely one."""
    other = layout(skill).lookalike(path)
    if other and other.lower() == path.lower():
        return f"differs in case from {other}, so it fails on Linux", f"Write {other}."
    return "is not in the skill", other and f"The skill has {other}. Point to that, or add the file."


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
def _link_targets(skill: Skill) -> list[_Target]:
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
    if _BUNDLED.match(path.removeprefix("./")):
        return not _SLOT.search(path)
    named = _FILE_NAME.search(path) or _NAMES_A_FILE.match(path)
    return bool(named) and not _is_stand_in(path) and "@" not in path and not _PROJECT_FOLDER.match(path)


def _is_dead(skill: Skill, target: _Target) -> bool:
    return not target.outside and not layout(skill).exists(target.path)


def _lacks_anchor(skill: Skill, target: _Target) -> bool:
    file = skill.by_path.get(target.path)
    if not (target.anchor and file and file.is_markdown and is_text(file)) or _SLOT.search(target.anchor):
        return False
    return not re.fullmatch(r"L\d+(-L\d+)?", target.anchor) and _slug(target.anchor) not in _anchors(file)


def _resolve(skill: Skill, root: str, path: str) -> str:
    resolved = posixpath.normpath(posixpath.join(root, path))
    return posixpath.normpath(f"{resolved}/".removeprefix(f"../{skill.name}/"))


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
    dead = [target for target in _link_targets(skill) if _is_dead(skill, target) and not _illustrates(target)]
    for group in grouped(dead, lambda target: target.file.path):
        in_main = group[0].file is skill.main
        for first, *rest in _by_fault(skill, group) if in_main else [group]:
            reason, advice = _why_missing(skill, first.path)
            message = f"The link's target, {shorten(first.written, 80)}, {reason}{and_more(len(rest) + 1)}"
            hit = at(first.file, first.span, message, help=advice)
            yield hit if in_main else replace(hit, severity=Severity.WARNING)


def _by_fault(skill: Skill, dead: list[_Target]) -> list[list[_Target]]:
    """A few missing files are named one by one. Past that, a missing folder is one fault."""
    few = len({target.path for target in dead}) <= _LISTED_SINGLY
    return grouped(dead, lambda target: target.path if few else _first_gap(skill, target.path))


def _first_gap(skill: Skill, path: str) -> str:
    while (folder := posixpath.dirname(path)) != path and folder and not layout(skill).exists(folder):
        path = folder
    return path


def _illustrates(target: _Target) -> bool:
    before = _SENTENCE_END.split(around(target.file, target.span, 60)[0])[-1]
    return before.endswith("<code>") or (bool(_FOR_INSTANCE.search(before)) and not _BUNDLED.match(target.path))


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
    dead = (target for target in _link_targets(skill) if _lacks_anchor(skill, target))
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
    """Only the skill's own folder is sure to be installed with it."""
    outside = [target for target in _link_targets(skill) if target.outside and target.file is skill.main]
    if outside and not skill.plugin:
        message = f"{shorten(outside[0].written, 80)} lies outside the skill's folder{and_more(len(outside))}"
        yield at(skill.main, outside[0].span, message)


_LEAD = re.compile(rf"(?:(?P<own>{SKILL_DIR})|(?:^|[\s`\"'(*@：，（])(?:\./)?)$")
_MAKES = re.compile(
    r"\b(?:creat|writ|sav|generat|output|add|put|plac|stor|mov|extract|cop(?:y|ie)|split|delet|remov)\w*\b"
    r"|\b(?:not?|never|would|could)\b|(?:>|→|\s-\w*) *`?$|生成|创建|保存",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(
    r"\b(?:if (?:present|available|missing|any)|exists?|optional"
    r"|(?:is|are|be) (?:created|generated|written|saved))\b"
    r"|\b(?:repo|repository|project|their|its)\b|\b(?<!this )skills?\b|['’]s\s+`?$|项目",
    re.IGNORECASE,
)
_USES = re.compile(
    r"(?:\b(?:read|see|load|consult|follow|open|refer to|run|execute|use|in|per|python3?|bash|node|sh"
    r"|lies|siehe|lee|leia|ver|consult[ae]|lis|lisez|voir|ejecuta|exécute|führe|см|прочитай|запусти)\b"
    r"|[参參详詳][见見]|[参參]考|阅读|读取|查看|运行|执行)"
    r"\W*$",
    re.IGNORECASE,
)


@rule(
    "files",
    Severity.WARNING,
    help="Add the file, correct the path, or remove the step.",
    bad=example("Read `references/salt.md` before you change the salt."),
    good=example("Save the result as `references/last-bake.md`."),
    weight=1.5,
)
def missing_file(skill: Skill) -> Iterator[Hit]:
    """A step that names a bundled file fails when the file was renamed, or never added."""
    if skill.loose or not is_text(skill.main):
        return
    file, files = skill.main, layout(skill)
    checked = {target.path for target in _link_targets(skill)}
    links = [target.span for target in _link_targets(skill) if target.file is file]
    for found in islice(_BUNDLED.finditer(file.text, file.frontmatter.body_start), 2000):
        path = found[0].rstrip(".")
        span = Span(found.start(), found.start() + len(path))
        if path in checked or files.exists(path) or not _FILE_NAME.search(path) or _is_stand_in(path):
            continue
        if not any(link.start <= span.start < link.end for link in links) and _means_own_file(skill, span, path):
            checked.add(path)
            reason, advice = _why_missing(skill, path)
            yield at(file, span, f"{path} {reason}", help=advice)


def _means_own_file(skill: Skill, span: Span, path: str) -> bool:
    """The same path may name a file of the user's project, of another skill, or one that is yet to be written."""
    file = skill.main
    before, after = around(file, span)
    lead = _LEAD.search(before)
    if not lead or after[:1] in tuple("*{<[") or before.rfind("<!--") > before.rfind("-->"):
        return False
    if lead["own"]:
        return not re.search(r">\s*\"?$", before[: lead.start()])
    if path in skill.project_scripts or "/../" in path:
        return False
    opening = _SENTENCE_END.split(file.text[max(0, span.start - 300) : span.start])[-1]
    closing = _SENTENCE_END.split(file.text[span.end : span.end + 60])[0]
    if _FOR_INSTANCE.search(opening) or _ELSEWHERE.search(opening) or _ELSEWHERE.search(closing) or path in before:
        return False
    folder = path.partition("/")[0]
    has_folder = layout(skill).exists(folder)
    if not has_folder and (folder in skill.plugin or (folder == "scripts" and _is_about_other_code(skill))):
        return False
    if block := file.markdown.code_block_at(span.start):
        moved = re.search(r"(?m)^[ \t]*cd ", file.text[max(block.start, span.start - 999) : span.end])
        if moved or folder != "scripts" or re.match(r"\s*(?:ls|test|\[|if|find|rm|touch|git)\s", before):
            return False
    if _USES.search(before):
        return True
    # With no verb to go by, a folder that the skill lacks is as likely to be some other place's, except in an index.
    indexed = folder == "references" and bool(re.fullmatch(r" *[-*|] [`*]*", before))
    fits_folder = folder != "scripts" or not path.endswith(".md")
    return ((has_folder and fits_folder) or indexed) and not _MAKES.search(opening) and "skill" not in skill.name


@analysis
def _is_about_other_code(skill: Skill) -> bool:
    """A guide to a program that the agent fetches, or to writing skills, names scripts that belong to those."""
    fetched = re.search(rf"git clone|install [^\n]{{0,20}}\b{re.escape(skill.name)}\b", skill.main.body)
    return bool(fetched) or skill.main.body.count(SKILL_FILE) > 2
