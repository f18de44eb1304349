"""The main screen: scores above, tabs below, and the next step at the bottom."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Size
from textual.screen import Screen

from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, bar, line
from skilldoctor.tui import header
from skilldoctor.tui.hints import WAITING, next_step
from skilldoctor.tui.panes.base import BasePane
from skilldoctor.tui.panes.findings import FindingsPane
from skilldoctor.tui.panes.fix import FixPane
from skilldoctor.tui.panes.reports import BenchPane, HistoryPane, ListingPane, ReviewPane
from skilldoctor.tui.panes.triggers import TriggersPane
from skilldoctor.tui.panes.usage import UsagePane
from skilldoctor.tui.screens.dialogs import ModalLayer, Result
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import KeyBar, RowList, TabBar, TextBlock, with_keys
from skilldoctor.util.errors import UserError
from skilldoctor.workspace.workspace import Workspace

TINY, WIDE = 72, 120
SHORT = 30

_PANES = (FindingsPane, TriggersPane, FixPane, UsagePane, ListingPane, BenchPane, ReviewPane, HistoryPane)
TABS = [pane.TAB for pane in _PANES]


@dataclass(frozen=True)
class KeyAction:
    """An action of the main screen, and the key that runs it."""

    key: str
    """Empty for an action that only the palette offers."""
    label: str
    about: str
    run: Callable[["MainScreen"], Awaitable[None]]
    shown: Callable[[AppSession, str], bool] = lambda *_: False
    """Whether the key bar has it, on this tab."""
    only_when_shown: bool = False
    """Otherwise its key belongs to a later action of the table."""

    @property
    def cap(self) -> str:
        return "del" if self.key == "delete,backspace" else self.key


class MainScreen(Screen[None]):
    """The screen of the selected skill. The app hands it the table of keys."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), f"open_tab('{tab}')", show=False) for number, tab in enumerate(TABS, 1)),
        Binding("left", "turn(-1)", show=False),
        Binding("right", "turn(1)", show=False),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("escape", "back", show=False),
    ]

    def __init__(self, workspace: Workspace, session: AppSession, keys: Sequence[KeyAction]) -> None:
        super().__init__()
        self.workspace, self.session = workspace, session
        self.keys = {key.run.__name__: key for key in keys}
        self.tab, self.zoomed = TABS[0], False
        self.panes: dict[str, BasePane] = {self.tab: FindingsPane(session)}
        self.skills = RowList(id="skills")
        self._texts = {name: TextBlock(id=name) for name in ("title", "pillars", "firing", "next")}
        self._tab_bar, self._key_bar = TabBar(), KeyBar()
        self._drawn_for: Size | None = None
        self._listed: tuple[int, Path | None] | None = None
        self._body = Container(id="body")
        self._stack = Vertical(self._tab_bar, self.pane, id="tabs")

    @property
    def pane(self) -> BasePane:
        return self.panes[self.tab]

    def compose(self) -> ComposeResult:
        self._arrange()  # Before there are widgets to style again.
        yield self._texts["title"]
        with self._body:
            yield self.skills
            yield Horizontal(self._texts["pillars"], self._texts["firing"], id="scores")
            yield self._stack
        yield self._texts["next"]
        yield self._key_bar

    def on_mount(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.workspace.scores_drawn()  # A dialog that closes drops the callbacks that were waiting for its next paint.

    def on_resize(self) -> None:
        if self.app.size != self._drawn_for:
            self.redraw()

    def redraw(self) -> None:
        session, view, width = self.session, self.session.view, self.app.size.width
        self._drawn_for = self.app.size
        self._redraw_skills()
        self._arrange()
        self._texts["title"].show(header.title(session, width))
        bars = 20 if width >= WIDE else 10
        self._texts["pillars"].styles.width = taken = header.pillars_width(view, bars)
        taken += (38 if width >= WIDE else 27) if len(session.paths) > 1 else 4
        self._texts["pillars"].show(*header.pillars(view, bars))
        self._texts["firing"].show(*header.trigger_rates(view, room=width - taken))
        count = len(session.findings_of(view.path, view.card)) if view.card and not view.problem else 0
        misses = len(report.unreviewed_misses) if (report := session.skill_usage) else 0
        badges = {
            "findings": f"({count})" * bool(count),
            "fix": "●" * bool(view.preview),
            "usage": f"✖{misses}" * bool(misses),
        }
        self._tab_bar.draw(TABS, self.tab, badges)
        working = self.available().values()
        shown = [(name, key) for name, key in self.keys.items() if key in working and key.shown(session, self.tab)]
        self._key_bar.draw([(name, key.cap, key.label) for name, key in shown])
        self.redraw_progress()
        self.pane.show()
        if (self.focused is None or not self.focused.display) and view.card:
            self._focus_first()

    def _arrange(self) -> None:
        session, view, width = self.session, self.session.view, self.app.size.width
        # On a short screen a proposal needs the room more than the scores do.
        cramped = self.app.size.height < SHORT and self.tab == "fix" and len(view.candidate_rows) > 1
        states = {"-library": len(session.paths) > 1, "-tiny": width < TINY, "-wide": width >= WIDE}
        self.update_classes(states | {"-zoomed": self.zoomed or cramped}, update=self.is_mounted)
        # The scores decide the height of the top row. Left to itself, the grid would make room for every skill.
        top = max(5, len(view.card.pillars) if view.card else 0) + (3 if width >= WIDE else 1)
        self._body.styles.grid_rows = ("1fr",) if self.zoomed or cramped else (top, "1fr")

    def _redraw_skills(self) -> None:
        session = self.session
        # A save changes only the selected row, and drawing the others again would delay its scores.
        if self._listed == (session.revision, session.selected):
            self.skills.refresh_line(self.skills.cursor)
            return
        self._listed = session.revision, session.selected
        cursor = session.paths.index(session.selected) if session.selected in session.paths else 0
        self.skills.fill(len(session.paths), lambda index, width: header.skill_row(session, index, width), cursor)

    def redraw_progress(self) -> None:
        self._texts["next"].show(self._hint())

    def available(self) -> dict[str, KeyAction]:
        """By key, the action that it runs here and now."""
        actions = (
            each for each in self.keys.values() if not each.only_when_shown or each.shown(self.session, self.tab)
        )
        return {each.key: each for each in reversed(list(actions))}

    async def action_press(self, key: str) -> None:
        if action := self.available().get(key):
            await self.attempt(action.run(self))

    async def action_do(self, name: str) -> None:
        await self.attempt(self.keys[name].run(self))

    async def attempt(self, action: Awaitable[object]) -> None:
        """Await an action, and show a UserError that it raises."""
        try:
            await action
        except UserError as error:
            self.show_error(error)

    async def ask(self, dialog: ModalLayer[Result], then: Callable[[Result], Awaitable[None]]) -> None:
        """Open a dialog, and act on its answer later, unless it is cancelled."""

        async def answered(answer: Result | None) -> None:
            if answer is not None:
                await self.attempt(then(answer))

        await self.app.push_screen(dialog, answered)

    async def action_open_tab(self, tab: str) -> None:
        if tab not in self.panes:
            pane = _PANES[TABS.index(tab)](self.session)
            pane.display = False
            await self._stack.mount(pane)
            self.panes[tab] = pane
        self.pane.display = False
        self.tab = tab
        self.pane.display = True
        self.redraw()
        self.pane.take_focus()

    async def action_turn(self, by: int) -> None:
        await self.action_open_tab(TABS[(TABS.index(self.tab) + by) % len(TABS)])

    def action_page(self, by: int) -> None:
        page = self.pane.page
        if isinstance(self.focused, RowList) and not page.max_scroll_y:
            self.focused.action_move(by * self.focused.size.height)
        else:
            page.scroll_relative(y=by * max(1, page.size.height - 2), animate=False)

    def action_back(self) -> None:
        """Leave a text box, or else cancel the job, or else go back to the list of skills."""
        if self.focused and self.focused.check_consume_key("a", "a"):
            self.pane.take_focus()
        elif self.session.running:
            self.workers.cancel_group(self, "job")
        else:
            self._focus_first()

    def reread(self) -> None:
        """Have the selected skill read again, after the app has changed one of its files."""
        self.session.view.outdated = True
        self.workspace.refresh(self.session.view.path)

    def select(self, path: Path) -> None:
        self.session.selected = path
        self.workspace.select(path)
        self.redraw()

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        if self.focused is self.skills and event.index < len(self.session.paths):
            self.select(self.session.paths[self.skills.cursor])
        else:
            self.redraw()

    def on_row_list_chosen(self) -> None:
        self.pane.take_focus()

    def show_error(self, problem: object) -> None:
        text = safe(problem)
        self.notify(text[:1].upper() + text[1:] if text[:1] != "/" else text, severity="error", markup=False, timeout=8)

    def _focus_first(self) -> None:
        if len(self.session.paths) > 1 and not self.has_class("-zoomed"):
            self.skills.focus()
        else:
            self.pane.take_focus()

    def _hint(self) -> Text:
        if self.session.running is None:
            return with_keys(next_step(self.session, self.tab))
        if self.session.running.resume:
            return with_keys(WAITING[self.session.running.waiting_on])
        now = self.session.running.progress
        count = line(" ", bar(now.done / now.total, 12, ACCENT), f" {now.done}/{now.total}") if now.total else line("…")
        return line(now.doing, count, "  ", with_keys("`esc` cancels"))
