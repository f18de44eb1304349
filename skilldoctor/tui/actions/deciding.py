"""Staging, accepting, rejecting and undoing."""

import asyncio
from collections.abc import Sequence

from skilldoctor.proposals import sets
from skilldoctor.proposals.accepting import AppliedChange
from skilldoctor.repair import decisions
from skilldoctor.tui.actions.base import refresh_affected, selected_status, summary_of
from skilldoctor.tui.actions.prompts import undo_edit
from skilldoctor.tui.screens.dialogs import TextDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.session import CandidateRow
from skilldoctor.util.errors import UserError


async def accept(screen: MainScreen) -> None:
    """Accept the proposal. On a candidate that is not staged, this stages it instead."""
    row, status = await _on_screen(screen), selected_status(screen)
    if row and row.staged and status.preview:
        if status.preview.conflict:
            raise UserError("the proposal no longer fits. The d key carries its description over, and x rejects it")
        reviewed = [status.preview.proposal.data, *(each.preview.proposal.data for each in status.rest_of_set)]
        applied = await asyncio.to_thread(sets.accept, status.target.skill, reviewed=reviewed)
        screen.session.view.steering = None
        _changed(screen, "Accepted", applied, " The old file is kept as a backup.")
    elif row:
        await stage(screen)


async def stage(screen: MainScreen) -> None:
    row = await _on_screen(screen)
    if row and row.number and not row.staged:
        await asyncio.to_thread(decisions.pick, selected_status(screen).target.skill, row.number)
        _done(screen, None)


async def reject(screen: MainScreen) -> None:
    if row := await _on_screen(screen):
        await _reject(screen, row, "")


async def reject_with_reason(screen: MainScreen) -> None:
    if row := await _on_screen(screen):
        about = "The next proposer is told, such as: too long, or it is not for invoices."
        dialog = TextDialog("Why not this one?", about, (row.saved and row.saved.rejection) or "")
        await screen.ask(dialog, lambda reason: _reject(screen, row, reason))


async def undo(screen: MainScreen) -> None:
    """Take back what is in sight: an edit of a prompt, the selected rejection, or else the last accept."""
    view, status = screen.session.view, selected_status(screen)
    skill, row = status.target.skill, view.row if screen.tab == "fix" else None
    if screen.tab == "triggers" and (view.edits or not status.can_undo):
        await undo_edit(screen)
        return
    await screen.action_open_tab("fix")
    if status.can_undo_rejection and (view.just_rejected or not (status.can_undo or (row and row.rejected))):
        await asyncio.to_thread(decisions.undo_rejection, skill)
        _done(screen, None)
    elif row and row.rejected:
        await asyncio.to_thread(decisions.set_rejection, skill, row.description, None)
        _done(screen, None, select=row.description)
    else:
        _changed(screen, "Undone", await asyncio.to_thread(sets.undo, skill))


async def _reject(screen: MainScreen, row: CandidateRow, reason: str) -> None:
    view, skill, copy = screen.session.view, selected_status(screen).target.skill, None
    just_rejected = row.staged or (view.just_rejected and row.rejected)
    if row.staged:
        copy = await asyncio.to_thread(decisions.reject, skill, reason)
    elif reason or not row.rejected:
        await asyncio.to_thread(decisions.set_rejection, skill, row.description, reason)
    backup = f"\nYour own text is kept at {copy}" if copy else ""
    _done(screen, f"Rejected. SKILL.md is as it was.{backup}", select=row.description)
    view.just_rejected = just_rejected


async def _on_screen(screen: MainScreen) -> CandidateRow | None:
    """The candidate to decide on. Nothing is decided unseen: from anywhere else, the key only shows the proposal."""
    view, running = screen.session.view, screen.session.running
    selected_status(screen)
    if running and running.tab == "fix":
        raise UserError("a new proposal is being made. Escape cancels that")
    if screen.tab == "fix" and view.row and (view.row.staged or view.row.saved):
        return view.row
    if view.preview is None:
        raise UserError("there is no proposal. The f key stages one")
    view.chosen = None
    await screen.action_open_tab("fix")
    return None


def _changed(screen: MainScreen, verb: str, applied: Sequence[AppliedChange], more: str = "") -> None:
    refresh_affected(screen, applied)
    _done(screen, f"{verb}. {summary_of(applied)}{more}")


def _done(screen: MainScreen, message: str | None, *, select: str | None = None) -> None:
    view = screen.session.view
    view.done, view.repair, view.chosen, view.just_rejected = message, None, select, False
    view.failures.pop("fix", None)
    screen.reread()
