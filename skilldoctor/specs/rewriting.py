"""The ways to change or remove a row, the most natural first. The caller keeps the first that reads back right."""

import json
import re
from collections.abc import Iterator
from typing import Any

from skilldoctor.skill.spans import Edit, Span, apply
from skilldoctor.skill.yamlnodes import to_python
from skilldoctor.specs import words
from skilldoctor.specs.appending import label_word
from skilldoctor.specs.cells import Sheet
from skilldoctor.specs.collector import Row
from skilldoctor.specs.cutting import cut
from skilldoctor.specs.marks import is_map_for_marks, mark_of
from skilldoctor.specs.rows import columns_of
from skilldoctor.specs.source import Source
from skilldoctor.specs.splice import Bare, Splicer, insert
from skilldoctor.specs.values import Value

Ways = Iterator[list[Edit]]

_COMMENT = re.compile(r"(?:[ \t]*,)?([ \t]+#[^\r\n]*)")


def ways_to_remove(source: Source, row: Row) -> Ways:
    if source.format == "table":
        yield [Sheet(source).remove(row.at.line)]
        yield Sheet(source).put(row.at.line, {_column(row): ""})
        return
    edits = cut(source, row.at, row.listed) if row.at.node is not row.listed.node else [Edit(_span(row), "[]")]
    yield edits
    # An empty list under a key of the author's own choosing no longer shows that the file is a spec.
    if source.root and source.root.is_map and row.at.node is not source.root.node:
        yield [*edits, *Splicer(source).add_first_field(source.root, "trigger", {})]


def ways_to_reword(source: Source, row: Row, text: str) -> Ways:
    if source.format == "table":
        yield Sheet(source).put(row.at.line, {_column(row): text})
    elif _is_own(row.text, row):
        for splicer in (Splicer(source), Splicer(source, '"')):
            yield [Edit(_text_span(row), splicer.set_value(row.text, text).text)]


def ways_to_relabel(source: Source, row: Row, skill_name: str | None) -> Ways:
    """In place. A row of a side list has to move instead."""
    side, rows = not row.prompt.should_trigger, row.listed.items
    columns = columns_of(rows)
    if row.by_side:
        if source.format == "table":
            sheet = Sheet(source)
            yield sheet.put(row.at.line, {row.listed.key: "", sheet.side_column(side): row.prompt.text})
    elif label := row.at.get(*columns.label):
        yield from _ways_to_set(source, row, label.key, label, label_word(rows, label, side))
    elif route := row.at.find(*columns.route):
        names = [skill_name] if side else []
        value = names if route.is_list else names[0] if names else Bare("null")
        yield from _ways_to_set(source, row, route.key, route, value)


def ways_to_mark(source: Source, row: Row, key: str, value: str, *, is_default: bool) -> Ways:
    """Set `pinned` or `origin`. A row goes without the key when that means the same."""
    field = mark_of(row.at, key)
    if source.format == "table":
        yield Sheet(source).put_mark(row.at.line, key, "" if is_default else value)
    elif row.text is row.at:
        yield from _ways_to_wrap(source, row, key, value)
    else:
        if is_default and field and _is_own(field, row):
            yield cut(source, field, row.at)
        yield from _ways_to_set(source, row, key, field, value)


def ways_to_unwrap(source: Source, row: Row, rows: list[Row]) -> Ways:
    """Turn a map that holds only `prompt` back into text, where its neighbours are text."""
    usual = [other for other in rows if other.by_side and other is not row and not is_map_for_marks(other.at)]
    near = [other for other in usual if other.listed.node is row.listed.node] or usual
    among_maps = near and all(other.at.find("prompt") for other in near)
    if not row.by_side or among_maps or [field.key for field in row.at.fields] != ["prompt"]:
        return
    whole, text = _span(row), _text_span(row)
    if "#" not in source.text[whole.start : text.start] + source.text[text.end : whole.end]:
        for shift in (-2, 0):
            yield [Edit(whole, _shifted(text.of(source.text), shift))]


def ways_to_copy(old: Source, row: Row, source: Source, new: Row) -> Ways:
    """Write `new` as `row` was written on the other side, so that its quotes, other keys and comment move with it."""
    span, is_text = _span(row), row.text is row.at
    target = _text_span(new) if is_text else _span(new)
    label = row.at.get(*words.LABEL)
    flips = [Splicer(old).set_value(label, label_word([row.at], label, new.prompt.should_trigger))] if label else []
    written = apply(old.text[: span.end], flips)[span.start :]
    comment = _COMMENT.match(old.text, span.end)
    note = comment[1] if comment else ""
    # A comment that other values shared has stayed with them.
    rest = (
        [insert(Splicer(source).end_of_line(target.end), note)]
        if old.text.count(note) > source.text.count(note)
        else []
    )
    shift = new.at.node.start_mark.column - row.at.node.start_mark.column
    yield [Edit(target, _shifted(written, shift)), *rest]
    if is_text or is_map_for_marks(row.at):
        yield rest
    elif "#" not in written:  # From a block into brackets.
        yield [Edit(target, json.dumps(to_python(row.at.node), ensure_ascii=False)), *rest]


def _ways_to_set(source: Source, row: Row, key: str, field: Value | None, value: Any) -> Ways:
    splicer = Splicer(source)
    if source.format == "table":
        yield Sheet(source).put(row.at.line, {key: value})
    elif field and _is_own(field, row):
        yield [splicer.set_value(field, value)]
    else:
        yield splicer.add_field(row.at, key, value)
        yield splicer.add_first_field(row.at, key, value)


def _ways_to_wrap(source: Source, row: Row, key: str, value: str) -> Ways:
    """Turn a row of text into a map. The text stays as it was written, if it means the same there."""
    splicer, span = Splicer(source), _span(row)
    for written in (_shifted(span.of(source.text), 2), splicer.flow(row.prompt.text)):
        if row.listed.is_flow or not row.listed.is_list:
            yield [Edit(span, splicer.flow({"prompt": Bare(written), key: value}))]
        else:
            line = f"{source.newline}{' ' * row.at.node.start_mark.column}{key}: {value}"
            yield [Edit(span, f"prompt: {written}"), insert(splicer.end_of_line(span.end), line)]


def _column(row: Row) -> str:
    return row.listed.key if row.by_side else row.text.key


def _is_own(field: Value, row: Row) -> bool:
    """False for a field that `<<` brings in from elsewhere."""
    return row.at.span.start <= field.span.start <= row.at.node.end_mark.index


def _text_span(row: Row) -> Span:
    """`Fix ticket #12` is read whole, though to YAML it ends in a comment."""
    text = row.text
    beyond = row.prompt.text.removeprefix(text.node.value) if text.is_plain and text.written[:1] != "!" else ""
    return Span(text.span.start, text.span.end + len(beyond))


def _span(row: Row) -> Span:
    return Span(row.at.span.start, max(row.at.span.end, _text_span(row).end))


def _shifted(written: str, columns: int) -> str:
    """Indent all lines but the first by so many more columns, or fewer."""
    return re.sub(r"(?<=[\r\n]) *(?=[^ \r\n])", lambda indent: " " * (len(indent[0]) + columns), written)
