"""Showing text. Nothing that reaches a widget is ever read as markup."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.widgets import Static

from skilldoctor.report.terminal.parts import ACCENT, line


class Plain(Static):
    def __init__(self, content: RenderableType = "", id: str | None = None, classes: str | None = None) -> None:
        super().__init__(content, id=id, classes=classes, markup=False)

    def show(self, *parts: RenderableType) -> None:
        only = parts[0] if len(parts) == 1 else Group(*parts)
        if not (isinstance(only, Text) and only == self.content):
            self.update(only)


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
