"""The blocks, links and code spans of a Markdown text, with their places in the file."""

import bisect
import re
from itertools import takewhile
from typing import Any, NamedTuple

import pyromark

from skilldoctor.skill.spans import Span


class Heading(NamedTuple):
    """A heading, with its level from 1 to 6."""

    line: int
    level: int
    text: str


class Fence(NamedTuple):
    """A fenced code block."""

    line: int
    """The opening fence; the code starts on the next line."""
    end_line: int
    language: str
    code: str
    closed: bool


class Paragraph(NamedTuple):
    """A paragraph, the text of a list item, or a table cell. Inline markup is left as written."""

    line: int
    text: str
    list_depth: int
    in_table: bool
    in_quote: bool
    headings: tuple[Heading, ...]
    """The headings that it stands under, outermost first."""

    @property
    def end_line(self) -> int:
        return self.line + self.text.count("\n")


class Link(NamedTuple):
    """A link or an image, in Markdown or in HTML."""

    span: Span
    target: str


class Document(NamedTuple):
    """A parsed Markdown text. Each tuple is in the order of the text."""

    headings: tuple[Heading, ...]
    fences: tuple[Fence, ...]
    paragraphs: tuple[Paragraph, ...]
    links: tuple[Link, ...] = ()
    code_spans: tuple[Span, ...] = ()
    """Inline code, with its backticks."""
    code_blocks: tuple[Span, ...] = ()
    """Fenced and indented."""

    def is_code(self, offset: int) -> bool:
        return bool(self.code_span_at(offset) or self.code_block_at(offset))

    def code_span_at(self, offset: int) -> Span | None:
        return _around(self.code_spans, offset)

    def code_block_at(self, offset: int) -> Span | None:
        return _around(self.code_blocks, offset)

    def fence_at(self, line: int) -> Fence | None:
        index = bisect.bisect_left(self.fences, line, key=lambda fence: fence.line) - 1
        return self.fences[index] if index >= 0 and line <= self.fences[index].end_line else None


def _around(spans: tuple[Span, ...], offset: int) -> Span | None:
    index = bisect.bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and offset < spans[index].end else None


def parse(text: str, first_line: int = 1, first_offset: int = 0) -> Document:
    """Parse a Markdown text that begins at this line and offset of its file."""
    # A lone CR would start a line for the parser but not for an editor.
    text = re.sub("\r(?!\n)", " ", text) if "\r" in text else text
    data = text.encode(errors="replace")
    # CommonMark takes the lines after `<example>` for raw HTML. The model reads them as the Markdown that they are.
    parsed = _LONE_TAG.sub(lambda tag: "\n".ljust(len(tag[0])), f"\n{data.decode()}")[1:]
    return _Reader(data, first_line, first_offset).read(parsed)


_CONTINUATION = re.compile(r"\r?\n[ \t>]*")
_LONE_TAG = re.compile(r"\n<(?!/?pre\b|img\b)/?[A-Za-z][A-Za-z0-9_-]*(?: [ -;=?-~]{0,200})?>(?=[ \t]*\r?\n)")
_VERBATIM = re.compile(rb"\s*<(?:!--|pre\b|script\b|style\b)")
_LINK_IN_HTML = re.compile(
    rb"""<(?:a|img)\s[^<>]{0,300}?\b(?:href|src)=["']([^"'<>]{1,500})["']|\[[^\[\]]{0,200}\]\(([^\s()]{1,500})\)"""
)
_INLINE = frozenset({"Emphasis", "Strong", "Link", "Image"})


class _Reader:
    """Folds the parser's events, which count in bytes, into blocks that count in lines and characters."""

    def __init__(self, data: bytes, first_line: int, first_offset: int) -> None:
        self.data = data
        self.byte, self.offset, self.line = 0, first_offset, first_line
        self.headings: list[Heading] = []
        self.fences: list[Fence] = []
        self.paragraphs: list[Paragraph] = []
        self.links: list[Link] = []
        self.code_spans: list[Span] = []
        self.code_blocks: list[Span] = []
        self.above: tuple[Heading, ...] = ()
        self.inside = {"Item": 0, "Table": 0, "BlockQuote": 0}
        self.text_line = first_line

    def read(self, parsed: str) -> Document:
        """`parsed` may differ from the text, as long as every byte keeps its place."""
        events: Any = pyromark.events_with_range(parsed, options=pyromark.Options.ENABLE_TABLES)
        start = end = -1  # The run of inline text since the last block began or ended.
        for event, where in events:
            if start >= 0 and "Text" in event:  # Most events are this, so it comes first.
                end = where["end"]
                continue
            if isinstance(event, str):
                continue
            edge = event.get("Start") or event.get("End")
            name, detail = next(iter(edge.items())) if isinstance(edge, dict) else (edge, None)
            if name is None or name in _INLINE:
                if start < 0:
                    start = where["start"] - (self.data[where["start"] - 1 : where["start"]] == b"\\")
                    self._advance(start)
                    self.text_line = self.line
                end = where["end"]
                if "Code" in event:
                    self.code_spans.append(self._span(where))
                elif "InlineHtml" in event:
                    self._add_html(where)
                elif detail and not self.data.startswith(b"[^", where["start"]):  # That would be a footnote.
                    self.links.append(Link(self._span(where), detail["dest_url"]))
                continue
            if start >= 0:
                self._add_text(self.data[start:end].decode(), detail if name == "Heading" and "End" in event else None)
                start = -1
            if name in self.inside:
                self.inside[name] += 1 if "Start" in event else -1
            elif name in ("CodeBlock", "HtmlBlock"):
                rows = takewhile(lambda row: "End" not in row[0], events)
                content = b"".join(self.data[row["start"] : row["end"]] for _, row in rows).decode()
                if name == "CodeBlock":
                    self._add_code(where, detail, content.replace("\r\n", "\n"))
                else:
                    self._add_html(where)
        return Document(
            *(tuple(self.headings), tuple(self.fences), tuple(self.paragraphs)),
            *(tuple(self.links), tuple(self.code_spans), tuple(self.code_blocks)),
        )

    def _advance(self, byte: int) -> None:
        """Events come in the order of the text, so each byte is counted once."""
        if byte > self.byte:
            passed = self.data[self.byte : byte].decode()
            self.byte, self.offset, self.line = byte, self.offset + len(passed), self.line + passed.count("\n")

    def _span(self, where: dict[str, int]) -> Span:
        self._advance(where["start"])
        return Span(self.offset, self.offset + len(self.data[where["start"] : where["end"]].decode()))

    def _add_text(self, text: str, heading: str | None) -> None:
        line = self.text_line
        text = (_CONTINUATION.sub("\n", text) if "\n" in text else text).strip()
        if heading:
            self.headings.append(Heading(line, level := int(heading[1]), text))
            self.above = (*(outer for outer in self.above if outer.level < level), self.headings[-1])
        else:
            depth, table, quote = self.inside.values()
            self.paragraphs.append(Paragraph(line, text, depth, table > 0, quote > 0, self.above))

    def _add_html(self, where: dict[str, int]) -> None:
        if not _VERBATIM.match(self.data, where["start"]):
            for found in _LINK_IN_HTML.finditer(self.data, where["start"], where["end"]):
                span = self._span({"start": found.start(), "end": found.end()})
                self.links.append(Link(span, (found[1] or found[2]).decode()))

    def _add_code(self, where: dict[str, int], kind: Any, code: str) -> None:
        self.code_blocks.append(self._span(where))
        if isinstance(kind, dict):
            rows = self.data[where["start"] : where["end"]].removesuffix(b"\n").count(b"\n")
            code_rows = code.count("\n") + (bool(code) and not code.endswith("\n"))
            language = next(iter(kind["Fenced"].lower().split()), "")
            self.fences.append(Fence(self.line, self.line + rows, language, code, closed=rows > code_rows))
