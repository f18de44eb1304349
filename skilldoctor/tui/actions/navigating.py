"""The keys that change what is shown: the skill, the library, the rubric, the backend and the help."""

from pathlib import Path

from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.tui.actions.fixing import fix_many
from skilldoctor.tui.screens.dialogs import ChoiceDialog, HelpScreen
from skilldoctor.tui.screens.library import LibraryScreen
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError

_SKILLS = (
    "The skills in this folder, each with its score. ● marks a waiting proposal. `↑` and `↓` choose one, `enter` moves "
    "to its tab, and `l` shows them all in a table."
)
_AROUND = (
    ("1-8 ← →", "Change the tab"),
    ("tab", "Move between the panes"),
    ("pgup pgdn", "Scroll the tab"),
    ("esc", "Cancel the running job, or go back"),
    ("ctrl+p", "Search all commands, and change the theme"),
)
_BACKENDS = (
    ("local", "Estimates from words. Free, and needs no key"),
    ("anthropic", "The Messages API, with a key or a cloud provider"),
    ("claude-code", "The installed Claude Code, on your subscription"),
    ("openai", "Chat completions: OpenAI, Gemini, Ollama and others"),
    ("auto", "The first of anthropic, claude-code and local that is there"),
)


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


async def open_library(screen: MainScreen) -> None:
    if len(screen.session.paths) < 2:
        raise UserError("one skill is open. Start skilldoctor on a folder of skills to see them together")

    async def chosen(result: Path | list[Path]) -> None:
        if isinstance(result, Path):
            screen.select(result)
        else:
            await fix_many(screen, result)

    await screen.ask(LibraryScreen(screen.session), chosen)


async def next_rubric(screen: MainScreen) -> None:
    names = list(rubric_names())
    now = screen.workspace.settings(screen.session.view.path).rubric
    screen.workspace.override_settings(rubric=names[(names.index(now) + 1) % len(names)] if now in names else names[0])


async def choose_backend(screen: MainScreen) -> None:
    async def chosen(name: str) -> None:
        screen.workspace.flags["backend"] = name
        screen.workspace.refresh()

    await screen.ask(ChoiceDialog("Who measures and proposes?", _BACKENDS, screen.session.backend), chosen)


async def zoom(screen: MainScreen) -> None:
    screen.zoomed = not screen.zoomed
    screen.redraw()
    screen.pane.take_focus()


async def show_help(screen: MainScreen) -> None:
    title, about = ("Skills", _SKILLS) if screen.focused is screen.skills else (screen.tab.title(), screen.pane.ABOUT)
    working = screen.available().values()
    keys = [(key.cap, key.about) for key in screen.keys.values() if key.key and key in working]
    await screen.app.push_screen(HelpScreen(title, about, [*_AROUND, *keys]))


async def quit_app(screen: MainScreen) -> None:
    screen.app.exit()


def _step(screen: MainScreen, by: int) -> None:
    if len(paths := _from_here(screen)) > 1:
        screen.select(paths[by])


def _from_here(screen: MainScreen) -> list[Path]:
    paths = list(screen.session.paths)
    here = paths.index(screen.session.selected) if screen.session.selected in paths else 0
    return paths[here:] + paths[:here]
