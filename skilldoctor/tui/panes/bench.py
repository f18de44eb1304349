"""The Bench tab."""

from rich.console import RenderableType

from skilldoctor.report.terminal import bench
from skilldoctor.report.terminal.parts import BLANK, QUIET, line
from skilldoctor.tui.panes.base import STALE, ListPane
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import keyed
from skilldoctor.util.text import plural


class Pane(ListPane):
    ABOUT = (
        "Whether the skill helps once it is loaded. `b` runs the same cases with it and without it, on a model. The "
        "first row is the summary. `↑` and `↓` choose a case, and show its two answers with each assertion marked."
    )

    def redraw(self) -> None:
        result = self.session.view.bench
        heading = line(("Summary", "bold"), ("  each case below: without the skill → with it", QUIET))
        rows = [heading, *map(bench.case_line, result.cases)] if result else []
        arrived, self.rows.display = bool(rows) and not self.rows.display, bool(rows)
        if arrived and self.page.has_focus:
            self.rows.focus()
        self.rows.fill(len(rows), lambda index, _: rows[index])
        self.text.show(*self.job_report("bench"), *self._detail())

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        self.page.scroll_home(animate=False)
        self.redraw()

    def _detail(self) -> list[RenderableType]:
        view = self.session.view
        if view.bench is None:
            count = len(view.status.target.spec.cases) if view.status else 0
            cases = f"the spec's {plural(count, 'case')}" if count else "the cases of its eval spec"
            about = f"A skill that fires may still add nothing. `b` runs {cases} with the skill and without it."
            return [keyed(about), BLANK, line(("It needs a model, and shows the cost before it starts.", QUIET))]
        stale = [STALE] * (view.card is None or view.card.skill.hash != view.bench.hash)
        chosen = self.rows.cursor
        return [*stale, bench.case_detail(view.bench.cases[chosen - 1]) if chosen else bench.summary(view.bench)]
