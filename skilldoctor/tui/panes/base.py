"""What every tab has in common."""

from abc import abstractmethod
from pathlib import Path

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message

from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, DOUBT, QUIET, hanging, line
from skilldoctor.tui.session import Session
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import Plain

STALE = line(("Stale: the skill has changed since this was run.", f"bold {DOUBT}"))

Place = tuple[Path, int | None]


class BasePane(Vertical):
    """A page of text. Panes with more to them compose their own widgets around it."""

    ABOUT = ""
    """For the help screen. Keys stand in backticks."""

    class Changed(Message):
        """The selection moved, and the keys and the hint have to follow."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.session = Session()
        self.text = Plain()
        self.page = VerticalScroll(self.text, classes="page")
        self._shown: Path | None = None

    def compose(self) -> ComposeResult:
        yield self.page

    def show(self, session: Session) -> None:
        self.session = session
        if session.selected != self._shown:
            self._shown = session.selected
            self.start_over()
        self.redraw()

    def start_over(self) -> None:
        """Another skill was selected."""
        self.page.scroll_home(animate=False)

    @abstractmethod
    def redraw(self) -> None: ...

    def enter(self) -> None:
        self.page.focus()

    def place(self) -> Place | None:
        """What `o` opens, when that is not SKILL.md."""
        return None

    def job_report(self, tab: str) -> list[RenderableType]:
        """What this tab's job has said while it runs, or why it failed."""
        view, running = self.session.view, self.session.running
        busy = running is not None and (running.tab, running.path) == (tab, view.path)
        if not busy and tab not in view.failures:
            return []
        rows: list[RenderableType] = [hanging(line(("·", QUIET)), line(said)) for said in view.news.get(tab, ())]
        rows += [] if busy else [trouble(view.failures[tab])]
        return [*rows, BLANK] if rows else []


class ListPane(BasePane):
    """A list above a page that describes its selected row. The list is hidden while it is empty."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.rows = Rows()

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.page

    def start_over(self) -> None:
        super().start_over()
        self.rows.cursor = 0

    def enter(self) -> None:
        (self.rows if self.rows.display else self.page).focus()


def trouble(problem: object) -> RenderableType:
    return hanging(line((CROSS, BAD)), line(str(problem)))
