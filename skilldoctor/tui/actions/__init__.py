"""What the keys do. Each function calls the core, and puts the result into the session."""

from typing import TYPE_CHECKING

from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.tui.screens.main import MainScreen
    from skilldoctor.workspace.status import SkillStatus


def selected_status(screen: "MainScreen") -> "SkillStatus":
    view = screen.session.view
    if problem := screen.session.problem or view.problem:
        raise problem
    if view.status is None:
        raise UserError("the skill is still being read. Try again in a moment")
    return view.status
