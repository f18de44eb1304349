"""`fix --together` and `fix --fit` as jobs."""

from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, step
from skilldoctor.hosts.installed import installation_around
from skilldoctor.jobs.job import Job
from skilldoctor.repair.fitting import FitResult, Fitter
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.set_members import SetMembers, pairs_to_draft
from skilldoctor.repair.set_result import SetResult
from skilldoctor.repair.together import JointSearch
from skilldoctor.repair.together_offline import repair_offline
from skilldoctor.triggers.drafting import border_drafter, saved_drafts
from skilldoctor.triggers.evaluation import thieves_of
from skilldoctor.triggers.overlap import PAIRS_A_SKILL, find_overlaps, listed_once
from skilldoctor.triggers.routing import Request
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


def with_closest_rivals(target: EvalTarget, loader: TargetLoader) -> list[EvalTarget]:
    """A skill, the neighbours that are known to take its requests, and those that overlap with it most."""
    others = {each.name: loader.target(each, loader.spec_if_sound(each)) for each in target.neighbours}
    name = target.skill.name
    pairs = (pair.names for pair in find_overlaps([target, *others.values()]) if name in pair.names)
    closest = [next(each for each in names if each != name) for names in pairs][:PAIRS_A_SKILL]
    return [target, *(others[each] for each in dict.fromkeys([*thieves_of(target), *closest]) if each in others)]


def together_job(targets: Sequence[EvalTarget], context: RunContext, options: RepairOptions) -> Job[SetResult]:
    targets = [saved_drafts.with_draft(target) for target in listed_once(targets)]
    if len(targets) < 2:
        raise UserError("a joint repair takes two skills that a model is offered. --rivals repo looks further for them")
    pairs = find_overlaps(targets)
    if not context.has_model or options.offline:
        return Job(context, Plan, lambda: repair_offline(targets, pairs, context, options))
    lacking = [(pair.first.skill, pair.second.skill) for pair in pairs_to_draft(pairs)]

    def search(drafted: Sequence[Request]) -> JointSearch:
        members = SetMembers(targets, pairs, drafted)
        if not members.working([target.skill.name for target in targets]):
            raise UserError("these skills share no word, and have no prompts. Add a request that went to the wrong one")
        return JointSearch(members, context, options)

    def planned() -> Plan:
        saved = {each: border_drafter.saved_border(*each) for each in lacking}
        drafts = [border_drafter.border_request(*each) for each, requests in saved.items() if not requests]
        drafted = [one for each, requests in saved.items() for one in requests or border_drafter.stand_ins(*each)]
        return search(drafted).plan([step("drafting requests on the border of each pair", context.writer, drafts)])

    async def work() -> SetResult:
        drafted = []
        for number, each in enumerate(lacking):
            context.listen(Progress("Drafting requests", number, len(lacking)))
            drafted += await border_drafter.draft_border(*each, context.writer)
        return await search(drafted).run()

    return Job(context, planned, work)


def fit_job(targets: Sequence[EvalTarget], context: RunContext, options: RepairOptions) -> Job[FitResult]:
    budget = installation_around(targets[0].skill.folder).budget(context.model or context.model_asked)
    fitter = Fitter(listed_once(targets), budget, context, options)
    return Job(context, fitter.plan, fitter.run)
