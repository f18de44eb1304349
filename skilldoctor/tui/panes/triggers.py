"""The Triggers tab."""

from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from skilldoctor.errors import UserError
from skilldoctor.evals.measurement import Tally
from skilldoctor.evals.specs import Prompt, add_prompt, writable_spec
from skilldoctor.evals.trigger import obstacle, target_of
from skilldoctor.matching.explain import explain
from skilldoctor.paths import brief
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal import triggers
from skilldoctor.report.terminal.parts import BLANK, DOUBT, QUIET, line
from skilldoctor.tui.panes.base import ListPane, Place, trouble
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import Plain, fitted, keyed

_ADD = "`enter` add as should fire  `ctrl+n` add as near miss  `esc` leave"


class Pane(ListPane):
    ABOUT = (
        "Each prompt of the eval spec, and whether the skill would fire for it: ✓ right, ✖ wrong, ? unsure. The "
        "estimate follows every save and costs nothing. `e` measures on a model. `n` tries any request, shows which "
        "words decide it, and adds it to the spec. `p` drafts a whole spec."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n", "add(False)", show=False)]

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.input = Input(placeholder="n  Type any request, to see which skill would take it", compact=True)
        self.heading = Plain(classes="heading")
        self.tallies: list[Tally] = []

    def compose(self) -> ComposeResult:
        yield from (self.input, self.heading, self.rows, self.page)

    def redraw(self) -> None:
        view = self.session.view
        estimate = view.examination and view.examination.estimate
        self.tallies = [*estimate.measurement.side(True), *estimate.measurement.side(False)] if estimate else []
        measured = {tally.prompt: tally for tally in view.measured.measurement.tallies} if view.measured else {}
        stale, tallies = view.measured_is_stale, self.tallies
        self.heading.display = self.rows.display = bool(tallies)
        self.set_class(not tallies, "-empty")
        column = line(("stale    ", f"bold {DOUBT}") if stale else "measured ") if measured else BLANK
        self.heading.show(line("   should  estimate     ", column, "prompt"))
        self.rows.fill(len(tallies), lambda index, _: _row(tallies[index], measured, stale))
        self._describe()

    def place(self) -> Place | None:
        seen = self.session.view.examination
        if seen and seen.spec_problem and seen.spec_problem.file:
            return seen.subject.skill.folder / seen.spec_problem.file, seen.spec_problem.line
        return (seen.subject.spec.path, None) if seen and seen.subject.spec.path else None

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        self._describe()

    def on_input_changed(self) -> None:
        self._describe()

    async def on_input_submitted(self) -> None:
        await self.action_add(True)

    async def action_add(self, should_trigger: bool) -> None:
        seen, typed = self.session.view.examination, self.input.value.strip()
        if seen is None or not typed:
            return
        try:
            if seen.spec_problem:
                raise seen.spec_problem
            spec = seen.subject.spec
            path = writable_spec(seen.subject.skill.path, spec if spec.path else None)
            add_prompt(path, Prompt(typed, should_trigger), seen.subject.skill.name)
        except UserError as error:
            self.notify(safe(error), severity="error", markup=False)
            return
        self.input.clear()
        self.notify(safe(f"Added to {brief(path)}"), markup=False, timeout=2)
        await self.run_action("screen.reread")

    def _describe(self) -> None:
        self.text.show(*self.job_report("triggers"), *self._description())

    def _description(self) -> list[RenderableType]:
        view = self.session.view
        seen, typed = view.examination, self.input.value.strip()
        if seen is None:
            return [BLANK]
        target = target_of(seen.subject)
        if typed and seen.subject.entry:
            return [
                triggers.explanation(explain(typed, target, seen.subject.rivals().everyone), target.name),
                keyed(_ADD, QUIET),
            ]
        if seen.spec_problem:
            return [trouble(seen.spec_problem), BLANK, keyed("`o` opens it at that line.")]
        if seen.subject.entry is None:
            return [trouble((obstacle(seen.subject) or "").capitalize())]
        if seen.estimate is None:
            about = "This tab shows which requests would load the skill. It needs prompts, and there are none yet."
            return [line(about), BLANK, keyed("`p` drafts a set. `n` tries one of your own and adds it.")]
        chosen = self.tallies[self.rows.cursor].prompt.text
        result = view.current_measured or seen.estimate
        return [
            triggers.explanation(explain(chosen, target, seen.subject.rivals().everyone), target.name),
            line(("Estimated rates" if result.measurement.estimated else "Measured rates", "bold")),
            triggers.rates(result.measurement),
            *(line((note, QUIET)) for note in triggers.notes(result)),
        ]


def _row(estimate: Tally, measured: dict[Prompt, Tally], stale: bool) -> Text:
    real = measured.get(estimate.prompt)
    best = real if real and not stale else estimate
    should = ("fire    " if estimate.prompt.should_trigger else "not     ", QUIET)
    guess = line(f"{triggers.figure(estimate):>4} ", triggers.answer(estimate), "  ")
    runs = fitted(line((triggers.figure(real) if real else "", QUIET if stale else "bold")), 9) if measured else BLANK
    return line(triggers.mark(best), " ", should, guess, runs, triggers.prompt(best))
