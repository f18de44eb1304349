"""The keys that take a library as one system: overlaps, repairing skills together, and comparing with a revision."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from skilldoctor.jobs.comparing import check_against
from skilldoctor.jobs.fixing_sets import together_job
from skilldoctor.jobs.overlaps import overlap_job
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.report.terminal.changes import since_base
from skilldoctor.report.terminal.parts import line
from skilldoctor.scan.comparison import BaseComparison
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.sources.targets import ScanTarget
from skilldoctor.triggers.overlap import Pair, find_overlaps
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.actions.base import JobRunner, context_for, reload_target, selected_status, start_job
from skilldoctor.tui.screens.dialogs import ConfirmDialog, PageScreen, TextDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.screens.overlaps import OverlapScreen
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural


async def show_overlaps(screen: MainScreen) -> None:
    target = selected_status(screen).target
    if not target.neighbours:
        raise UserError("no other skill lies beside this one. Start skilldoctor on a folder of skills")

    async def flow(run: JobRunner) -> None:
        loader, usage = screen.workspace.loader(screen.workspace.settings(target.skill.path)), screen.session.usage
        skills = sorted((target.skill, *target.neighbours), key=lambda skill: skill.name)
        pairs = await asyncio.to_thread(
            lambda: find_overlaps(
                [loader.target(each, loader.spec_if_sound(each)) for each in skills], usage.thefts if usage else None
            )
        )
        chosen: Pair | None = None
        while choice := await run.ask(OverlapScreen(pairs, chosen)):
            what, chosen = choice
            if what == "open":
                _select(screen, _victim(chosen).skill.path)
                return
            if what == "repair":
                await repair_together(run, [chosen.first.skill.path, chosen.second.skill.path])
                return
            pairs = await _measured(run, pairs, chosen)

    await start_job(screen, "fix", "Comparing the skills", flow, show=False)


async def offer_together(run: JobRunner, target: EvalTarget) -> bool:
    """If a neighbour takes most of what this skill misses, offer to repair the two. Says whether that was done."""
    status = run.view.status
    known = status and (status.measured or status.estimate)
    by_name = {neighbour.name: neighbour.path for neighbour in target.neighbours}
    if not known or not (thieves := known.results.thieves(by_name)):
        return False
    (thief, taken), missed = next(iter(thieves.items())), sum(stats.wrong for stats in known.results.side(True))
    if 2 * taken < missed:
        return False
    how = "By the estimate, " if known.results.estimated else ""
    about = (
        f"{how}{thief} takes {plural(taken, 'request')} that should go to {target.skill.name}. Rewording this skill "
        f"may not be enough, and often only {thief} has to change."
    )
    dialog = ConfirmDialog(f"{thief} is in the way", line(about), "Repair the two together", no="Only this skill")
    if not await run.ask(dialog):
        return False
    await repair_together(run, [target.skill.path, by_name[thief]])
    return True


async def repair_together(run: JobRunner, paths: Sequence[Path]) -> None:
    screen = run.screen
    targets = [await reload_target(screen, path) for path in paths]
    await screen.action_open_tab("fix")
    try:
        result = await run.job(lambda: together_job(targets, context_for(screen, targets[0]), RepairOptions()))
    finally:
        screen.workspace.refresh(*paths)
    for repair in result.repairs:
        if repair.staged or not result.staged:
            screen.session.view_of(repair.skill.path).show_repair(repair)
    shown = (result.staged or result.repairs)[0].skill.path
    if shown not in screen.session.paths:
        run.view.done = f"{result.summary} Open {shown} to read the proposal."
    _select(screen, shown)


async def compare_with_revision(screen: MainScreen) -> None:
    workspace, session = screen.workspace, screen.session

    def compare(ref: str) -> BaseComparison:
        now = scan(list(map(ScanTarget, session.paths)), ScanOptions(workspace.flags, parallel=False))
        return check_against(ref, now, workspace.roots, workspace.settings(workspace.roots[0]))[0]

    async def compare_and_show(ref: str) -> None:
        async def flow(_: JobRunner) -> None:
            comparison, session.base = await asyncio.to_thread(compare, ref), ref
            await screen.app.push_screen(PageScreen(f"Compared with {ref}", since_base(comparison)))

        await start_job(screen, "history", "Comparing", flow, show=False)

    about = "A branch, a tag or a commit. HEAD shows what you have not yet committed."
    await screen.ask(TextDialog("Compare with which revision?", about, session.base), compare_and_show)


async def _measured(run: JobRunner, pairs: Sequence[Pair], chosen: Pair) -> list[Pair]:
    context = await asyncio.to_thread(context_for, run.screen, chosen.first)
    if not context.has_model:
        run.screen.notify("Measuring needs a model. The m key on the main screen chooses one.", severity="warning")
        return list(pairs)
    [measured] = await run.job(lambda: overlap_job([chosen], context))
    return [measured if pair is chosen else pair for pair in pairs]


def _victim(pair: Pair) -> EvalTarget:
    owners = [contest.owner for contest in pair.contests]
    return max((pair.first, pair.second), key=lambda target: owners.count(target.skill.name))


def _select(screen: MainScreen, path: Path) -> None:
    if path in screen.session.paths:
        screen.select(path)
