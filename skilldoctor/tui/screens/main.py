"""The main screen: the skills, the headline, the tabs and the source, with the next step at the bottom."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Size
from textual.screen import Screen

from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, bar, line
from skilldoctor.tui import header
from skilldoctor.tui.hints import WAITING, next_step, tour
from skilldoctor.tui.layout import SHORT, ScreenPlan, plan_screen
from skilldoctor.tui.panes.base import BasePane, FileLocation
from skilldoctor.tui.panes.findings import FindingsPane
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.skill_tree import SkillTree
from skilldoctor.tui.source import SourceView
from skilldoctor.tui.widgets import KeyBar, RowList, TabBar, TextBlock, set_titles, with_keys
from skilldoctor.tui.wording import in_app_terms
from skilldoctor.util.errors import UserError
from skilldoctor.workspace.workspace import Workspace

Result = TypeVar("Result")
TABS = ("findings", "triggers", "fix", "usage", "listing", "bench", "review", "history")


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
    group: str = ""
    """Its heading in the help."""

    @property
    def cap(self) -> str:
        return {"delete,backspace": "del", "ctrl+p": "^p"}.get(self.key, self.key)


class MainScreen(Screen[None]):
    """The screen of the selected skill. The app hands it the keys and the other tabs after the first scores."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), f"open_tab('{tab}')", show=False) for number, tab in enumerate(TABS, 1)),
        Binding("left", "turn(-1)", show=False),
        Binding("right", "turn(1)", show=False),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("escape", "back", show=False),
    ]

    def __init__(self, workspace: Workspace, session: AppSession) -> None:
        super().__init__()
        self.workspace, self.session = workspace, session
        self.keys: dict[str, KeyAction] = {}
        self.pane_types: Mapping[str, type[BasePane]] = {}
        self.tab, self.zoomed = TABS[0], False
        self._findings = FindingsPane(session)
        self.panes: dict[str, BasePane] = {self.tab: self._findings}
        self.skills, self.source = SkillTree(session), SourceView(id="source")
        self._texts = {name: TextBlock(id=name) for name in ("title", "headline", "next")}
        self._tab_bar, self._key_bar = TabBar(), KeyBar()
        self._drawn_for: Size | None = None
        self._plan: ScreenPlan | None = None
        self._body = Container(id="body")
        self._stack = Vertical(self._tab_bar, self.pane, id="tabs")

    @property
    def pane(self) -> BasePane:
        return self.panes[self.tab]

    def compose(self) -> ComposeResult:
        self.skills.redraw()
        self._arrange()  # Before there are widgets to style again.
        yield self._texts["title"]
        with Horizontal(id="middle"):
            with self._body:
                with Vertical(id="left"):
                    yield self.skills
                    yield from [tour()] if self.session.is_demo else ()
                yield from (self._texts["headline"], self._stack)
            yield self.source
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
        session, view = self.session, self.session.view
        self._drawn_for = self.app.size
        self.skills.redraw()
        plan = self._arrange()
        self._texts["title"].show(header.title(session, self.app.size.width))
        set_titles(self._texts["headline"], view.card.skill.name if view.card else view.path.name)
        self._tab_bar.draw(TABS, self.tab, _badges(session), plan.tabs_width)
        self.pane.show()
        if plan.source_width:
            self.source.show(view, view.finding if self.tab == "findings" else None)
        working = self.available().values()
        shown = [(name, key) for name, key in self.keys.items() if key in working and key.shown(session, self.tab)]
        self._key_bar.draw([(name, key.cap, key.label) for name, key in shown])
        self.redraw_progress()
        if (self.focused is None or not self.focused.display) and view.card:
            self._focus_first()

    def _arrange(self) -> ScreenPlan:
        """Give each pane its room, and draw the headline, whose height decides that of the top row."""
        session, view = self.session, self.session.view
        # On a short screen a proposal needs the room more than the scores do.
        cramped = self.app.size.height < SHORT and self.tab == "fix" and len(view.candidate_rows) > 1
        tree = self.skills.wanted_width if len(session.paths) > 1 else 0
        plan = plan_screen(self.app.size, tree, zoomed=self.zoomed or cramped or not session.paths)
        rows = header.headline(view, plan.headline_width, short=plan.short)
        self._texts["headline"].show(*rows)
        if view.card or self._plan is None:  # While a skill is being read, nothing jumps.
            top = max(len(rows), 4 if tree and not plan.tall_tree else 1) + 2
            self._body.styles.grid_rows = ("1fr",) if plan.zoomed else (top, "1fr")
        if plan != self._plan:
            self._plan = plan
            states = {"-library": bool(plan.tree_width), "-tall-tree": plan.tall_tree, "-zoomed": plan.zoomed}
            states |= {"-short": plan.short, "-source-below": plan.source_below}
            states["-source-beside"] = self._findings.shows_checks = bool(plan.source_width) and not plan.short
            self.update_classes(states, update=self.is_mounted)
            self._body.styles.grid_columns = (plan.tree_width, "1fr") if plan.tree_width else ("1fr",)
            self.source.display, self.source.styles.width = bool(plan.source_width), plan.source_width
            self._findings.source.display = plan.source_below
            self._findings.source_in_sight = plan.source_below or bool(plan.source_width)
        return plan

    def editor_location(self) -> FileLocation | None:
        """What `o` opens, when that is not the top of SKILL.md."""
        card = self.session.view.card
        if isinstance(self.focused, SourceView) and card and (place := self.focused.place):
            return card.skill.folder / place[0], place[1]
        return self.pane.editor_location()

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
        else:
            self.notify(f"The {key} key does nothing here. The ? key lists those that do.", markup=False, timeout=3)

    async def action_do(self, name: str) -> None:
        await self.attempt(self.keys[name].run(self))

    async def attempt(self, action: Awaitable[object]) -> None:
        """Await an action, and show a UserError that it raises."""
        try:
            await action
        except UserError as error:
            self.show_error(error)

    async def ask(self, dialog: Screen[Result | None], then: Callable[[Result], Awaitable[None]]) -> None:
        """Open a dialog, and act on its answer later, unless it is cancelled."""

        async def answered(answer: Result | None) -> None:
            if answer is not None:
                await self.attempt(then(answer))

        await self.app.push_screen(dialog, answered)

    async def action_open_tab(self, tab: str) -> None:
        if not self.pane_types:
            return
        if tab not in self.panes:
            pane = self.pane_types[tab](self.session)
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
        if isinstance(self.focused, SourceView) or (isinstance(self.focused, RowList) and not page.max_scroll_y):
            self.focused.action_move(by * max(1, self.focused.size.height * 2 // 3))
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
        self.session.view.mark_changed()
        self.workspace.refresh(self.session.view.path)

    def select(self, path: Path) -> None:
        self.session.selected = path
        self.workspace.select(path)
        self.redraw()

    def on_row_list_moved(self) -> None:
        if self.focused is self.skills and self.skills.skill:
            self.select(self.skills.skill)
        else:
            self.redraw()

    def on_row_list_chosen(self) -> None:
        self.pane.take_focus()

    def show_error(self, problem: object) -> None:
        text = in_app_terms(safe(problem))
        self.notify(text[:1].upper() + text[1:] if text[:1] != "/" else text, severity="error", markup=False, timeout=8)

    def _focus_first(self) -> None:
        if self.has_class("-library"):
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


def _badges(session: AppSession) -> dict[str, str]:
    view = session.view
    findings = len(session.findings_of(view.path, view.card)) if view.card and not view.problem else 0
    wrong = sum(stats.wrong for stats in view.status.per_prompt) if view.status else 0
    misses = len(report.unreviewed_misses) if (report := session.skill_usage) else 0
    return {
        "findings": f"({findings})" * bool(findings),
        "triggers": f"✖{wrong}" * bool(wrong),
        "fix": "●" * bool(view.preview),
        "usage": f"✖{misses}" * bool(misses),
    }
