"""`fix` from end to end: diagnose, draft the prompts that are missing, search for better words, then stage."""

import asyncio
from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, PlanStep, RunCost, as_one, plan
from skilldoctor.checks.autofix import autofix
from skilldoctor.checks.editing import with_description
from skilldoctor.proposals import staging
from skilldoctor.proposals.accepting import merged_proposal
from skilldoctor.proposals.outcome import UNFINISHED, RepairRound, RepairVerdict
from skilldoctor.repair import drafted_prompts
from skilldoctor.repair.candidates import save_outcome
from skilldoctor.repair.decisions import pending_description, stage_result
from skilldoctor.repair.model_search import ModelSearch
from skilldoctor.repair.offline_search import OfflineSearch
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.result import (
    RepairResult,
    RepairStopped,
    SearchResult,
    autofix_result,
    fix_beyond_wording,
    with_caveats,
)
from skilldoctor.repair.search import CandidateSearch
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.drafting.model_drafter import NoDraft
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


class Repairer:
    """One repair of one skill. It stages a proposal if it finds one, and never touches SKILL.md."""

    def __init__(self, target: EvalTarget, context: RunContext, options: RepairOptions) -> None:
        self.target, self.context, self.options = target, context, options
        self.backend, self.has_model = context.backend, context.has_model and not options.offline
        self._model = context.model or context.model_asked
        self._search: CandidateSearch | None = None

    def will_draft(self) -> bool:
        """Whether the run would begin by having a model draft prompts."""
        target = drafted_prompts.with_saved_draft(self.target)
        return self.has_model and not fix_beyond_wording(target, self._model) and drafted_prompts.are_missing(target)

    def plan(self) -> Plan:
        """Plan the run. It raises what would stop the first call, so that nobody approves a plan that cannot run."""
        target = drafted_prompts.with_saved_draft(self.target)
        if not self.has_model or fix_beyond_wording(target, self._model):
            return plan(self.context.backend)
        staging.require_stageable(target.skill, replace=self.options.replace)
        drafting: list[PlanStep] = []
        if self.options.draft and drafted_prompts.are_missing(target):
            drafting.append(drafted_prompts.drafting_step(target, self.context.writer))
            target = drafted_prompts.with_stand_ins(target)
        search = ModelSearch(target, self.context, self.options)
        steps, cached = search.plan()
        if drafted_prompts.may_be_too_easy(target) and not search.steered:
            harder, _ = ModelSearch(drafted_prompts.with_stand_ins(target), self.context, self.options).plan()
            steps += [drafted_prompts.drafting_step(target, self.context.writer, harder=True), _beyond(harder, steps)]
        return plan(self.backend, [search.plan_control(), *drafting, *steps], cached)

    async def run(self) -> RepairResult:
        skill, earlier = self.target.skill, self.context.cost()
        target = drafted_prompts.with_saved_draft(self.target)
        try:
            found = fix_beyond_wording(target, self._model) or await self._reword(target)
        except UserError as error:
            if repair := self._best_so_far(error, self.context.cost().since(earlier)):
                raise RepairStopped(error, repair) from error
            raise
        await asyncio.sleep(0)  # An estimate never waits, so this is where a cancelled one stops.
        steered = self._search is not None and self._search.steered
        return stage_result(skill, found, self.options, self.context.cost().since(earlier), steered=steered)

    async def _reword(self, target: EvalTarget) -> SearchResult:
        if self.has_model:
            target, found = await self._on_a_model(target)
        else:
            self._search = OfflineSearch(target, RunContext(model_asked=self._model), self.options)
            found = await self._search.run()
        # Claude Code reads this file well enough, but stricter hosts do not.
        if found[1] is None and (autofixed := autofix(target.skill)):
            return autofix_result(target, autofixed)
        return with_caveats(target, found, self._model)

    async def _on_a_model(self, target: EvalTarget) -> tuple[EvalTarget, SearchResult]:
        staging.require_stageable(target.skill, replace=self.options.replace)
        if self.options.draft and drafted_prompts.are_missing(target):
            self.context.listen(Progress("Drafting prompts"))
            target = await drafted_prompts.draft_missing(target, self.context.writer)
        drafted_prompts.require_both_sides(target)
        self._search = ModelSearch(target, self.context, self.options)
        outcome, proposed = await self._search.run()
        if outcome.verdict != RepairVerdict.HEALTHY or not drafted_prompts.may_be_too_easy(target):
            return target, (outcome, proposed)
        self._search.announce("Every drafted prompt passed, so harder ones are tried")
        self.context.listen(Progress("Drafting harder prompts"))
        try:
            target = await drafted_prompts.draft(target, self.context.writer, harder=True)
        except NoDraft as error:
            return target, (outcome.noting(f"No harder prompts were tried: {error.cause}."), None)
        self._search = ModelSearch(target, self.context, self.options)
        return target, await self._search.run()

    def _best_so_far(self, error: UserError, cost: RunCost) -> RepairResult | None:
        """What a run that `error` has stopped can show: the last candidate that it kept, or else the one in hand."""
        if (search := self._search) is None:
            return None
        skill, done = search.skill, [each.description for each in search.rounds]
        in_hand = [text for text in search.received if text and text not in done]
        search.rounds += [RepairRound(text, False, UNFINISHED) for text in in_hand]
        if not search.rounds:
            return None
        best = [*in_hand, *(each.description for each in search.rounds if each.kept)][-1:]
        summary = f"The run stopped before its verdict, so nothing is staged: {error.cause}."
        proposed = _with_description_if_sound(skill, best[0]) if best else None
        return RepairResult(skill, search.outcome(RepairVerdict.STOPPED, summary), proposed, None, cost)


def plan_repairs(targets: Sequence[EvalTarget], context: RunContext, options: RepairOptions) -> Plan:
    """One control, and then a line for each skill that needs a model."""
    steps: list[PlanStep] = []
    cached = 0
    for target in targets:
        try:
            own = Repairer(target, context, options).plan()
        except UserError:
            continue  # The run passes over this skill, and says why.
        if own.steps:
            control, *rest = own.steps
            steps = [*(steps or [control]), as_one(f"repairing {target.skill.name}", rest)]
            cached += own.cached
    return plan(context.backend, steps, cached)


def plan_remeasure(target: EvalTarget, context: RunContext) -> Plan:
    if not context.has_model:
        return Plan()
    target, drafting = drafted_prompts.with_saved_draft(target), []
    if drafted_prompts.are_missing(target):
        drafting = [drafted_prompts.drafting_step(target, context.writer)]
        target = drafted_prompts.with_stand_ins(target)
    search = ModelSearch(target, context, RepairOptions())
    return plan(context.backend, [search.plan_control(), *drafting, *search.plan_assessment()])


async def remeasure(target: EvalTarget, context: RunContext, description: str | None = None) -> RepairResult:
    """Judge a candidate, or by default the waiting proposal as it now stands. No file changes."""
    skill, target = target.skill, drafted_prompts.with_saved_draft(target)
    proposal = staging.require_pending(skill) if description in (None, pending_description(skill)) else None
    proposed = (
        skill.with_source(merged_proposal(skill, proposal)) if proposal else with_description(skill, description or "")
    )
    if target.host.entry(proposed) in (None, target.entry):
        raise UserError("the proposal does not change what the model chooses by, so there is nothing to compare")
    search: CandidateSearch
    if context.has_model:
        if drafted_prompts.are_missing(target):
            target = await drafted_prompts.draft_missing(target, context.writer)
        drafted_prompts.require_both_sides(target)
        search = ModelSearch(target, context, RepairOptions())
    elif target.spec.prompts:
        search = OfflineSearch(target, context, RepairOptions())
    else:
        raise UserError("there are no prompts to try it on. Add a request that you have typed, or draft some")
    outcome, _ = with_caveats(target, (await search.assess(proposed), proposed), context.model or context.model_asked)
    if proposed.description != skill.description:
        save_outcome(skill, proposed.description, outcome)
    if proposal and not (outcome.estimated and proposal.outcome and proposal.outcome.steps):
        staging.attach(skill, proposal, outcome)
    return RepairResult(skill, outcome, proposed, proposal.path if proposal else None, context.cost())


def _beyond(more: Sequence[PlanStep], fewer: Sequence[PlanStep]) -> PlanStep:
    """What a run on more prompts costs beyond one on fewer."""
    high, low = as_one("", more), as_one("", fewer)
    cost = None if high.cost_usd is None or low.cost_usd is None else max(0.0, high.cost_usd - low.cost_usd)
    return PlanStep("all of the above on the harder prompts", max(0, high.calls - low.calls), cost, optional=True)


def _with_description_if_sound(skill: Skill, description: str) -> Skill | None:
    try:
        return with_description(skill, description)
    except UserError:
        return None
