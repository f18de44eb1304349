"""`fix` from end to end: diagnose, then mend the YAML or search for better words, then stage."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.evals.measurement import estimate
from skilldoctor.evals.meter import Bill, Meter
from skilldoctor.evals.plan import Plan, Step, plan
from skilldoctor.evals.subject import Subject
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.repair import staging
from skilldoctor.repair.accepting import result_of
from skilldoctor.repair.estimated import EstimatedSearch
from skilldoctor.repair.measured import MeasuredSearch
from skilldoctor.repair.mechanical import Mended, mend
from skilldoctor.repair.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import Found, Search
from skilldoctor.repair.why import diagnose
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import in_words, one_line, shorten

DEFAULT_ROUNDS = 3


@dataclass(frozen=True)
class Repair:
    skill: Skill
    outcome: Outcome
    proposed: Skill | None
    staged: Path | None
    bill: Bill


def plan_repairs(subjects: Sequence[Subject], meter: Meter, max_rounds: int = DEFAULT_ROUNDS) -> Plan:
    steps: list[Step] = []
    cached = 0
    for subject in subjects:
        if _beyond_wording(subject, meter) is None and not _lopsided(subject):
            search = _search(subject, meter, max_rounds)
            if isinstance(search, MeasuredSearch):
                [control, *rest], known = search.plan()
                steps += rest if steps else [control, *rest]
                cached += known
    return plan(meter.backend, steps, cached)


async def repair(
    subject: Subject, meter: Meter, max_rounds: int = DEFAULT_ROUNDS, *, replace_own: bool = False
) -> Repair:
    """Stages a proposal if there is one, and never touches SKILL.md. `replace_own` may replace the author's."""
    skill, earlier = subject.skill, meter.bill()
    found = _beyond_wording(subject, meter)
    if found is None:
        if cause := _lopsided(subject):
            raise UserError(cause, subject.spec.path)
        search = _search(subject, meter, max_rounds)
        if isinstance(search, MeasuredSearch):
            staging.require_stageable(skill, replace=replace_own)
        found = await search.run()
        # Claude Code reads this file well enough, but stricter hosts do not.
        if found[1] is None and (mended := mend(skill)):
            found = _mechanical(subject, mended)
    outcome, proposed = found
    await asyncio.sleep(0)  # An estimate never waits, so this is where a cancelled one stops.
    staged = staging.stage(skill, proposed.main.data, outcome, replace=replace_own) if proposed else None
    return Repair(skill, outcome, proposed, staged, meter.bill().since(earlier))


def plan_remeasure(subject: Subject, meter: Meter) -> Plan:
    search = _search(subject, meter, 0)
    if not isinstance(search, MeasuredSearch):
        return Plan()
    return plan(meter.backend, [search.plan()[0][0], *search.plan_assessment()])


async def remeasure(subject: Subject, meter: Meter) -> Repair:
    """Judge the pending proposal as it now stands, whoever wrote it. Its bytes stay as they are."""
    skill = subject.skill
    proposal = staging.require_pending(skill)
    proposed = skill.with_source(result_of(skill, proposal))
    if not subject.spec.prompts or _lopsided(subject):
        raise UserError(_lopsided(subject) or "there are no prompts to measure on. `skilldoctor prompts` drafts some")
    if claude_code.entry(proposed) in (None, subject.entry):
        raise UserError("the proposal does not change what the model chooses by, so there is nothing to compare")
    outcome = await _search(subject, meter, 0).assess(proposed)
    staging.attach(skill, proposal, outcome)
    return Repair(skill, outcome, proposed, proposal.path, meter.bill())


def _search(subject: Subject, meter: Meter, max_rounds: int) -> Search:
    if meter.backend and subject.spec.prompts:
        return MeasuredSearch(subject, meter, max_rounds, meter.backend)
    return EstimatedSearch(subject, replace(meter, backend=None), max_rounds)


def _lopsided(subject: Subject) -> str | None:
    sides = {prompt.should_trigger for prompt in subject.spec.prompts}
    if sides == {True}:
        return "this spec has no negative prompts, so a description that fires on everything would win. Add near misses"
    return (
        "this spec has no positive prompts, so a description that never fires would win" if sides == {False} else None
    )


def _beyond_wording(subject: Subject, meter: Meter) -> Found | None:
    """If the description does not reach the model, better words would change nothing."""
    skill = subject.skill
    seen, mended = claude_code.view(skill), mend(skill)
    if mended and claude_code.view(mended.skill).shown != seen.shown:
        return _mechanical(subject, mended)
    causes = diagnose(subject, model=meter.model).causes
    unreadable = skill.main.is_binary or not seen.parsed or (skill.frontmatter.opening and not seen.has_frontmatter)
    garbled = bool(skill.description) and one_line(seen.description) != skill.description and skill.frontmatter.error
    cause = next((c for c in causes if c.blocking), causes[0] if causes and (unreadable or garbled) else None)
    if cause is None:
        return None
    place = f" (line {cause.line})" if cause.line else ""
    return Outcome(Verdict.NOT_WORDING, f"The wording is not the problem. {cause.message}{place}. {cause.cure}"), None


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
