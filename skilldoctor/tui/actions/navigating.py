"""The keys that change what is shown: the skill, the library, the rubric, the backend and the help."""

import asyncio
from pathlib import Path

from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.tui.actions.fixing import fix_many
from skilldoctor.tui.screens.dialogs import ChoiceDialog, HelpScreen
from skilldoctor.tui.screens.forms import NewSkillDialog
from skilldoctor.tui.screens.library import LibraryScreen
from skilldoctor.tui.screens.main import TABS, MainScreen
from skilldoctor.tui.screens.palette import Command, PaletteDialog
from skilldoctor.tui.skill_tree import by_folder
from skilldoctor.util.errors import UserError

_SKILLS = (
    "The skills in this folder, each with its grade. ? marks one that is untested, and ● a waiting proposal. `↑` and "
    "`↓` choose one, and `enter` moves to its tab, or folds a group."
)
_AROUND = (
    ("1-8 ← →", "Change the tab"),
    ("tab", "Move between the panes"),
    ("pgup pgdn", "Scroll the tab"),
    ("esc", "Cancel the running job, or go back"),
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
            screen.pane.take_focus()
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
    here = [key for key in screen.keys.values() if key.key and key.group == screen.tab.title()]
    groups = {"On this tab": [(key.cap, key.about) for key in here], "Getting around": list(_AROUND)}
    for key in screen.keys.values():
        if key.key and key.group.lower() not in TABS:
            groups.setdefault(key.group, []).append((key.cap, key.about))
    await screen.app.push_screen(HelpScreen(title, about, groups))


async def open_palette(screen: MainScreen) -> None:
    available = screen.available().values()
    commands = [
        Command(f"do('{name}')", k.label.capitalize(), k.about, k.cap)
        for name, k in sorted(screen.keys.items(), key=lambda each: not each[1].shown(screen.session, screen.tab))
        if k.run is not open_palette and (not k.key or k in available)
    ]
    commands += [
        Command(f"open_tab('{tab}')", f"{tab.title()} tab", "Show it", str(n)) for n, tab in enumerate(TABS, 1)
    ]

    async def chosen(command: Command) -> None:
        await screen.run_action(command.action)

    await screen.ask(PaletteDialog(commands), chosen)


async def choose_theme(screen: MainScreen) -> None:
    app = screen.app

    async def chosen(name: str) -> None:
        app.theme = name

    themes = [(name, "dark" if theme.dark else "light") for name, theme in app.available_themes.items()]
    await screen.ask(ChoiceDialog("Theme", themes, app.theme), chosen)


async def new_skill(screen: MainScreen) -> None:
    """Start a skill beside the selected one, or in the open folder if that has none."""
    session, workspace = screen.session, screen.workspace
    parent = session.selected.parent if session.selected else workspace.roots[0]

    async def written(folder: Path) -> None:
        session.apply(await asyncio.to_thread(workspace.take_in, folder))
        screen.select(folder)
        await screen.action_open_tab("findings")

    await screen.ask(NewSkillDialog(parent), written)


async def quit_app(screen: MainScreen) -> None:
    screen.app.exit()


def _step(screen: MainScreen, by: int) -> None:
    if len(paths := _from_here(screen)) > 1:
        screen.select(paths[by])


def _from_here(screen: MainScreen) -> list[Path]:
    paths = [path for group in by_folder(screen.session.paths) for path in group]
    here = paths.index(screen.session.selected) if screen.session.selected in paths else 0
    return paths[here:] + paths[:here]
