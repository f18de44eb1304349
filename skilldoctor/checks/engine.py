"""Running the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from skilldoctor.checks.finding import Finding, Hit
from skilldoctor.checks.registry import Rule, Subject, library_rules, skill_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Selection:
    """Which rules run, and for which hosts."""

    hosts: tuple[str, ...] = ()
    """Empty covers every known host."""
    ignore: frozenset[str] = frozenset()
    opted_in: frozenset[str] = frozenset()
    themes: frozenset[str] | None = None

    def runs(self, rule: Rule[Subject]) -> bool:
        return (not rule.opt_in or rule.id in self.opted_in) and (self.themes is None or rule.theme in self.themes)


@dataclass(frozen=True)
class Audit:
    findings: tuple[Finding, ...]
    """Worst first."""
    hidden: tuple[Finding, ...] = ()
    """Switched off by a setting or a comment."""


def audit(skill: Skill, selection: Selection) -> Audit:
    rules = (rule for rule in skill_rules().values() if selection.runs(rule))
    return _sift((_finding(rule, hit, skill.main.path) for rule in rules for hit in rule.check(skill)), selection)


def audit_library(skills: Sequence[Skill], selection: Selection) -> Audit:
    rules = (rule for rule in library_rules().values() if selection.runs(rule))
    return _sift((_finding(rule, hit, ".") for rule in rules for hit in rule.check(skills)), selection)


def _finding(rule: Rule[Subject], hit: Hit, file: str) -> Finding:
    severity, advice = hit.severity or rule.severity, redact(hit.help or rule.help)
    message = redact(hit.message)
    return Finding(rule.id, severity, hit.file or file, hit.line, message, advice, hit.hosts, hit.columns, hit.skills)


def _sift(findings: Iterable[Finding], selection: Selection) -> Audit:
    ordered = sorted(findings, key=lambda found: (found.severity.rank, found.file, found.line or 0, found.rule))
    hidden = tuple(found for found in ordered if found.rule in selection.ignore)
    return Audit(tuple(found for found in ordered if found.rule not in selection.ignore), hidden)
