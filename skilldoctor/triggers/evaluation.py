"""The trigger eval: does each skill fire for the prompts that it should, and only those?"""

from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, RunCost, plan, step
from skilldoctor.config import TrialTools
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Prediction
from skilldoctor.triggers import saved_runs
from skilldoctor.triggers.results import PromptStats, TriggerResults, count_runs, estimate
from skilldoctor.triggers.runner import TooManyErrors, TrialRequest, TrialRunner
from skilldoctor.triggers.target import EvalTarget, RivalSet
from skilldoctor.util.errors import UserError

_NEVER_LISTED = {
    "file-name": "Claude Code reads only a file named exactly SKILL.md",
    "disable-model-invocation": "`disable-model-invocation` keeps it from the model",
    "paths": "`paths` keeps it out of the listing until the model has read a matching file",
}


@dataclass(frozen=True)
class Evaluation:
    """The result of a trigger eval of one skill."""

    target: EvalTarget
    entry: ListingEntry
    """What the model was shown."""
    rivals: RivalSet
    results: TriggerResults
    cost: RunCost
    """For the whole run, which may have covered other skills too."""
    steps: int = 1
    tools: TrialTools = "skill"

    @property
    def unmeasured(self) -> int:
        """How many of the spec's prompts have no result here."""
        return len(self.target.spec.prompts) - len(self.results.per_prompt)

    def is_stale(self, now: EvalTarget) -> bool:
        """Whether something that the result rests on has changed. The body is not one of those things."""
        return (
            why_not_evaluable(now) is not None
            or (entry_of(now), now.spec.prompts) != (self.entry, self.target.spec.prompts)
            or now.rivals(self.cost.model).entries != self.rivals.entries
        )


def why_not_evaluable(target: EvalTarget) -> str | None:
    """Why this skill cannot be evaluated."""
    if hidden_by := claude_code.view(target.skill).hidden_by:
        return f"the model never sees this skill, so there is nothing to measure: {_NEVER_LISTED[hidden_by]}"
    if not target.spec.prompts:
        if target.spec.path:
            return f"{target.spec.path.name} has no trigger prompts. Add some, or let `skilldoctor prompts` draft them"
        return (
            "it has no eval spec. `skilldoctor prompts` starts one from a request of yours (--add) or from a draft "
            "(--save), and --spec names one that is kept elsewhere"
        )
    return None


def entry_of(target: EvalTarget) -> ListingEntry:
    """The skill's line in the listing. A spec may try another name or description than the file's."""
    entry = target.entry or ListingEntry(target.skill.name, "")
    return ListingEntry(target.spec.name or entry.name, target.spec.description or entry.description)


def estimate_triggers(target: EvalTarget) -> Evaluation:
    """Evaluate a skill by the local estimate, at once."""
    request = _request(target, RunContext())
    results = estimate(request.prompts, request.entry, request.rivals.all_entries)
    return Evaluation(target, request.entry, request.rivals, results, RunCost())


def saved_evaluation(target: EvalTarget) -> Evaluation | None:
    """All that a model has shown about this very text among these rivals. Prompts with no run are left out."""
    setup = saved_runs.last_setup(target.skill)
    if setup is None or why_not_evaluable(target):
        return None
    entry, rivals, prompts = entry_of(target), target.rivals(setup.model), target.spec.prompts
    results = saved_runs.load(setup, [rivals.trial(prompt.text, entry, setup.steps, setup.tools) for prompt in prompts])
    per_prompt = tuple(
        count_runs(prompt, entry.name, runs) for prompt, runs in zip(prompts, results, strict=True) if runs
    )
    if not per_prompt:
        return None
    cost = RunCost(setup.backend, setup.model)
    return Evaluation(
        target, entry, rivals, TriggerResults(per_prompt, estimated=False), cost, setup.steps, setup.tools
    )


def thieves_of(target: EvalTarget) -> dict[str, int]:
    """The neighbours that take this skill's prompts, by what a model has shown, or else by the estimate."""
    if why_not_evaluable(target):
        return {}
    known = saved_evaluation(target) or estimate_triggers(target)
    return known.results.thieves({neighbour.name for neighbour in target.neighbours})


def disagreements(evaluations: Sequence[Evaluation]) -> list[tuple[PromptStats, ...]]:
    """For each prompt that fires on one model and is quiet on another, its result on every model."""
    rows = zip(*(each.results.per_prompt for each in evaluations), strict=True)
    return [row for row in rows if {Prediction.FIRES, Prediction.QUIET} <= {stats.answer for stats in row}]


def plan_evaluation(targets: Sequence[EvalTarget], context: RunContext) -> Plan:
    requests = [_request(target, context) for target in targets]
    if not context.has_model:
        return Plan()
    runner = TrialRunner(context)
    trials, cached = runner.unpaid(requests)
    steps = [runner.control_step(requests[0]), step("trials", context.backend, trials)] if trials else []
    return plan(context.backend, steps, cached)


async def evaluate(targets: Sequence[EvalTarget], context: RunContext) -> list[Evaluation | TooManyErrors]:
    """Evaluate skills. Their trials go out together, which lets a backend send them as one batch."""
    requests = [_request(target, context) for target in targets]
    runner = TrialRunner(context)
    for target in targets:
        runner.note_setup(target)
    results = await runner.measure_each(requests, "Measuring")
    return [
        Evaluation(target, request.entry, request.rivals, result, context.cost(), context.steps, context.tools)
        if isinstance(result, TriggerResults)
        else result
        for target, request, result in zip(targets, requests, results, strict=True)
    ]


def _request(target: EvalTarget, context: RunContext) -> TrialRequest:
    if cause := why_not_evaluable(target):
        raise UserError(cause, target.skill.path)
    runs = context.runs_for(target.spec.runs)
    return TrialRequest(entry_of(target), target.rivals(context.model), target.spec.prompts, range(runs))
