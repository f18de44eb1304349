"""A list with a cursor that draws only the rows in view, so that thousands cost no more than ten."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

Draw = Callable[[int, int], Text]
"""From a row's index and the width to its text."""


class Rows(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("home", "move(-1000000)", show=False),
        Binding("end", "move(1000000)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The user moved the cursor."""

        index: int

    @dataclass
    class Chosen(Message):
        index: int

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.cursor = 0
        self._count = 0
        self._draw: Draw = lambda *_: Text()

    def fill(self, count: int, draw: Draw, cursor: int | None = None) -> None:
        self._count, self._draw = count, draw
        if count != self.virtual_size.height:
            self.virtual_size = Size(0, count)
        self._place(self.cursor if cursor is None else cursor)
        self.refresh()

    def action_move(self, by: int) -> None:
        if self._place(self.cursor + by):
            self.post_message(self.Moved(self.cursor))

    def action_page_down(self) -> None:
        self.action_move(self.size.height)

    def action_page_up(self) -> None:
        self.action_move(-self.size.height)

    def action_choose(self) -> None:
        if self._count:
            self.post_message(self.Chosen(self.cursor))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and (index := offset.y + self.scroll_offset.y) < self._count:
            self.action_move(index - self.cursor)
            if event.chain > 1:
                self.action_choose()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._count

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self._count:
            return Strip.blank(width, self.rich_style)
        here = index == self.cursor
        text = Text.assemble("▸" if here else " ", self._draw(index, width - 1), end="")
        text.plain = text.plain.replace("\n", " ").replace("\t", " ")
        text.truncate(width, overflow="ellipsis", pad=True)
        style = self.get_component_rich_style("rows--cursor") if here else self.rich_style
        return Strip(text.render(self.app.console)).apply_style(style).adjust_cell_length(width, style)

    def _place(self, index: int) -> bool:
        old, self.cursor = self.cursor, max(0, min(index, self._count - 1))
        if old != self.cursor:
            self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)
            self.refresh()
        return old != self.cursor
