"""The keys that start a job."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.evals.meter import Meter
from skilldoctor.evals.subject import Subject
from skilldoctor.paths import brief
from skilldoctor.repair.loop import Repair
from skilldoctor.repair.why import with_probe
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import line
from skilldoctor.text import in_words, plural
from skilldoctor.tui.actions import examined
from skilldoctor.tui.jobs import Run, start
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.workspace import drafts, jobs
from skilldoctor.workspace.jobs import Job
from skilldoctor.workspace.settings import Settings, load_settings

_NO_MODEL = (
    "The estimate is up to date. Measuring needs a model: an Anthropic API key, or Claude Code signed in. "
    "The m key chooses the backend."
)


async def measure(screen: MainScreen) -> None:
    subject = _subject(screen)
    if screen.tab == "fix" and screen.session.view.preview:
        await _stage(
            screen, "Measuring the proposal", lambda _: jobs.remeasure_job(subject, _meter(screen, subject)), asks=False
        )
        return

    async def flow(run: Run) -> None:
        [result] = await run.job(lambda: jobs.eval_job([subject], _meter(screen, subject)))
        if result.measurement.estimated:
            screen.notify(_NO_MODEL, timeout=8)
        else:
            run.view.measured = result

    await start(screen, "triggers", "Planning", flow)


async def measure_after_save(screen: MainScreen, budget: float) -> None:
    subject, session = _subject(screen), screen.session

    async def flow(run: Run) -> None:
        meter = await asyncio.to_thread(_meter, screen, subject, max_cost=budget)
        # Any end but success switches it off, or a failing run would start again at once.
        session.remeasure_budget = None
        if meter.backend:
            [run.view.measured] = await run.job(lambda: jobs.eval_job([subject], meter), agreed=True)
            session.remeasure_budget = budget - meter.backend.budget.charged

    await start(screen, "triggers", "Measuring again", flow, show=False)


async def fix(screen: MainScreen) -> None:
    subject = examined(screen).subject if examined(screen).mendable else _subject(screen)
    await _stage(screen, "Diagnosing", lambda own: jobs.fix_job(subject, _meter(screen, subject), replace=own))


async def fix_many(screen: MainScreen, paths: Sequence[Path]) -> None:
    def make() -> Job[list[Repair | jobs.Skipped]]:
        settings = screen.workspace.settings(screen.workspace.roots[0])
        subjects, opener = [], screen.workspace.opener(settings)
        for path in paths:
            screen.session.view_of(path).failures.pop("fix", None)
            try:
                subjects.append(opener.open(path))
            except UserError as error:
                screen.session.view_of(path).failures["fix"] = str(error)
        return jobs.fix_many_job(subjects, jobs.open_meter(settings))

    async def flow(run: Run) -> None:
        try:
            results = await run.job(make)
        finally:
            screen.workspace.refresh(*paths)
        for result in results:
            view = screen.session.view_of(result.skill.path)
            if isinstance(result, Repair):
                view.repair, view.done = result, None
            else:
                view.failures["fix"] = str(result.error)
        staged = [result.skill.path for result in results if isinstance(result, Repair) and result.staged]
        failed = [path.name for path in paths if "fix" in screen.session.view_of(path).failures]
        said = f"Staged {plural(len(staged), 'proposal')} for {plural(len(paths), 'skill')}."
        said += f" Could not repair {in_words(failed)}." if failed else ""
        screen.notify(safe(said), markup=False)
        # With nothing staged, the first skill's verdict says why.
        screen.select((staged or paths)[0])

    await start(screen, "fix", f"Planning for {plural(len(paths), 'skill')}", flow)


async def trim(screen: MainScreen) -> None:
    from skilldoctor.workspace.benching import trim_job

    subject = _subject(screen)
    settings = _settings(screen, subject)
    await _stage(screen, "Trimming", lambda own: trim_job(subject, jobs.open_meter(settings), settings, replace=own))


async def bench(screen: MainScreen) -> None:
    from skilldoctor.workspace.benching import bench_job

    subject = _subject(screen)
    settings = _settings(screen, subject)

    async def flow(run: Run) -> None:
        run.view.bench = await run.job(lambda: bench_job(subject, jobs.open_meter(settings), settings))

    await start(screen, "bench", "Planning", flow)


async def draft(screen: MainScreen) -> None:
    subject = _subject(screen)
    path = drafts.draft_path(subject.skill)
    if subject.spec.prompts:
        raise UserError("this skill has prompts already. The n key adds more")

    async def flow(run: Run) -> None:
        meter = await asyncio.to_thread(_meter, screen, subject)
        spec = await run.job(lambda: jobs.draft_job(subject, meter))
        listed = "\n".join(f"{'fire' if each.should_trigger else 'not '}  {each.text}" for each in spec.prompts)
        await run.ask(f"Save this draft as {brief(path)}?", line(listed), "Save it")
        drafts.save_draft(path, drafts.draft_text(spec, meter.model))

    await start(screen, "triggers", "Drafting", flow)


async def probe(screen: MainScreen) -> None:
    model = _settings(screen, examined(screen).subject).model

    async def flow(run: Run) -> None:
        if explained := run.view.explained:
            run.view.probed = await run.work(lambda _: with_probe(explained.diagnosis, model))

    await start(screen, "listing", "Asking Claude Code", flow)


async def _stage(screen: MainScreen, doing: str, make: Callable[[bool], Job[Repair]], *, asks: bool = True) -> None:
    """`make` is told whether it may replace a proposal that the author wrote."""
    preview = screen.session.view.preview
    own = asks and preview is not None and preview.proposal.by_author

    async def flow(run: Run) -> None:
        if own:
            question = line("You wrote or edited the waiting proposal. A new one would replace it, and keep a copy.")
            await run.ask("Replace your proposal?", question, "Go on")
        run.view.done = None
        run.view.repair = await run.job(lambda: make(own))

    await start(screen, "fix", doing, flow)


def _subject(screen: MainScreen) -> Subject:
    seen = examined(screen)
    if seen.spec_problem:
        raise seen.spec_problem
    return seen.subject


def _settings(screen: MainScreen, subject: Subject, **flags: object) -> Settings:
    given = screen.workspace.flags
    return load_settings(subject.skill.path, given | {"model": given.get("model") or subject.spec.model} | flags)


def _meter(screen: MainScreen, subject: Subject, **flags: object) -> Meter:
    return jobs.open_meter(_settings(screen, subject, **flags))
