"""`eval` as a job."""

from collections.abc import Sequence

from skilldoctor.backends.context import Meter
from skilldoctor.jobs.job import Job, Skipped
from skilldoctor.triggers.evaluation import Evaluation, evaluate, plan_evaluation
from skilldoctor.triggers.summary import record
from skilldoctor.triggers.target import Subject


def eval_job(subjects: Sequence[Subject], meter: Meter) -> Job[list[Evaluation]]:
    """Fails if any of them cannot be measured."""
    many = eval_many_job(subjects, meter)

    async def work() -> list[Evaluation]:
        evaluations = []
        for result in await many.work():
            if isinstance(result, Skipped):
                raise result.error
            evaluations.append(result)
        return evaluations

    return Job(meter, many.plan, work)


def eval_many_job(subjects: Sequence[Subject], meter: Meter) -> Job[list[Evaluation | Skipped]]:
    async def work() -> list[Evaluation | Skipped]:
        results = await evaluate(subjects, meter)
        record([result for result in results if isinstance(result, Evaluation)])
        return [
            result if isinstance(result, Evaluation) else Skipped(subject.skill, result)
            for subject, result in zip(subjects, results, strict=True)
        ]

    return Job(meter, lambda: plan_evaluation(subjects, meter), work)
