"""Editing a file in the user's editor, and the description in place."""

from textual.app import SuspendNotSupported

from skilldoctor.proposals.accepting import save_edit
from skilldoctor.proposals.editing import with_description
from skilldoctor.repair import decisions
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.tui.actions import selected_status
from skilldoctor.tui.editor import editor_command, run_editor
from skilldoctor.tui.screens.description import DescriptionScreen
from skilldoctor.tui.screens.main import MainScreen


async def open(screen: MainScreen) -> None:
    view = screen.session.view
    main = view.card.skill.file if view.card else view.path / SKILL_FILE
    file, line = screen.pane.place() or (main, None)
    if view.problem and view.problem.file and not (view.path / view.problem.file).is_dir():
        file, line = view.path / view.problem.file, view.problem.line
    command = editor_command(file, line)
    try:
        with screen.app.suspend():
            failure = run_editor(command)
    except SuspendNotSupported:
        failure = run_editor(command)
    screen.action_reread()
    if failure:
        raise failure


async def describe(screen: MainScreen) -> None:
    """On a candidate of the Fix tab, the edited text becomes the proposal. Anywhere else this edits SKILL.md."""
    seen, view = selected_status(screen), screen.session.view
    skill = start = seen.target.skill
    row = view.row if screen.tab == "fix" else None
    if row and row.staged and seen.preview and not seen.preview.conflict:
        start = skill.with_source(seen.preview.data)
    elif row and (row.staged or row.saved):
        start = with_description(skill, row.description)

    def save(edited: Skill) -> None:
        if start is skill:
            save_edit(skill, edited)
            screen.notify("Saved. The u key takes it back.", timeout=3)
        else:
            decisions.stage_edit(skill, edited)
            view.chosen = view.repair = view.done = None
        view.just_rejected = False
        screen.action_reread()

    where = skill.main.path if start is skill else "the proposal"
    await screen.app.push_screen(DescriptionScreen(seen, start, where, save))
