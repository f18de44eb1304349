"""Help for the pane that has the focus, and every key."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from skilldoctor.report.terminal.parts import ACCENT, BLANK, grid, line
from skilldoctor.tui.keys import KEYS
from skilldoctor.tui.screens.layer import Layer
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.tui.widgets.text import Plain, keyed

_SKILLS = (
    "The skills in this folder, each with its score. ● marks a waiting proposal. `↑` and `↓` choose one, `enter` moves "
    "to its tab, and `l` shows them all in a table."
)
_AROUND = (
    ("1-7 ← →", "Change the tab"),
    ("tab", "Move between the panes"),
    ("pgup pgdn", "Scroll the tab"),
    ("esc", "Cancel the running job, or go back"),
    ("ctrl+p", "Search all commands, and change the theme"),
)


class HelpScreen(Layer[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "close")]

    def __init__(self, title: str, about: str, keys: Iterable[tuple[str, str]]) -> None:
        super().__init__()
        self._title, self._text = title, Plain()
        table = grid(columns=2, gap=2)
        for key, does in keys:
            table.add_row(line((key, f"bold {ACCENT}")), line(does))
        self._text.show(keyed(about), BLANK, table)

    def compose(self) -> ComposeResult:
        dialog = VerticalScroll(self._text, classes="dialog")
        dialog.border_title, dialog.border_subtitle = line(self._title), "esc closes"
        yield dialog


def help_for_main(screen: MainScreen) -> HelpScreen:
    title, about = ("Skills", _SKILLS) if screen.focused is screen.skills else (screen.tab.title(), screen.pane.ABOUT)
    return HelpScreen(title, about, [*_AROUND, *((key.cap, key.about) for key in KEYS.values() if key.key)])
