"""Accepting, rejecting and undoing."""

import asyncio

from skilldoctor.errors import UserError
from skilldoctor.repair import accepting, staging
from skilldoctor.repair.accepting import Preview
from skilldoctor.tui.actions import examined
from skilldoctor.tui.screens.main import MainScreen


async def accept(screen: MainScreen) -> None:
    if shown := await _on_screen(screen):
        skill = examined(screen).subject.skill
        applied = await asyncio.to_thread(accepting.accept, skill, reviewed=shown.proposal.data)
        _done(screen, f"Accepted. {applied.summary}\nThe old file is at {applied.backup}")


async def reject(screen: MainScreen) -> None:
    if await _on_screen(screen):
        copy = await asyncio.to_thread(staging.reject, examined(screen).subject.skill)
        _done(screen, "Rejected. SKILL.md is as it was." + (f"\nYour own text is kept at {copy}" if copy else ""))


async def undo(screen: MainScreen) -> None:
    applied = await asyncio.to_thread(accepting.undo, examined(screen).subject.skill)
    await screen.action_open_tab("fix")
    _done(screen, f"Undone. {applied.summary}")


async def _on_screen(screen: MainScreen) -> Preview | None:
    """Nothing is decided unseen: from another tab, the key only shows the proposal."""
    preview = examined(screen).preview
    if preview is None:
        raise UserError("there is no proposal. The f key stages one")
    if screen.session.running and screen.session.running.tab == "fix":
        raise UserError("a new proposal is being made. Escape cancels that")
    if screen.tab == "fix":
        return preview
    await screen.action_open_tab("fix")
    return None


def _done(screen: MainScreen, said: str) -> None:
    view = screen.session.view
    view.done, view.repair = said, None
    view.failures.pop("fix", None)
    screen.action_reread()
