"""The keys that run the skill on a model or a host: measure, bench and probe."""

import asyncio

from skilldoctor.backends.context import open_context
from skilldoctor.diagnose.why import with_probe
from skilldoctor.jobs.benching import bench_job
from skilldoctor.jobs.evaluating import eval_job
from skilldoctor.jobs.fixing import remeasure_job
from skilldoctor.report.terminal.parts import line, money
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.actions.base import JobRunner, context_for, job_action, selected_status, settings_for, start_job
from skilldoctor.tui.screens.dialogs import ConfirmDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError

_NO_MODEL = (
    "The estimate is up to date. Measuring needs a model: an Anthropic API key, or Claude Code signed in. "
    "The m key chooses the backend."
)


async def measure(screen: MainScreen) -> None:
    """Measure the selected candidate on the Fix tab, and anywhere else the skill as it is."""
    row = screen.session.view.row if screen.tab == "fix" else None
    await (_measure_candidate if row and (row.staged or row.saved) else _measure_skill)(screen)


@job_action("triggers", "Planning")
async def _measure_skill(run: JobRunner, target: EvalTarget) -> None:
    [run.view.last_run] = await run.job(lambda: eval_job([target], context_for(run.screen, target)))
    if run.view.last_run.results.estimated:
        run.screen.notify(_NO_MODEL, timeout=8)


@job_action("fix", "Measuring the candidate")
async def _measure_candidate(run: JobRunner, target: EvalTarget) -> None:
    row = run.view.row
    description = row.description if row and not row.staged else None
    run.view.done = run.view.repair = None
    await run.job(lambda: remeasure_job(target, context_for(run.screen, target), description))


async def remeasure_on_save(screen: MainScreen) -> None:
    """Switch measuring after each save on or off."""
    session = screen.session
    if session.remeasure_budget is not None:
        session.remeasure_budget = None
        screen.notify("Saves are no longer measured.")
        return
    if session.backend == "local":
        raise UserError("the local estimate follows every save already. The m key chooses a model")
    budget = screen.workspace.settings(session.view.path).max_cost
    question = (
        f"Whenever a save makes a measurement stale, it is run again on {session.backend} without asking, "
        f"until {money(budget)} is spent in all."
    )

    def answered(yes: bool | None) -> None:
        session.remeasure_budget = budget if yes else None

    await screen.app.push_screen(ConfirmDialog("Measure on each save?", line(question), "Switch on"), answered)


async def measure_after_save(screen: MainScreen) -> None:
    """Measure the prompts that a save has left unmeasured, if the user has agreed to that, from what is left."""
    session, view = screen.session, screen.session.view
    budget, status = session.remeasure_budget, view.status
    if budget is None or status is None or view.problem or session.running or view.was_just_measured:
        return
    if not (status.estimate and status.was_measured and (status.measured is None or status.measured.unmeasured)):
        return
    target = status.target

    async def flow(run: JobRunner) -> None:
        context = await asyncio.to_thread(context_for, screen, target, max_cost=budget)
        # Any end but success switches it off, or a failing run would start again at once.
        session.remeasure_budget = None
        if context.has_model:
            [run.view.last_run] = await run.job(lambda: eval_job([target], context), agreed=True)
            session.remeasure_budget = budget - context.backend.budget.charged

    await start_job(screen, "triggers", "Measuring again", flow, show=False)


@job_action("bench", "Planning")
async def bench(run: JobRunner, target: EvalTarget) -> None:
    settings = settings_for(run.screen, target)
    run.view.bench = await run.job(lambda: bench_job(target, open_context(settings), settings))


async def probe(screen: MainScreen) -> None:
    """Ask the installed Claude Code what it really lists."""
    model = settings_for(screen, selected_status(screen).target).model

    async def flow(run: JobRunner) -> None:
        if explained := run.view.explained:
            run.view.probed = await run.work(lambda _: with_probe(explained.diagnosis, model))

    await start_job(screen, "listing", "Asking Claude Code", flow)
