"""The causes that lie in a skill's files. They are the findings of `check`, so the two cannot disagree."""

from collections.abc import Collection, Sequence

from skilldoctor.checks.engine import RuleSelection, audit, audit_library
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.checks.rules.frontmatter import conflict_in_frontmatter
from skilldoctor.diagnose.stages import Cause, Stage
from skilldoctor.hosts import catalogue
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.skill.snapshot import Skill

LOADING = "loading"
_THEMES = frozenset({LOADING, "description", "portability"})

# Every error of the theme "loading" is a cause. These are causes at any severity.
_ALWAYS = {
    Stage.PARSED: ("description-cut-by-yaml",),
    Stage.LISTED: (
        *("not-offered-to-model", "not-offered-by-codex", "manual-only-ignored", "codex-policy-ignored"),
        *("description-too-long", "tag-in-description", "unintended-skill"),
    ),
    Stage.CHOSEN: (
        *("placeholder-description", "triggers-out-of-sight", "vague-description", "short-description"),
        *("overbroad-description", "name-cannot-draw"),
    ),
}
# The rules whose stage does not follow from the place of their finding, and those of other themes.
_IF_ERROR = {
    Stage.FOUND: ("wrong-file-name", "linked-skill-file", "file-too-large", "duplicate-name"),
    Stage.PARSED: (
        *("not-utf8-text", "missing-frontmatter", "late-frontmatter", "unclosed-frontmatter", "invalid-yaml"),
        *("missing-description", "undecodable-skill-file", "key-outside-spec", "reserved-name", "refused-by-validator"),
    ),
    Stage.LISTED: ("unknown-os-name", "nobody-can-invoke"),
}
_ALWAYS_AT = {rule: stage for stage, rules in _ALWAYS.items() for rule in rules}
_STAGES = {rule: stage for stage, rules in _IF_ERROR.items() for rule in rules} | _ALWAYS_AT
_HIDING = ("wrong-file-name", "linked-skill-file", "not-offered-to-model", "not-offered-by-codex", "unknown-os-name")
# `why` looks at the place itself, and sees the links in the user's home too.
_BY_PLACE = ("wrong-folder", "loose-file")


def causes_in_files(skill: Skill, host_id: str, neighbours: Sequence[Skill] = ()) -> list[Cause]:
    """The findings that bear on firing on this host, even those that the author has switched off."""
    found = audit(skill, RuleSelection((host_id,), themes=_THEMES))
    findings = [*found.findings, *found.hidden]
    if conflict := conflict_in_frontmatter(skill):
        # The other rules would read a mixture of two versions.
        return [Cause(Stage.PARSED, conflict.message, conflict.help or "", conflict.line, True, rule="invalid-yaml")]
    name = skill.frontmatter.text("name")
    if namesakes := [other for other in neighbours if name and other.frontmatter.text("name") == name]:
        shared = audit_library([skill, *namesakes], RuleSelection((host_id,), themes=frozenset({LOADING})))
        findings += shared.findings
    view = catalogue.view(skill, host_id)
    causes = [_cause(each, skill, hidden=view.shown is None) for each in findings if _bears(each, skill, host_id)]
    if view.shown is None and all(cause.doubtful for cause in causes):
        causes += [Cause(Stage.PARSED, text.removesuffix("."), "Mend that in SKILL.md.") for text in view.problems]
    return causes


def other_errors(skill: Skill, host_id: str, causes: Sequence[Cause], ignore: Collection[str]) -> tuple[Finding, ...]:
    """The errors on which `check` fails, and that do not keep the skill from firing."""
    told = {cause.rule for cause in causes} | set(_BY_PLACE)
    findings = audit(skill, RuleSelection((host_id,), frozenset(ignore))).findings
    return tuple(each for each in findings if each.severity is Severity.ERROR and each.rule not in told)


def _bears(finding: Finding, skill: Skill, host_id: str) -> bool:
    rule = all_rules()[finding.rule]
    if finding.rule in _BY_PLACE:
        return False
    if finding.rule == "misspelt-key" and host_id == DEFAULT:
        return "`when_to_use`" in finding.message
    if finding.severity is Severity.ERROR:
        return rule.theme == LOADING or finding.rule in _STAGES
    return finding.rule in _ALWAYS_AT or (rule.theme == LOADING and rule.fatal and finding.severity is Severity.WARNING)


def _cause(finding: Finding, skill: Skill, *, hidden: bool) -> Cause:
    stage, is_error = _stage(finding, skill), finding.severity is Severity.ERROR
    hides = hidden and finding.rule in _HIDING
    blocking = hides or (stage is Stage.FOUND and is_error and all_rules()[finding.rule].fatal)
    doubtful = not blocking and (stage is Stage.CHOSEN or not is_error)
    file = None if finding.file in (skill.main.path, ".") else finding.file
    # A diagnosis is about one host, so `check`'s ending that names it adds nothing.
    message = finding.message.partition(". Breaks ")[0]
    fixable = bool(finding.fix and finding.fix.safe)
    return Cause(stage, message, finding.help, finding.line, blocking, file, finding.rule, doubtful, fixable)


def _stage(finding: Finding, skill: Skill) -> Stage:
    """Where a fault strikes. One in the packaging hides the skill, and one in the body waits until it is chosen."""
    if finding.rule in _STAGES:
        return _STAGES[finding.rule]
    if finding.file != skill.main.path:
        return Stage.LOADED if finding.file in skill.by_path and finding.file.endswith(".md") else Stage.FOUND
    if finding.line is None or (finding.line == 1 and all_rules()[finding.rule].fatal):
        return Stage.FOUND
    in_body = skill.frontmatter.opening and finding.line >= skill.main.positions.line(skill.frontmatter.body_start)
    return Stage.LOADED if in_body else Stage.PARSED
