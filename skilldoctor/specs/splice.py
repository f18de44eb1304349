"""Edits that add to a YAML or JSON collection in the layout that its author used, and move no other byte."""

import json
import re
from dataclasses import dataclass
from typing import Any

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.specs.render import scalar
from skilldoctor.specs.source import FALLBACK_ENCODING, Source
from skilldoctor.specs.values import Value

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_USUAL_LAYOUT = ("{", ": ", ", ", "}")


class Bare(str):
    """A label or a number, written without quotes."""


@dataclass(frozen=True)
class Splicer:
    """Writes new values as their neighbours in the file are written."""

    source: Source
    quote: str = ""
    """How the neighbouring prompts are quoted."""

    def append(self, listed: Value, item: Any, parent: Value | None) -> list[Edit]:
        """Add an item to a list, which may be empty or not yet a list at all."""
        if self.source.format == "jsonl" and not listed.is_flow:
            return [self._after_line(listed.items[-1], [self.flow(item, listed.items[-1])])]
        if listed.is_list and listed.items:
            last = listed.items[-1]
            if listed.is_flow:
                return self._extend_flow(last.node.start_mark.index, last, self.flow(item, last))
            dash = re.search(r"( *-)( *)\s*\Z", self._text[: last.node.start_mark.index][-400:])
            lead = dash[1] + (dash[2] or " ") if dash else "- "
            lines = [lead + self.flow(item, last)] if last.is_flow else self._block_item(item, lead)
            if dash and self._ends_in_open_block(last):
                start = last.node.start_mark.index - len(dash[0])
                return [insert(start, "".join(line + self.source.newline for line in lines))]
            return [self._after_line(last, lines)]
        span = Span(listed.node.start_mark.index, listed.node.end_mark.index)
        if parent and not parent.is_flow and (listed.is_null or listed.written == "[]"):
            start = len(self._text[: span.start].rstrip(" ")) if listed.written else span.start
            lines = self._block_item(item, " " * (_column(listed) + self._step) + "- ")
            return [Edit(Span(start, span.end), ""), self._after_line(listed, lines)]
        if listed.is_list:
            return [insert(span.start + 1, self.flow(item))]
        if listed.is_null:
            return [Edit(span, self.flow([item]))]
        if listed.is_plain and re.search(r"[][{},]", listed.written):  # These mean something else in brackets.
            return [Edit(span, self.flow([listed.node.value, item]))]
        return [insert(span.start, "["), insert(span.end, f", {self.flow(item)}]")]

    def add_field(self, parent: Value, key: str, value: Any) -> list[Edit]:
        """Add a key to a map, which may be empty or not yet a map at all."""
        if not parent.fields:
            span = Span(parent.node.start_mark.index, parent.node.end_mark.index)
            if not parent.written:
                return [self._after_line(parent, self._block({key: value}, _column(parent) + self._step))]
            return [Edit(span, self.flow({key: value}))]
        last = max(parent.fields, key=lambda field: field.node.end_mark.index)
        if not parent.is_flow:
            return [self._after_line(last, self._block({key: value}, _column(last)))]
        start = (last.key_node or last.node).start_mark.index
        _, colon, comma, _ = _layout(parent) or _USUAL_LAYOUT
        return self._extend_flow(start, last, self._key(key) + colon + self.flow(value), comma)

    def add_first_field(self, parent: Value, key: str, value: Any) -> list[Edit]:
        """For a map whose end cannot be added to."""
        first = parent.node.value[0][0].start_mark
        written = self._scalar(value, self.quote) if isinstance(value, str) else self.flow(value)
        gap = ", " if parent.is_flow else self.source.newline + " " * first.column
        return [insert(first.index, f"{self._key(key)}: {written}{gap}")]

    def set_value(self, old: Value, value: Any) -> Edit:
        """Replace a value, in the quotes that it had."""
        style = getattr(old.node, "style", None)
        quote = style if style in ("'", '"') else self.quote
        written = self._scalar(value, quote) if isinstance(value, str) else self.flow(value)
        return Edit(old.span, written if old.written else f" {written}")

    @property
    def _text(self) -> str:
        return self.source.text

    @property
    def _step(self) -> int:
        first = re.search(r"^( +)[^\s#]", self._text, re.MULTILINE)
        return len(first[1]) if first else 2

    def _ends_in_open_block(self, value: Value) -> bool:
        """A `|` or `>` text that ends the file with no line break would gain one from anything put after it."""
        while value.fields:
            value = value.fields[-1]
        at_end = value.node.end_mark.index == len(self._text) and not self._text.endswith(("\n", "\r"))
        return at_end and getattr(value.node, "style", None) in ("|", ">")

    def indent_at(self, index: int) -> str | None:
        """None when something else comes first on that line."""
        before = self._text[max(self._text.rfind("\n", 0, index), self._text.rfind("\r", 0, index)) + 1 : index]
        return None if before.strip() else before

    def end_of_line(self, index: int) -> int:
        rest = _REST_OF_LINE.match(self._text, index)
        return rest.end() if rest else index

    def _after_line(self, value: Value, lines: list[str]) -> Edit:
        # A block scalar's end lies past its last line break.
        last_character = len(self._text[: value.node.end_mark.index].rstrip())
        return insert(self.end_of_line(last_character), "".join(self.source.newline + line for line in lines))

    def _extend_flow(self, start: int, last: Value, written: str, comma: str = ", ") -> list[Edit]:
        end = last.node.end_mark.index
        indent = self.indent_at(start)
        rest = re.fullmatch(r"[ \t]*(,?)[ \t]*(#.*)?", self._text[end : self.end_of_line(end)])
        if indent is None:
            return [insert(end, ("," if comma == "," else ", ") + written)]
        line = self.source.newline + indent + written
        if rest is None or not rest[0]:
            return [insert(end, f",{line}")]
        # A comment stays with the item that it is about.
        return [*([] if rest[1] else [insert(end, ",")]), insert(self.end_of_line(end), line + rest[1])]

    def flow(self, value: Any, model: Value | None = None) -> str:
        if isinstance(value, list):
            return f"[{', '.join(self.flow(item) for item in value)}]"
        if not isinstance(value, dict):
            return self._scalar(value, self.quote or '"')
        opening, colon, comma, closing = _USUAL_LAYOUT
        if model and model.is_map and model.fields and (layout := _layout(model)):
            opening, colon, comma, closing = layout
        return opening + comma.join(self._key(k) + colon + self.flow(v) for k, v in value.items()) + closing

    def _block_item(self, item: Any, lead: str) -> list[str]:
        if not isinstance(item, dict):
            return [lead + self._scalar(item, self.quote)]
        first, *rest = self._block(item, len(lead))
        return [lead + first.lstrip(), *rest]

    def _block(self, fields: dict[str, Any], column: int) -> list[str]:
        lines = []
        for key, value in fields.items():
            lead, inner = f"{' ' * column}{self._key(key)}:", column + self._step
            if isinstance(value, dict):
                lines += [lead, *self._block(value, inner)]
            elif isinstance(value, list):
                lines += [lead, *(line for item in value for line in self._block_item(item, " " * inner + "- "))]
            else:
                lines.append(f"{lead} {self._scalar(value, self.quote)}")
        return lines

    def _key(self, key: str) -> str:
        return self._scalar(key, "")

    def _scalar(self, text: str, quote: str) -> str:
        if isinstance(text, Bare):
            return text
        narrow = self.source.encoding == FALLBACK_ENCODING
        if self.source.format == "yaml":
            return scalar(text, quote=quote, ascii_only=narrow)
        return json.dumps(text, ensure_ascii=narrow or (self._text.isascii() and "\\u" in self._text))


def _layout(model: Value) -> tuple[str, str, str, str] | None:
    """The punctuation of a map in braces, with its white space: opening, colon, comma and closing."""
    text, pairs = model.document, model.node.value
    opening = text[model.node.start_mark.index : pairs[0][0].start_mark.index]
    colon = text[pairs[0][0].end_mark.index : pairs[0][1].start_mark.index]
    comma = (
        text[pairs[0][1].end_mark.index : pairs[1][0].start_mark.index]
        if len(pairs) > 1
        else f",{opening[1:] or colon[1:]}"
    )
    closing = text[pairs[-1][1].end_mark.index : model.node.end_mark.index]
    parts = opening, colon, comma, closing
    return parts if [part.strip() for part in parts] == ["{", ":", ",", "}"] else None


def _column(field: Value) -> int:
    return int((field.key_node or field.node).start_mark.column)


def insert(index: int, text: str) -> Edit:
    return Edit(Span(index, index), text)
