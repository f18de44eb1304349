"""Showing text. Nothing that reaches a widget is ever read as markup."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.events import Paste
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from skilldoctor.report.terminal.parts import ACCENT, BLANK, line
from skilldoctor.util.text import one_line


class LineInput(Input):
    """A box for one line of text. Several pasted lines are joined, where Textual's own keeps only the first."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)

    def on_paste(self, event: Paste) -> None:
        if "\n" in event.text or "\r" in event.text:
            event.text = one_line(event.text)


class Plain(Widget):
    """Rich text that is laid out once for each width. New text of the same height does not move anything else."""

    DEFAULT_CSS = "Plain { height: auto; }"
    ALLOW_SELECT = False

    def __init__(self, content: RenderableType = BLANK, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._parts: tuple[RenderableType, ...] = (content,)
        self._laid_out: dict[int, list[Strip]] = {}

    def show(self, *parts: RenderableType) -> None:
        width = self.size.width
        old = self._laid_out.get(width)
        self._parts, self._laid_out = parts, {}
        if old is None:
            self.refresh(layout=True)
        elif (new := self._strips(width)) != old:
            self.clear_cached_dimensions()
            self.refresh(layout=len(new) != len(old))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._strips(width))

    def render_line(self, y: int) -> Strip:
        strips = self._strips(self.size.width)
        return (strips[y] if y < len(strips) else Strip.blank(self.size.width)).apply_style(self.rich_style)

    def _strips(self, width: int) -> list[Strip]:
        if width not in self._laid_out:
            console = self.app.console
            options = console.options.update(width=max(1, width), height=None, markup=False, highlight=False)
            self._laid_out[width] = [Strip(row) for row in console.render_lines(Group(*self._parts), options)]
        return self._laid_out[width]


def keyed(words: str, style: str = "") -> Text:
    """Our own words, with each key in backticks set off."""
    parts = words.split("`")
    return line(
        *((f" {part} ", f"bold reverse {ACCENT}") if index % 2 else (part, style) for index, part in enumerate(parts))
    )


def fitted(text: Text, width: int, *, right: bool = False) -> Text:
    """Exactly this many cells wide."""
    text.truncate(max(1, width), overflow="ellipsis")
    text.align("right" if right else "left", max(1, width))
    return text
