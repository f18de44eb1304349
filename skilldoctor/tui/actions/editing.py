"""Editing a file in the user's editor, and the description in place."""

from textual.app import SuspendNotSupported

from skilldoctor.errors import UserError
from skilldoctor.repair import staging
from skilldoctor.repair.accepting import save_edit
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.tui.actions import examined
from skilldoctor.tui.screens.description import DescriptionScreen
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.workspace.editor import editor_command, run_editor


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
    """On the Fix tab this edits the proposal, and anywhere else SKILL.md."""
    seen = examined(screen)
    skill = seen.subject.skill
    proposal = seen.preview if screen.tab == "fix" else None
    if proposal and proposal.conflict:
        raise UserError(proposal.conflict.cause)

    def save(edited: Skill) -> None:
        if proposal:
            staging.stage(skill, edited.main.data, None, replace=True)
        else:
            save_edit(skill, edited)
            screen.notify("Saved. The u key takes it back.", timeout=3)
        screen.action_reread()

    start = skill.with_source(proposal.data) if proposal else skill
    await screen.app.push_screen(DescriptionScreen(seen, start, "the proposal" if proposal else skill.main.path, save))
