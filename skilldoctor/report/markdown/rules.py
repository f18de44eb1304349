"""The rule reference, made from the rules themselves."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from skilldoctor.checks.registry import Rule
from skilldoctor.report.view.wording import rule_traits

_INTRODUCTION = """\
# Rules

`skilldoctor rules --format markdown` writes this page, and `skilldoctor rules ID` shows a rule's examples.
[Checking](checking.md) explains severities and how to switch a rule off."""


def rules_markdown(rules: Sequence[Rule[Any]]) -> str:
    rows = [_INTRODUCTION]
    for theme, group in groupby(rules, key=lambda rule: rule.theme):
        rows += [f"\n## {theme.title()}\n", "| Rule | Severity | Why it matters | What to do |", "|---|---|---|---|"]
        for rule in group:
            cells = (f"`{rule.id}`", rule_traits(rule), rule.reason, rule.help)
            rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"
