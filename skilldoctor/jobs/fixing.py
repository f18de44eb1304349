"""`fix` and `trim` as jobs."""

from collections.abc import Sequence

from skilldoctor.backends.context import RunContext
from skilldoctor.config import Settings
from skilldoctor.jobs.job import Job, Skipped, in_turn
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.repairer import Repairer, plan_remeasure, plan_repairs, remeasure
from skilldoctor.repair.result import RepairResult
from skilldoctor.repair.trim.trimming import Trimmer
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.progress import Progress


def fix_job(target: EvalTarget, context: RunContext, options: RepairOptions) -> Job[RepairResult]:
    repairer = Repairer(target, context, options)
    return Job(context, repairer.plan, repairer.run)


def fix_many_job(
    targets: Sequence[EvalTarget], context: RunContext, options: RepairOptions
) -> Job[list[RepairResult | Skipped]]:
    """The job of repairing many skills. What is staged stays staged when a later skill fails."""

    async def repair(target: EvalTarget) -> RepairResult:
        result = await Repairer(target, context, options).run()
        context.listen(Progress(f"{target.skill.name}: {result.outcome.verdict}", milestone=True))
        return result

    return Job(
        context,
        lambda: plan_repairs(targets, context, options),
        lambda: in_turn(targets, context, "Repairing", repair),
    )


def remeasure_job(target: EvalTarget, context: RunContext, description: str | None = None) -> Job[RepairResult]:
    return Job(
        context,
        lambda: plan_remeasure(target, context),
        lambda: remeasure(target, context, description),
    )


def trim_job(
    target: EvalTarget, context: RunContext, settings: Settings, *, replace: bool = False, steps: int | None = None
) -> Job[RepairResult]:
    trimmer = Trimmer(target, context, settings.allow_tools, replace, steps)
    return Job(context, trimmer.plan, trimmer.run)
