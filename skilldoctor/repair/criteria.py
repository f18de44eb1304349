"""What a candidate has to show. Misses and false fires are judged apart, so that neither can pay for the other."""

from collections.abc import Sequence

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.proposals.outcome import Comparison
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.results import ESTIMATE_ERROR, PromptStats, TriggerResults
from skilldoctor.util.statistics import fisher_p_value
from skilldoctor.util.text import shorten

# One-sided p-values. Each text that is tested on the same held-out prompts is one more chance for noise to pass, so
# the first, second and third test share the usual 0.05 between them, and no later one can confirm.
CONFIRMED = (0.04, 0.005, 0.005)
UNPROVEN = 0.2
SCREEN = 0.35
HARM = 0.1
# Between half of the level that confirms and this, a result is close enough to be worth more runs.
HOPELESS_ABOVE = 0.5
BREAKS_PIN = "it breaks the pinned prompt"

# Part of ordinary spelling in Persian, in Indic scripts and in emoji.
_JOINERS = "\u200c\u200d"
_LINTED = RuleSelection(themes=frozenset({"loading", "description", "security"}))
_HARMS = {True: "it misses more of the prompts that it should take", False: "it fires on more near misses"}


def lint_failure(candidate: Skill, current: Skill) -> str | None:
    """Why a text is not worth paying to measure. Reads the exact bytes that would be staged."""
    text = candidate.description
    if text == current.description:
        return "it is the same text"
    if len(text) > MAX_DESCRIPTION:
        return f"it has {len(text):,} characters, and the limit is {MAX_DESCRIPTION:,}"
    if not all(char.isprintable() or char in _JOINERS for char in text):
        return "it holds control characters"
    if set("<>") & (set(text) - set(current.description)):
        return "it holds angle brackets, which some hosts reject"
    known = {finding.rule for finding in audit(current, _LINTED).findings}
    known.add("triggers-out-of-sight")  # Whether a text draws the prompts is for the measurement to say.
    new = (f for f in audit(candidate, _LINTED).findings if f.rule not in known and f.severity is not Severity.NOTE)
    return next((f"it breaks the rule {finding.rule}: {finding.message}" for finding in new), None)


def regression(comparison: Comparison) -> str | None:
    """How the new text does worse than the old, if it does."""
    return broken_pin(comparison) or overtriggering(comparison.after) or harm(comparison, HARM)


def harm(comparison: Comparison, level: float) -> str | None:
    """The side on which the new text is worse, at this one-sided p-value."""
    sides = (side for side in (True, False) if _worse(comparison.side(side), comparison.after.estimated, level))
    return next((_HARMS[side] for side in sides), None)


def overtriggering(results: TriggerResults) -> str | None:
    """A reason to drop a text that fires on most of the near misses."""
    near_misses = results.side(False)
    surely_fired = sum(stats.wrong for stats in near_misses) / max(1, len(near_misses))
    share = surely_fired if results.estimated else results.false_fire.rate or 0
    return "it fires on most of the near misses" if share > 0.5 else None


def broken_pin(comparison: Comparison) -> str | None:
    """A reason to drop a text that gets a pinned prompt wrong, where the first text had it right."""
    for old, new in comparison.pairs:
        if new.prompt.pinned and old.passes and not new.passes and new.probability is not None:
            return f'{BREAKS_PIN} "{shorten(new.prompt.text, 60)}"'
    return None


def p_of_gain(comparison: Comparison) -> float:
    """The one-sided p-value that the second text is right more often."""
    return fisher_p_value((old.right_runs, new.right_runs) for old, new in comparison.pairs)


def net_fixed(comparison: Comparison) -> int:
    """The sure mistakes of an estimate that now lean the right way, less the new sure mistakes."""
    cured = sum(old.wrong and new.leans_to_fire == new.prompt.should_trigger for old, new in comparison.pairs)
    return cured - sum(new.wrong and not old.wrong for old, new in comparison.pairs)


def separation(per_prompt: Sequence[PromptStats]) -> float:
    """The mean chance of doing the right thing, with both sides weighted alike."""
    sides = [[t.probability or 0 for t in per_prompt if t.prompt.should_trigger == side] for side in (True, False)]
    wanted, unwanted = (sum(side) / len(side) if side else 0 for side in sides)
    return (wanted + 1 - unwanted) / 2


def _worse(pairs: Sequence[tuple[PromptStats, PromptStats]], estimated: bool, level: float) -> bool:
    if estimated:
        return sum(new.wrong - old.wrong for old, new in pairs) > max(1, 2 * ESTIMATE_ERROR * len(pairs))
    return fisher_p_value((new.right_runs, old.right_runs) for old, new in pairs) <= level
