"""Links, anchors and paths, held against the files that the skill really has."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import rule
from skilldoctor.checks.rules.common import and_more, around, at, example
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.text import shorten

SKILL_DIR = r"(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|[<{]skill[-_ ](?:dir|root|path)\w*[>}])\"?/"

_MAY_LINK = re.compile(r"\](?:\(|: )(?!<?https?:)")
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)")
_STAND_IN = re.compile(
    r"[{}<>$*\[\]|…]|\.\.\.|path/to|\b(?:foo|bar|baz|xxx+|yyyy|nnn+|file(?:name)?\d?|your[-_]\w+|my[-_]\w+|x"
    r"|name)\.\w+$",
    re.IGNORECASE,
)
_FOR_INSTANCE = re.compile(
    r"\b(?:e\.g\.|for (?:example|instance)|such as|examples?\W*:|like\W*$)|例如|比如|例:|例：", re.I
)
_BUNDLED = re.compile(r"(?:references?|scripts|assets)/[\w./-]{1,200}")
_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,5}$")
_LEAD = re.compile(rf"(?:(?P<own>{SKILL_DIR})|(?:^|[\s`\"'(*@：，（])(?:\./)?)$")
_MAKES_OR_DOUBTS = re.compile(
    r"\b(?:creat|writ|wrote|sav|generat|output|add|put|plac|stor|mov|extract|cop(?:y|ie)|split|delet|remov)\w*\b"
    r"|\b(?:if (?:it |they )?(?:is |are )?(?:present|exists?|available|missing)|exists?|optional|not|no|would|could)\b"
    r"|\b(?:repo|repository|project|skill's|their|its)\b|> *$|-o $|\s-\w* $|生成|创建|保存|项目",
    re.IGNORECASE,
)
_USES = re.compile(r"\b(?:read|see|load|consult|follow|open|refer to|run|use|in|per|python3?|bash|node|sh)\b\W*$", re.I)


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


@lru_cache(maxsize=4)
def _targets(skill: Skill) -> list[_Target]:
    """The links that are meant to lead to a file, as against those that show what a link looks like."""
    files, found = layout(skill), []
    for file in files.documents():
        for link in file.markdown.links[:2000] if _MAY_LINK.search(file.text) else ():
            written = re.sub(f"^{SKILL_DIR}", "", link.target)
            path, _, anchor = (unquote(part) for part in written.partition("#"))
            path = re.sub(r":\d+(?:-\d+)?$", "", path.partition("?")[0]).replace("\\", "/")
            if len(written) > 500 or _NOT_A_FILE.match(path) or _STAND_IN.search(path) or "@" in path:
                continue
            choices = [_resolve(skill, root, path) for root in files.roots(file)] if path else [file.path]
            resolved = next((choice for choice in choices if files.exists(choice)), None)
            if resolved or ("/" in path or _FILE_NAME.search(path)):
                found.append(_Target(file, link.span, written, resolved or choices[0], anchor))
    return found


def _resolve(skill: Skill, root: str, path: str) -> str:
    resolved = posixpath.normpath(posixpath.join(root, path))
    return posixpath.normpath(f"{resolved}/".removeprefix(f"../{skill.name}/"))


def _by_file(targets: list[_Target]) -> Iterator[list[_Target]]:
    groups: dict[str, list[_Target]] = {}
    for target in targets:
        groups.setdefault(target.file.path, []).append(target)
    yield from groups.values()


def _not_there(skill: Skill, path: str) -> tuple[str, str | None]:
    """Why the path fails, and the cure if there is a likely one."""
    other = layout(skill).lookalike(path)
    if other and other.lower() == path.lower():
        return f"differs in case from {other}, so it fails on Linux", f"Write {other}."
    return "is not in the skill", other and f"The skill has {other}. Point to that, or add the file."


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
    dead = [t for t in _targets(skill) if not t.outside and not layout(skill).exists(t.path) and not _illustrates(t)]
    for group in _by_file(dead):
        distinct = list({target.path: target for target in reversed(group)}.values())[::-1]
        in_main = group[0].file is skill.main
        for target in distinct if in_main else distinct[:1]:
            reason, advice = _not_there(skill, target.path)
            message = f"The link's target, {shorten(target.written, 80)}, {reason}"
            hit = at(target.file, target.span, message + ("" if in_main else and_more(len(distinct))), help=advice)
            yield hit if in_main else replace(hit, severity=Severity.WARNING)


def _illustrates(target: _Target) -> bool:
    before = around(target.file, target.span, 60)[0]
    return bool(_FOR_INSTANCE.search(before)) and not _BUNDLED.match(target.path)


def _slug(text: str) -> str:
    """Renderers disagree about punctuation in anchors, so only letters and digits are compared."""
    return re.sub(r"[\W_]+", "", text.lower())


@lru_cache(maxsize=32)
def _anchors(file: File) -> frozenset[str]:
    titles = (re.sub(r"\]\([^()]*\)|<[^<>]*>|\{#[^{}]*\}", "", heading.text) for heading in file.markdown.headings)
    named = re.findall(r"""(?:\bid=|\bname=|\{: ?#|\{#)["']?([\w.-]+)""", file.text)
    return frozenset(map(_slug, (*titles, *named, *(heading.text for heading in file.markdown.headings), "top", "")))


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
    lost = []
    for target in _targets(skill):
        file = skill.by_path.get(target.path)
        if target.anchor and file and file.is_markdown and is_text(file) and not _STAND_IN.search(target.anchor):
            spellings = {_slug(target.anchor), _slug(re.sub(r"-\d+$|^L\d+(-L\d+)?$", "", target.anchor))}
            if spellings.isdisjoint(_anchors(file)):
                lost.append(target)
    for group in _by_file(lost):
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
    outside = [target for target in _targets(skill) if target.outside and target.file is skill.main]
    if outside and not skill.in_plugin:
        message = f"{shorten(outside[0].written, 80)} lies outside the skill's folder{and_more(len(outside))}"
        yield at(skill.main, outside[0].span, message)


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
    judged = {target.path for target in _targets(skill)}
    for found in islice(_BUNDLED.finditer(file.text, file.frontmatter.body_start), 2000):
        path = found[0].rstrip(".")
        span = Span(found.start(), found.start() + len(path))
        if path in judged or files.exists(path) or not _FILE_NAME.search(path) or _STAND_IN.search(path):
            continue
        if _means_own_file(skill, span, path):
            judged.add(path)
            reason, advice = _not_there(skill, path)
            yield at(file, span, f"{path} {reason}", help=advice)


def _means_own_file(skill: Skill, span: Span, path: str) -> bool:
    """The same path may name a file of the user's project, of another skill, or one that is yet to be written."""
    file = skill.main
    before, after = around(file, span)
    lead = _LEAD.search(before)
    if not lead or after[:1] in tuple("*{<[") or _FOR_INSTANCE.search(before):
        return False
    if lead["own"]:
        return not re.search(r">\s*\"?$", before[: lead.start()])
    # A skill with no such folder is as likely to be talking about some other place.
    folder = path.partition("/")[0]
    sentence = re.split(r"[.!?] ", before)[-1] + re.split(r"[.!?] ", after)[0][:40]
    if _MAKES_OR_DOUBTS.search(sentence) or re.search(r"\bskills?\b(?<!this skill)", before + after, re.IGNORECASE):
        return False
    block = file.markdown.code_block_at(span.start)
    if block and (
        folder != "scripts" or re.search(r"(?m)^\s*cd ", file.text[max(block.start, span.start - 999) : span.end])
    ):
        return False
    if layout(skill).exists(folder):
        return True
    return bool(_USES.search(before)) and (folder != "scripts" or not skill.in_plugin)
