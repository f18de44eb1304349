"""`fix` and `trim` as jobs."""

from collections.abc import Sequence

from skilldoctor.backends.context import Meter
from skilldoctor.config import Settings
from skilldoctor.jobs.job import Job, Skipped, in_turn
from skilldoctor.repair import loop
from skilldoctor.repair.result import Repair
from skilldoctor.repair.search import Options
from skilldoctor.triggers.target import Subject
from skilldoctor.util.progress import Progress


def fix_job(subject: Subject, meter: Meter, options: Options) -> Job[Repair]:
    repairer = loop.Repairer(subject, meter, options)
    return Job(meter, repairer.plan, repairer.run)


def fix_many_job(subjects: Sequence[Subject], meter: Meter, options: Options) -> Job[list[Repair | Skipped]]:
    """What is staged stays staged when a later skill fails."""

    async def repair(subject: Subject) -> Repair:
        result = await loop.Repairer(subject, meter, options).run()
        meter.listen(Progress(f"{subject.skill.name}: {result.outcome.verdict}", milestone=True))
        return result

    return Job(
        meter,
        lambda: loop.plan_repairs(subjects, meter, options),
        lambda: in_turn(subjects, meter, "Repairing", repair),
    )


def remeasure_job(subject: Subject, meter: Meter, description: str | None = None) -> Job[Repair]:
    return Job(meter, lambda: loop.plan_remeasure(subject, meter), lambda: loop.remeasure(subject, meter, description))


def trim_job(
    subject: Subject, meter: Meter, settings: Settings, *, replace: bool = False, steps: int | None = None
) -> Job[Repair]:
    from skilldoctor.repair.trim.trimming import Trimmer

    trimmer = Trimmer(subject, meter, settings.allow_tools, replace, steps)
    return Job(meter, trimmer.plan, trimmer.run)
