"""The dialogs: questions that need an answer before the app goes on, and the help."""

import asyncio
import contextlib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, TextArea

from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.repair.proposer_input import Steering
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, BLANK, DOUBT, QUIET, grid, hanging, line
from skilldoctor.skill.load import read_regular
from skilldoctor.specs.model import Prompt
from skilldoctor.tui.widgets import LineInput, RowList, TextBlock, error_line, fitted, with_keys
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import state_folder
from skilldoctor.util.text import decode_saved, one_line

Result = TypeVar("Result")


class ModalLayer(ModalScreen[Result | None]):
    """A screen that lies over the main one. Its result is None when the user cancels."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def action_close(self, answer: Result | None = None) -> bool:
        """Close it, unless it has gone already: two quick keys can both arrive, and only the first may count."""
        on_top = self.app.screen is self
        if on_top:
            self.dismiss(answer)
        return on_top


class Dialog(ModalLayer[Result]):
    """A titled box around some widgets, with a last line that names its keys."""

    def __init__(self, title: str, *body: Widget, keys: str = "`enter` goes on   `esc` cancels") -> None:
        super().__init__()
        last_line = [TextBlock(with_keys(keys), classes="buttons")] if keys else []
        self._box = Vertical(*body, *last_line, classes="dialog")
        self._box.border_title = line(title)

    def compose(self) -> ComposeResult:
        yield self._box


class ConfirmDialog(Dialog[bool]):
    """A question that takes a yes or a no. Enter is no answer, since it may be left over from the dialog before."""

    AUTO_FOCUS = ".content"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "close(True)"), Binding("n,escape", "close(False)")]

    def __init__(self, title: str, body: RenderableType, yes: str, no: str = "Cancel") -> None:
        agree = Button(f"y  {yes}", "primary", id="yes", compact=True)
        buttons = Horizontal(agree, Button(f"n  {no}", id="no", compact=True), classes="buttons")
        super().__init__(title, VerticalScroll(TextBlock(body), classes="content"), buttons, keys="")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_close(event.button.id == "yes")


class ChoiceDialog(Dialog[str]):
    """A choice among options, each of which is a value and what it means."""

    def __init__(self, title: str, options: Sequence[tuple[str, str]], current: str | None = None) -> None:
        self._options, self._rows = options, RowList()
        self._start = next((index for index, (value, _) in enumerate(options) if value == current), 0)
        super().__init__(title, self._rows, keys="`enter` chooses   `esc` cancels")

    def on_mount(self) -> None:
        width = max(len(value) for value, _ in self._options) + 2
        rows = [line(fitted(line((value, "bold")), width), (about, QUIET)) for value, about in self._options]
        self._rows.fill(len(rows), lambda index, _: rows[index], self._start)

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.action_close(self._options[event.index][0])


class TextDialog(Dialog[str]):
    """A question that takes one line of text. An empty answer cancels, unless the answer is `optional`."""

    def __init__(self, title: str, about: str, value: str = "", *, optional: bool = False) -> None:
        box = LineInput(value, "Type or paste it, or leave this empty" if optional else "")
        keys = f"`enter` goes on{', with or without one' * optional}   `esc` cancels"
        super().__init__(title, TextBlock(line(about, "\n")), box, keys=keys)
        self.optional = optional

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(event.value.strip() or ("" if self.optional else None))


class EventDialog(Dialog[Prompt]):
    """An editor for a real request, before it is saved as a prompt."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", priority=True),
        Binding("tab", "relabel", priority=True),
        Binding("escape", "close", priority=True),
    ]

    def __init__(self, prompt: str, warnings: Sequence[str], should_trigger: bool) -> None:
        self._area, self._keys = TextArea(safe(prompt), compact=True, highlight_cursor_line=False), TextBlock()
        self._should_trigger = should_trigger
        about = [line((f"▲ {warning}", DOUBT)) for warning in warnings] or [line("Write it so that it stands alone.")]
        super().__init__("Add this request to the spec", TextBlock(*about, BLANK), self._area, self._keys, keys="")

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self._show_keys()

    def action_relabel(self) -> None:
        self._should_trigger = not self._should_trigger
        self._show_keys()

    def action_save(self) -> None:
        if text := self._area.text.strip():
            self.action_close(Prompt(text, self._should_trigger))

    def _show_keys(self) -> None:
        label = "should fire" if self._should_trigger else "should not fire"
        self._keys.show(BLANK, with_keys(f"`enter` adds it: it {label}   `tab` changes that   `esc` cancels"))


class SteeringDialog(Dialog[Steering]):
    """Asks what the next description should be like."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next"), Binding("up", "app.focus_previous")]

    def __init__(self, last: Steering) -> None:
        length = "" if last.max_length == MAX_DESCRIPTION else str(last.max_length)
        self._guide = LineInput(last.guide, placeholder="Shorter, and say that it is only for Postgres")
        self._keep = Input(", ".join(last.keep), placeholder="With commas between them", compact=True)
        self._length = Input(length, placeholder=str(MAX_DESCRIPTION), restrict=r"[0-9]{0,4}", compact=True)
        self._problem = TextBlock()
        super().__init__(
            "Steer the next description",
            *(TextBlock(line("What should change? Say it in your own words.")), self._guide),
            *(TextBlock(line("\nWords to keep ", ("(optional)", QUIET))), self._keep),
            *(TextBlock(line("\nMost characters ", ("(optional)", QUIET))), self._length, self._problem),
            keys="`enter` goes on   `tab` next field   `esc` cancels",
        )

    def on_input_submitted(self) -> None:
        keep = tuple(filter(None, map(one_line, re.split("[,，、]", self._keep.value))))
        length = min(int(self._length.value or 0) or MAX_DESCRIPTION, MAX_DESCRIPTION)
        try:
            self.action_close(Steering(one_line(self._guide.value), keep, length))
        except UserError as error:
            self._problem.show(error_line(error))


class ChatDialog(Dialog[Result]):
    """A round trip through any chat model: the prompt goes to the clipboard, and the reply is pasted back.

    `use` reads the reply. If it raises, the dialog stays open and says why, so that nothing pasted is lost.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+s", "use", priority=True),
        Binding("escape", "close", priority=True),
    ]

    def __init__(self, wanted: str, prompt: str, use: Callable[[str], Result]) -> None:
        self._prompt, self._use = prompt, use
        # Not beside the skill, whose folder gets nothing that the author did not ask for.
        self._file = state_folder() / "chat-prompt.md"
        self._area = TextArea(compact=True, highlight_cursor_line=False, placeholder="Paste the whole reply here")
        self._problem = TextBlock()
        copied = line("The prompt is on your clipboard. Paste it into any chat model.")
        elsewhere = line((f"If your terminal does not share its clipboard, it is in {self._file}", QUIET))
        back = line("Paste the reply below, or type the path of a file that holds it.")
        steps = TextBlock(hanging(line(("1", ACCENT)), copied, elsewhere), hanging(line(("2", ACCENT)), back), BLANK)
        title, keys = f"Have any chat model write {wanted}", "`enter` uses the reply   `esc` cancels"
        super().__init__(title, steps, self._area, self._problem, keys=keys)

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self._prompt)
        try:
            save_text(self._file, self._prompt)
        except UserError as error:
            self._problem.show(error_line(error))

    async def action_use(self) -> None:
        if self.app.screen is not self:
            return
        try:
            result = await asyncio.to_thread(lambda: self._use(self._reply()))
        except UserError as error:
            self._problem.show(error_line(error))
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


class PageScreen(ModalLayer[None]):
    """Something to read, in a box that scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "close")]

    def __init__(self, title: str, *parts: RenderableType) -> None:
        super().__init__()
        self._box = VerticalScroll(TextBlock(*parts), classes="dialog")
        self._box.border_title, self._box.border_subtitle = line(title), "↑ ↓ scroll, esc closes"

    def compose(self) -> ComposeResult:
        yield self._box


class HelpScreen(PageScreen):
    """A paragraph of help, and the keys in groups."""

    def __init__(self, title: str, about: str, groups: Mapping[str, Iterable[tuple[str, str]]]) -> None:
        parts: list[RenderableType] = [with_keys(about)]
        for group, keys in groups.items():
            table = grid(columns=2, gap=2)
            for key, does in keys:
                table.add_row(line((f"  {key:<9}", f"bold {ACCENT}")), line(does))
            parts += [BLANK, line((group, "bold")), table] if table.rows else []
        super().__init__(title, *parts)
