"""Work that may call a model. The app and the commands both see its plan first, and then run it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skilldoctor.backends.choice import BACKENDS, Choice, open_backend
from skilldoctor.errors import UserError
from skilldoctor.evals.drafting.modelled import NoDraft
from skilldoctor.evals.meter import Meter, TooManyErrors
from skilldoctor.evals.plan import Plan
from skilldoctor.evals.subject import Subject
from skilldoctor.evals.trigger import Evaluation, evaluate, plan_evaluation
from skilldoctor.progress import Listener, Progress, unheard
from skilldoctor.repair import loop
from skilldoctor.repair.outcome import Repair
from skilldoctor.repair.result import Stopped
from skilldoctor.repair.search import Options
from skilldoctor.skill.snapshot import Skill
from skilldoctor.workspace import measurements
from skilldoctor.workspace.settings import Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    meter: Meter
    plan: Callable[[], Plan]
    work: Callable[[], Awaitable[Result]]

    async def run(self, listen: Listener = unheard) -> Result:
        self.meter.listen = listen
        try:
            return await self.work()
        finally:
            if self.meter.backend:
                await self.meter.backend.close()


@dataclass(frozen=True)
class Skipped:
    """One skill of several, for which the work could not be done."""

    skill: Skill
    error: UserError
    so_far: Repair | None = None
    """What a repair had found before it was stopped."""


def open_meter(settings: Settings, *, steps: int = 1, cache: bool = True, batch: bool = False) -> Meter:
    if settings.backend not in BACKENDS:
        raise UserError(f"there is no backend named {settings.backend}. Choose from: {', '.join(BACKENDS)}")
    choice = Choice(settings.backend, settings.model, settings.provider, batch, settings.max_cost, settings.max_calls)
    meter = Meter(None, settings.runs, steps, cache, model_asked=settings.model)
    meter.backend = open_backend(choice, lambda progress: meter.listen(progress))
    return meter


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
        measurements.record([result for result in results if isinstance(result, Evaluation)])
        return [
            result if isinstance(result, Evaluation) else Skipped(subject.skill, result)
            for subject, result in zip(subjects, results, strict=True)
        ]

    return Job(meter, lambda: plan_evaluation(subjects, meter), work)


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


async def in_turn(
    subjects: Sequence[Subject], meter: Meter, doing: str, work: Callable[[Subject], Awaitable[Result]]
) -> list[Result | Skipped]:
    """Work on one skill after another, under one budget."""
    results: list[Result | Skipped] = []
    for number, subject in enumerate(subjects):
        meter.listen(Progress(f"{doing} {subject.skill.name}", number, len(subjects)))
        try:
            results.append(await work(subject))
        except UserError as raised:
            error, so_far = (raised.error, raised.repair) if isinstance(raised, Stopped) else (raised, None)
            results.append(Skipped(subject.skill, error, so_far))
            meter.listen(Progress(f"{subject.skill.name}: {error.cause}", milestone=True))
            # An error of the backend's or the budget's names no file, and the rest would meet it too.
            if error.file is None and not isinstance(error, TooManyErrors | NoDraft):
                return [*results, *(Skipped(rest.skill, error) for rest in subjects[number + 1 :])]
    return results
