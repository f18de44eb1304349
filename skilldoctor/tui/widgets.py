"""The pieces of a screen: text, a list, and a bar. Nothing that reaches a widget is ever read as markup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Paste
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, Static

from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, CROSS, hanging, line
from skilldoctor.tui.wording import in_app_terms
from skilldoctor.util.text import one_line


class LineInput(Input):
    """A box for one line of text. Several pasted lines are joined, where Textual's own keeps only the first."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)

    def on_paste(self, event: Paste) -> None:
        if "\n" in event.text or "\r" in event.text:
            event.text = one_line(event.text)


class TextBlock(Widget):
    """Rich text that is laid out once for each width. New text of the same height does not move anything else."""

    DEFAULT_CSS = "TextBlock { height: auto; }"
    ALLOW_SELECT = False

    def __init__(self, *parts: RenderableType, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._parts = parts or (BLANK,)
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


def with_keys(words: str, style: str = "") -> Text:
    """Style our own words, with each key in backticks drawn as a key cap."""
    parts = words.split("`")
    return line(
        *((f" {part} ", f"bold reverse {ACCENT}") if index % 2 else (part, style) for index, part in enumerate(parts))
    )


def fitted(text: Text, width: int, *, right: bool = False) -> Text:
    """Pad or cut the text to exactly this many cells."""
    text.truncate(max(1, width), overflow="ellipsis")
    text.align("right" if right else "left", max(1, width))
    return text


def error_line(problem: object) -> RenderableType:
    return hanging(line((CROSS, BAD)), line(in_app_terms(str(problem))))


DrawRow = Callable[[int, int], Text]
"""From a row's index and the width to its text."""


class RowList(ScrollView, can_focus=True):
    """A list with a cursor. It draws only the rows in view, so that thousands cost no more than ten."""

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
        """The user pressed enter on a row, or double-clicked it."""

        index: int

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.cursor = 0
        self._count = 0
        self._draw: DrawRow = lambda *_: Text()

    def fill(self, count: int, draw: DrawRow, cursor: int | None = None) -> None:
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


class LinkBar(Static):
    """One line of labels that can be clicked, which is quick to redraw."""

    def on_mount(self) -> None:
        self.auto_links = False

    def _set(self, links: Sequence[Content]) -> None:
        joined = Content("").join(links)
        if not (isinstance(self.content, Content) and joined.is_same(self.content)):
            self.update(joined, layout=False)


class TabBar(LinkBar):
    """The row of tabs. On a narrow screen the last ones show only their numbers."""

    def draw(self, tabs: Sequence[str], current: str, badges: Mapping[str, str], width: int) -> None:
        def link(tab: str, gap: str, *, named: bool) -> Content:
            number, title = str(tabs.index(tab) + 1), " ".join(filter(None, [tab.title(), badges.get(tab)]))
            label = Content.assemble(" ", (number, "dim"), f" {title}{gap}" if named else "")
            here = Content(f" {number} {title} ").stylize("bold reverse $text-primary")
            return _link(here if tab == current else label, f"open_tab('{tab}')")

        links = [link(tab, " ", named=True) for tab in tabs]
        for named in range(len(tabs), -1, -1):
            if not _fits(links, width):
                links = [link(tab, "", named=at < named) for at, tab in enumerate(tabs)]
        self._set(links)


class KeyBar(LinkBar):
    """The row of keys, each given as its action's name, its cap and its label."""

    def draw(self, keys: Sequence[tuple[str, str, str]]) -> None:
        links = [
            _link(Content.assemble(" ", (cap, "bold $footer-key-foreground"), f" {label} "), f"do('{name}')")
            for name, cap, label in keys
        ]
        # Help and quit come last, and always stay.
        while len(links) > 2 and not _fits(links, self.app.size.width):
            links.pop(-3)
        self._set(links)


def _link(label: Content, action: str) -> Content:
    return label.stylize(Style.from_meta({"@click": f"screen.{action}"}))


def _fits(links: Sequence[Content], width: int) -> bool:
    return sum(link.cell_length for link in links) <= width


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    """Set the texts in a widget's border. Textual would repaint the widget even if they are the same."""
    for name, words in (("border_title", title), ("border_subtitle", subtitle)):
        if (getattr(widget, name) or "") != (wanted := Content(line(words).plain)).markup:
            setattr(widget, name, wanted)
