"""The options of a report, and the small words that several formats share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skilldoctor.checks.registry import Rule, library_rules
from skilldoctor.scoring.results import Scorecard
from skilldoctor.util.text import plural

if TYPE_CHECKING:
    from skilldoctor.backends.plan import RunCost
    from skilldoctor.scan.comparison import BaseComparison

RIVALS_FROM = {
    "siblings": "from its own folder",
    "library": "from this library",
    "repo": "from its repository",
    "installed": "from all that is installed",
}


@dataclass(frozen=True)
class ReportOptions:
    """What the user chose about a report of a scan."""

    lang: str = "en"
    verbose: bool = False
    rubric: str | None = None
    """As the user named it. A rubric in a file cannot be found again by its id."""
    base: "BaseComparison | None" = None
    """With it, the scan has only the changed skills and their new findings."""


def tone(share: float) -> str:
    """Rate a share of the points as good, doubt or bad. Each format has its own colour for these."""
    return "good" if share >= 0.8 else "doubt" if share >= 0.5 else "bad"


def tone_of(card: Scorecard) -> str:
    return tone(card.score / 100) if card.gate_passed else "bad"


def filled_cells(share: float, width: int) -> int:
    """How much of a bar to fill. It is full only at the maximum, so that any loss shows."""
    return width if share >= 1 else min(width - 1, round(share * width))


def money(dollars: float | None) -> str:
    if dollars is None:
        return "cost unknown"
    if 0 < dollars < 0.001:
        return "<$0.001"
    return f"${dollars:.3f}" if 0 < dollars < 0.095 else f"${dollars:.2f}"


def cost_summary(spent: "RunCost") -> str:
    if spent.model is None and not spent.calls:
        return f"{spent.backend} backend: no model was called"
    cost = money(spent.usage.cost_usd)
    if spent.usage.cost_usd is None and spent.charged:
        cost += f", up to {money(spent.charged)}"
    return f"{spent.backend} · {spent.model} · {plural(spent.calls, 'call')} · {cost}"


def rule_traits(rule: Rule[Any]) -> str:
    """A rule's severity, and whatever else sets it apart."""
    extra = {
        "caps the grade": rule.fatal,
        "across skills": rule.id in library_rules(),
        "where a rubric names it": rule.opt_in,
    }
    return ", ".join([rule.severity.value, *(trait for trait, holds in extra.items() if holds)])
