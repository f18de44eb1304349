"""What every tab has in common."""

from abc import abstractmethod
from pathlib import Path

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from skilldoctor.report.terminal.parts import BLANK, DOUBT, QUIET, hanging, line
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import DrawRow, RowList, TextBlock, error_line

STALE = line(("Stale: the skill has changed since this was run.", f"bold {DOUBT}"))

FileLocation = tuple[Path, int | None]


class BasePane(Vertical):
    """A page of text. Panes with more to them compose their own widgets around it."""

    TAB = ""
    TITLE = ""
    """Of its page."""
    ABOUT = ""
    """For the help screen. Keys stand in backticks."""

    def __init__(self, session: AppSession) -> None:
        super().__init__(id=f"pane-{self.TAB}")
        self.session = session
        self.text = TextBlock()
        self.page = VerticalScroll(self.text, classes="page")
        self.page.border_title = self.TITLE
        self._shown: Path | None = None

    def compose(self) -> ComposeResult:
        yield self.page

    def show(self) -> None:
        if self.session.selected != self._shown:
            self._shown = self.session.selected
            self.start_over()
        self.redraw()

    def start_over(self) -> None:
        """Go back to the top, because another skill was selected."""
        self.page.scroll_home(animate=False)

    def redraw(self) -> None:
        self.text.show(*self._job_report(), *self.page_text())

    @abstractmethod
    def page_text(self) -> list[RenderableType]: ...

    def take_focus(self) -> None:
        self.page.focus()

    def editor_location(self) -> FileLocation | None:
        """What `o` opens, when that is not SKILL.md."""
        return None

    def _job_report(self) -> list[RenderableType]:
        """What this tab's job has said while it runs, or why it failed."""
        view, tab, busy = self.session.view, self.TAB, self.session.is_running_on(self.TAB)
        if not busy and tab not in view.failures:
            return []
        rows: list[RenderableType] = [
            hanging(line(("·", QUIET)), line(message)) for message in view.job_log.get(tab, ())
        ]
        rows += [] if busy else [error_line(view.failures[tab])]
        return [*rows, BLANK] if rows else []


class ListPane(BasePane):
    """A list above a page that describes its selected row. The list is hidden while it is empty."""

    LIST_TITLE = ""

    def __init__(self, session: AppSession) -> None:
        super().__init__(session)
        self.rows = RowList()
        self.rows.border_title = self.LIST_TITLE

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.page

    def start_over(self) -> None:
        super().start_over()
        self.rows.cursor = 0

    def take_focus(self) -> None:
        (self.rows if self.rows.display else self.page).focus()

    def show_rows(self, count: int, draw: DrawRow, cursor: int | None = None) -> None:
        if count and not self.rows.display and self.page.has_focus:
            self.call_after_refresh(self.rows.focus)
        self.rows.display = bool(count)
        self.rows.fill(count, draw, cursor)

    def remember_row(self, index: int) -> None:
        """Put the selection into the session, where keys act on it."""

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        # The message goes on to the main screen, which redraws.
        self.remember_row(event.index)
        self.page.scroll_home(animate=False)
