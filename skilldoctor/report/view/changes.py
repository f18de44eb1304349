"""The words for what has changed since a base revision, which the terminal and Markdown share."""

from collections import Counter

from skilldoctor.scan.comparison import BaseComparison, SkillChange
from skilldoctor.triggers.regressions import TriggerChange
from skilldoctor.triggers.results import PromptStats
from skilldoctor.util.text import in_words, plural

MOST_FLIPS = 8


def summary(comparison: BaseComparison) -> str:
    since = f"Since {comparison.ref} ({comparison.commit[:7]})"
    counts = Counter(map(_kind, comparison.skills))
    told = [f"{counts[kind]} {kind}" for kind in ("changed", "renamed", "new", "removed") if counts[kind]]
    rivals = in_words([f"{each.name} is {_kind(each)}" for each in comparison.rivals])
    beside = f" Among the rivals, {rivals}." if rivals else ""
    if not told and not rivals:
        return f"{since}, nothing has changed in {plural(comparison.unchanged, 'skill')}."
    return f"{since}: {', '.join([*told, f'{comparison.unchanged} unchanged'])}.{beside}"


def status(change: SkillChange) -> str:
    old, new = change.scores
    scores = "" if new is None else f", score {new}" if old in (None, new) else f", score {old} → {new}"
    return (f"renamed from {change.renamed_from}" if change.renamed_from else change.status) + scores


def _kind(change: SkillChange) -> str:
    return "renamed" if change.renamed_from else change.status


def rates(change: TriggerChange) -> str:
    kind = "estimated" if change.after.estimated else "measured"
    if not (change.is_own or change.after.estimated):
        return (
            f"Only the {plural(len(change.after.per_prompt), 'prompt')} that failed a first run were compared ({kind})."
        )
    sides = (
        ("Recall", change.before.recall, change.after.recall),
        ("false fires", change.before.false_fire, change.after.false_fire),
    )
    told = [f"{name} {old.rate:.0%} → {new.rate:.0%}" for name, old, new in sides if None not in (old.rate, new.rate)]
    return f"{', '.join(told)} ({kind})."


def flip(new: PromptStats) -> str:
    """What a prompt that flipped does now."""
    if new.prompt.should_trigger:
        return "now fires" if new.passes else f"lost to {new.taken_by}" if new.taken_by else "no longer fires"
    return "now quiet" if new.passes else "now fires wrongly"


def untested(comparison: BaseComparison) -> list[str]:
    """The skills whose description changed with no prompts to show what that did."""
    tested = {change.name for change in comparison.triggers}
    return [change.name for change in comparison.skills if change.descriptions and change.name not in tested]
