"""What is known of a skill beyond its audit: the last measurements, or else the local estimate."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.checks.security.redact import redact
from skilldoctor.evals.measurement import Tally
from skilldoctor.evals.statistics import Rate
from skilldoctor.evals.trigger import Evaluation, estimate_triggers, obstacle, saved_evaluation
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import optional_state
from skilldoctor.store.keys import place_key
from skilldoctor.store.shelf import Shelf
from skilldoctor.text import printable
from skilldoctor.workspace.settings import load_settings
from skilldoctor.workspace.subjects import Opener

if TYPE_CHECKING:
    from skilldoctor.evals.bench.result import BenchResult
    from skilldoctor.review.merge import Review


@dataclass(frozen=True)
class PromptResult:
    text: str
    should_trigger: bool
    right: bool | None
    """None when it is unsure."""
    probability: float | None
    fired: int
    runs: int


@dataclass(frozen=True)
class Triggers:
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


@dataclass(frozen=True)
class Evidence:
    triggers: Triggers | None = None
    bench: "BenchResult | None" = None
    review: "Review | None" = None


_TRIGGERS = Shelf("measured-triggers/1", Triggers, limit=4000)


def record(evaluations: Sequence[Evaluation]) -> None:
    """Only what a model made of the skill's own text. A proposal follows its skill in a run, so the first one stays."""
    kept = {
        place_key(each.subject.skill.path): _plain(each)
        for each in reversed(evaluations)
        if not each.measurement.estimated and each.target == each.subject.entry
    }
    with optional_state():  # The result was paid for, and is worth showing even if it cannot be kept.
        if kept:
            _TRIGGERS.put_many(kept)


def last_triggers(skill: Skill) -> Triggers | None:
    return None if skill.origin else _TRIGGERS.get(place_key(skill.path))


class Gatherer:
    """Calls no model. Unless `thorough`, it reads no skill or spec again, and so gives no estimate and no review."""

    def __init__(self, *, thorough: bool = True) -> None:
        self._thorough = thorough
        self._openers: dict[tuple[str, ...], Opener] = {}

    def evidence(self, skill: Skill, rubric: str) -> Evidence:
        from skilldoctor.workspace.benching import last_bench

        triggers = bench = None
        with optional_state():  # A report does not need the state folder.
            triggers, bench = last_triggers(skill), last_bench(skill)
        # A skill from an archive or a repository is no longer on the disk.
        if skill.origin or not self._thorough:
            return Evidence(triggers, bench)
        if triggers is None or triggers.is_stale(skill):
            now = self._current(skill)
            triggers = now if triggers is None or (now and not now.estimated) else triggers
        return Evidence(triggers, bench, _review(skill, rubric))

    def _current(self, skill: Skill) -> Triggers | None:
        """The runs that a repair has made of this text if they cover the spec, and otherwise the estimate."""
        with optional_state():  # `eval` says what is wrong with a spec.
            folders = tuple(load_settings(skill.path, {}).specs)
            opener = self._openers.setdefault(folders, Opener(folders))
            if (spec := opener.spec_of(skill)).prompts and not obstacle(subject := opener.subject(skill, spec)):
                saved = saved_evaluation(subject)
                return _plain(saved if saved and not saved.unmeasured else estimate_triggers(subject))
        return None


def _review(skill: Skill, rubric: str) -> "Review | None":
    """Its quotes are checked against every file, and a scan keeps only some."""
    from skilldoctor.workspace.reviewing import last_review

    with optional_state():
        if (whole := load(skill.path)).hash == skill.hash:
            return last_review(whole, rubric)
    return None


def _plain(result: Evaluation) -> Triggers:
    seen = result.measurement
    return Triggers(
        at=datetime.datetime.now(datetime.UTC),
        estimated=seen.estimated,
        backend=result.bill.backend,
        model=result.bill.model and printable(result.bill.model),
        shown=_digest(result.target),
        recall=seen.recall,
        false_fire=seen.false_fire,
        errors=seen.errors,
        draft=result.subject.spec.draft,
        prompts=tuple(map(_prompt, seen.tallies)),
    )


def _prompt(tally: Tally) -> PromptResult:
    text, right = printable(redact(tally.prompt.text)), tally.right or (False if tally.wrong else None)
    return PromptResult(text, tally.prompt.should_trigger, right, tally.probability, tally.fired, tally.runs)


def _digest(entry: Entry | None) -> str:
    return hashlib.sha256(entry.line.encode("utf-8", "replace")).hexdigest() if entry else ""
