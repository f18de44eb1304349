"""Running the rules, and deciding how much each finding matters on the hosts chosen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from skilldoctor.checks.finding import UNNAMED, Finding, Hit, Severity
from skilldoctor.checks.outline import outline
from skilldoctor.checks.registry import SECURITY, Rule, RuleInput, library_rules, skill_rules
from skilldoctor.checks.rules.common import grouped
from skilldoctor.checks.rules.suppression import IgnoreComment, ignore_comments
from skilldoctor.checks.security.redact import Redactor
from skilldoctor.hosts.catalogue import DEFAULT, SPEC, hosts
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import in_words

MAX_PER_RULE = 20
UNUSED_IGNORE = "unused-ignore"
_MAX_HITS = 1000


@dataclass(frozen=True)
class RuleSelection:
    """Which rules run, and for which hosts."""

    hosts: tuple[str, ...] = ()
    """Empty covers every known host."""
    ignore: frozenset[str] = frozenset()
    opted_in: frozenset[str] = frozenset()
    themes: frozenset[str] | None = None

    def runs(self, rule: Rule[RuleInput]) -> bool:
        return (not rule.opt_in or rule.id in self.opted_in) and (self.themes is None or rule.theme in self.themes)


@dataclass(frozen=True)
class Audit:
    """The findings on a skill or a library."""

    findings: tuple[Finding, ...]
    """Worst first."""
    hidden: tuple[Finding, ...] = ()
    """Switched off by a setting or a comment."""


def audit(skill: Skill, selection: RuleSelection) -> Audit:
    """Run the rules on one skill, and apply its ignore comments."""
    rules, redact = skill_rules(), Redactor.of_skill(skill)
    found = [
        finding
        for rule in rules.values()
        if selection.runs(rule)
        for finding in _findings(rule, rule.check(skill), skill.main.path, selection, redact)
    ]
    comments = ignore_comments(skill)
    # Whoever wrote a skill that came from elsewhere must not get to say that it is safe.
    open_to_comments = [f for f in found if skill.trusted or rules[f.rule].theme != SECURITY] if comments else []
    silenced = {finding for finding in open_to_comments if any(comment.covers(finding) for comment in comments)}
    if comments and selection.runs(rules[UNUSED_IGNORE]):
        unused = _unused_ignores(comments, found, silenced, selection)
        found += _findings(rules[UNUSED_IGNORE], unused, skill.main.path, selection, redact)
    shown, hidden = _sift(found, selection, silenced)
    return Audit(_bounded(shown), hidden)


def audit_library(skills: Sequence[Skill], selection: RuleSelection) -> Audit:
    """Run the rules that compare skills with each other."""
    rules = (rule for rule in library_rules().values() if selection.runs(rule))
    # These rules quote nothing but names and descriptions.
    redact = Redactor.of_texts(f"{each.declared_name}\n{each.description}" for each in map(outline, skills))
    found = [finding for rule in rules for finding in _findings(rule, rule.check(skills), ".", selection, redact)]
    return Audit(*_sift(found, selection, set()))


def _findings(
    rule: Rule[RuleInput], hits: Iterable[Hit], file: str, selection: RuleSelection, redact: Redactor
) -> Iterator[Finding]:
    # A security rule is read to its end, or a flood of small matters could hide the one that fails the gate.
    for hit in hits if rule.theme == SECURITY else islice(hits, _MAX_HITS):
        broken = tuple(id for id in hit.hosts if not selection.hosts or id in selection.hosts)
        if hit.hosts and not broken:
            continue
        if hit.shown_for and set(hit.shown_for).isdisjoint(selection.hosts or [UNNAMED]):
            continue
        severity = _severity(hit.severity or rule.severity, broken, named=bool(selection.hosts))
        # The specification asks nothing of the body, so a run for it alone passes what its validator passes.
        if selection.hosts == (SPEC,) and rule.theme == "writing" and rule.fatal and severity is Severity.ERROR:
            severity = Severity.WARNING
        if strict := tuple(id for id in hit.rejected_by if id in selection.hosts):
            severity, broken = Severity.ERROR, strict
        message = hit.message
        if broken and DEFAULT not in broken:
            verb = "Breaks" if severity is not Severity.NOTE else "Matters for"
            message = f"{message.removesuffix('.')}. {verb} {in_words([hosts()[id].title for id in broken], 9)}"
        message, advice = redact(message), redact(hit.help) if hit.help else rule.help
        path = hit.file or file
        fix = hit.fix and replace(hit.fix, title=redact(hit.fix.title))
        yield Finding(
            rule.id, severity, path, hit.line, message, advice, broken, hit.columns, hit.skills, rule.reason, fix
        )


def _severity(declared: Severity, broken: tuple[str, ...], *, named: bool) -> Severity:
    """An error breaks its hosts outright. A warning harms only some uses. A note is for hosts that few aim at."""
    if not broken or declared is Severity.WARNING:
        return declared
    if named:
        return Severity.ERROR
    if declared is Severity.ERROR and DEFAULT not in broken and SPEC not in broken:
        return Severity.WARNING
    return declared


def _unused_ignores(
    comments: Sequence[IgnoreComment], found: Sequence[Finding], silenced: set[Finding], selection: RuleSelection
) -> Iterator[Hit]:
    """Rules that comments name and that had nothing to hide. Only the engine sees enough to tell."""
    rules = skill_rules()
    for comment in comments:
        covered = [finding for finding in found if comment.covers(finding)]
        for name in comment.rules if comment.reason else ():
            if name not in rules or not selection.runs(rules[name]):
                continue
            own = {finding for finding in covered if finding.rule == name}
            if own and not own & silenced:
                message = f"A skill from an archive or a URL cannot switch off `{name}`"
                yield Hit(message, comment.line, comment.file, help="Read the finding and judge it yourself.")
            elif not own and not selection.hosts:
                yield Hit(f"This comment hides no `{name}` finding", comment.line, comment.file)


def _sift(
    findings: Iterable[Finding], selection: RuleSelection, silenced: set[Finding]
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    shown: list[Finding] = []
    hidden: list[Finding] = []
    for found in sorted(dict.fromkeys(findings), key=lambda f: (f.severity.rank, f.file, f.line or 0, f.rule)):
        (hidden if found.rule in selection.ignore or found in silenced else shown).append(found)
    return tuple(shown), tuple(hidden)


def _bounded(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Keep the first few of each rule and severity. The last one kept says that there are more."""
    shown: dict[Finding, Finding] = {}
    for group in grouped(findings, lambda finding: (finding.rule, finding.severity)):
        shown |= {finding: finding for finding in group[:MAX_PER_RULE]}
        if (more := len(group) - MAX_PER_RULE) > 0:
            last, about = group[MAX_PER_RULE - 1], "at least " * (len(group) >= _MAX_HITS)
            shown[last] = replace(last, message=f"{last.message} (and {about}{more:,} more of this kind)")
    return tuple(shown[finding] for finding in findings if finding in shown)
