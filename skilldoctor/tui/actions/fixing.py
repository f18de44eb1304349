"""The keys that look for a better text: fix, steer, a chat model's turn, and trim."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.backends.context import open_context
from skilldoctor.jobs import drafting, job
from skilldoctor.jobs.fixing import fix_job, fix_many_job, trim_job
from skilldoctor.jobs.job import Job
from skilldoctor.repair import chat, decisions
from skilldoctor.repair.proposer_input import RepairOptions, Steering
from skilldoctor.repair.repairer import Repairer
from skilldoctor.repair.result import RepairResult, RepairStopped, fix_beyond_wording
from skilldoctor.report.safe import safe
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.actions import competing, inbox, prompts
from skilldoctor.tui.actions.base import (
    JobRunner,
    context_for,
    job_action,
    reload_target,
    selected_status,
    selected_target,
    settings_for,
    start_job,
)
from skilldoctor.tui.hints import COMPLAINT
from skilldoctor.tui.screens.dialogs import ChatDialog, SteeringDialog, TextDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural


async def fix(screen: MainScreen) -> None:
    """Start a repair of the selected skill, or go on with one that waits for its draft to be read."""
    if (running := screen.session.running) and running.resume:
        running.resume.set()
        return
    target = selected_status(screen).target if selected_status(screen).autofixable else selected_target(screen)

    async def flow(run: JobRunner) -> None:
        await _ask_for_complaint(run, target)
        if not await competing.offer_together(run, target):
            await _repair(run, target, await _options(run))

    await start_job(screen, "fix", "Diagnosing", flow)


async def steer(screen: MainScreen) -> None:
    target, view = selected_target(screen), screen.session.view
    row = view.row if screen.tab == "fix" else None

    async def flow(run: JobRunner) -> None:
        steering = await run.answer(SteeringDialog(view.steering or Steering()))
        view.steering = replace(steering, revise=row.description if row else None)
        context = await asyncio.to_thread(context_for, screen, target)
        await (_repair if context.has_model else _by_chat)(run, target, await _options(run))

    await start_job(screen, "fix", "Steering", flow)


@job_action("fix", "Waiting for the chat model's reply")
async def ask_chat(run: JobRunner, target: EvalTarget) -> None:
    await _ask_for_complaint(run, target)
    await _by_chat(run, target, await _options(run))


@job_action("fix", "Trimming")
async def trim(run: JobRunner, target: EvalTarget) -> None:
    settings, agreed = settings_for(run.screen, target), (await _options(run)).replace
    if not agreed and (agreed := decisions.is_measured_rewording(target.skill)):
        await run.confirm("Replace the proposal?", "It is a measured description, and would stay a candidate.")
    await _run_repair(run, lambda: trim_job(target, open_context(settings), settings, replace=agreed))


async def fix_many(screen: MainScreen, paths: Sequence[Path]) -> None:
    """Repair several skills under one plan and one budget."""

    def make() -> Job[list[RepairResult | job.Skipped]]:
        settings = screen.workspace.settings(screen.workspace.roots[0])
        targets, loader = [], screen.workspace.loader(settings)
        for path in paths:
            screen.session.view_of(path).failures.pop("fix", None)
            try:
                targets.append(loader.open(path))
            except UserError as error:
                screen.session.view_of(path).failures["fix"] = str(error)
        return fix_many_job(targets, open_context(settings), RepairOptions())

    async def flow(run: JobRunner) -> None:
        try:
            results = await run.job(make)
        finally:
            screen.workspace.refresh(*paths)
        for result in results:
            view = screen.session.view_of(result.skill.path)
            if isinstance(result, RepairResult):
                view.show_repair(result)
            else:
                view.failures["fix"] = str(result.error)
        staged = [result.skill.path for result in results if isinstance(result, RepairResult) and result.staged]
        failed = [path.name for path in paths if "fix" in screen.session.view_of(path).failures]
        message = f"Staged {plural(len(staged), 'proposal')} for {plural(len(paths), 'skill')}."
        message += f" Could not repair {in_words(failed)}." if failed else ""
        screen.notify(safe(message), markup=False)
        # With nothing staged, the first skill's verdict says why.
        screen.select((staged or paths)[0])

    await start_job(screen, "fix", f"Planning for {plural(len(paths), 'skill')}", flow)


async def _ask_for_complaint(run: JobRunner, target: EvalTarget) -> None:
    """Offer the misses in the transcripts. If the skill then has no prompts, ask once for a request that it missed."""
    if await asyncio.to_thread(fix_beyond_wording, target, None):
        return
    await inbox.offer_misses(run)
    if target.spec.prompts or run.view.asked_for_complaint or any(changes for _, changes in run.view.reviewed):
        return
    about = f"One real request is the best place to start. It is saved in {target.skill.name}'s evals folder."
    typed = await run.answer(TextDialog(COMPLAINT, about, optional=True))
    run.view.asked_for_complaint = True
    if typed:
        await prompts.add(run.screen, Prompt(typed, should_trigger=True))


async def _options(run: JobRunner) -> RepairOptions:
    own = run.view.preview is not None and run.view.preview.proposal.by_author
    if own:
        question = "You wrote or edited the waiting proposal. A new one would replace it, and keep a copy."
        await run.confirm("Replace your proposal?", question)
    return RepairOptions(replace=own, steering=run.view.steering or Steering())


async def _repair(run: JobRunner, target: EvalTarget, options: RepairOptions) -> None:
    """One plan and one budget cover the draft and the repair, with a pause between them to read the draft."""
    screen, status = run.screen, run.view.status
    # A mechanical repair needs no spec, so a broken one does not stop it.
    now = target if status and status.spec_problem else await reload_target(screen, target.skill.path)
    context = await asyncio.to_thread(context_for, screen, now)
    repairer = Repairer(now, context, options)
    will_draft = await asyncio.to_thread(repairer.will_draft)
    if not context.has_model or not will_draft:
        await _run_repair(run, lambda: fix_job(now, context, options))
        return
    await run.job(lambda: replace(drafting.first_draft_job(now, context), plan=repairer.plan))
    await run.pause_on("triggers")
    reviewed, budget = await reload_target(screen, target.skill.path), context.backend.budget
    left = {
        "backend": context.backend.name,
        "max_cost": max(0.0, budget.max_cost - budget.charged),
        "max_calls": None if budget.max_calls is None else budget.max_calls - budget.calls,
    }
    rest = await asyncio.to_thread(context_for, screen, reviewed, **left)
    await _run_repair(run, lambda: fix_job(reviewed, rest, replace(options, draft=False)), agreed=True)


async def _by_chat(run: JobRunner, target: EvalTarget, options: RepairOptions) -> None:
    target = await reload_target(run.screen, target.skill.path)
    prompt = await asyncio.to_thread(chat.export_for_fix, target, options)
    dialog = ChatDialog("a description", prompt, lambda reply: chat.import_fix(target, reply, options))
    run.view.show_repair(await run.answer(dialog), by_chat=True)


async def _run_repair(run: JobRunner, make: Callable[[], Job[RepairResult]], *, agreed: bool = False) -> None:
    run.view.done = None
    try:
        run.view.show_repair(await run.job(make, agreed=agreed))
    except RepairStopped as stopped:
        run.view.show_repair(stopped.repair)
        raise
