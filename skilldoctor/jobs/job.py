"""Work that may call a model. The app and the commands both see its plan first, and then run it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skilldoctor.backends.context import Meter
from skilldoctor.backends.plan import Plan
from skilldoctor.repair.result import Repair, Stopped
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.drafting.modelled import NoDraft
from skilldoctor.triggers.runner import TooManyErrors
from skilldoctor.triggers.target import Subject
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Listener, Progress, unheard

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Work that can say what it would cost before it runs."""

    meter: Meter
    plan: Callable[[], Plan]
    work: Callable[[], Awaitable[Result]]

    async def run(self, listen: Listener = unheard) -> Result:
        self.meter.backend.listen = listen
        try:
            return await self.work()
        finally:
            await self.meter.backend.close()


@dataclass(frozen=True)
class Skipped:
    """One skill of several, for which the work could not be done."""

    skill: Skill
    error: UserError
    so_far: Repair | None = None
    """What a repair had found before it was stopped."""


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
