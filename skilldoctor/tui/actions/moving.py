"""Getting around."""

from pathlib import Path

from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError


async def next_skill(screen: MainScreen) -> None:
    _step(screen, 1)


async def previous_skill(screen: MainScreen) -> None:
    _step(screen, -1)


async def next_proposal(screen: MainScreen) -> None:
    session = screen.session
    waiting = set(session.staged)
    if path := next((path for path in _from_here(screen) if path in waiting and path != session.selected), None):
        screen.select(path)
    elif session.view.preview is None:
        raise UserError("no proposal is waiting")
    await screen.action_open_tab("fix")


async def library(screen: MainScreen) -> None:
    from skilldoctor.tui.screens.library import LibraryScreen

    if len(screen.session.paths) < 2:
        raise UserError("one skill is open. Start skilldoctor on a folder of skills to see them together")
    await screen.app.push_screen(LibraryScreen(screen))


async def zoom(screen: MainScreen) -> None:
    screen.zoomed = not screen.zoomed
    screen.redraw()
    screen.pane.enter()


async def help(screen: MainScreen) -> None:
    from skilldoctor.tui.screens.help import help_for_main

    await screen.app.push_screen(help_for_main(screen))


async def leave(screen: MainScreen) -> None:
    screen.app.exit()


def _step(screen: MainScreen, by: int) -> None:
    if len(paths := _from_here(screen)) > 1:
        screen.select(paths[by])


def _from_here(screen: MainScreen) -> list[Path]:
    paths = list(screen.session.paths)
    here = paths.index(screen.session.selected) if screen.session.selected in paths else 0
    return paths[here:] + paths[:here]
