"""The blocks of a Markdown text, with the lines of the file that they stand on."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@dataclass(frozen=True)
class Heading:
    line: int
    level: int
    text: str


@dataclass(frozen=True)
class Fence:
    line: int
    """The opening fence; the code starts on the next line."""
    end_line: int
    language: str
    code: str
    closed: bool


@dataclass(frozen=True)
class Paragraph:
    """A paragraph, the text of a list item, or a table cell. Inline markup is left as written."""

    line: int
    text: str
    list_depth: int
    in_table: bool
    in_quote: bool
    headings: tuple[Heading, ...]
    """The headings that it stands under, outermost first."""


@dataclass(frozen=True)
class Document:
    headings: tuple[Heading, ...]
    fences: tuple[Fence, ...]
    paragraphs: tuple[Paragraph, ...]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def parse(text: str, first_line: int = 1) -> Document:
    headings: list[Heading] = []
    fences: list[Fence] = []
    paragraphs: list[Paragraph] = []
    above: tuple[Heading, ...] = ()
    inside = {"list_item": 0, "table": 0, "blockquote": 0}
    level = 0
    # A lone CR would start a line for the parser but not for an editor.
    for token in _parser().parse(text.replace("\r\n", "\n").replace("\r", " ")):
        start, end = (first_line + offset for offset in token.map or (0, 0))
        if (container := token.type.rpartition("_")[0]) in inside:
            inside[container] += token.nesting
        elif token.type == "heading_open":
            level = int(token.tag[1])
        elif token.type == "inline" and level:
            headings.append(Heading(start, level, token.content))
            above = (*(heading for heading in above if heading.level < level), headings[-1])
            level = 0
        elif token.type == "inline":
            depth, table, quote = inside.values()
            paragraphs.append(Paragraph(start, token.content, depth, table > 0, quote > 0, above))
        elif token.type == "fence":
            rows = token.content.count("\n") + (not token.content.endswith("\n") and bool(token.content))
            language = next(iter(token.info.lower().split()), "")
            fences.append(Fence(start, end - 1, language, token.content, closed=end - start > rows + 1))
    return Document(tuple(headings), tuple(fences), tuple(paragraphs))
