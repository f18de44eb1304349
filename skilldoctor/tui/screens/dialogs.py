"""Questions that need an answer before the app goes on."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Button, Input

from skilldoctor.report.terminal.parts import QUIET, line
from skilldoctor.tui.screens.layer import Layer
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import LineInput, Plain, fitted, keyed


class Confirm(Layer[bool]):
    """A question that takes a yes or a no. Enter is no answer, since it may be left over from the dialog before."""

    AUTO_FOCUS = ".content"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "close(True)"), Binding("n,escape", "dismiss(False)")]

    def __init__(self, title: str, body: RenderableType, yes: str) -> None:
        super().__init__()
        self._title, self._body, self._yes = title, body, yes

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(self._title)
            yield VerticalScroll(Plain(self._body), classes="content")
            with Horizontal(classes="buttons"):
                yield Button(f"y  {self._yes}", "primary", id="yes", compact=True)
                yield Button("n  Cancel", id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_close(event.button.id == "yes")


class Choose(Layer[str]):
    """Options are each a value and what it means."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, title: str, options: Sequence[tuple[str, str]], current: str | None = None) -> None:
        super().__init__()
        self._title, self._options, self._rows = title, options, Rows()
        self._start = next((index for index, (value, _) in enumerate(options) if value == current), 0)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(self._title)
            yield self._rows
            yield Plain(keyed("`enter` chooses   `esc` cancels"), classes="buttons")

    def on_mount(self) -> None:
        width = max(len(value) for value, _ in self._options) + 2
        rows = [line(fitted(line((value, "bold")), width), (about, QUIET)) for value, about in self._options]
        self._rows.fill(len(rows), lambda index, _: rows[index], self._start)

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        self.action_close(self._options[event.index][0])


class Ask(Layer[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, title: str, about: str, value: str = "") -> None:
        super().__init__()
        self._title, self._about, self._value = title, about, value

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(self._title)
            yield Plain(line(self._about, "\n"))
            yield LineInput(self._value)
            yield Plain(keyed("`enter` goes on   `esc` cancels"), classes="buttons")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(event.value.strip() or None)
