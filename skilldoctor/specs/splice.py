"""Edits that add to or cut from a YAML or JSON collection in its author's layout, and move no other byte."""

import json
import re
from dataclasses import dataclass
from typing import Any

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.specs.nodes import SpecNode, insert
from skilldoctor.specs.render import Unquoted, scalar
from skilldoctor.specs.source import SpecSource

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_USUAL_LAYOUT = ("{", ": ", ", ", "}")
_GAP = r"(?:\s|#[^\r\n]*[\r\n])*"
_COMMA = re.compile(_GAP + "(,)[ \t]*")
_DASH = re.compile(rf"(?:\A|(?<=[\r\n])) *(-)(?=\s){_GAP}\Z")
_LINE_END = re.compile(r"[ \t]*,?[ \t]*(?:#[^\r\n]*)?(\r\n?|\n|\Z)")


@dataclass(frozen=True)
class Splicer:
    """Writes new values as their neighbours in the file are written."""

    source: SpecSource
    quote: str = ""
    """How the neighbouring prompts are quoted."""

    def append(self, listed: SpecNode, item: Any, parent: SpecNode | None) -> list[Edit]:
        """Add an item to a list, which may be empty or not yet a list at all."""
        if self.source.format == "jsonl" and not listed.is_flow:
            return [self._after_line(listed.items[-1], [self.flow(item, listed.items[-1])])]
        if listed.is_list and listed.items:
            last = listed.items[-1]
            if listed.is_flow:
                return self._extend_flow(last, self.flow(item, last))
            dash = re.search(r"( *-)( *)\s*\Z", self.source.text[: last.node.start_mark.index][-400:])
            lead = dash[1] + (dash[2] or " ") if dash else "- "
            lines = [lead + self.flow(item, last)] if last.is_flow else self._block_item(item, lead)
            if dash and self._ends_in_open_block(last):
                start = last.node.start_mark.index - len(dash[0])
                return [insert(start, "".join(line + self.source.newline for line in lines))]
            return [self._after_line(last, lines)]
        span = Span(listed.node.start_mark.index, listed.node.end_mark.index)
        if parent and not parent.is_flow and (listed.is_null or listed.written == "[]"):
            start = len(self.source.text[: span.start].rstrip(" ")) if listed.written else span.start
            lines = self._block_item(item, " " * (listed.start.column + self._step) + "- ")
            return [Edit(Span(start, span.end), ""), self._after_line(listed, lines)]
        if listed.is_list:
            return [insert(span.start + 1, self.flow(item))]
        if listed.is_null:
            return [Edit(span, self.flow([item]))]
        if listed.is_plain and re.search(r"[][{},]", listed.written):  # These mean something else in brackets.
            return [Edit(span, self.flow([listed.node.value, item]))]
        return [insert(span.start, "["), insert(span.end, f", {self.flow(item)}]")]

    def add_field(self, parent: SpecNode, key: str, value: Any) -> list[Edit]:
        """Add a key to a map, which may be empty or not yet a map at all."""
        if not parent.fields:
            span = Span(parent.node.start_mark.index, parent.node.end_mark.index)
            if not parent.written:
                return [self._after_line(parent, self._block({key: value}, parent.start.column + self._step))]
            return [Edit(span, self.flow({key: value}))]
        last = max(parent.fields, key=lambda field: field.node.end_mark.index)
        if not parent.is_flow:
            return [self._after_line(last, self._block({key: value}, last.start.column))]
        _, colon, comma, _ = _layout(parent) or _USUAL_LAYOUT
        return self._extend_flow(last, self._scalar(key) + colon + self.flow(value), comma)

    def add_first_field(self, parent: SpecNode, key: str, value: Any) -> list[Edit]:
        """Add a key at the start of a map whose end cannot be added to."""
        first = parent.node.value[0][0].start_mark
        gap = ", " if parent.is_flow else self.source.newline + " " * first.column
        return [insert(first.index, f"{self._scalar(key)}: {self._inline(value, self.quote)}{gap}")]

    def set_value(self, old: SpecNode, value: Any) -> Edit:
        """Replace a value, in the quotes that it had."""
        written = self._inline(value, old.quote or self.quote)
        return Edit(old.span, written if old.written else f" {written}")

    @property
    def _step(self) -> int:
        first = re.search(r"^( +)[^\s#]", self.source.text, re.MULTILINE)
        return len(first[1]) if first else 2

    def _ends_in_open_block(self, value: SpecNode) -> bool:
        """A `|` or `>` text that ends the file with no line break would gain one from anything put after it."""
        while value.fields:
            value = value.fields[-1]
        at_end = value.node.end_mark.index == len(self.source.text) and not self.source.text.endswith(("\n", "\r"))
        return at_end and getattr(value.node, "style", None) in ("|", ">")

    def indent_at(self, index: int) -> str | None:
        """The white space before this offset. None when something else comes first on that line."""
        before = self.source.text[
            max(self.source.text.rfind("\n", 0, index), self.source.text.rfind("\r", 0, index)) + 1 : index
        ]
        return None if before.strip() else before

    def end_of_line(self, index: int) -> int:
        rest = _REST_OF_LINE.match(self.source.text, index)
        return rest.end() if rest else index

    def _after_line(self, value: SpecNode, lines: list[str]) -> Edit:
        # A block scalar's end lies past its last line break.
        last_character = len(self.source.text[: value.node.end_mark.index].rstrip())
        return insert(self.end_of_line(last_character), "".join(self.source.newline + line for line in lines))

    def _extend_flow(self, last: SpecNode, written: str, comma: str = ", ") -> list[Edit]:
        end = last.node.end_mark.index
        indent = self.indent_at(last.start.index)
        rest = re.fullmatch(r"[ \t]*(,?)[ \t]*(#.*)?", self.source.text[end : self.end_of_line(end)])
        if indent is None:
            return [insert(end, ("," if comma == "," else ", ") + written)]
        line = self.source.newline + indent + written
        if rest is None or not rest[0]:
            return [insert(end, f",{line}")]
        # A comment stays with the item that it is about.
        return [*([] if rest[1] else [insert(end, ",")]), insert(self.end_of_line(end), line + rest[1])]

    def flow(self, value: Any, template: SpecNode | None = None) -> str:
        """A value on one line, in brackets or braces, with the punctuation of `template`."""
        if isinstance(value, list):
            return f"[{', '.join(self.flow(item) for item in value)}]"
        if not isinstance(value, dict):
            return self._scalar(value, self.quote or '"')
        opening, colon, comma, closing = _USUAL_LAYOUT
        if template and template.is_map and template.fields and (layout := _layout(template)):
            opening, colon, comma, closing = layout
        return opening + comma.join(self._scalar(k) + colon + self.flow(v) for k, v in value.items()) + closing

    def _block_item(self, item: Any, lead: str) -> list[str]:
        if not isinstance(item, dict):
            return [lead + self._scalar(item, self.quote)]
        first, *rest = self._block(item, len(lead))
        return [lead + first.lstrip(), *rest]

    def _block(self, fields: dict[str, Any], column: int) -> list[str]:
        lines = []
        for key, value in fields.items():
            lead, inner = f"{' ' * column}{self._scalar(key)}:", column + self._step
            if isinstance(value, dict):
                lines += [lead, *self._block(value, inner)]
            elif isinstance(value, list):
                lines += [lead, *(line for item in value for line in self._block_item(item, " " * inner + "- "))]
            else:
                lines.append(f"{lead} {self._scalar(value, self.quote)}")
        return lines

    def _inline(self, value: Any, quote: str) -> str:
        return self._scalar(value, quote) if isinstance(value, str) else self.flow(value)

    def _scalar(self, text: str, quote: str = "") -> str:
        if isinstance(text, Unquoted):
            return text
        narrow = not self.source.is_unicode
        if self.source.format == "yaml":
            return scalar(text, quote=quote, ascii_only=narrow)
        return json.dumps(text, ensure_ascii=narrow or (self.source.text.isascii() and "\\u" in self.source.text))


def _layout(template: SpecNode) -> tuple[str, str, str, str] | None:
    """The punctuation of a map in braces, with its white space: opening, colon, comma and closing."""
    text, pairs = template.document, template.node.value
    opening = text[template.node.start_mark.index : pairs[0][0].start_mark.index]
    colon = text[pairs[0][0].end_mark.index : pairs[0][1].start_mark.index]
    comma = (
        text[pairs[0][1].end_mark.index : pairs[1][0].start_mark.index]
        if len(pairs) > 1
        else f",{opening[1:] or colon[1:]}"
    )
    closing = text[pairs[-1][1].end_mark.index : template.node.end_mark.index]
    parts = opening, colon, comma, closing
    return parts if [part.strip() for part in parts] == ["{", ":", ",", "}"] else None


def cut(source: SpecSource, member: SpecNode, holder: SpecNode) -> list[Edit]:
    """Remove an item or a field, with the comment on its line. A list that loses its last item becomes `[]`."""
    if member.node is holder.node:
        return [Edit(member.span, "[]")]
    members = sorted(holder.fields or holder.items, key=lambda other: other.start.index)
    index = [other.node for other in members].index(member.node)
    if holder.is_flow:
        return _from_flow(source, members, index, holder)
    start = member.start.index
    if holder.is_list and (dash := _DASH.search(source.text, holder.span.start - holder.node.start_mark.column, start)):
        start = dash.start(1)
    lines = _own_lines(source, Span(start, member.span.end))
    if lines is None:  # The first field of an item shares its line with the dash.
        return [Edit(Span(start, following.start.index), "") for following in members[index + 1 : index + 2]]
    if len(members) > 1 or source.format == "jsonl":
        return [Edit(lines, "")]
    if holder.key_node is None:
        return [Edit(Span(start, Splicer(source).end_of_line(member.span.end)), "[]")]
    return [insert(source.text.index(":", holder.key_node.end_mark.index) + 1, " []"), Edit(lines, "")]


def _from_flow(source: SpecSource, members: list[SpecNode], index: int, holder: SpecNode) -> list[Edit]:
    text, span = source.text, Span(members[index].start.index, members[index].span.end)
    inside = Span(holder.span.start + 1, holder.span.end - 1)
    if len(members) == 1 and "#" not in text[inside.start : span.start] + text[span.end : inside.end]:
        return [Edit(inside, "")]
    after = _COMMA.match(text, span.end)
    before = _COMMA.match(text, members[index - 1].span.end) if index and not after else None
    comma = after or before
    if lines := _own_lines(source, span):
        spans = [lines]
    elif before and "#" not in text[before.start() : span.start]:
        spans = [Span(before.start(), span.end)]
    elif after and "#" not in after[0]:
        ends_line = text.startswith(("\r", "\n"), after.end())
        spans = [Span(len(text[: span.start].rstrip(" ")) if ends_line else span.start, after.end())]
    else:
        spans = [span]
    if comma and not spans[0].start <= comma.start(1) < spans[0].end:
        spans.append(Span(*comma.span(1)))
    return [Edit(span, "") for span in spans]


def _own_lines(source: SpecSource, span: Span) -> Span | None:
    """The lines of a span, with one line break. None when it shares them with another value."""
    indent, rest = Splicer(source).indent_at(span.start), _LINE_END.match(source.text, span.end)
    if indent is None or rest is None:
        return None
    above = source.text[: span.start - len(indent)]
    # A file that ends with no line break stays so, unless that could change a `|` or `>` text above.
    keeps_break = rest[1] or re.search(r"(?m)[-:] +[|>]", above)
    return Span(len(above if keeps_break else above.removesuffix("\n").removesuffix("\r")), rest.end())
