"""The pairs of skills that compete."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from skilldoctor.report.terminal import overlaps
from skilldoctor.report.terminal.parts import BAD, QUIET, line
from skilldoctor.triggers.overlap import Pair
from skilldoctor.tui.screens.dialogs import HelpScreen, ModalLayer
from skilldoctor.tui.widgets import RowList, TextBlock, fitted, with_keys
from skilldoctor.util.text import plural

OverlapChoice = tuple[Literal["open", "measure", "repair"], Pair]
_ABOUT = (
    "The pairs of skills that a model could confuse, the likeliest first. Underlined words are claimed by both. A "
    "contested request belongs to one, and draws the other. Until a model has measured a pair, all this is an estimate."
)
_KEYS = (
    ("f", "Repair the two together, changing as little as will do"),
    ("e", "Have a model draft requests on their border, and measure where they go"),
    ("enter", "Open the skill that loses requests"),
    ("esc", "Go back"),
)


class OverlapScreen(ModalLayer[OverlapChoice]):
    """A list of pairs above the selected pair's two descriptions. Its result is what to do with that pair."""

    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "choose('repair')"),
        Binding("e", "choose('measure')"),
        Binding("question_mark", "help"),
        Binding("escape,O", "close"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, pairs: Sequence[Pair], start: Pair | None = None) -> None:
        super().__init__()
        self._pairs, self._rows, self._detail = pairs, RowList(), TextBlock()
        self._start = next((at for at, pair in enumerate(pairs) if start and pair.names == start.names), 0)

    def compose(self) -> ComposeResult:
        notable = sum(pair.is_notable for pair in self._pairs)
        found = f"{plural(notable, 'pair')} could be confused" if notable else "No pair stands out"
        yield TextBlock(line((" skilldoctor  ", QUIET), ("Skills that compete", "bold"), f" · {found}"), id="title")
        self._rows.border_title = "Pairs"
        yield self._rows
        with VerticalScroll(self._detail, classes="page") as page:
            page.border_title = "Side by side"
        yield TextBlock(with_keys("`f` repair together  `e` measure  `enter` open  `?` help  `esc` back"), id="next")

    def on_mount(self) -> None:
        self._rows.fill(len(self._pairs), self._row, self._start)
        self.on_row_list_moved()

    def on_row_list_moved(self) -> None:
        pairs = self._pairs
        self._detail.show(overlaps.detail(pairs[self._rows.cursor]) if pairs else line("No two skills share a word."))

    def on_row_list_chosen(self) -> None:
        self.action_choose("open")

    def action_choose(self, what: Literal["open", "measure", "repair"]) -> None:
        if self._pairs:
            self.action_close((what, self._pairs[self._rows.cursor]))

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen("Skills that compete", _ABOUT, {"Keys": _KEYS}))

    def _row(self, index: int, width: int) -> Text:
        pair = self._pairs[index]
        names = fitted(overlaps.heading(pair), min(64, width // 2))
        return line(("▲ " if pair.is_notable else "  ", BAD), names, "  ", overlaps.evidence(pair))
