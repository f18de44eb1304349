"""Paths that the body names without linking to them."""

import re
from collections.abc import Iterator
from itertools import islice

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import rule
from skilldoctor.checks.rules.common import around, at, example
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.checks.rules.links import link_targets
from skilldoctor.checks.rules.written_paths import (
    BUNDLED,
    FILE_NAME,
    FOR_INSTANCE,
    SENTENCE_END,
    SKILL_DIR,
    is_stand_in,
    not_there,
)
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.skill.spans import Span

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
    judged = {target.path for target in link_targets(skill)}
    links = [target.span for target in link_targets(skill) if target.file is file]
    for found in islice(BUNDLED.finditer(file.text, file.frontmatter.body_start), 2000):
        path = found[0].rstrip(".")
        span = Span(found.start(), found.start() + len(path))
        if path in judged or files.exists(path) or not FILE_NAME.search(path) or is_stand_in(path):
            continue
        if not any(link.start <= span.start < link.end for link in links) and _means_own_file(skill, span, path):
            judged.add(path)
            reason, advice = not_there(skill, path)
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
    opening = SENTENCE_END.split(file.text[max(0, span.start - 300) : span.start])[-1]
    closing = SENTENCE_END.split(file.text[span.end : span.end + 60])[0]
    if FOR_INSTANCE.search(opening) or _ELSEWHERE.search(opening) or _ELSEWHERE.search(closing) or path in before:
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
