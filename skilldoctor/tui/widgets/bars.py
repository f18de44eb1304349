"""The row of tabs and the row of keys. Each is one line of text that can be clicked, which is quick to redraw."""

from collections.abc import Mapping, Sequence

from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from skilldoctor.tui.keys import Key
from skilldoctor.tui.panes import TABS


class _Bar(Static):
    def _set(self, parts: Sequence[Content]) -> None:
        joined = Content("").join(parts)
        if not (isinstance(self.content, Content) and joined.is_same(self.content)):
            self.update(joined, layout=False)

    def on_mount(self) -> None:
        self.auto_links = False


class TabBar(_Bar):
    def draw(self, current: str, badges: Mapping[str, str]) -> None:
        parts = []
        for number, tab in enumerate(TABS, 1):
            title = " ".join(filter(None, [tab.title(), badges.get(tab)]))
            label = Content.assemble(" ", (str(number), "" if tab == current else "dim"), f" {title} ")
            parts.append(
                _clickable(
                    label.stylize("bold reverse $text-primary") if tab == current else label, f"open_tab('{tab}')"
                )
            )
        self._set(parts if sum(part.cell_length for part in parts) <= self.app.size.width else _around(parts, current))


class KeyBar(_Bar):
    def draw(self, keys: Sequence[tuple[str, Key]]) -> None:
        parts = [
            _clickable(
                Content.assemble(" ", (key.cap, "bold $footer-key-foreground"), f" {key.label} "), f"do('{name}')"
            )
            for name, key in keys
        ]
        # Help and quit come last, and always stay.
        while len(parts) > 2 and sum(part.cell_length for part in parts) > self.app.size.width:
            parts.pop(-3)
        self._set(parts)


def _clickable(label: Content, action: str) -> Content:
    return label.stylize(Style.from_meta({"@click": f"screen.{action}"}))


def _around(parts: list[Content], current: str) -> list[Content]:
    return parts[max(0, TABS.index(current) - 2) :]
