"""The rule reference, made from the rules themselves."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from skilldoctor.checks.registry import Example, Rule, all_rules, library_rules
from skilldoctor.report.documents import Document
from skilldoctor.report.safe import safe
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.util.errors import UserError

_EXAMPLE_LINES = 14
_EXAMPLE_FILES = 3


def ordered() -> list[Rule[Any]]:
    return sorted(all_rules().values(), key=lambda rule: (rule.theme, rule.severity.rank, rule.id))


def named(id: str) -> Rule[Any]:
    if id not in all_rules():
        import difflib

        close = difflib.get_close_matches(id, all_rules(), n=3, cutoff=0.5)
        raise UserError(f"there is no rule named {id}" + (f". Did you mean {' or '.join(close)}?" if close else ""))
    return all_rules()[id]


def document(rule: Rule[Any]) -> Document:
    return {
        "id": rule.id,
        "theme": rule.theme,
        "severity": rule.severity.value,
        "scope": "library" if rule.id in library_rules() else "skill",
        "reason": rule.reason,
        "help": rule.help,
        "caps_grade": rule.fatal,
        "opt_in": rule.opt_in,
    }


def traits(rule: Rule[Any]) -> str:
    extra = {
        "caps the grade": rule.fatal,
        "across skills": rule.id in library_rules(),
        "where a rubric names it": rule.opt_in,
    }
    return ", ".join([rule.severity.value, *(said for said, holds in extra.items() if holds)])


def example_text(example: Example) -> str:
    files = {SKILL_FILE: example} if isinstance(example, str) else example
    rows = []
    for path, text in list(files.items())[:_EXAMPLE_FILES]:
        lines = safe(text).rstrip().split("\n")
        rows += [
            f"{path}:",
            *(f"  {row[:200]}" for row in lines[:_EXAMPLE_LINES]),
            *["  …"] * (len(lines) > _EXAMPLE_LINES),
        ]
    text = "\n".join(rows)
    return text + "\n  («text» × N stands for that text N times.)" * ("» ×" in text)


def page(rules: Sequence[Rule[Any]]) -> str:
    rows = [
        "# Rules",
        "",
        "`skilldoctor rules --format markdown` writes this page, and `skilldoctor rules ID` shows a rule's examples.",
        "[Findings](findings.md) explains severities and how to switch a rule off.",
    ]
    for theme, group in groupby(rules, key=lambda rule: rule.theme):
        rows += [
            "",
            f"## {theme.title()}",
            "",
            "| Rule | Severity | Why it matters | What to do |",
            "|---|---|---|---|",
        ]
        for rule in group:
            cells = (f"`{rule.id}`", traits(rule), rule.reason, rule.help)
            rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"
