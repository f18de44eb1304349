"""`fix` from end to end: diagnose, draft the prompts that are missing, search for better words, then stage."""

import asyncio
from collections.abc import Sequence

from skilldoctor.backends.context import Meter
from skilldoctor.backends.plan import Bill, Plan, Step, as_one, plan
from skilldoctor.proposals import staging
from skilldoctor.proposals.accepting import result_of
from skilldoctor.proposals.autofix import mend
from skilldoctor.proposals.editing import with_description
from skilldoctor.proposals.outcome import UNFINISHED, Round, Verdict
from skilldoctor.repair import prompts
from skilldoctor.repair.beyond_wording import beyond_wording, mechanical
from skilldoctor.repair.choosing import waiting_description
from skilldoctor.repair.estimated import EstimatedSearch
from skilldoctor.repair.measured import MeasuredSearch
from skilldoctor.repair.result import Repair, Stopped, conclude, with_caveats
from skilldoctor.repair.search import Found, Options, Search, save_outcome
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.drafting.modelled import NoDraft
from skilldoctor.triggers.target import Subject
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


class Repairer:
    """One repair of one skill. It stages a proposal if it finds one, and never touches SKILL.md."""

    def __init__(self, subject: Subject, meter: Meter, options: Options) -> None:
        self.subject, self.meter, self.options = subject, meter, options
        self.backend, self.has_model = meter.backend, meter.has_model and not options.offline
        self._model = meter.model or meter.model_asked
        self._search: Search | None = None

    def will_draft(self) -> bool:
        """Whether the run would begin by having a model draft prompts."""
        subject = prompts.with_kept_draft(self.subject)
        return self.has_model and not beyond_wording(subject, self._model) and prompts.are_missing(subject)

    def plan(self) -> Plan:
        """Raises what would stop the repair before its first call, so that nobody approves a plan that cannot run."""
        subject = prompts.with_kept_draft(self.subject)
        if not self.has_model or beyond_wording(subject, self._model):
            return plan(self.meter.backend)
        staging.require_stageable(subject.skill, replace=self.options.replace)
        drafting: list[Step] = []
        if self.options.draft and prompts.are_missing(subject):
            drafting.append(prompts.drafting_step(subject, self.backend))
            subject = prompts.with_stand_ins(subject)
        search = MeasuredSearch(subject, self.meter, self.options)
        steps, cached = search.plan()
        if prompts.may_be_too_easy(subject) and not search.steered:
            harder, _ = MeasuredSearch(prompts.with_stand_ins(subject), self.meter, self.options).plan()
            steps += [prompts.drafting_step(subject, self.backend, harder=True), _beyond(harder, steps)]
        return plan(self.backend, [search.plan_control(), *drafting, *steps], cached)

    async def run(self) -> Repair:
        skill, earlier = self.subject.skill, self.meter.bill()
        subject = prompts.with_kept_draft(self.subject)
        try:
            found = beyond_wording(subject, self._model) or await self._reword(subject)
        except UserError as error:
            if repair := self._best_so_far(error, self.meter.bill().since(earlier)):
                raise Stopped(error, repair) from error
            raise
        await asyncio.sleep(0)  # An estimate never waits, so this is where a cancelled one stops.
        steered = self._search is not None and self._search.steered
        return conclude(skill, found, self.options, self.meter.bill().since(earlier), steered=steered)

    async def _reword(self, subject: Subject) -> Found:
        if self.has_model:
            subject, found = await self._on_a_model(subject)
        else:
            self._search = EstimatedSearch(subject, Meter(model_asked=self._model), self.options)
            found = await self._search.run()
        # Claude Code reads this file well enough, but stricter hosts do not.
        if found[1] is None and (mended := mend(subject.skill)):
            return mechanical(subject, mended)
        return with_caveats(subject, found, self._model)

    async def _on_a_model(self, subject: Subject) -> tuple[Subject, Found]:
        staging.require_stageable(subject.skill, replace=self.options.replace)
        if self.options.draft and prompts.are_missing(subject):
            self.meter.listen(Progress("Drafting prompts"))
            subject = await prompts.draft_missing(subject, self.backend)
        prompts.require_both_sides(subject)
        self._search = MeasuredSearch(subject, self.meter, self.options)
        outcome, proposed = await self._search.run()
        if outcome.verdict != Verdict.HEALTHY or not prompts.may_be_too_easy(subject):
            return subject, (outcome, proposed)
        self._search.tell("Every drafted prompt passed, so harder ones are tried")
        self.meter.listen(Progress("Drafting harder prompts"))
        try:
            subject = await prompts.draft(subject, self.backend, harder=True)
        except NoDraft as error:
            return subject, (outcome.noting(f"No harder prompts were tried: {error.cause}."), None)
        self._search = MeasuredSearch(subject, self.meter, self.options)
        return subject, await self._search.run()

    def _best_so_far(self, error: UserError, bill: Bill) -> Repair | None:
        """What a run that `error` has stopped can show: the last candidate that it kept, or else the one in hand."""
        if (search := self._search) is None:
            return None
        skill, done = search.skill, [each.description for each in search.rounds]
        in_hand = [text for text in search.received if text and text not in done]
        search.rounds += [Round(text, False, UNFINISHED) for text in in_hand]
        if not search.rounds:
            return None
        best = [*in_hand, *(each.description for each in search.rounds if each.kept)][-1:]
        summary = f"The run stopped before its verdict, so nothing is staged: {error.cause}."
        proposed = _with_description_if_sound(skill, best[0]) if best else None
        return Repair(skill, search.outcome(Verdict.STOPPED, summary), proposed, None, bill)


def plan_repairs(subjects: Sequence[Subject], meter: Meter, options: Options) -> Plan:
    """One control, and then a line for each skill that needs a model."""
    steps: list[Step] = []
    cached = 0
    for subject in subjects:
        try:
            own = Repairer(subject, meter, options).plan()
        except UserError:
            continue  # The run passes over this skill, and says why.
        if own.steps:
            control, *rest = own.steps
            steps = [*(steps or [control]), as_one(f"repairing {subject.skill.name}", rest)]
            cached += own.cached
    return plan(meter.backend, steps, cached)


def plan_remeasure(subject: Subject, meter: Meter) -> Plan:
    if not meter.has_model:
        return Plan()
    subject, drafting = prompts.with_kept_draft(subject), []
    if prompts.are_missing(subject):
        drafting = [prompts.drafting_step(subject, meter.backend)]
        subject = prompts.with_stand_ins(subject)
    search = MeasuredSearch(subject, meter, Options())
    return plan(meter.backend, [search.plan_control(), *drafting, *search.plan_assessment()])


async def remeasure(subject: Subject, meter: Meter, description: str | None = None) -> Repair:
    """Judge a candidate, or by default the waiting proposal as it now stands. No file changes."""
    skill, subject = subject.skill, prompts.with_kept_draft(subject)
    proposal = staging.require_pending(skill) if description in (None, waiting_description(skill)) else None
    proposed = skill.with_source(result_of(skill, proposal)) if proposal else with_description(skill, description or "")
    if subject.host.entry(proposed) in (None, subject.entry):
        raise UserError("the proposal does not change what the model chooses by, so there is nothing to compare")
    search: Search
    if meter.has_model:
        if prompts.are_missing(subject):
            subject = await prompts.draft_missing(subject, meter.backend)
        prompts.require_both_sides(subject)
        search = MeasuredSearch(subject, meter, Options())
    elif subject.spec.prompts:
        search = EstimatedSearch(subject, meter, Options())
    else:
        raise UserError("there are no prompts to try it on. Add a request that you have typed, or draft some")
    outcome, _ = with_caveats(subject, (await search.assess(proposed), proposed), meter.model or meter.model_asked)
    if proposed.description != skill.description:
        save_outcome(skill, proposed.description, outcome)
    if proposal and not (outcome.estimated and proposal.outcome and proposal.outcome.steps):
        staging.attach(skill, proposal, outcome)
    return Repair(skill, outcome, proposed, proposal.path if proposal else None, meter.bill())


def _beyond(more: Sequence[Step], fewer: Sequence[Step]) -> Step:
    """What a run on more prompts costs beyond one on fewer."""
    high, low = as_one("", more), as_one("", fewer)
    cost = None if high.cost_usd is None or low.cost_usd is None else max(0.0, high.cost_usd - low.cost_usd)
    return Step("all of the above on the harder prompts", max(0, high.calls - low.calls), cost, optional=True)


def _with_description_if_sound(skill: Skill, description: str) -> Skill | None:
    try:
        return with_description(skill, description)
    except UserError:
        return None
