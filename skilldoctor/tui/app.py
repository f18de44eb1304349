"""The app: it opens a workspace, passes its events to the screens, and remembers the theme."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import Reactive
from textual.screen import Screen

from skilldoctor.report.safe import safe
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.tui import colours
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.session import AppSession
from skilldoctor.workspace.events import LibraryScanned, SkillDiagnosed, SkillFailed, SkillScored, WorkspaceEvent
from skilldoctor.workspace.workspace import Workspace

if TYPE_CHECKING:  # The first scores are drawn before these have loaded.
    from skilldoctor.tui.panes.triggers import TriggersPane

SCAN_REDRAW_SECONDS = 0.25
KEY_SECONDS = 0.02
"""Between two keys that were held back, so that the first can move the focus or open a dialog."""

_NEED_NO_SKILL = (None, "q", "?", "[", "]", "l", "z", "ctrl+p")

_PREFERENCES = KeyValueStore("preferences/1", str)


@dataclass
class WorkspaceMessage(Message):
    """Carries an event from the workspace's threads to the app's loop."""

    event: WorkspaceEvent


class DoctorApp(App[None]):
    """The Textual app, on one workspace."""

    CSS_PATH = "app.tcss"
    TITLE = "skilldoctor"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False  # Textual's selection crashes on a click at a dialog that is closing.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    ansi_theme_dark = Reactive(colours.DARK, init=False)
    ansi_theme_light = Reactive(colours.LIGHT, init=False)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.session = workspace, AppSession()
        self.session.may_read_usage = bool(workspace.usage.allowed)
        self.session.is_demo = workspace.usage.made_up is not None
        self._warnings = _WarningToasts(self)
        self._redraw_due = False
        self._early_keys: deque[events.Key] = deque()
        self._replayed: events.Key | None = None
        self.animation_level = "none"
        with optional_state():
            if (theme := _PREFERENCES.get("theme")) in self.available_themes:
                self.theme = str(theme)

    def get_default_screen(self) -> Screen[None]:
        self.session.apply(self.workspace.discover())
        self.main = MainScreen(self.workspace, self.session)
        return self.main

    def on_mount(self) -> None:
        logging.getLogger("skilldoctor").addHandler(self._warnings)
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        if not self.session.paths:
            self.main.call_after_refresh(self._open_empty)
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
        if isinstance(event, SkillScored | SkillFailed):
            self.call_after_refresh(self._scores_drawn)
        elif isinstance(event, SkillDiagnosed):
            from skilldoctor.tui.actions.measuring import measure_after_save

            await measure_after_save(self.main)

    async def on_triggers_pane_prompt_typed(self, typed: TriggersPane.PromptTyped) -> None:
        from skilldoctor.tui.actions.prompts import add_typed

        await self.main.attempt(add_typed(self.main, typed))

    def _scores_drawn(self) -> None:
        self._load_keys()
        self.workspace.scores_drawn()

    async def _open_empty(self) -> None:
        self._load_keys()
        if self.workspace.roots[0].is_dir():
            await self.main.action_do("new_skill")

    def _load_keys(self) -> None:
        """Import the actions and the other tabs, and with them most of the package. The first scores come before."""
        if self.main.keys:
            return
        from skilldoctor.tui.keys import KEYS, PANES

        self.main.keys, self.main.pane_types = {key.run.__name__: key for key in KEYS}, PANES
        # Every other screen is modal, so these keys reach only the main one.
        keys = dict.fromkeys(each.key for each in KEYS if each.key)
        for binding in Binding.make_bindings((key, f"screen.press('{key}')") for key in keys):
            self.bind(binding.key, binding.action, show=False)
        self.main.redraw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent) and not self.screen_stack:
            return  # It came while the app was closing.
        if isinstance(event, events.Key) and self._must_wait(event):
            self._early_keys.append(event)
            if len(self._early_keys) == 1:
                self.run_worker(self._replay_keys())
        else:
            await super().on_event(event)

    def _must_wait(self, event: events.Key) -> bool:
        """A key that needs the skill waits until it has been read, and so does every key after that one."""
        if event.is_forwarded or event is self._replayed or event.key == "ctrl+c":
            return False
        return (
            bool(self._early_keys)
            or not self.main.keys
            or (self.session.is_loading and self._action_key(event) not in _NEED_NO_SKILL)
        )

    def _action_key(self, event: events.Key) -> str | None:
        """The key of the main screen's action that this event would run."""
        if self.screen is not self.main or (
            self.focused and self.focused.check_consume_key(event.key, event.character)
        ):
            return None
        return next(
            (each.key for each in self.main.keys.values() if {event.key, event.character} & set(each.key.split(","))),
            None,
        )

    async def _replay_keys(self) -> None:
        while self._early_keys and self.screen_stack:
            key = self._action_key(event := self._early_keys[0])
            if not self.main.keys or (key not in _NEED_NO_SKILL and self.session.is_loading):
                await asyncio.sleep(KEY_SECONDS)
                continue
            if key:
                await self.main.action_press(key)
            else:
                self._replayed = event
                self.post_message(event)
            await asyncio.sleep(KEY_SECONDS)
            self._early_keys.popleft()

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
