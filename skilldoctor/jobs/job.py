"""Work that may call a model. The app and the commands both see its plan first, and then run it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan
from skilldoctor.repair.result import RepairResult, RepairStopped
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.drafting.model_drafter import NoDraft
from skilldoctor.triggers.runner import TooManyErrors
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.cancellation import cancelled_when
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress, ProgressListener, ignore_progress

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Work that can say what it would cost before it runs."""

    context: RunContext
    plan: Callable[[], Plan]
    work: Callable[[], Awaitable[Result]]

    async def run(self, listen: ProgressListener = ignore_progress) -> Result:
        backends = {self.context.backend, self.context.writer}
        for backend in backends:
            backend.listen = listen
        # Ctrl-C cancels the task, and a job without a model has no `await` at which to notice.
        task = None if self.context.has_model else asyncio.current_task()
        try:
            with cancelled_when(lambda: task and task.cancelling()):
                return await self.work()
        finally:
            for backend in backends:
                await backend.close()


@dataclass(frozen=True)
class Skipped:
    """One skill of several, for which the work could not be done."""

    skill: Skill
    error: UserError
    so_far: RepairResult | None = None
    """What a repair had found before it was stopped."""


async def in_turn(
    targets: Sequence[EvalTarget], context: RunContext, doing: str, work: Callable[[EvalTarget], Awaitable[Result]]
) -> list[Result | Skipped]:
    """Work on one skill after another, under one budget."""
    results: list[Result | Skipped] = []
    for number, target in enumerate(targets):
        context.listen(Progress(f"{doing} {target.skill.name}", number, len(targets)))
        try:
            results.append(await work(target))
        except UserError as raised:
            error, so_far = (raised.error, raised.repair) if isinstance(raised, RepairStopped) else (raised, None)
            results.append(Skipped(target.skill, error, so_far))
            context.listen(Progress(f"{target.skill.name}: {error.cause}", milestone=True))
            # An error of the backend's or the budget's names no file, and the rest would meet it too.
            if error.file is None and not isinstance(error, TooManyErrors | NoDraft):
                return [*results, *(Skipped(rest.skill, error) for rest in targets[number + 1 :])]
    return results
