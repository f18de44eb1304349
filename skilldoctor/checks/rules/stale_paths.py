"""Paths in the body, other than links, whose file is not there."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, around, at, grouped
from skilldoctor.checks.rules.layout import layout
from skilldoctor.checks.rules.links import BUNDLED, created_files, link_targets
from skilldoctor.checks.rules.mentions import (
    Mention,
    is_optional,
    is_ordered,
    is_run,
    is_used,
    mentions,
    outputs,
    repointing,
    sentence_around,
    why_missing,
)
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.anchors import SKILL_ANCHOR
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.skill.spans import Edit, Span

_LISTED_SINGLY = 4
_MAKES = re.compile(
    r"\b(?:creat|writ|sav|generat|output|add|put|plac|stor|mov|extract|cop(?:y|ie)|split|delet|remov)\w*\b"
    r"|\b(?:not?|never|would|could)\b|(?:>|→|\s-\w*) *`?$|生成|创建|保存",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(r"\b(?:repo|repository|project|their|its)\b|\b(?<!this )skills?\b|['’]s\s+`?$|项目", re.I)
# As against settings, data and build products, which a project often keeps out of git.
_SOURCE = re.compile(r"\.(?:md|py|sh|[mc]?js|[jt]sx?|go|rs|rb|java|kt|swift|cs|php|vue|svelte|sql)$")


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
    lacking = [each for each in mentions(skill) if not each.linked and _is_lacking(skill, each)]
    settled = outputs(skill) | created_files(skill) | {each.path for each in link_targets(skill)} if lacking else ()
    missing = []
    for same in grouped((each for each in lacking if each.path not in settled), lambda each: each.path):
        if first := next((each for each in same[:20] if _means_own_file(skill, each)), None):
            missing.append((first, same))
    for number, (first, same) in enumerate(missing[:_LISTED_SINGLY], 1):
        reason, advice = why_missing(skill, first.path)
        more = and_more(len(missing) - number + 1) if number == _LISTED_SINGLY else ""
        hit = at(skill.main, first.span, f"{first.span.of(skill.main.text)} {reason}{more}", help=advice)
        yield replace(hit, fix=_mending(skill, same))


def _has_wrong_anchor(skill: Skill, mention: Mention) -> bool:
    return "PLUGIN" in mention.anchor and mention.written in skill.by_path


def _mending(skill: Skill, same: list[Mention]) -> Fix | None:
    if wrong := [each for each in same if _has_wrong_anchor(skill, each)]:
        edits = [Edit(each.span, SKILL_ANCHOR + each.written) for each in wrong if '"' not in each.anchor]
        return replacing(skill.main, edits, f"Start the path with {SKILL_ANCHOR[:-1]}") if edits else None
    spans = [Span(each.span.end - len(each.written), each.span.end) for each in same if "PLUGIN" not in each.anchor]
    return repointing(skill, skill.main, same[0].path, spans)


def _is_lacking(skill: Skill, mention: Mention) -> bool:
    if _has_wrong_anchor(skill, mention) and not skill.plugin:
        return False  # With no manifest, the plugin may start at the skill's own folder.
    if mention.outside:
        return mention.path in skill.surroundings.absent
    files, path = layout(skill), mention.path
    related = mention.anchor or BUNDLED.match(path) or files.only_match(path) or files.exists(path.partition("/")[0])
    return bool(related) and not files.exists(path) and bool(mention.anchor or not skill.surroundings.above(path))


def _means_own_file(skill: Skill, mention: Mention) -> bool:
    """The same path may name a file of the user's project, of another skill, or one that is yet to be written."""
    file, span, path = skill.main, mention.span, mention.path
    before = around(file, span)[0]
    opening, closing = sentence_around(file, span)
    if is_optional(file, span) or path in before or re.match(r"\s*(?:ls|test|\[|if|find|rm|touch|git)\s", before):
        return False
    if mention.anchor:
        if _sets_variable(skill) and re.match(r"\$\{?(?!CLAUDE_)[A-Z]", mention.anchor):
            return False
        return bool(BUNDLED.match(mention.written) or _SOURCE.search(path)) and "skill" not in skill.name
    if mention.outside:
        return path.endswith(".md") and not file.markdown.is_code(span.start - 2) and is_used(file, span)
    if _ELSEWHERE.search(opening) or _ELSEWHERE.search(closing) or _starts_elsewhere(skill, path):
        return False
    folder = path.partition("/")[0]
    has_folder = "/" in path and layout(skill).exists(folder)
    if file.markdown.code_block_at(span.start) and not _is_own_command(skill, span):
        return False
    if not BUNDLED.match(path):
        return _fits_skill(skill, mention, has_folder) and (is_used(file, span) or not _MAKES.search(opening))
    if not has_folder and (folder in skill.plugin or (folder == "scripts" and _is_about_other_code(skill))):
        return False
    if is_used(file, span):
        return True
    # With no verb to go by, a folder that the skill lacks is as likely to be some other place's, except in an index.
    indexed = folder == "references" and bool(re.fullmatch(r" *[-*|] [`*]*", before))
    return ((has_folder and _is_like_its_neighbours(skill, path)) or indexed) and not (
        _MAKES.search(opening) or "skill" in skill.name
    )


def _starts_elsewhere(skill: Skill, path: str) -> bool:
    """Whether the path starts at a name that the skill defines, or at a folder that a step changes to."""
    text, folder = skill.main.text, path.partition("/")[0]
    if folder.isupper() and re.search(rf"\b{re.escape(folder)}`? ?=", text):
        return True
    other = layout(skill).only_match(path) or ""
    start = other.removesuffix(f"/{path}")
    return start != other and bool(re.search(rf"\bcd \S*\b{re.escape(start)}\b", text))


def _is_own_command(skill: Skill, span: Span) -> bool:
    file = skill.main
    block = file.markdown.code_block_at(span.start) or span
    fence = file.markdown.fence_at(file.positions.line(span.start))
    moved = re.search(r"(?m)^[ \t]*cd ", file.text[max(block.start, span.start - 999) : span.end])
    # A command in a CI file or a Makefile that the skill shows belongs to the user's project.
    return not moved and is_run(file, span) and not (fence and fence.language in ("yaml", "yml", "groovy", "json"))


def _fits_skill(skill: Skill, mention: Mention, has_folder: bool) -> bool:
    """Whether a path outside the usual folders points into the skill, or at a file that has moved within it."""
    file, path = skill.main, mention.path
    if not file.markdown.is_code(mention.span.start) and not is_used(file, mention.span):
        return False
    other = layout(skill).only_match(path)
    if other and other.lower() == path.lower():
        return True
    if has_folder and _is_like_its_neighbours(skill, path) and not re.match(r"(?:src|tests?|\.\w+)/", path):
        return True
    moved = other and other not in file.text and not re.search(r"(?i)template|example|assets/|readme|test", other)
    return bool(other and moved and is_ordered(file, mention.span) and f"{posixpath.dirname(other)}/`" not in file.text)


def _is_like_its_neighbours(skill: Skill, path: str) -> bool:
    return (path.partition("/")[0], posixpath.splitext(path)[1].lower()) in _kinds_of_file(skill)


@analysis
def _sets_variable(skill: Skill) -> bool:
    """Whether the skill gives a name such as SKILL_DIR a value of its own, which may be any folder."""
    return bool(re.search(r"\b(?:SKILL|PLUGIN)_(?:DIR|ROOT|PATH)=", skill.main.text))


@analysis
def _kinds_of_file(skill: Skill) -> frozenset[tuple[str, str]]:
    return frozenset((file.path.partition("/")[0], file.suffix) for file in skill.others)


@analysis
def _is_about_other_code(skill: Skill) -> bool:
    """A guide to a program that the agent fetches, or to writing skills, names scripts that belong to those."""
    fetched = re.search(rf"git clone|install [^\n]{{0,20}}\b{re.escape(skill.name)}\b", skill.main.body)
    return bool(fetched) or skill.main.body.count(SKILL_FILE) > 2


def _project_paths(skill: Skill) -> tuple[list[Mention], list[Mention]]:
    """The paths into the skill's project that are there, and those whose folder is there without them."""
    place = skill.surroundings
    named = [each for each in mentions(skill) if "/" in each.path and not (each.anchor or each.outside or each.linked)]
    named = [each for each in named if not layout(skill).exists(each.path.partition("/")[0])]
    there = [each for each in named if f"{place.project}/{each.path}" in place.present]
    lacking = (each for each in named if not place.above(each.path) and not BUNDLED.match(each.path))
    return there, [each for each in lacking if posixpath.dirname(f"{place.project}/{each.path}") in place.present]


@rule(
    "files",
    Severity.WARNING,
    help="Point to where the file is now, or remove the step.",
    bad={
        "SKILL.md": example("Read `src/mix.py`, `src/bake.py` and `src/prove.py`."),
        "src/mix.py (in the project)": "",
        "src/bake.py (in the project)": "",
    },
    weight=0.5,
)
def stale_project_path(skill: Skill) -> Iterator[Hit]:
    """A project's skill goes on naming files after the project has moved or deleted them."""
    if not skill.surroundings.project or skill.surroundings.personal:
        return
    file, (there, lacking) = skill.main, _project_paths(skill)
    stale = {
        each.path: each
        for each in reversed(lacking)
        if _SOURCE.search(each.path)
        and each.path not in outputs(skill)
        and (file.markdown.code_span_at(each.span.start) or is_run(file, each.span))
        and not is_optional(file, each.span)
        and not _MAKES.search(" ".join(sentence_around(file, each.span)))
    }
    # A skill that was written for any project names files that this one never had.
    if stale and len({each.path for each in there}) > len(stale):
        first = min(stale.values(), key=lambda each: each.span)
        yield at(file, first.span, f"{first.written} is not in the project{and_more(len(stale))}")
