"""The paths that SKILL.md names, and what the words around each one say about it."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from skilldoctor.checks.finding import Fix
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.rules.common import around
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.anchors import PATH
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span

FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,5}$")
SLOT = re.compile(r"[{}<>$*\[\]|…]|\.\.\.|path/to|N\+1")
FOR_INSTANCE = re.compile(
    r"\b(?:e\.g\.|for (?:example|instance)|such as|examples?\W*:|like\W*$)|例如|比如|例:|例：", re.I
)
_MOST = 2000
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?]\s|。|\n\s*(?:\n|[-*|#]|\d+\.)|```")
_MAY_NAME_A_FILE = re.compile(r"[./](?=[A-Za-z])\S*")
_MADE_UP_NAME = re.compile(
    r"(?:\b(?:foo|bar|baz|xxx+|yyyy|nnn+|x|filename)|(?:^|/)(?:file\d?|your[-_]\w+|my[-_]\w+|(?:\w+[-_])?name))\.\w+$",
    re.IGNORECASE,
)
_RUNNER = r"python3?|bash|sh|zsh|node|bun|tsx|ruby|perl|pwsh|source|(?:uv|bun|deno) run"
_RUNS = re.compile(rf"(?<![\w./-])(?:{_RUNNER})(?: -[\w-]+)* +[\"']?$")
_USES = re.compile(
    rf"(?:\b(?:read|see|load|consult|follow|open|refer to|run|execute|use|in|per|{_RUNNER}"
    r"|lies|siehe|lee|leia|ver|consult[ae]|lis|lisez|voir|ejecuta|exécute|führe|см|прочитай|запусти)\b"
    r"|[参參详詳][见見]|[参參]考|阅读|读取|查看|运行|执行)"
    r"\W*$",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    r"\b(?:if (?:present|available|missing|any)|exists?|optional|(?:is|are|be) (?:created|generated|written|saved))\b",
    re.IGNORECASE,
)
_WRITE = (
    r"(?:(?:creat|writ|sav|generat|stor|produc)(?:e|es|ed|ing)|written|(?:output|append|export|record)(?:s|ed|ing)?)"
)
_WRITES = re.compile(
    rf"(?:\b{_WRITE}\b(?:(?P<what>[^.;:\[\]]{{0,60}}?) (?:to|into|as|in|at)\b:?)?"
    r"(?: (?:an?|the|new|file|called|named))*"
    r"|(?<=\s)(?:>>?|-o|--out\w*(?:-\w+)?=?|tee|touch)(?=[ \"']*$)|(?:保存|写入|输出|生成|创建)[到至为]?)[ `*\"']*$",
    re.IGNORECASE,
)
_COPIES = re.compile(r"\b(?:cp|mv|ln|rsync|Copy-Item)(?: +-[\w-]+)* +[^\s-]\S* +[\"']?$")
# In "Write the report in the format shown in x.md", the file is read.
_CITES = re.compile(
    r"\b(?:\w*(?<!finish)(?<!complet)ed$|according|refer\w*|see|shown|given|using|follow\w*|based|per|with|as|from"
    r"|format|style|template|schema|rules?|guide\w*|conform\w*|how|such)\b",
    re.IGNORECASE,
)
_IS_WRITTEN = re.compile(
    r"[`*) ]*(?:, which )?(?:is|will be|gets) (?:created|generated|written)\b|[` ]*に(?:保存|出力|書)"
)


@dataclass(frozen=True)
class Mention:
    """A path in the body of SKILL.md."""

    span: Span
    """With its anchor."""
    written: str
    """Without its anchor."""
    anchor: str
    path: str
    """From the skill's folder. It starts with `..` when it lies outside."""
    linked: bool
    """It is part of a link, as its text or its target."""

    @property
    def outside(self) -> bool:
        return self.path.startswith("../")


@analysis
def mentions(skill: Skill) -> list[Mention]:
    """Each path to a file that the body writes out in full, outside comments."""
    file = skill.main
    if skill.loose or not is_text(file):
        return []
    links = {offset for link in file.markdown.links[:_MOST] for offset in range(*link.span)[:600]}
    found: list[Mention | None] = []
    for tail in islice(_MAY_NAME_A_FILE.finditer(file.text, file.frontmatter.body_start), 5 * _MOST):
        start = tail.start() - len(file.text[max(0, tail.start() - 100) : tail.start() + 1].rsplit(None, 1)[-1]) + 1
        found += [_mention(skill, each, each.start() in links) for each in PATH.finditer(file.text, start, tail.end())]
    return [each for each in found if each][:_MOST]


def _mention(skill: Skill, found: re.Match[str], linked: bool) -> Mention | None:
    written = found["path"].rstrip(".")
    if not FILE_NAME.search(written) or is_stand_in(written):
        return None
    span = Span(found.start(), found.start("path") + len(written))
    before, after = around(skill.main, span)
    if re.match(r"\.?[*{<\[$/\\\w]", after, re.ASCII) and not after.startswith("**"):
        return None
    path = resolve(skill, "", written, from_plugin=bool(found["plugin"]))
    if path is None or before.rfind("<!--") > before.rfind("-->"):
        return None
    return Mention(span, written, found["skill"] or found["plugin"] or "", path, linked)


def resolve(skill: Skill, start: str, path: str, *, from_plugin: bool = False) -> str | None:
    """A path from the skill's folder. None if it starts at the top of a plugin, and there is none."""
    if from_plugin:
        if skill.surroundings.plugin is None:
            return None
        start = skill.surroundings.plugin
    resolved = posixpath.normpath(posixpath.join(start, path))
    levels = resolved.count("../")
    way_back = "/".join(skill.folder.parts[-levels:]) if levels else ""
    return posixpath.normpath(f"{resolved}/".removeprefix(f"{'../' * levels}{way_back}/"))


def is_stand_in(path: str) -> bool:
    """Whether the path only shows what a path looks like."""
    return bool(SLOT.search(path) or _MADE_UP_NAME.search(path))


def sentence_around(file: File, span: Span) -> tuple[str, str]:
    """What the span's sentence says before it and after it, over line breaks."""
    opening = _SENTENCE_END.split(file.text[max(0, span.start - 300) : span.start])[-1]
    return opening, _SENTENCE_END.split(file.text[span.end : span.end + 60])[0]


def is_run(file: File, span: Span) -> bool:
    """Whether the path is the script of a command."""
    before = around(file, span)[0]
    if not span.of(file.text).endswith((".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")):
        return False
    opens_line = not before.strip('$ "') and file.markdown.code_block_at(span.start) and _in_shell(file, span)
    return bool(opens_line or _RUNS.search(before) or re.search(r"(?i)\b(?:run|execute):? `$", before))


def _in_shell(file: File, span: Span) -> bool:
    fence = file.markdown.fence_at(file.positions.line(span.start))
    continued = file.text[max(0, span.start - 40) : span.start].rstrip().endswith("\\")
    return bool(fence and fence.language in ("bash", "sh", "shell", "zsh", "console") and not continued)


def is_used(file: File, span: Span) -> bool:
    """Whether the agent is told to read or run the file."""
    return bool(_USES.search(around(file, span)[0])) or is_run(file, span)


def is_ordered(file: File, span: Span) -> bool:
    """As `is_used`, but not for a remark such as "The logic is in x.py"."""
    return is_used(file, span) and not re.search(r"(?i)\b(?:in|per)\W*$", around(file, span)[0])


def is_optional(file: File, span: Span) -> bool:
    """Whether the path is an example, or of a file that may or may not be there."""
    opening, closing = sentence_around(file, span)
    return bool(FOR_INSTANCE.search(opening) or _OPTIONAL.search(opening) or _OPTIONAL.search(closing))


def is_written(file: File, span: Span) -> bool:
    """Whether the step creates the file that the span names."""
    opening, closing = sentence_around(file, span)
    writes = _WRITES.search(opening[-120:]) if opening.strip() != ">" else None
    copied = file.markdown.is_code(span.start) and _COPIES.search(around(file, span)[0])
    return bool((writes and not _CITES.search(writes["what"] or "")) or copied or _IS_WRITTEN.match(closing))


@analysis
def outputs(skill: Skill) -> frozenset[str]:
    """The paths that the skill lacks because one of its steps creates them."""
    lacking = (each for each in mentions(skill) if not each.linked and not layout(skill).exists(each.path))
    return frozenset(each.path for each in lacking if is_written(skill.main, each.span) or _is_copy(skill, each))


def _is_copy(skill: Skill, mention: Mention) -> bool:
    """Whether its line first names a bundled file of that name, as a row of sources and destinations does."""
    source, before = layout(skill).only_match(mention.path), around(skill.main, mention.span)[0]
    return bool(source and source.endswith(f"/{mention.path}") and f"/{mention.path}" in before)


def why_missing(skill: Skill, path: str) -> tuple[str, str | None]:
    """Why the path fails, and the cure if there is a likely one."""
    other = layout(skill).lookalike(path)
    if other and other.lower() == path.lower():
        return f"differs in case from {other}, so it fails on Linux", f"Spell it {other}."
    reason = "does not exist" if path.startswith("../") else "is not in the skill"
    return reason, other and f"The skill has {other}. Point to that, or add the file."


def repointing(skill: Skill, file: File, path: str, spans: Sequence[Span], *, start: str = "") -> Fix | None:
    """The fix that puts the one file that a wrong path can mean in these places, as a path from `start`."""
    other = layout(skill).only_match(path)
    if not other or not spans or other == file.path:
        return None
    text = posixpath.relpath(f"/{other}", f"/{start}")
    if " " in text:
        return None
    return replacing(
        file, [Edit(span, text) for span in spans], f"Point to {other}", safe=other.lower() == path.lower()
    )
