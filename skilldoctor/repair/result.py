"""The end of a repair: staging what was found, and saying what the author should know about it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.plan import Bill
from skilldoctor.diagnose.causes import Stage
from skilldoctor.diagnose.why import diagnose
from skilldoctor.proposals import staging
from skilldoctor.proposals.outcome import Outcome, Verdict
from skilldoctor.repair import candidates
from skilldoctor.repair.choosing import is_outranked
from skilldoctor.repair.product_names import dropped_names
from skilldoctor.repair.search import Found, Options, save_outcome
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs import Origin
from skilldoctor.specs.model import origin_notes
from skilldoctor.triggers.target import Subject
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words


@dataclass(frozen=True)
class Repair:
    """What one run of `fix` came to."""

    skill: Skill
    outcome: Outcome
    proposed: Skill | None
    staged: Path | None
    bill: Bill


class Stopped(UserError):
    """A cap, an error or a failed write ended a run that had a candidate. `repair` holds the best one so far."""

    def __init__(self, error: UserError, repair: Repair) -> None:
        super().__init__(error.cause, error.file, error.line)
        self.error, self.repair = error, repair


def conclude(skill: Skill, found: Found, options: Options, bill: Bill, *, steered: bool = False) -> Repair:
    """Stage the proposal, unless a better-proven one is waiting."""
    outcome, proposed = found
    staged = None
    try:
        if proposed and outcome.verdict != Verdict.REPAIRED:
            save_outcome(skill, proposed.description, outcome)
        if proposed and not options.replace and is_outranked(skill, proposed, outcome, steered=steered):
            summary = f"The waiting proposal is better proven, so it stays. This run's was {outcome.verdict}:"
            outcome, proposed = replace(outcome, verdict=Verdict.NO_GAIN, summary=f"{summary} {outcome.summary}"), None
        elif proposed:
            staged = staging.stage(skill, proposed.main.data, outcome, replace=options.replace)
        elif os.path.lexists(staging.proposal_path(skill)):
            outcome = outcome.noting("An earlier proposal is still waiting.")
        # A run without a model leaves what a stopped run has paid for to the next run that has one.
        if outcome.steps:
            candidates.finish_run(skill)
    except UserError as error:
        raise Stopped(error, Repair(skill, outcome, proposed, None, bill)) from error
    return Repair(skill, outcome, proposed, staged, bill)


def with_caveats(subject: Subject, found: Found, model: str | None) -> Found:
    """Add what the author should know that the verdict does not say."""
    outcome, proposed = found
    drafted = any(prompt.origin is not Origin.AUTHOR for prompt in subject.spec.prompts)
    return replace(outcome, draft=drafted).noting(*_caveats(subject, proposed, model)), proposed


def dropped_names_note(skill: Skill, description: str) -> str | None:
    if not (names := dropped_names(skill, description)):
        return None
    return f"It drops the {'name' if len(names) == 1 else 'names'} {in_words(names)}, which users may type."


def _caveats(subject: Subject, proposed: Skill | None, model: str | None) -> Iterator[str]:
    spec = subject.spec
    if proposed and (note := dropped_names_note(subject.skill, proposed.description)):
        yield note
    if spec.description or spec.name not in (None, subject.skill.name):
        yield "The spec's own `name` or `description` was not used: `fix` tries what is in SKILL.md."
    yield from origin_notes(spec.prompts)
    for cause in diagnose(replace(subject, skill=proposed or subject.skill), model=model).causes:
        if cause.stage is not Stage.CHOSEN:
            yield cause.in_full
    yield from spec.notes
