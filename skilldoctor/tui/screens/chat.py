"""A round trip through any chat model: the prompt goes to the clipboard, and the reply is pasted back."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import TextArea

from skilldoctor.report.terminal.parts import ACCENT, BLANK, QUIET, hanging, line
from skilldoctor.skill.load import read_regular
from skilldoctor.tui.panes.base import trouble
from skilldoctor.tui.screens.layer import Layer
from skilldoctor.tui.widgets.text import Plain, keyed
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import state_folder
from skilldoctor.util.text import decode_saved

Result = TypeVar("Result")


class ChatScreen(Layer[Result]):
    """`use` reads the reply. If it raises, the dialog stays open and says why, so that nothing pasted is lost."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+s", "use", priority=True),
        Binding("escape", "close", priority=True),
    ]

    def __init__(self, wanted: str, prompt: str, use: Callable[[str], Result]) -> None:
        super().__init__()
        self._wanted, self._prompt, self._use = wanted, prompt, use
        # Not beside the skill, whose folder gets nothing that the author did not ask for.
        self._file = state_folder() / "chat-prompt.md"
        self._area = TextArea(compact=True, highlight_cursor_line=False, placeholder="Paste the whole reply here")
        self._problem = Plain()

    def compose(self) -> ComposeResult:
        copied = line("The prompt is on your clipboard. Paste it into any chat model.")
        elsewhere = line((f"If your terminal does not share its clipboard, it is in {self._file}", QUIET))
        back = line("Paste the reply below, or type the path of a file that holds it.")
        steps = Plain()
        steps.show(hanging(line(("1", ACCENT)), copied, elsewhere), hanging(line(("2", ACCENT)), back), BLANK)
        with Vertical(classes="dialog chat") as dialog:
            dialog.border_title = line(f"Have any chat model write {self._wanted}")
            yield from (steps, self._area, self._problem)
            yield Plain(keyed("`enter` uses the reply   `esc` cancels"), classes="buttons")

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self._prompt)
        try:
            save_text(self._file, self._prompt)
        except UserError as error:
            self._problem.show(trouble(error))

    async def action_use(self) -> None:
        if self.app.screen is not self:
            return
        try:
            result = await asyncio.to_thread(lambda: self._use(self._reply()))
        except UserError as error:
            self._problem.show(trouble(error))
            self._area.select_all()
        else:
            self.action_close(result)

    def _reply(self) -> str:
        typed = self._area.text.strip()
        if not typed:
            raise UserError("Paste the chat model's reply first.")
        # A terminal puts quotes around the path of a file that is dropped on it.
        with contextlib.suppress(ValueError):
            if os.path.isfile(path := os.path.expanduser(typed.strip("'\""))):
                return decode_saved(read_regular(Path(path)), "replace")
        return typed
