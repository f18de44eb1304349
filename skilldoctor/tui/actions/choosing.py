"""Settings that can be changed while the app is open."""

from skilldoctor.report.terminal.parts import line, money
from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.tui.screens.dialogs import Choose, Confirm
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError

_BACKENDS = (
    ("local", "Estimates from words. Free, and needs no key"),
    ("anthropic", "The Messages API, with a key or a cloud provider"),
    ("claude-code", "The installed Claude Code, on your subscription"),
    ("auto", "The first of anthropic, claude-code and local that is there"),
)


async def rubric(screen: MainScreen) -> None:
    names = list(rubric_names())
    now = screen.workspace.settings(screen.session.view.path).rubric
    screen.workspace.choose(rubric=names[(names.index(now) + 1) % len(names)] if now in names else names[0])


async def backend(screen: MainScreen) -> None:
    def chosen(name: str | None) -> None:
        if name:
            screen.workspace.flags["backend"] = name
            screen.workspace.refresh()

    await screen.app.push_screen(Choose("Who measures and proposes?", _BACKENDS, screen.session.backend), chosen)


async def remeasure_on_save(screen: MainScreen) -> None:
    session = screen.session
    if session.remeasure_budget is not None:
        session.remeasure_budget = None
        screen.notify("Saves are no longer measured.")
        return
    if session.backend == "local":
        raise UserError("the local estimate follows every save already. The m key chooses a model")
    budget = screen.workspace.settings(session.view.path).max_cost
    question = (
        f"Whenever a save makes a measurement stale, it is run again on {session.backend} without asking, "
        f"until {money(budget)} is spent in all."
    )

    def answered(yes: bool | None) -> None:
        session.remeasure_budget = budget if yes else None

    await screen.app.push_screen(Confirm("Measure on each save?", line(question), "Switch on"), answered)
