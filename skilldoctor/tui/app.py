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
from skilldoctor.tui.actions.measuring import measure_after_save
from skilldoctor.tui.actions.prompts import add_typed
from skilldoctor.tui.keys import KEYS
from skilldoctor.tui.panes.triggers import TriggersPane
from skilldoctor.tui.screens.main import TABS, MainScreen
from skilldoctor.tui.session import AppSession
from skilldoctor.workspace.events import LibraryScanned, SkillDiagnosed, SkillScored, WorkspaceEvent
from skilldoctor.workspace.workspace import Workspace

SCAN_REDRAW_SECONDS = 0.25

_PREFERENCES = KeyValueStore("preferences/1", str)


@dataclass
class WorkspaceMessage(Message):
    """Carries an event from the workspace's threads to the app's loop."""

    event: WorkspaceEvent


class DoctorApp(App[None]):
    """The Textual app, on one workspace."""

    CSS_PATH = "app.tcss"
    TITLE = "skilldoctor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        # Every other screen is modal, so these keys reach only the main one.
        *(
            Binding(key, f"screen.press('{key}')", show=False)
            for key in dict.fromkeys(each.key for each in KEYS)
            if key
        ),
    ]

    ansi_theme_dark = Reactive(colours.DARK, init=False)
    ansi_theme_light = Reactive(colours.LIGHT, init=False)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.session = workspace, AppSession()
        self.session.may_read_usage = bool(workspace.usage.allowed)
        self.session.usage_is_made_up = workspace.usage.made_up is not None
        self._warnings = _WarningToasts(self)
        self._redraw_due = False
        self.animation_level = "none"
        with optional_state():
            if (theme := _PREFERENCES.get("theme")) in self.available_themes:
                self.theme = str(theme)

    def get_default_screen(self) -> Screen[None]:
        self.session.apply(self.workspace.discover())
        self.main = MainScreen(self.workspace, self.session, KEYS)
        return self.main

    def on_mount(self) -> None:
        logging.getLogger("skilldoctor").addHandler(self._warnings)
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        # Its threads would compete with the first paint.
        self.main.call_after_refresh(self.workspace.start, self._post)

    def on_unmount(self) -> None:
        self.workspace.stop()
        logging.getLogger("skilldoctor").removeHandler(self._warnings)

    async def on_workspace_message(self, message: WorkspaceMessage) -> None:
        event = message.event
        self.session.apply(event)
        if not isinstance(event, LibraryScanned):
            self.main.redraw()
        elif not self._redraw_due:
            self._redraw_due = True
            self.set_timer(SCAN_REDRAW_SECONDS, self.redraw)
        if isinstance(event, SkillScored):
            self.call_after_refresh(self.workspace.scores_drawn)
        elif isinstance(event, SkillDiagnosed):
            await measure_after_save(self.main)

    async def on_triggers_pane_prompt_typed(self, typed: TriggersPane.PromptTyped) -> None:
        await self.main.attempt(add_typed(self.main, typed))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for name, key in self.main.keys.items():
                about = f"{key.about}  ({key.cap})" if key.key else key.about
                yield SystemCommand(key.label.capitalize(), about, partial(self.main.action_do, name))
            for number, tab in enumerate(TABS, 1):
                show_tab = partial(self.main.action_open_tab, tab)
                yield SystemCommand(f"{tab.title()} tab", f"Show it  ({number})", show_tab)
        yield from (each for each in super().get_system_commands(screen) if each.title in ("Theme", "Screenshot"))

    def _post(self, event: WorkspaceEvent) -> None:
        with contextlib.suppress(RuntimeError):  # The loop closed while the event was on its way.
            self.post_message(WorkspaceMessage(event))

    def redraw(self) -> None:
        self._redraw_due = False
        for screen in self.screen_stack:
            if redraw := getattr(screen, "redraw", None):
                redraw()

    def _remember_theme(self) -> None:
        with optional_state():
            _PREFERENCES.put("theme", self.theme)


class _WarningToasts(logging.Handler):
    def __init__(self, app: App[None]) -> None:
        super().__init__()
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        self._app.notify(safe(record.getMessage()), severity="warning", markup=False, timeout=15)
