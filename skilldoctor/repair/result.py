"""What a repair comes to, and what the author should know about it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.plan import RunCost
from skilldoctor.diagnose.causes import Stage
from skilldoctor.diagnose.why import diagnose
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.repair.product_names import dropped_names
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs import Origin
from skilldoctor.specs.model import origin_notes
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words

SearchResult = tuple[RepairOutcome, Skill | None]
"""The verdict, and the skill to stage."""


@dataclass(frozen=True)
class RepairResult:
    """What one run of `fix` came to."""

    skill: Skill
    outcome: RepairOutcome
    proposed: Skill | None
    staged: Path | None
    cost: RunCost


class RepairStopped(UserError):
    """A cap, an error or a failed write ended a run that had a candidate. `repair` holds the best one so far."""

    def __init__(self, error: UserError, repair: RepairResult) -> None:
        super().__init__(error.cause, error.file, error.line)
        self.error, self.repair = error, repair


def with_caveats(target: EvalTarget, found: SearchResult, model: str | None) -> SearchResult:
    """Add what the author should know that the verdict does not say."""
    outcome, proposed = found
    drafted = any(prompt.origin is not Origin.AUTHOR for prompt in target.spec.prompts)
    return replace(outcome, draft=drafted).noting(*_caveats(target, proposed, model)), proposed


def dropped_names_note(skill: Skill, description: str) -> str | None:
    if not (names := dropped_names(skill, description)):
        return None
    return f"It drops the {'name' if len(names) == 1 else 'names'} {in_words(names)}, which users may type."


def _caveats(target: EvalTarget, proposed: Skill | None, model: str | None) -> Iterator[str]:
    spec = target.spec
    if proposed and (note := dropped_names_note(target.skill, proposed.description)):
        yield note
    if spec.description or spec.name not in (None, target.skill.name):
        yield "The spec's own `name` or `description` was not used: `fix` tries what is in SKILL.md."
    yield from origin_notes(spec.prompts)
    for cause in diagnose(replace(target, skill=proposed or target.skill), model=model).causes:
        if cause.stage is not Stage.CHOSEN:
            yield cause.in_full
    yield from spec.notes
