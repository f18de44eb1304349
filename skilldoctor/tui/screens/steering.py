"""The two dialogs in which the author tells a repair what it is for."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.repair.proposer_input import Steering
from skilldoctor.report.terminal.parts import QUIET, line
from skilldoctor.tui.advice import COMPLAINT
from skilldoctor.tui.panes.base import trouble
from skilldoctor.tui.screens.layer import Layer
from skilldoctor.tui.widgets.text import LineInput, Plain, keyed
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line


class ComplaintScreen(Layer[str]):
    """Asks for the request that the skill missed. The answer is empty when the author has none."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, skill_name: str) -> None:
        super().__init__()
        self._skill_name = skill_name

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(COMPLAINT)
            about = f"One real request is the best place to start. It is saved in {self._skill_name}'s evals folder."
            yield Plain(line(about, "\n"))
            yield LineInput(placeholder="Type or paste it, or leave this empty")
            yield Plain(keyed("`enter` goes on, with or without one   `esc` cancels"), classes="buttons")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(event.value.strip())


class SteeringScreen(Layer[Steering]):
    """Asks what the next description should be like."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, last: Steering) -> None:
        super().__init__()
        length = "" if last.max_length == MAX_DESCRIPTION else str(last.max_length)
        self._guide = LineInput(last.guide, placeholder="Shorter, and say that it is only for Postgres")
        self._keep = Input(", ".join(last.keep), placeholder="With commas between them", compact=True)
        self._length = Input(length, placeholder=str(MAX_DESCRIPTION), restrict=r"[0-9]{0,4}", compact=True)
        self._problem = Plain()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line("Steer the next description")
            yield from (Plain(line("What should change? Say it in your own words.")), self._guide)
            yield from (Plain(line("\nWords to keep ", ("(optional)", QUIET))), self._keep)
            yield from (Plain(line("\nMost characters ", ("(optional)", QUIET))), self._length, self._problem)
            yield Plain(keyed("`enter` goes on   `tab` next field   `esc` cancels"), classes="buttons")

    def on_input_submitted(self) -> None:
        keep = tuple(filter(None, map(one_line, re.split("[,，、]", self._keep.value))))
        length = min(int(self._length.value or 0) or MAX_DESCRIPTION, MAX_DESCRIPTION)
        try:
            self.action_close(Steering(one_line(self._guide.value), keep, length))
        except UserError as error:
            self._problem.show(trouble(error))
