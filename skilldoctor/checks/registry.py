"""Rules and their register. A rule joins by being defined in a module under `rules/` or `security/`."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import one_line

DESCRIPTION = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."
BODY = "# Scaling\n\n1. Write each ingredient as a share of the flour.\n2. Multiply out and round to whole grams.\n"


def example(body: str = "", *, description: str = DESCRIPTION, name: str = "example", extra: str = "") -> str:
    """A sound SKILL.md, but for what is passed. `body` follows its steps."""
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\n\n{BODY}" + (f"\n{body}\n" if body else "")


SECURITY = "security"
"""The theme whose errors fail the gate."""

RuleInput = TypeVar("RuleInput", Skill, Sequence[Skill])

Example = str | Mapping[str, str]
"""The text of a SKILL.md in a folder named `example`, or several files by path, the main one first.

What text cannot show is said: `«text» × 9` for a repeat, and a state such as `(saved as UTF-16)` after a path. For a
rule about a library, each path starts with a skill's folder. A path that starts with `../` lies around the skill, whose
folder is then `skills/example`.
"""


@dataclass(frozen=True)
class Rule(Generic[RuleInput]):
    """A check, with its documentation and what its findings cost."""

    id: str
    theme: str
    """Rubrics gather rules into pillars by theme."""
    severity: Severity
    reason: str
    help: str
    bad: Example
    good: Example
    check: Callable[[RuleInput], Iterable[Hit]]
    fatal: bool = False
    """An error from this rule means that the skill cannot do its job, so the rubric caps the grade."""
    opt_in: bool = False
    """Runs only for a rubric that names it."""
    facts: tuple[object, ...] = ()
    """Outside facts that the examples need."""
    weight: float = 1
    """How many findings of its severity one of these costs as much as. 0 informs and costs nothing."""


class _Registrar(Generic[RuleInput]):
    def __init__(self) -> None:
        self.rules: dict[str, Rule[RuleInput]] = {}

    def __call__(
        self,
        theme: str,
        severity: Severity,
        *,
        help: str,
        bad: Example,
        good: Example = "",
        fatal: bool = False,
        opt_in: bool = False,
        facts: tuple[object, ...] = (),
        weight: float = 1,
    ) -> Callable[[Callable[[RuleInput], Iterable[Hit]]], Callable[[RuleInput], Iterable[Hit]]]:
        """Register a function as a rule. Its name is the rule's id, and its docstring says why the fault matters.

        `good` is a plain, sound skill unless it is given.
        """

        def register(check: Callable[[RuleInput], Iterable[Hit]]) -> Callable[[RuleInput], Iterable[Hit]]:
            name = check.__name__.replace("_", "-")
            if name in rule.rules or name in library_rule.rules:
                raise ValueError(f"two rules are named {name}")
            reason = one_line(inspect.getdoc(check) or "")
            self.rules[name] = Rule(
                name, theme, severity, reason, help, bad, good or example(), check, fatal, opt_in, facts, weight
            )
            return check

        return register


rule = _Registrar[Skill]()
library_rule = _Registrar[Sequence[Skill]]()


def skill_rules() -> Mapping[str, Rule[Skill]]:
    _import_rules()
    return rule.rules


def library_rules() -> Mapping[str, Rule[Sequence[Skill]]]:
    _import_rules()
    return library_rule.rules


def all_rules() -> dict[str, Rule[Skill] | Rule[Sequence[Skill]]]:
    return {**skill_rules(), **library_rules()}


@cache
def _import_rules() -> None:
    for name in ("skilldoctor.checks.rules", "skilldoctor.checks.security"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)
