"""The command palette. Textual's own can crash when keys or clicks come faster than it opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType

from skilldoctor.report.terminal.parts import ACCENT, QUIET, line
from skilldoctor.tui.screens.dialogs import Dialog
from skilldoctor.tui.widgets import LineInput, RowList, fitted


@dataclass(frozen=True)
class Command:
    """A row of the palette."""

    action: str
    """A Textual action of the main screen."""
    title: str
    about: str
    key: str = ""


class PaletteDialog(Dialog[Command]):
    """A box to type in, above the commands that have every typed word."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
    ]

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = self._shown = commands
        self._box_for_words, self._rows = LineInput(placeholder="Type to search"), RowList()
        self._rows.can_focus = False
        super().__init__("Commands", self._box_for_words, self._rows, keys="`enter` runs it   `esc` cancels")

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self._box_for_words.value.casefold().strip()
        found = (c for c in self._commands if all(word in f"{c.title} {c.about}".casefold() for word in typed.split()))
        shown = self._shown = sorted(
            found, key=lambda c: (c.title.casefold() != typed, typed not in c.title.casefold())
        )
        rows = [line((f"{c.key:<6}", f"bold {ACCENT}"), fitted(line(c.title), 18), (c.about, QUIET)) for c in shown]
        rows = rows or [line(("No command has all of these words.", QUIET))]
        self._rows.fill(len(rows), lambda index, _: rows[index], 0)

    def action_move(self, by: int) -> None:
        self._rows.action_move(by)

    def on_input_submitted(self) -> None:
        self.on_row_list_chosen()

    def on_row_list_chosen(self) -> None:
        if self._shown:
            self.action_close(self._shown[self._rows.cursor])
