"""Editing a description while the host's view and the estimate follow each key."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import TextArea

from skilldoctor.checks.editing import with_description
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.proposals.outcome import Comparison
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal import triggers
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, QUIET, grid, line
from skilldoctor.report.terminal.scores import change
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.results import estimate
from skilldoctor.tui.screens.dialogs import ModalLayer
from skilldoctor.tui.widgets import TextBlock, error_line, with_keys
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line
from skilldoctor.workspace.status import SkillStatus


class DescriptionScreen(ModalLayer[None]):
    """An editor for the description of `start`. It hands the edited skill to `save`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s,enter", "save", priority=True),
        Binding("escape", "cancel", priority=True),
    ]

    def __init__(self, status: SkillStatus, start: Skill, where: str, save: Callable[[Skill], None]) -> None:
        super().__init__()
        if safe(start.description) != start.description:
            raise UserError("this description holds a secret or a control character. The o key opens it in your editor")
        self._status, self._start, self._where, self._save = status, start, where, save
        self._area = TextArea(start.description, compact=True, highlight_cursor_line=False)
        self._live, self._keys = TextBlock(), TextBlock()
        self._proposed = status.preview.data if status.preview else None
        self._warned = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog editor") as dialog:
            dialog.border_title = line(f"The description of {self._start.name}")
            yield from (self._area, VerticalScroll(self._live, can_focus=False), self._keys)

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        self._warned = False
        self._keys.show(with_keys(f"`enter` saves to {self._where}   `esc` cancels"))
        try:
            self._live.show(*self._effects(self._edited()))
        except UserError as error:
            self._live.show(error_line(error.cause))

    def action_save(self) -> None:
        try:
            # A candidate is saved even as it is, which makes it the proposal.
            if self._changed or self._start.main.data not in (self._status.target.skill.main.data, self._proposed):
                self._save(self._edited())
        except UserError as error:
            self._live.show(error_line(error))
        else:
            self.action_close()

    def action_cancel(self) -> None:
        if self._changed and not self._warned:
            self._warned = True
            self._keys.show(with_keys("Your edit is not saved. `esc` again drops it, and `enter` saves it."))
        else:
            self.action_close()

    @property
    def _changed(self) -> bool:
        return one_line(self._area.text) != self._start.description

    def _edited(self) -> Skill:
        if not self._area.text.strip():
            raise UserError("Say what the skill does, and when to use it.")
        return with_description(self._start, self._area.text) if self._changed else self._start

    def _effects(self, skill: Skill) -> list[RenderableType]:
        entry, length = claude_code.entry(skill), len(skill.description)
        size = (f"  {length:,} of {MAX_DESCRIPTION:,} characters", BAD if length > MAX_DESCRIPTION else QUIET)
        shown = line((entry.line, ACCENT)) if entry else line(("Nothing: the skill is not in the listing.", BAD))
        rows: list[RenderableType] = [line(("What the model sees", "bold"), size), shown, BLANK]
        if entry is None or self._status.estimate is None:
            return [*rows, line(("With prompts in an eval spec, an estimate would follow here.", QUIET))]
        before = self._status.estimate.results
        now = estimate([stats.prompt for stats in before.per_prompt], entry, self._status.target.rivals().all_entries)
        moved = Comparison(before, now)
        not_right = grid(columns=4)
        for stats in sorted((stats for stats in now.per_prompt if not stats.right), key=lambda stats: not stats.wrong):
            should = line(("should fire" if stats.prompt.should_trigger else "should not", QUIET))
            figure = line(f"{triggers.figure(stats):>4}")
            not_right.add_row(triggers.mark(stats), should, figure, triggers.prompt(stats, 90))
        heading = line(("Estimate  ", "bold"), change(len(moved.gained), 0), " ", change(0, len(moved.lost)))
        return [*rows, heading, triggers.in_short(now), not_right]
