"""Steps that send the model to a skill which it cannot use."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import at
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.skill.handovers import Handover, handovers
from skilldoctor.skill.packaging import Callee
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.spans import Edit, Span

_NO_ORDER = re.compile(r"\b(?:never|not|cannot|don't|can't|e\.g|example)\b", re.IGNORECASE)
_FOR_THE_USER = re.compile(
    r"\b(?:(?:user|them|they|human)(?: \w+)? (?:to|can|should|must|may)|suggest|recommend|offer)", re.IGNORECASE
)
_ELSEWHERE = re.compile(
    r"\b(?:available|install\w*|plugin|built-in|optional\w*|exists?|present|have it)\b", re.IGNORECASE
)
_STEP = "3. Use the `{}` skill to plan the oven."


def _library(called: str, extra: str = "") -> dict[str, str]:
    return {SKILL_FILE: example(_STEP.format(called)), "../oven-plan/SKILL.md": example(name="oven-plan", extra=extra)}


def _sentence(file: File, span: Span) -> tuple[str, str]:
    """What stands before and after the span in its sentence, which may wrap."""
    end = r"(?<!e\.g)[.!?]\s|\n\s*(?:\n|[-*|#]|\d+\.)"
    before, after = file.text[max(0, span.start - 200) : span.start], file.text[span.end : span.end + 200]
    return re.split(end, before)[-1], re.split(end, after)[0]


def _orders(skill: Skill) -> Iterator[tuple[Handover, Callee, str]]:
    """Each hand-over that is neither forbidden nor an example, with its sentence."""
    callees = {callee.name: callee for callee in skill.packaging.callees}
    for step in handovers(skill.main) if callees else ():
        before, after = _sentence(skill.main, step.span)
        if step.name in callees and not _NO_ORDER.search(re.split(r"[,:;—→]\s", before)[-1]) and "e.g" not in before:
            yield step, callees[step.name], f"{before} {after}"


@rule(
    "files",
    Severity.WARNING,
    help="Take `disable-model-invocation` off that skill, or have this step ask the user to run it.",
    bad=_library("oven-plan", "disable-model-invocation: true\n"),
    good=_library("oven-plan"),
)
def calls_manual_skill(skill: Skill) -> Iterator[Hit]:
    """Claude Code refuses every call by the model to a skill that has `disable-model-invocation`, even from a skill."""
    seen = set()
    for step, callee, sentence in _orders(skill):
        if not callee.header or step.name in seen or _FOR_THE_USER.search(sentence) or SKILL_FILE in sentence:
            continue
        other = Skill(skill.folder, File(SKILL_FILE, callee.header))
        if claude_code.view(other).hidden_by == "disable-model-invocation":
            seen.add(step.name)
            message = f"This step calls `{step.name}`, which has `disable-model-invocation`, so the call is refused"
            hit = at(skill.main, step.span, message, hosts=(DEFAULT,))
            yield replace(hit, severity=Severity.ERROR) if step.by_tool else hit


@rule(
    "files",
    Severity.WARNING,
    help="Name a skill that exists. If it is installed separately, say where it comes from.",
    bad=_library("oven-planner"),
    good=_library("oven-plan"),
)
def calls_missing_skill(skill: Skill) -> Iterator[Hit]:
    """A step that names a renamed or deleted skill fails, or the model makes up what that skill would have said.

    A skill may be installed separately, so a name is reported only with a sign that it belongs here: the plugin's own
    prefix, a neighbour of nearly that name, or other steps that call skills of the same plugin.
    """
    orders = [each for each in _orders(skill) if each[1].header is None]
    bare = [(step.name, sentence) for step, _, sentence in orders if ":" not in step.name]
    passed = {name for name, sentence in bare if _ELSEWHERE.search(sentence) or _FOR_THE_USER.search(sentence)}
    passed |= {entry.name for entry in claude_code.BUILT_INS} | claude_code.COMMANDS
    found = sum(callee.header is not None for callee in skill.packaging.callees)
    mostly_local = skill.packaging.in_plugin and 2 * found >= len(skill.packaging.callees)
    for step, callee, _ in orders:
        if step.name in passed or not (":" in step.name or callee.closest or mostly_local):
            continue
        passed.add(step.name)
        where = "in this plugin" if skill.packaging.in_plugin else "beside this one"
        hit = at(skill.main, step.span, f"This step calls `{step.name}`, and there is no such skill {where}")
        if callee.closest:
            new = step.name[: step.name.rfind(":") + 1] + callee.closest
            edits = [Edit(each.span, new) for each in handovers(skill.main) if each.name == step.name]
            hit = replace(hit, help=f"Did you mean `{new}`?", fix=replacing(skill.main, edits, f"Call `{new}`"))
        yield hit
