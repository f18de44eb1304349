"""One job at a time, in the background: its plan, the user's leave, its progress and its end."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from rich.console import RenderableType
from textual.screen import Screen

from skilldoctor.report.terminal import parts
from skilldoctor.tui.screens.dialogs import Confirm
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.session import Running, View
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Listener, Progress
from skilldoctor.util.threads import run_in_thread

if TYPE_CHECKING:
    from skilldoctor.jobs.job import Job

Result = TypeVar("Result")


class Run:
    """A running job's hold on the screen."""

    def __init__(self, screen: MainScreen, view: View, running: Running) -> None:
        self.screen, self.view, self._running = screen, view, running
        self._loop = asyncio.get_running_loop()

    async def ask(self, title: str, body: RenderableType, yes: str) -> None:
        if not await self.answer(Confirm(title, body, yes)):
            raise asyncio.CancelledError

    async def ask_plainly(self, title: str, question: str) -> None:
        await self.ask(title, parts.line(question), "Go on")

    async def pause_on(self, tab: str) -> None:
        """Show a tab until the user goes on, and then the job's own again."""
        self._running.go_on = asyncio.Event()
        self.screen.select(self.view.path)
        await self.screen.action_open_tab(tab)
        await self._running.go_on.wait()
        self._running.go_on = None
        self.screen.select(self.view.path)
        await self.screen.action_open_tab(self._running.tab)

    async def answer(self, dialog: Screen[Result | None]) -> Result:
        """No answer ends the job."""
        if (answer := await self.screen.app.push_screen_wait(dialog)) is not None:
            return answer
        raise asyncio.CancelledError

    async def job(self, make: Callable[[], "Job[Result]"], *, agreed: bool = False) -> Result:
        """No money is spent without a confirmed plan. `agreed` is for a budget that was confirmed before."""
        job = await asyncio.to_thread(make)
        plan = await asyncio.to_thread(job.plan)
        if plan.calls and not agreed:
            await self.ask("This calls a model", parts.plan(plan), "Run it")
        try:
            return await self.work(job.run)
        finally:
            session, cost = self.screen.session, job.context.cost()
            session.spent += cost.charged
            session.spent_is_exact &= cost.usage.cost_usd is not None

    async def work(self, start: Callable[[Listener], Awaitable[Result]]) -> Result:
        return await run_in_thread(lambda: start(self._listen))

    def _listen(self, progress: Progress) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._show, progress)

    def _show(self, progress: Progress) -> None:
        if not self.screen.is_attached:
            return
        if progress.milestone:
            self.view.news[self._running.tab].append(progress.doing)
            self.screen.redraw()
        else:
            self._running.progress = progress
            self.screen.redraw_progress()


async def start(
    screen: MainScreen, tab: str, doing: str, flow: Callable[[Run], Awaitable[None]], *, show: bool = True
) -> None:
    session, view = screen.session, screen.session.view
    if session.running:
        raise UserError("another job is running. Escape cancels it")
    running = session.running = Running(tab, view.path, Progress(doing))
    view.news[tab] = []
    view.failures.pop(tab, None)

    async def guarded() -> None:
        try:
            await flow(Run(screen, view, running))
        except asyncio.CancelledError:
            screen.notify("Cancelled.", timeout=2)
        except Exception as error:  # Whatever a job meets, the app stays open.
            view.failures[tab] = str(error) if isinstance(error, UserError) else f"skilldoctor itself failed: {error!r}"
            if (screen.tab, session.selected) != (tab, view.path):
                screen.complain(view.failures[tab])
        finally:
            session.running, view.outdated = None, True
            screen.workspace.refresh(view.path)
            if screen.is_attached:
                screen.redraw()

    if show:
        await screen.action_open_tab(tab)
    screen.run_worker(guarded(), group="job")
    screen.redraw()
