"""The dialogs with several fields: a review's choices, and a new skill."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input

from skilldoctor.jobs.starting import NewSkill, require_free, start_skill
from skilldoctor.report.terminal.parts import ACCENT, QUIET, line
from skilldoctor.tui.screens.dialogs import Dialog
from skilldoctor.tui.widgets import LineInput, RowList, TextBlock, error_line, fitted
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import shorten

Options = Mapping[str, Sequence[tuple[str, str]]]
"""By field, each value with what it means."""


class OptionsDialog(Dialog[dict[str, str]]):
    """Several choices at once. `options` gives the fields for what is chosen so far, since one may bring another."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)", priority=True),
        Binding("left", "turn(-1)", priority=True),
    ]

    def __init__(self, title: str, options: Callable[[Mapping[str, str]], Options], chosen: Mapping[str, str]) -> None:
        self._options, self._chosen, self._rows = options, dict(chosen), RowList()
        super().__init__(title, self._rows, keys="`↑↓` row   `←→` change   `enter` starts   `esc` cancels")

    def on_mount(self) -> None:
        self._redraw()

    def action_turn(self, by: int) -> None:
        field, options = list(self._options(self._chosen).items())[self._rows.cursor]
        values = [value for value, _ in options]
        self._chosen[field] = values[(values.index(self._chosen[field]) + by) % len(values)]
        self._redraw()

    def on_row_list_chosen(self) -> None:
        self.action_close(self._chosen)

    def _redraw(self) -> None:
        rows, chosen = [], {}
        for field, options in self._options(self._chosen).items():
            value, about = next((each for each in options if each[0] == self._chosen.get(field)), options[0])
            chosen[field] = value
            arrows = ("‹ ", " ›") if len(options) > 1 else ("  ", "  ")
            shown = line((arrows[0], ACCENT), (value, "bold"), (arrows[1], ACCENT), "  ")
            rows.append(line(fitted(line(field), 13), fitted(shown, max(14, shown.cell_len)), (about, QUIET)))
        self._chosen = chosen
        self._rows.fill(len(rows), lambda index, _: rows[index])


class NewSkillDialog(Dialog[Path]):
    """Asks what a skill does, and for real requests. After an error it stays open, so nothing typed is lost."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
    ]

    def __init__(self, parent: Path) -> None:
        self._folder, self._problem = parent, TextBlock()
        self._fields = [
            LineInput(placeholder=example)
            for example in (
                "release-notes",
                "Writes release notes from git commits",
                "the user asks for a changelog, or what changed since a tag",
                "what shipped since v2.1?",
                "A second one",
                "A third, if you have one",
            )
        ]
        name, does, when, *requests = self._fields
        form = VerticalScroll(
            *(TextBlock(line("Its name ", (f"(a new folder in {shorten(parent.name, 40)})", QUIET))), name),
            *(TextBlock(line("\nWhat does it do?")), does),
            *(TextBlock(line("\nUse it when… ", ("(optional)", QUIET))), when),
            *(TextBlock(line("\nTwo or three real requests for it, as you would type them")), *requests),
            classes="content",
            can_focus=False,
        )
        keys = "`enter` next field, and at the last writes the skill   `esc` cancels"
        super().__init__("Start a skill", form, self._problem, keys=keys)

    def on_input_changed(self) -> None:
        self._problem.show()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        name, does, when, *requests = (field.value.strip() for field in self._fields)
        try:
            if event.input is self._fields[0]:
                require_free(self._folder, name)
            if event.input is not self._fields[-1]:
                self.focus_next()
            elif self.app.screen is self:
                self.action_close(start_skill(self._folder, NewSkill(name, does, when, tuple(filter(None, requests)))))
        except UserError as error:
            self._problem.show(error_line(error))
            self._fields[0].focus()
