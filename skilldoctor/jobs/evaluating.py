"""`eval` as a job."""

from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.jobs.job import Job, Skipped
from skilldoctor.triggers.evaluation import Evaluation, evaluate, plan_evaluation
from skilldoctor.triggers.summary import save_summaries
from skilldoctor.triggers.target import EvalTarget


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
