"""The keys that measure, and what every key that starts a job needs."""

import asyncio
from pathlib import Path

from skilldoctor.backends.context import RunContext, open_context
from skilldoctor.config import Settings, load_settings
from skilldoctor.diagnose.why import with_probe
from skilldoctor.jobs.evaluating import eval_job
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.actions import selected_status
from skilldoctor.tui.jobs import Run, start
from skilldoctor.tui.screens.main import MainScreen

_NO_MODEL = (
    "The estimate is up to date. Measuring needs a model: an Anthropic API key, or Claude Code signed in. "
    "The m key chooses the backend."
)


async def measure(screen: MainScreen) -> None:
    target, row = selected_target(screen), screen.session.view.row
    if screen.tab == "fix" and row and (row.staged or row.saved):
        from skilldoctor.tui.actions.fixing import measure_candidate

        await measure_candidate(screen)
        return

    async def flow(run: Run) -> None:
        [run.view.last_run] = await run.job(lambda: eval_job([target], context_for(screen, target)))
        if run.view.last_run.results.estimated:
            screen.notify(_NO_MODEL, timeout=8)

    await start(screen, "triggers", "Planning", flow)


async def measure_after_save(screen: MainScreen, budget: float) -> None:
    target, session = selected_target(screen), screen.session

    async def flow(run: Run) -> None:
        context = await asyncio.to_thread(context_for, screen, target, max_cost=budget)
        # Any end but success switches it off, or a failing run would start again at once.
        session.remeasure_budget = None
        if context.has_model:
            [run.view.last_run] = await run.job(lambda: eval_job([target], context), agreed=True)
            session.remeasure_budget = budget - context.backend.budget.charged

    await start(screen, "triggers", "Measuring again", flow, show=False)


async def bench(screen: MainScreen) -> None:
    from skilldoctor.jobs.benching import bench_job

    target = selected_target(screen)
    settings = settings_for(screen, target)

    async def flow(run: Run) -> None:
        run.view.bench = await run.job(lambda: bench_job(target, open_context(settings), settings))

    await start(screen, "bench", "Planning", flow)


async def probe(screen: MainScreen) -> None:
    model = settings_for(screen, selected_status(screen).target).model

    async def flow(run: Run) -> None:
        if explained := run.view.explained:
            run.view.probed = await run.work(lambda _: with_probe(explained.diagnosis, model))

    await start(screen, "listing", "Asking Claude Code", flow)


def selected_target(screen: MainScreen) -> EvalTarget:
    """The selected skill as it is shown, with its kept draft."""
    seen = selected_status(screen)
    if seen.spec_problem:
        raise seen.spec_problem
    return seen.target


async def read_again(screen: MainScreen, path: Path) -> EvalTarget:
    """The skill and its own spec as they are on the disk now, without the draft."""
    workspace = screen.workspace
    return await asyncio.to_thread(lambda: workspace.loader(workspace.settings(path)).open(path))


def settings_for(screen: MainScreen, target: EvalTarget, **flags: object) -> Settings:
    given = screen.workspace.flags
    return load_settings(target.skill.path, given | {"model": given.get("model") or target.spec.model} | flags)


def context_for(screen: MainScreen, target: EvalTarget, **flags: object) -> RunContext:
    return open_context(settings_for(screen, target, **flags))
