"""`fix` from end to end: diagnose, then mend the YAML or search for better words, then stage."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.evals.measurement import estimate
from skilldoctor.evals.meter import Bill, Meter
from skilldoctor.evals.plan import Plan, Step, as_one, plan
from skilldoctor.evals.subject import Subject
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.repair import staging
from skilldoctor.repair.accepting import result_of
from skilldoctor.repair.causes import Cause, Stage
from skilldoctor.repair.estimated import EstimatedSearch
from skilldoctor.repair.measured import MeasuredSearch
from skilldoctor.repair.mechanical import Mended, mend
from skilldoctor.repair.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import Found, Search
from skilldoctor.repair.why import diagnose
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import in_words, one_line, shorten

DEFAULT_ROUNDS = 3

_ONLY_ONE_SIDE = {
    True: "this spec has no negative prompts, so a description that fires on everything would win. Add near misses",
    False: "this spec has no positive prompts, so a description that never fires would win. Add some that should fire",
}


@dataclass(frozen=True)
class Repair:
    skill: Skill
    outcome: Outcome
    proposed: Skill | None
    staged: Path | None
    bill: Bill


def plan_repair(subject: Subject, meter: Meter, max_rounds: int = DEFAULT_ROUNDS, *, replace_own: bool = False) -> Plan:
    """Raises what would stop the repair before its first call, so that nobody approves a plan that cannot run."""
    search = None if _beyond_wording(subject, meter) else _ready_search(subject, meter, max_rounds, replace_own)
    if not isinstance(search, MeasuredSearch):
        return plan(meter.backend)
    steps, cached = search.plan()
    return plan(meter.backend, [search.plan_control(), *steps], cached)


def plan_repairs(
    subjects: Sequence[Subject], meter: Meter, max_rounds: int = DEFAULT_ROUNDS, *, replace_own: bool = False
) -> Plan:
    """One control, and then a line for each skill that needs a model."""
    steps: list[Step] = []
    cached = 0
    for subject in subjects:
        try:
            own = plan_repair(subject, meter, max_rounds, replace_own=replace_own)
        except UserError:
            continue  # The run passes over this skill, and says why.
        if own.steps:
            control, *rest = own.steps
            steps = [*(steps or [control]), as_one(f"repairing {subject.skill.name}", rest)]
            cached += own.cached
    return plan(meter.backend, steps, cached)


async def repair(
    subject: Subject, meter: Meter, max_rounds: int = DEFAULT_ROUNDS, *, replace_own: bool = False
) -> Repair:
    """Stages a proposal if there is one, and never touches SKILL.md. `replace_own` may replace the author's."""
    skill, earlier = subject.skill, meter.bill()
    outcome, proposed = _beyond_wording(subject, meter) or await _reword(subject, meter, max_rounds, replace_own)
    await asyncio.sleep(0)  # An estimate never waits, so this is where a cancelled one stops.
    staged = staging.stage(skill, proposed.main.data, outcome, replace=replace_own) if proposed else None
    if staged is None and os.path.lexists(staging.proposal_path(skill)):
        outcome = outcome.noting("An earlier proposal is still waiting. `diff` shows it, and `reject` drops it.")
    return Repair(skill, outcome, proposed, staged, meter.bill().since(earlier))


def plan_remeasure(subject: Subject, meter: Meter) -> Plan:
    search = _search(subject, meter, 0)
    if not isinstance(search, MeasuredSearch):
        return Plan()
    return plan(meter.backend, [search.plan_control(), *search.plan_assessment()])


async def remeasure(subject: Subject, meter: Meter) -> Repair:
    """Judge the pending proposal as it now stands, whoever wrote it. Its bytes stay as they are."""
    skill = subject.skill
    proposal = staging.require_pending(skill)
    proposed = skill.with_source(result_of(skill, proposal))
    if not subject.spec.prompts:
        raise UserError("there are no prompts to measure on. `skilldoctor prompts` drafts some")
    _require_both_sides(subject)
    if claude_code.entry(proposed) in (None, subject.entry):
        raise UserError("the proposal does not change what the model chooses by, so there is nothing to compare")
    outcome = await _search(subject, meter, 0).assess(proposed)
    staging.attach(skill, proposal, outcome)
    return Repair(skill, outcome, proposed, proposal.path, meter.bill())


async def _reword(subject: Subject, meter: Meter, max_rounds: int, replace_own: bool) -> Found:
    outcome, proposed = await _ready_search(subject, meter, max_rounds, replace_own).run()
    # Claude Code reads this file well enough, but stricter hosts do not.
    if proposed is None and (mended := mend(subject.skill)):
        return _mechanical(subject, mended)
    return outcome.noting(*_caveats(subject, meter, proposed or subject.skill)), proposed


def _caveats(subject: Subject, meter: Meter, result: Skill) -> Iterator[str]:
    """What the author should know that the verdict does not say."""
    spec = subject.spec
    if meter.backend and not spec.prompts:
        yield "No model was called, as there are no prompts to measure on. `skilldoctor prompts --save` drafts some."
    if spec.description or spec.name not in (None, subject.skill.name):
        yield "The spec's own `name` or `description` was not used: `fix` tries what is in SKILL.md."
    if spec.draft:
        yield "The spec is a draft. Prompts made from the skill's own words flatter it."
    for cause in _causes(replace(subject, skill=result), meter):
        if cause.stage is not Stage.CHOSEN:
            yield cause.in_full
    yield from spec.notes


def _causes(subject: Subject, meter: Meter) -> tuple[Cause, ...]:
    return diagnose(subject, model=meter.model or meter.model_asked).causes


def _ready_search(subject: Subject, meter: Meter, max_rounds: int, replace_own: bool) -> Search:
    _require_both_sides(subject)
    search = _search(subject, meter, max_rounds)
    if isinstance(search, MeasuredSearch):
        staging.require_stageable(subject.skill, replace=replace_own)
    return search


def _search(subject: Subject, meter: Meter, max_rounds: int) -> Search:
    if meter.backend and subject.spec.prompts:
        return MeasuredSearch(subject, meter, max_rounds, meter.backend)
    return EstimatedSearch(subject, replace(meter, backend=None), max_rounds)


def _require_both_sides(subject: Subject) -> None:
    sides = {prompt.should_trigger for prompt in subject.spec.prompts}
    if len(sides) == 1:
        raise UserError(_ONLY_ONE_SIDE[sides.pop()], subject.spec.path)


def _beyond_wording(subject: Subject, meter: Meter) -> Found | None:
    """If the description does not reach the model, better words would change nothing."""
    skill = subject.skill
    seen, mended = claude_code.view(skill), mend(skill)
    if mended and claude_code.view(mended.skill).shown != seen.shown:
        return _mechanical(subject, mended)
    causes = _causes(subject, meter)
    unreadable = skill.main.is_binary or not seen.parsed or (skill.frontmatter.opening and not seen.has_frontmatter)
    garbled = bool(skill.description) and one_line(seen.description) != skill.description and skill.frontmatter.error
    cause = next((c for c in causes if c.blocking), causes[0] if causes and (unreadable or garbled) else None)
    if cause is None:
        return None
    return Outcome(Verdict.NOT_WORDING, f"The wording is not the problem. {cause.in_full}"), None


def _mechanical(subject: Subject, mended: Mended) -> Found:
    old, new = subject.entry, claude_code.entry(mended.skill)
    done = f"The repair {in_words(mended.changes)}. No word changed."
    if new is None:
        summary = f"The frontmatter did not parse. {done} Its keys then apply, and keep the skill out of the listing."
        return Outcome(Verdict.REPAIRED, summary), mended.skill
    if old == new:
        return Outcome(
            Verdict.REPAIRED, f"Stricter hosts than Claude Code misread the frontmatter. {done}"
        ), mended.skill
    old = old or Entry(new.name, "")
    prompts, rivals = subject.spec.prompts, subject.rivals().everyone
    effect = Comparison(estimate(prompts, old, rivals), estimate(prompts, new, rivals)) if prompts else None
    summary = f'The model sees only "{shorten(old.description, 80)}". {done}'
    return Outcome(Verdict.REPAIRED, summary, working=effect), mended.skill
