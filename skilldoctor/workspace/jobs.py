"""Work that may call a model. The app and the commands both see its plan first, and then run it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skilldoctor.backends.choice import BACKENDS, Choice, open_backend
from skilldoctor.errors import UserError
from skilldoctor.evals.meter import Meter, TooManyErrors
from skilldoctor.evals.plan import Plan, plan, step
from skilldoctor.evals.specs import Spec
from skilldoctor.evals.subject import Subject
from skilldoctor.evals.trigger import Evaluation, evaluate, plan_evaluation
from skilldoctor.progress import Listener, Progress, unheard
from skilldoctor.repair import loop
from skilldoctor.repair.loop import Repair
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


def fix_job(subject: Subject, meter: Meter, rounds: int = loop.DEFAULT_ROUNDS, *, replace: bool = False) -> Job[Repair]:
    return Job(
        meter,
        lambda: loop.plan_repair(subject, meter, rounds, replace_own=replace),
        lambda: loop.repair(subject, meter, rounds, replace_own=replace),
    )


def fix_many_job(
    subjects: Sequence[Subject], meter: Meter, rounds: int = loop.DEFAULT_ROUNDS, *, replace: bool = False
) -> Job[list[Repair | Skipped]]:
    """One after another, under one budget. What is staged stays staged when a later skill fails."""

    async def work() -> list[Repair | Skipped]:
        results: list[Repair | Skipped] = []
        for number, subject in enumerate(subjects):
            meter.listen(Progress(f"Repairing {subject.skill.name}", number, len(subjects)))
            try:
                result = await loop.repair(subject, meter, rounds, replace_own=replace)
            except UserError as error:
                results.append(Skipped(subject.skill, error))
                meter.listen(Progress(f"{subject.skill.name}: {error.cause}", milestone=True))
                # An error of the backend's or the budget's names no file, and the rest would meet it too.
                if error.file is None and not isinstance(error, TooManyErrors):
                    return [*results, *(Skipped(rest.skill, error) for rest in subjects[number + 1 :])]
            else:
                results.append(result)
                meter.listen(Progress(f"{subject.skill.name}: {result.outcome.verdict}", milestone=True))
        return results

    return Job(meter, lambda: loop.plan_repairs(subjects, meter, rounds, replace_own=replace), work)


def remeasure_job(subject: Subject, meter: Meter) -> Job[Repair]:
    return Job(meter, lambda: loop.plan_remeasure(subject, meter), lambda: loop.remeasure(subject, meter))


def draft_job(subject: Subject, meter: Meter) -> Job[Spec]:
    from skilldoctor.evals import drafting

    skill, neighbours, backend = subject.skill, subject.neighbours, meter.backend

    def planned() -> Plan:
        if backend is None:
            return Plan()
        return plan(backend, [step("drafting prompts", backend, [drafting.drafting_question(skill, neighbours)])])

    async def work() -> Spec:
        if backend is None:
            return drafting.draft_offline(skill, neighbours)
        meter.listen(Progress("Drafting prompts"))
        return await drafting.draft_with_model(skill, neighbours, backend)

    return Job(meter, planned, work)
