"""Edits that take an item or a field out of a YAML or JSON collection, with the comment on its own line."""

import re

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.specs.source import Source
from skilldoctor.specs.splice import Splicer, insert
from skilldoctor.specs.values import Value

_GAP = r"(?:\s|#[^\r\n]*[\r\n])*"
_COMMA = re.compile(_GAP + "(,)[ \t]*")
_DASH = re.compile(rf"(?:\A|(?<=[\r\n])) *(-)(?=\s){_GAP}\Z")
_LINE_END = re.compile(r"[ \t]*,?[ \t]*(?:#[^\r\n]*)?(\r\n?|\n|\Z)")


def cut(source: Source, member: Value, holder: Value) -> list[Edit]:
    """A list that loses its last item becomes `[]`."""
    if member.node is holder.node:
        return [Edit(member.span, "[]")]
    members = sorted(holder.fields or holder.items, key=_start)
    index = [other.node for other in members].index(member.node)
    if holder.is_flow:
        return _from_flow(source, members, index, holder)
    start = _start(member)
    if holder.is_list and (dash := _DASH.search(source.text, holder.span.start - holder.node.start_mark.column, start)):
        start = dash.start(1)
    lines = _own_lines(source, Span(start, member.span.end))
    if lines is None:  # The first field of an item shares its line with the dash.
        return [Edit(Span(start, _start(following)), "") for following in members[index + 1 : index + 2]]
    if len(members) > 1 or source.format == "jsonl":
        return [Edit(lines, "")]
    if holder.key_node is None:
        return [Edit(Span(start, Splicer(source).end_of_line(member.span.end)), "[]")]
    return [insert(source.text.index(":", holder.key_node.end_mark.index) + 1, " []"), Edit(lines, "")]


def _from_flow(source: Source, members: list[Value], index: int, holder: Value) -> list[Edit]:
    text, span = source.text, Span(_start(members[index]), members[index].span.end)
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


def _own_lines(source: Source, span: Span) -> Span | None:
    """The lines of a span, with one line break. None when it shares them with another value."""
    indent, rest = Splicer(source).indent_at(span.start), _LINE_END.match(source.text, span.end)
    if indent is None or rest is None:
        return None
    above = source.text[: span.start - len(indent)]
    # A file that ends with no line break stays so, unless that could change a `|` or `>` text above.
    keeps_break = rest[1] or re.search(r"(?m)[-:] +[|>]", above)
    return Span(len(above if keeps_break else above.removesuffix("\n").removesuffix("\r")), rest.end())


def _start(member: Value) -> int:
    return int((member.key_node or member.node).start_mark.index)
