"""The Triggers tab."""

from dataclasses import dataclass
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message

from skilldoctor.matching.estimator import explain
from skilldoctor.report.terminal import triggers
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, DOUBT, GOOD, QUIET, line
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.triggers.drafting.saved_drafts import is_in_saved_draft
from skilldoctor.triggers.evaluation import entry_of, why_not_evaluable
from skilldoctor.triggers.results import PromptStats
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.hints import COMPLAINT
from skilldoctor.tui.panes.base import FileLocation, ListPane
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import LineInput, RowList, TextBlock, error_line, set_titles, with_keys
from skilldoctor.util.paths import short_path
from skilldoctor.workspace.status import SkillStatus

_ADD = "`enter` add as should fire  `ctrl+n` add as near miss  `esc` leave"
_TRY = "Type any request, to see which skill would take it"
_FROM = {
    PromptOrigin.USAGE: ("typed ", ACCENT),
    PromptOrigin.AUTHOR: ("you   ", QUIET),
    PromptOrigin.MODEL: ("draft ", DOUBT),
    PromptOrigin.SKILL: ("skill ", DOUBT),
}
_ORIGINS = {
    PromptOrigin.USAGE: "Really typed, and confirmed by you",
    PromptOrigin.AUTHOR: "Written or approved by you",
    PromptOrigin.MODEL: "Drafted by a model, and not yet approved",
    PromptOrigin.SKILL: "Lifted from a skill's own words, and not yet approved",
}


class TriggersPane(ListPane):
    """The prompts with their results, under a box in which to try a new one."""

    TAB, TITLE = "triggers", "Why"
    ABOUT = (
        "Each prompt, wrong ones first: ✖ wrong, ? unsure, ✓ right. A result is runs that fired, "
        "such as 2/3, or an estimate, such as ~70%. `enter` rewords a prompt. A pinned prompt (*) must be right, and "
        "no proposal may break it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n", "add(False)", show=False)]

    @dataclass
    class PromptTyped(Message):
        """The user wants the prompt in the box added to the spec."""

        pane: "TriggersPane"
        prompt: Prompt

    def __init__(self, session: AppSession) -> None:
        super().__init__(session)
        self.input = LineInput()
        self.counts = TextBlock()
        heading = TextBlock(line("   should result      from    prompt"), classes="heading")
        self.table = Vertical(self.counts, heading, self.rows, classes="table")

    def compose(self) -> ComposeResult:
        yield from (self.input, self.table, self.page)

    def redraw(self) -> None:
        view = self.session.view
        per_prompt = view.status.per_prompt if view.status else []
        self.table.display = bool(per_prompt)
        if view.status and (result := view.status.measured or view.status.estimate):
            self.counts.show(triggers.in_short(result.results))
            set_titles(self.table, _kind_of_result(view.status))
        self.set_class(not per_prompt, "-empty")
        self.input.placeholder = f"n  {_TRY if per_prompt else COMPLAINT}"
        cursor = per_prompt.index(view.stats) if view.stats else 0
        self.show_rows(len(per_prompt), lambda index, _: _row(per_prompt[index]), cursor)
        super().redraw()

    def editor_location(self) -> FileLocation | None:
        status, stats = self.session.view.status, self.session.view.stats
        if status is None:
            return None
        if status.spec_problem and status.spec_problem.file:
            return status.target.skill.folder / status.spec_problem.file, status.spec_problem.line
        spec = status.target.spec
        if stats and stats.prompt in spec.locations:
            return spec.locations[stats.prompt]
        return (spec.path, None) if spec.path else None

    def remember_row(self, index: int) -> None:
        view = self.session.view
        if view.status and index < len(per_prompt := view.status.per_prompt):
            view.prompt = per_prompt[index].prompt.text

    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        await self.run_action("screen.do('reword')")

    def on_input_changed(self) -> None:
        self.redraw()

    def on_input_submitted(self) -> None:
        self.action_add(True)

    def action_add(self, should_trigger: bool) -> None:
        if typed := self.input.value.strip():
            self.post_message(self.PromptTyped(self, Prompt(typed, should_trigger)))

    def page_text(self) -> list[RenderableType]:
        view = self.session.view
        status, typed = view.status, self.input.value.strip()
        if status is None:
            return [BLANK]
        if typed and status.target.entry:
            return [_explained(typed, status.target), with_keys(_ADD, QUIET)]
        if status.spec_problem:
            return [error_line(status.spec_problem), BLANK, with_keys("`o` opens it at that line.")]
        if status.target.entry is None:
            return [error_line((why_not_evaluable(status.target) or "").capitalize())]
        if (stats := view.stats) is None:
            about = "This tab shows which requests would load the skill. It needs prompts, and there are none yet."
            return [line(about), BLANK, with_keys(f"{COMPLAINT} `n` adds it, and one is enough. `p` drafts a set.")]
        model = status.measured.cost.model if status.measured else None
        cut = _row(stats).cell_len >= self.size.width - 5 or "\n" in stats.prompt.text.strip()
        return [
            *[line((stats.prompt.text.strip(), "bold"))] * cut,
            _measured(stats, model) if stats.runs else _explained(stats.prompt.text, status.target, stats),
            line((_provenance(stats.prompt, status.target), QUIET)),
        ]

    def on_resize(self) -> None:
        self.redraw()


def _kind_of_result(status: SkillStatus) -> str:
    if measured := status.measured:
        return f"Measured on {measured.cost.model}" + f", but for {measured.unmeasured} more" * bool(
            measured.unmeasured
        )
    stale = ". This text is not measured" * status.was_measured
    return f"Estimated{' on a draft' * bool(status.target.spec.draft)}{stale}"


def _row(stats: PromptStats) -> Text:
    prompt = stats.prompt
    should = ("fire  " if prompt.should_trigger else "not   ", QUIET)
    figure = (f"{'~' * (not stats.runs) + triggers.figure(stats):>5} ", "bold" if stats.runs else "")
    pin = ("* " if prompt.pinned else "  ", f"bold {ACCENT}")
    words = triggers.prompt(stats, pin=False)
    return line(
        triggers.mark(stats), " ", should, figure, triggers.answer(stats), " ", _FROM[prompt.origin], pin, words
    )


def _explained(prompt: str, target: EvalTarget, stats: PromptStats | None = None) -> Text:
    entry = entry_of(target)
    explained = explain(prompt, entry, target.rivals().all_entries)
    counted = bool(explained.cannot_tell and stats and stats.wrong) * "\nIt counts as a miss until a model is asked."
    return line(triggers.explanation(explained, entry.name), (counted, QUIET))


def _measured(stats: PromptStats, model: str | None) -> Text:
    """What the model did with a prompt."""
    runs = line((f"Fired in {stats.fired} of {stats.runs} runs", f"bold {GOOD if stats.right else BAD}"))
    said = f': "{stats.said}"' if stats.said and not stats.taken_by else "."
    instead = f"Instead it {stats.instead}{said}" if stats.instead else ""
    return line(runs, (f" on {model}. ", QUIET), instead)


def _provenance(prompt: Prompt, target: EvalTarget) -> str:
    location = target.spec.locations.get(prompt)
    where = ""
    if location and not is_in_saved_draft(target, prompt):
        where = f", at {short_path(location[0], target.skill.folder)}:{location[1]}"
    return f"{_ORIGINS[prompt.origin]}{where}.{' It is pinned, so it must be right.' * prompt.pinned}"
