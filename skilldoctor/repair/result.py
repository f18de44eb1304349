"""What a repair comes to, and what the author should know about it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.plan import RunCost
from skilldoctor.checks.autofix import AutofixResult, autofix
from skilldoctor.diagnose.stages import Stage
from skilldoctor.diagnose.why import diagnose
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.proposals.outcome import Comparison, RepairOutcome, RepairVerdict
from skilldoctor.repair.product_names import dropped_names
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import origin_notes
from skilldoctor.triggers.evaluation import thieves_of
from skilldoctor.triggers.results import estimate
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, one_line, plural, shorten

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
    drafted = any(prompt.origin.is_draft for prompt in target.spec.prompts)
    if outcome.verdict != RepairVerdict.CONFIRMED and (
        thieves := thieves_of(replace(target, skill=proposed or target.skill))
    ):
        thief, count = next(iter(thieves.items()))
        note = f"{thief} takes {plural(count, 'prompt')} that should fire this skill. The two can be repaired together."
        outcome = replace(outcome, thief=thief).noting(note)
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


def fix_beyond_wording(target: EvalTarget, model: str | None) -> SearchResult | None:
    """The mechanical repair or the cause, if there is one. None when the wording is what decides."""
    skill = target.skill
    view, autofixed = claude_code.view(skill), autofix(skill)
    if autofixed and claude_code.view(autofixed.skill).shown != view.shown:
        return autofix_result(target, autofixed)
    causes = diagnose(target, model=model).causes
    unreadable = skill.main.is_binary or not view.parsed or (skill.frontmatter.opening and not view.has_frontmatter)
    garbled = bool(skill.description) and one_line(view.description) != skill.description and skill.frontmatter.error
    cause = next((c for c in causes if c.blocking), causes[0] if causes and (unreadable or garbled) else None)
    if cause is None:
        return None
    fix = " The finding for it has a fix of its own." * cause.fixable
    return RepairOutcome(RepairVerdict.NOT_WORDING, f"The wording is not the problem. {cause.in_full}{fix}"), None


def autofix_result(target: EvalTarget, autofixed: AutofixResult) -> SearchResult:
    """The verdict on a mechanical repair."""
    old, new = target.entry, target.host.entry(autofixed.skill)
    done = f"The repair {in_words(autofixed.changes)}. No word changed."
    if new is None:
        summary = f"The frontmatter did not parse. {done} Its keys then apply, and keep the skill out of the listing."
        return RepairOutcome(RepairVerdict.REPAIRED, summary), autofixed.skill
    if old == new:
        summary = f"Stricter hosts than Claude Code misread the frontmatter. {done}"
        return RepairOutcome(RepairVerdict.REPAIRED, summary), autofixed.skill
    old = old or ListingEntry(new.name, "")
    prompts, rivals = target.spec.prompts, target.rivals().all_entries
    effect = Comparison(estimate(prompts, old, rivals), estimate(prompts, new, rivals)) if prompts else None
    summary = f'The model sees only "{shorten(old.description, 80)}". {done}'
    return RepairOutcome(RepairVerdict.REPAIRED, summary, working=effect), autofixed.skill
