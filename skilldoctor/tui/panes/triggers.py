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
from skilldoctor.triggers.drafting.saved_drafts import is_kept
from skilldoctor.triggers.evaluation import entry_of, obstacle
from skilldoctor.triggers.results import PromptStats
from skilldoctor.triggers.target import EvalTarget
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
        per_prompt = view.status.per_prompt if view.status else []
        if per_prompt and not self.rows.display and self.page.has_focus:
            self.call_after_refresh(self.rows.focus)
        self.heading.display = self.rows.display = bool(per_prompt)
        self.set_class(not per_prompt, "-empty")
        self.input.placeholder = f"n  {_TRY if per_prompt else COMPLAINT}"
        self.rows.fill(
            len(per_prompt), lambda index, _: _row(per_prompt[index]), per_prompt.index(view.stats) if view.stats else 0
        )
        self._describe()

    def place(self) -> Place | None:
        seen, stats = self.session.view.status, self.session.view.stats
        if seen is None:
            return None
        if seen.spec_problem and seen.spec_problem.file:
            return seen.target.skill.folder / seen.spec_problem.file, seen.spec_problem.line
        spec = seen.target.spec
        if stats and stats.prompt in spec.locations:
            return spec.locations[stats.prompt]
        return (spec.path, None) if spec.path else None

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        view = self.session.view
        if view.status and event.index < len(per_prompt := view.status.per_prompt):
            view.prompt = per_prompt[event.index].prompt.text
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
        seen, typed = view.status, self.input.value.strip()
        if seen is None:
            return [BLANK]
        if typed and seen.target.entry:
            return [_explained(typed, seen.target), keyed(_ADD, QUIET)]
        if seen.spec_problem:
            return [trouble(seen.spec_problem), BLANK, keyed("`o` opens it at that line.")]
        if seen.target.entry is None:
            return [trouble((obstacle(seen.target) or "").capitalize())]
        if (stats := view.stats) is None or (result := seen.measured or seen.estimate) is None:
            about = "This tab shows which requests would load the skill. It needs prompts, and there are none yet."
            return [line(about), BLANK, keyed(f"{COMPLAINT} `n` adds it, and one is enough. `p` drafts a set.")]
        return [
            _measured(stats, result.cost.model) if stats.runs else _explained(stats.prompt.text, seen.target),
            line((_provenance(stats.prompt, seen.target), QUIET)),
            line(("Estimated rates" if result.results.estimated else "Measured rates", "bold")),
            triggers.rates(result.results),
            *(line((note, QUIET)) for note in triggers.notes(result)),
        ]


def _row(stats: PromptStats) -> Text:
    prompt = stats.prompt
    should = ("fire    " if prompt.should_trigger else "not     ", QUIET)
    figure = (f"{'~' * (not stats.runs) + triggers.figure(stats):>5} ", "bold" if stats.runs else "")
    pin = ("* " if prompt.pinned else "  ", f"bold {ACCENT}")
    words = triggers.prompt(stats, pin=False)
    return line(
        triggers.mark(stats), " ", should, figure, triggers.answer(stats), " ", _FROM[prompt.origin], pin, words
    )


def _explained(prompt: str, target: EvalTarget) -> Text:
    entry = entry_of(target)
    return triggers.explanation(explain(prompt, entry, target.rivals().everyone), entry.name)


def _measured(stats: PromptStats, model: str | None) -> Text:
    """What the model did with a prompt."""
    runs = line((f"Fired in {stats.fired} of {stats.runs} runs", f"bold {GOOD if stats.right else BAD}"))
    if stats.taken_by:
        instead = f"Instead it loaded {stats.taken_by}."
    elif stats.fired < stats.runs:
        instead = "Instead it answered without a skill" + (f': "{stats.said}"' if stats.said else ".")
    else:
        instead = ""
    return line(runs, (f" on {model}. ", QUIET), instead)


def _provenance(prompt: Prompt, target: EvalTarget) -> str:
    location = target.spec.locations.get(prompt)
    where = ""
    if location and not is_kept(target, prompt):
        where = f", at {brief(location[0], target.skill.folder)}:{location[1]}"
    return f"{_ORIGINS[prompt.origin]}{where}.{' It is pinned, so it must be right.' * prompt.pinned}"
