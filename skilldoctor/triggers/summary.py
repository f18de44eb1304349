"""The stored summary of a skill's last trigger eval, which reports show."""

import datetime
import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.checks.security.redact import redact
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key
from skilldoctor.triggers.evaluation import Evaluation
from skilldoctor.triggers.past_rates import PastRates, record_rates
from skilldoctor.triggers.results import PromptStats
from skilldoctor.util.statistics import Rate
from skilldoctor.util.text import printable


@dataclass(frozen=True)
class PromptResult:
    """One prompt's result, as it is stored."""

    text: str
    should_trigger: bool
    right: bool | None
    """None when it is unsure."""
    probability: float | None
    fired: int
    runs: int


@dataclass(frozen=True)
class TriggerSummary:
    """An `Evaluation` as plain data."""

    at: datetime.datetime
    estimated: bool
    backend: str
    model: str | None
    shown: str
    """A digest of the listing's entry that was tried."""
    recall: Rate
    false_fire: Rate
    errors: int
    draft: bool
    prompts: tuple[PromptResult, ...]

    def is_stale(self, skill: Skill) -> bool:
        return _digest(claude_code.entry(skill)) != self.shown


_TRIGGERS = KeyValueStore("measured-triggers/1", TriggerSummary, limit=4000)


def save_summaries(evaluations: Sequence[Evaluation]) -> None:
    """Store what a model made of each skill's own text. Of two runs of one skill, the first stays."""
    kept = {
        place_key(each.target.skill.path): summary_of(each)
        for each in reversed(evaluations)
        if not each.results.estimated and each.entry == each.target.entry
    }
    own = (each for each in reversed(evaluations) if each.entry == each.target.entry)
    record_rates({each.target.skill.path: _rates(each) for each in own})
    with optional_state():  # The result was paid for, and is worth showing even if it cannot be kept.
        if kept:
            _TRIGGERS.put_many(kept)


def last_summary(skill: Skill) -> TriggerSummary | None:
    return None if skill.origin else _TRIGGERS.get(place_key(skill.path))


def summary_of(result: Evaluation) -> TriggerSummary:
    results = result.results
    return TriggerSummary(
        at=datetime.datetime.now(datetime.UTC),
        estimated=results.estimated,
        backend=result.cost.backend,
        model=result.cost.model and printable(result.cost.model),
        shown=_digest(result.entry),
        recall=results.recall,
        false_fire=results.false_fire,
        errors=results.errors,
        draft=result.target.spec.draft,
        prompts=tuple(map(_prompt, results.per_prompt)),
    )


def _rates(result: Evaluation) -> PastRates:
    results, model = result.results, result.cost.model and printable(result.cost.model)
    return PastRates(time.time(), model, len(results.per_prompt), results.recall.rate, results.false_fire.rate)


def _prompt(stats: PromptStats) -> PromptResult:
    text, right = printable(redact(stats.prompt.text)), stats.right or (False if stats.wrong else None)
    return PromptResult(text, stats.prompt.should_trigger, right, stats.probability, stats.fired, stats.runs)


def _digest(entry: ListingEntry | None) -> str:
    return hashlib.sha256(entry.line.encode("utf-8", "replace")).hexdigest() if entry else ""
