"""The History tab."""

from skilldoctor.report.terminal.history import history
from skilldoctor.report.terminal.parts import BLANK
from skilldoctor.tui.panes.base import BasePane
from skilldoctor.tui.widgets.text import keyed


class Pane(BasePane):
    ABOUT = (
        "Every version of this skill that was scored, newest first, with the findings that came and went and the fixes "
        "that you accepted. Each rubric has a history of its own."
    )

    def redraw(self) -> None:
        explained = self.session.view.explained
        rows = [history(explained.history)] if explained and explained.history.steps else []
        if explained is None or len(explained.history.steps) < 2:
            rows += [BLANK, keyed("Each save adds a version here, with what came and went. `o` opens your editor.")]
        self.text.show(*rows)
