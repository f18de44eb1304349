"""`eval` as a job."""

from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, as_one, plan
from skilldoctor.jobs.job import Job, Skipped
from skilldoctor.triggers.evaluation import Evaluation, evaluate, plan_evaluation
from skilldoctor.triggers.summary import save_summaries
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError


def eval_job(targets: Sequence[EvalTarget], context: RunContext) -> Job[list[Evaluation]]:
    """The job of evaluating these texts. It fails if any of them cannot be measured."""
    many = eval_many_job(targets, context)

    async def work() -> list[Evaluation]:
        evaluations = []
        for result in await many.work():
            if isinstance(result, Skipped):
                raise result.error
            evaluations.append(result)
        return evaluations

    return Job(context, many.plan, work)


def eval_many_job(targets: Sequence[EvalTarget], context: RunContext) -> Job[list[Evaluation | Skipped]]:
    """The job of evaluating many skills, which skips those that cannot be measured."""

    async def work() -> list[Evaluation | Skipped]:
        results = await evaluate(targets, context)
        save_summaries([result for result in results if isinstance(result, Evaluation)])
        return [
            result if isinstance(result, Evaluation) else Skipped(target.skill, result)
            for target, result in zip(targets, results, strict=True)
        ]

    return Job(context, lambda: plan_evaluation(targets, context), work)


def compare_job(target: EvalTarget, contexts: Sequence[RunContext]) -> Job[list[Evaluation]]:
    """The job of putting the same prompts to several models, under the first one's budget."""
    first, *others = contexts
    if not first.has_model:
        raise UserError("--compare-model needs a model, and the local backend has none. Choose another --backend")

    def planned() -> Plan:
        plans = [plan_evaluation([target], context) for context in contexts]
        steps = [as_one(f"a control and trials on {each.model}", each.steps) for each in plans]
        return plan(first.backend, steps, sum(each.cached for each in plans))

    async def work() -> list[Evaluation]:
        results = []
        # The first model goes last, since reports and the app show a skill's last run.
        for context in (*others, first):
            results += await eval_job([target], context).run(first.backend.listen)
        *compared, own = results
        return [own, *compared]

    return Job(first, planned, work)
