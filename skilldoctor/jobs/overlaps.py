"""`overlap` as a job: rank the pairs, and with a model measure where the requests of the closest really go."""

from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, plan, step
from skilldoctor.jobs.job import Job
from skilldoctor.triggers.drafting import border_drafter
from skilldoctor.triggers.overlap import Pair, measured
from skilldoctor.triggers.routing import Request, Router
from skilldoctor.triggers.runner import TrialRunner
from skilldoctor.util.progress import Progress

PAIRS_MEASURED = 5
_OWN_REQUESTS = 6


def overlap_job(pairs: Sequence[Pair], context: RunContext, most: int = PAIRS_MEASURED) -> Job[list[Pair]]:
    """The job of measuring the first pairs. It gives all of them back, with those that a model did confuse first."""
    chosen, rest = (pairs[:most], pairs[most:]) if context.has_model else ([], pairs)
    targets = {target.skill.name: target for pair in chosen for target in (pair.first, pair.second)}
    runner, repeats = TrialRunner(context), range(context.runs_for(None))
    router = Router(list(targets.values()), runner)

    def planned() -> Plan:
        if not chosen:
            return Plan()
        requests, drafts = [], []
        for pair in chosen:
            skills = pair.first.skill, pair.second.skill
            saved = border_drafter.saved_border(*skills)
            drafts += [] if saved else [border_drafter.border_request(*skills)]
            requests += _requests(pair, saved or border_drafter.stand_ins(*skills))
        wanted = router.trial_requests(list(dict.fromkeys(requests)), repeats)
        trials, cached = runner.unpaid(wanted)
        steps = [step("drafting requests on the border of each pair", context.writer, drafts)]
        steps += [runner.control_step(wanted[0]), step("trials", context.backend, trials)] if trials else []
        return plan(context.backend, steps, cached)

    async def work() -> list[Pair]:
        by_pair = []
        for number, pair in enumerate(chosen):
            context.listen(Progress("Drafting requests", number, len(chosen)))
            border = await border_drafter.draft_border(pair.first.skill, pair.second.skill, context.writer)
            by_pair.append(_requests(pair, border))
        if not chosen:
            return list(rest)
        [routing] = await router.route(list({each: None for own in by_pair for each in own}), repeats, "Measuring")
        done = [measured(pair, routing, requests) for pair, requests in zip(chosen, by_pair, strict=True)]
        done.sort(key=lambda pair: -sum(each.to_rival for each in pair.contests))
        return [*done, *rest]

    return Job(context, planned, work)


def _requests(pair: Pair, border: Sequence[Request]) -> list[Request]:
    """The drafted requests, and some of the authors' own, with those that the estimate finds contested first."""
    contested, own = {each.prompt for each in pair.contests}, list[Request]()
    for target in (pair.first, pair.second):
        prompts = sorted((p for p in target.spec.prompts if p.should_trigger), key=lambda p: p.text not in contested)
        own += [Request(target.skill.name, prompt) for prompt in prompts[:_OWN_REQUESTS]]
    return list({request.prompt.text: request for request in (*border, *own)}.values())
