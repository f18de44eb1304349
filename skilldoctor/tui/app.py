"""The app: it opens a workspace, passes its events to the screens, and remembers the theme."""

import contextlib
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import Reactive
from textual.screen import Screen

from skilldoctor.report.safe import safe
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.tui import colours
from skilldoctor.tui.keys import KEYS
from skilldoctor.tui.panes import TABS
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.session import Session
from skilldoctor.workspace.events import Explained, Surveyed, WorkspaceEvent
from skilldoctor.workspace.workspace import Workspace

SURVEY_REDRAW_SECONDS = 0.25

_PREFERENCES = KeyValueStore("preferences/1", str)


@dataclass
class News(Message):
    event: WorkspaceEvent


class DoctorApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "skilldoctor"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    ansi_theme_dark = Reactive(colours.DARK, init=False)
    ansi_theme_light = Reactive(colours.LIGHT, init=False)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.session = workspace, Session()
        self._warnings = _Warnings(self)
        self._redraw_due = False
        self.animation_level = "none"
        with optional_state():
            if (theme := _PREFERENCES.get("theme")) in self.available_themes:
                self.theme = str(theme)

    def get_default_screen(self) -> Screen[None]:
        for event in self.workspace.first_look():
            self.session.apply(event)
        self.main = MainScreen(self.workspace, self.session)
        return self.main

    def on_mount(self) -> None:
        logging.getLogger("skilldoctor").addHandler(self._warnings)
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        # Its threads would compete with the first paint.
        self.main.call_after_refresh(self.workspace.start, self._post)

    def on_unmount(self) -> None:
        self.workspace.stop()
        logging.getLogger("skilldoctor").removeHandler(self._warnings)

    async def on_news(self, news: News) -> None:
        event = news.event
        self.session.apply(event)
        if not isinstance(event, Surveyed):
            self.main.redraw()
        elif not self._redraw_due:
            self._redraw_due = True
            self.set_timer(SURVEY_REDRAW_SECONDS, self.redraw)
        if isinstance(event, Explained):
            await self._measure_if_agreed()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for name, key in KEYS.items():
                about = f"{key.about}  ({key.cap})" if key.key else key.about
                yield SystemCommand(key.label.capitalize(), about, partial(self.main.action_do, name))
            for number, tab in enumerate(TABS, 1):
                yield SystemCommand(
                    f"{tab.title()} tab", f"Show it  ({number})", partial(self.main.action_open_tab, tab)
                )
        yield from (each for each in super().get_system_commands(screen) if each.title in ("Theme", "Screenshot"))

    def _post(self, event: WorkspaceEvent) -> None:
        with contextlib.suppress(RuntimeError):  # The loop closed while the event was on its way.
            self.post_message(News(event))

    def redraw(self) -> None:
        self._redraw_due = False
        for screen in self.screen_stack:
            if redraw := getattr(screen, "redraw", None):
                redraw()

    async def _measure_if_agreed(self) -> None:
        session, view = self.session, self.session.view
        seen = view.status
        ready = seen and seen.estimate and not view.problem and not session.running and not view.is_measured_in_vain
        lacking = seen and seen.was_measured and (seen.measured is None or seen.measured.unmeasured)
        if session.remeasure_budget is not None and lacking and ready:
            from skilldoctor.tui.actions.running import measure_after_save

            await measure_after_save(self.main, session.remeasure_budget)

    def _remember_theme(self) -> None:
        with optional_state():
            _PREFERENCES.put("theme", self.theme)


class _Warnings(logging.Handler):
    def __init__(self, app: App[None]) -> None:
        super().__init__()
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        self._app.notify(safe(record.getMessage()), severity="warning", markup=False, timeout=15)
