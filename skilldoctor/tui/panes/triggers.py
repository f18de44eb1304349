"""The Triggers tab."""

from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from skilldoctor.matching.explain import explain
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal import triggers
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, DOUBT, GOOD, QUIET, line
from skilldoctor.specs import Origin, Prompt
from skilldoctor.triggers.drafting.kept import is_kept
from skilldoctor.triggers.evaluation import obstacle, target_of
from skilldoctor.triggers.results import Tally
from skilldoctor.triggers.target import Subject
from skilldoctor.tui.advice import COMPLAINT
from skilldoctor.tui.panes.base import ListPane, Place, trouble
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import LineInput, Plain, keyed
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import brief

_ADD = "`enter` add as should fire  `ctrl+n` add as near miss  `esc` leave"
_TRY = "Type any request, to see which skill would take it"
_FROM = {Origin.AUTHOR: ("you    ", QUIET), Origin.MODEL: ("draft  ", DOUBT), Origin.SKILL: ("skill  ", DOUBT)}
_ORIGINS = {
    Origin.AUTHOR: "Written or approved by you",
    Origin.MODEL: "Drafted by a model, and not yet approved",
    Origin.SKILL: "Lifted from a skill's own words, and not yet approved",
}


class Pane(ListPane):
    ABOUT = (
        "Each prompt, and whether the skill fires for it: ✓ right, ✖ wrong, ? unsure. A result is runs that fired, "
        "such as 2/3, or an estimate, such as ~70%. `e` measures on a model. `n` tries any request and adds it, and "
        "`p` drafts a set. On a row, `enter` rewords, `space` changes the label, `*` pins, `del` deletes, `y` approves "
        "a draft, `o` opens its line and `u` undoes. A pinned prompt must be right, and no proposal may break it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n", "add(False)", show=False)]

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.input = LineInput()
        self.heading = Plain(line("   should  result       from     prompt"), classes="heading")

    def compose(self) -> ComposeResult:
        yield from (self.input, self.heading, self.rows, self.page)

    def redraw(self) -> None:
        view = self.session.view
        tallies = view.examination.tallies if view.examination else []
        if tallies and not self.rows.display and self.page.has_focus:
            self.call_after_refresh(self.rows.focus)
        self.heading.display = self.rows.display = bool(tallies)
        self.set_class(not tallies, "-empty")
        self.input.placeholder = f"n  {_TRY if tallies else COMPLAINT}"
        self.rows.fill(
            len(tallies), lambda index, _: _row(tallies[index]), tallies.index(view.tally) if view.tally else 0
        )
        self._describe()

    def place(self) -> Place | None:
        seen, tally = self.session.view.examination, self.session.view.tally
        if seen is None:
            return None
        if seen.spec_problem and seen.spec_problem.file:
            return seen.subject.skill.folder / seen.spec_problem.file, seen.spec_problem.line
        spec = seen.subject.spec
        if tally and tally.prompt in spec.locations:
            return spec.locations[tally.prompt]
        return (spec.path, None) if spec.path else None

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        view = self.session.view
        if view.examination and event.index < len(tallies := view.examination.tallies):
            view.prompt = tallies[event.index].prompt.text
            self.post_message(self.Changed())

    async def on_rows_chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        await self.run_action("screen.do('reword')")

    def on_input_changed(self) -> None:
        self._describe()

    async def on_input_submitted(self) -> None:
        await self.action_add(True)

    async def action_add(self, should_trigger: bool) -> None:
        from skilldoctor.tui.actions.prompts import add
        from skilldoctor.tui.screens.main import MainScreen

        if not (typed := self.input.value.strip()) or not isinstance(self.screen, MainScreen):
            return
        try:
            await add(self.screen, Prompt(typed, should_trigger))
        except UserError as error:
            self.notify(safe(error), severity="error", markup=False)
            return
        self.input.clear()
        # The hint names keys, and they would be typed into the box.
        self.enter()

    def _describe(self) -> None:
        self.text.show(*self.job_report("triggers"), *self._description())

    def _description(self) -> list[RenderableType]:
        view = self.session.view
        seen, typed = view.examination, self.input.value.strip()
        if seen is None:
            return [BLANK]
        if typed and seen.subject.entry:
            return [_explained(typed, seen.subject), keyed(_ADD, QUIET)]
        if seen.spec_problem:
            return [trouble(seen.spec_problem), BLANK, keyed("`o` opens it at that line.")]
        if seen.subject.entry is None:
            return [trouble((obstacle(seen.subject) or "").capitalize())]
        if (tally := view.tally) is None or (result := seen.measured or seen.estimate) is None:
            about = "This tab shows which requests would load the skill. It needs prompts, and there are none yet."
            return [line(about), BLANK, keyed(f"{COMPLAINT} `n` adds it, and one is enough. `p` drafts a set.")]
        return [
            _measured(tally, result.bill.model) if tally.runs else _explained(tally.prompt.text, seen.subject),
            line((_provenance(tally.prompt, seen.subject), QUIET)),
            line(("Estimated rates" if result.measurement.estimated else "Measured rates", "bold")),
            triggers.rates(result.measurement),
            *(line((note, QUIET)) for note in triggers.notes(result)),
        ]


def _row(tally: Tally) -> Text:
    prompt = tally.prompt
    should = ("fire    " if prompt.should_trigger else "not     ", QUIET)
    figure = (f"{'~' * (not tally.runs) + triggers.figure(tally):>5} ", "bold" if tally.runs else "")
    pin = ("* " if prompt.pinned else "  ", f"bold {ACCENT}")
    words = triggers.prompt(tally, pin=False)
    return line(
        triggers.mark(tally), " ", should, figure, triggers.answer(tally), " ", _FROM[prompt.origin], pin, words
    )


def _explained(prompt: str, subject: Subject) -> Text:
    target = target_of(subject)
    return triggers.explanation(explain(prompt, target, subject.rivals().everyone), target.name)


def _measured(tally: Tally, model: str | None) -> Text:
    """What the model did with a prompt."""
    runs = line((f"Fired in {tally.fired} of {tally.runs} runs", f"bold {GOOD if tally.right else BAD}"))
    if tally.taken_by:
        instead = f"Instead it loaded {tally.taken_by}."
    elif tally.fired < tally.runs:
        instead = "Instead it answered without a skill" + (f': "{tally.said}"' if tally.said else ".")
    else:
        instead = ""
    return line(runs, (f" on {model}. ", QUIET), instead)


def _provenance(prompt: Prompt, subject: Subject) -> str:
    location = subject.spec.locations.get(prompt)
    where = ""
    if location and not is_kept(subject, prompt):
        where = f", at {brief(location[0], subject.skill.folder)}:{location[1]}"
    return f"{_ORIGINS[prompt.origin]}{where}.{' It is pinned, so it must be right.' * prompt.pinned}"
