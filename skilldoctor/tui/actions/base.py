"""What the actions share: the selected skill, and one job at a time in the background, from its plan to its end."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import RenderableType
from textual.screen import Screen

from skilldoctor.backends.context import RunContext, open_context
from skilldoctor.config import Settings, load_settings
from skilldoctor.jobs.job import Job
from skilldoctor.proposals.accepting import AppliedChange
from skilldoctor.report.terminal import parts
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.screens.dialogs import ConfirmDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.session import RunningJob, SkillViewModel
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress, ProgressListener
from skilldoctor.util.threads import run_in_thread
from skilldoctor.workspace.status import SkillStatus

Result = TypeVar("Result")
Action = Callable[[MainScreen], Awaitable[None]]


class JobRunner:
    """What a running job uses to ask the user, to call a model and to show its progress."""

    def __init__(self, screen: MainScreen, view: SkillViewModel, running: RunningJob) -> None:
        self.screen, self.view, self._running = screen, view, running
        self._loop = asyncio.get_running_loop()

    async def confirm(self, title: str, body: RenderableType, yes: str = "Go on") -> None:
        """Ask for a yes. A no cancels the job."""
        if not await self.answer(ConfirmDialog(title, parts.line(body) if isinstance(body, str) else body, yes)):
            raise asyncio.CancelledError

    async def pause_on(self, tab: str) -> None:
        """Show a tab until the user goes on, and then the job's own again."""
        self._running.resume, self._running.waiting_on = asyncio.Event(), tab
        self.screen.select(self.view.path)
        await self.screen.action_open_tab(tab)
        await self._running.resume.wait()
        self._running.resume = None
        self.screen.select(self.view.path)
        await self.screen.action_open_tab(self._running.tab)

    async def ask(self, dialog: Screen[Result | None]) -> Result | None:
        """Open a dialog and wait for its answer, which is None if the user closes it."""
        if not self.screen.app.is_running:
            raise asyncio.CancelledError
        # `push_screen_wait` would run the app's own pending work in this job, and a cancel would then kill a screen.
        return await asyncio.shield(self.screen.app.push_screen(dialog, wait_for_dismiss=True))

    async def answer(self, dialog: Screen[Result | None]) -> Result:
        """As `ask`, but no answer cancels the job."""
        if (answer := await self.ask(dialog)) is not None:
            return answer
        raise asyncio.CancelledError

    async def job(self, make: Callable[[], Job[Result]], *, agreed: bool = False) -> Result:
        """Plan a job, have the plan confirmed, and run it. `agreed` is for a budget that was confirmed before."""
        job = await asyncio.to_thread(make)
        plan = await asyncio.to_thread(job.plan)
        if plan.calls and not agreed:
            await self.confirm("This calls a model", parts.plan(plan), "Run it")
        try:
            return await self.work(job.run)
        finally:
            session, cost = self.screen.session, job.context.cost()
            session.spent += cost.charged
            session.spent_is_exact &= cost.usage.cost_usd is not None

    async def work(self, start: Callable[[ProgressListener], Awaitable[Result]]) -> Result:
        """Run something on a thread of its own, and show its progress."""
        return await run_in_thread(lambda: start(self.listen))

    def listen(self, progress: Progress) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._show, progress)

    def _show(self, progress: Progress) -> None:
        if not self.screen.is_attached:
            return
        if progress.milestone:
            self.view.job_log[self._running.tab].append(progress.doing)
            self.screen.redraw()
        else:
            self._running.progress = progress
            self.screen.redraw_progress()


async def start_job(
    screen: MainScreen, tab: str, doing: str, flow: Callable[[JobRunner], Awaitable[None]], *, show: bool = True
) -> None:
    """Run `flow` in the background. Its progress and any failure are shown on `tab`."""
    session, view = screen.session, screen.session.view
    if session.running:
        raise UserError("another job is running. Escape cancels it")
    running = session.running = RunningJob(tab, view.path, Progress(doing))
    view.job_log[tab] = []
    view.failures.pop(tab, None)

    async def guarded() -> None:
        try:
            await flow(JobRunner(screen, view, running))
        except asyncio.CancelledError:
            screen.notify("Cancelled.", timeout=2)
        except Exception as error:  # Whatever a job meets, the app stays open.
            view.failures[tab] = str(error) if isinstance(error, UserError) else f"skilldoctor itself failed: {error!r}"
            if (screen.tab, session.selected) != (tab, view.path):
                screen.show_error(view.failures[tab])
        finally:
            session.running = None
            view.mark_changed()
            screen.workspace.refresh(view.path)
            if screen.is_attached:
                screen.redraw()

    if show:
        await screen.action_open_tab(tab)
    screen.run_worker(guarded(), group="job")
    screen.redraw()
    await asyncio.sleep(0)  # A job that is cancelled before its first step would never clear `running`.


def job_action(tab: str, doing: str) -> Callable[[Callable[[JobRunner, EvalTarget], Awaitable[None]]], Action]:
    """Make an action that starts the decorated function as a job on the selected skill."""

    def decorate(flow: Callable[[JobRunner, EvalTarget], Awaitable[None]]) -> Action:
        @functools.wraps(flow)
        async def action(screen: MainScreen) -> None:
            target = selected_target(screen)
            await start_job(screen, tab, doing, lambda run: flow(run, target))

        return action

    return decorate


def selected_status(screen: MainScreen) -> SkillStatus:
    """The status of the selected skill. It raises the reason if there is none."""
    view = screen.session.view
    if problem := screen.session.problem or view.problem:
        raise problem
    if view.status is None:
        raise UserError("the skill is still being read. Try again in a moment")
    return view.status


def selected_target(screen: MainScreen) -> EvalTarget:
    """The selected skill as it is shown, with its saved draft."""
    status = selected_status(screen)
    if status.spec_problem:
        raise status.spec_problem
    return status.target


async def reload_target(screen: MainScreen, path: Path) -> EvalTarget:
    """The skill and its own spec as they are on the disk now, without the draft."""
    workspace = screen.workspace
    return await asyncio.to_thread(lambda: workspace.loader(workspace.settings(path)).open(path))


def refresh_affected(screen: MainScreen, applied: Sequence[AppliedChange]) -> None:
    """Have every skill that these changes can affect read again."""
    shared = any(each.restored for each in applied)  # A fix may have been to a manifest, which others share.
    screen.workspace.refresh(*(screen.session.paths if shared else (each.skill.path for each in applied)))


def summary_of(applied: Sequence[AppliedChange]) -> str:
    return " ".join(each.summary for each in applied if each.summary)


def settings_for(screen: MainScreen, target: EvalTarget, **flags: object) -> Settings:
    return load_settings(target.skill.path, screen.workspace.flags | flags, target.spec.model)


def context_for(screen: MainScreen, target: EvalTarget, **flags: object) -> RunContext:
    return open_context(settings_for(screen, target, **flags))
