"""The keys that measure, and what every key that starts a job needs."""

import asyncio
from pathlib import Path

from skilldoctor.backends.context import Meter, open_meter
from skilldoctor.config import Settings, load_settings
from skilldoctor.diagnose.why import with_probe
from skilldoctor.jobs.evaluating import eval_job
from skilldoctor.triggers.target import Subject
from skilldoctor.tui.actions import examined
from skilldoctor.tui.jobs import Run, start
from skilldoctor.tui.screens.main import MainScreen

_NO_MODEL = (
    "The estimate is up to date. Measuring needs a model: an Anthropic API key, or Claude Code signed in. "
    "The m key chooses the backend."
)


async def measure(screen: MainScreen) -> None:
    subject, row = subject_of(screen), screen.session.view.row
    if screen.tab == "fix" and row and (row.staged or row.saved):
        from skilldoctor.tui.actions.fixing import measure_candidate

        await measure_candidate(screen)
        return

    async def flow(run: Run) -> None:
        [run.view.last_run] = await run.job(lambda: eval_job([subject], meter_for(screen, subject)))
        if run.view.last_run.measurement.estimated:
            screen.notify(_NO_MODEL, timeout=8)

    await start(screen, "triggers", "Planning", flow)


async def measure_after_save(screen: MainScreen, budget: float) -> None:
    subject, session = subject_of(screen), screen.session

    async def flow(run: Run) -> None:
        meter = await asyncio.to_thread(meter_for, screen, subject, max_cost=budget)
        # Any end but success switches it off, or a failing run would start again at once.
        session.remeasure_budget = None
        if meter.has_model:
            [run.view.last_run] = await run.job(lambda: eval_job([subject], meter), agreed=True)
            session.remeasure_budget = budget - meter.backend.budget.charged

    await start(screen, "triggers", "Measuring again", flow, show=False)


async def bench(screen: MainScreen) -> None:
    from skilldoctor.jobs.benching import bench_job

    subject = subject_of(screen)
    settings = settings_for(screen, subject)

    async def flow(run: Run) -> None:
        run.view.bench = await run.job(lambda: bench_job(subject, open_meter(settings), settings))

    await start(screen, "bench", "Planning", flow)


async def probe(screen: MainScreen) -> None:
    model = settings_for(screen, examined(screen).subject).model

    async def flow(run: Run) -> None:
        if explained := run.view.explained:
            run.view.probed = await run.work(lambda _: with_probe(explained.diagnosis, model))

    await start(screen, "listing", "Asking Claude Code", flow)


def subject_of(screen: MainScreen) -> Subject:
    """The selected skill as it is shown, with its kept draft."""
    seen = examined(screen)
    if seen.spec_problem:
        raise seen.spec_problem
    return seen.subject


async def read_again(screen: MainScreen, path: Path) -> Subject:
    """The skill and its own spec as they are on the disk now, without the draft."""
    workspace = screen.workspace
    return await asyncio.to_thread(lambda: workspace.opener(workspace.settings(path)).open(path))


def settings_for(screen: MainScreen, subject: Subject, **flags: object) -> Settings:
    given = screen.workspace.flags
    return load_settings(subject.skill.path, given | {"model": given.get("model") or subject.spec.model} | flags)


def meter_for(screen: MainScreen, subject: Subject, **flags: object) -> Meter:
    return open_meter(settings_for(screen, subject, **flags))
