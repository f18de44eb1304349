"""The ways to add, change or remove a row. The caller keeps the first that reads back right."""

import json
import re
from collections.abc import Iterator
from typing import Any

from skilldoctor.skill.spans import Edit, Span, apply
from skilldoctor.skill.yamlnodes import to_python
from skilldoctor.specs import sheets, words
from skilldoctor.specs.builder import PromptRow
from skilldoctor.specs.model import Prompt
from skilldoctor.specs.nodes import SpecNode, fold, insert
from skilldoctor.specs.reader import SpecSection, sections_of
from skilldoctor.specs.render import Unquoted
from skilldoctor.specs.rows import LabelColumns, columns_of, is_map_for_marks, mark_of
from skilldoctor.specs.source import SpecSource
from skilldoctor.specs.splice import Splicer, cut

Ways = Iterator[list[Edit]]
"""Alternative sets of edits for one change, the most natural first."""

_SIDE_PAIRS = (
    ("positive", "negative"),
    ("should_", "should_not_"),
    ("should-", "should-not-"),
    ("should", "shouldNot"),
)


def ways_to_add(source: SpecSource, prompt: Prompt, skill_name: str | None) -> Ways:
    """Add a row that looks like its neighbours. It has no pin and no origin yet."""
    root = source.root
    if root is None:
        line = json.dumps({"query": prompt.text, "should_trigger": prompt.should_trigger}, ensure_ascii=False)
        yield [insert(0, line + source.newline)]
        return
    if source.format == "table":
        yield [_table_row(source, root, prompt, skill_name)]
        return
    sections = list(sections_of(root))
    sides = [section for section in sections if section.side is not None]
    lists = [(section, *_last_group(section.listed, section.parent)) for section in sides]
    listed_rows = [row for _, listed, _ in lists for row in listed.items]
    template = _template(listed_rows)
    for section, listed, parent in lists:
        if section.side == prompt.should_trigger:
            own = _template([*listed_rows, *listed.items])
            yield _splicer(source, own).append(listed, _side_item(own, prompt), parent)
    for section in _labelled(sections):
        rows = section.listed.items
        row = _row(rows, prompt, skill_name)
        yield _splicer(source, rows[-1] if rows else None).append(section.listed, row, section.parent)
    splicer, item = _splicer(source, template), _side_item(template, prompt)
    key = "positive" if prompt.should_trigger else "negative"
    for section in sides:
        if section.parent:
            yield splicer.add_field(section.parent, _opposite_key(section.listed.key, prompt) or key, [item])
    if trigger := root.find("trigger"):
        yield splicer.add_field(trigger, key, [item])
    elif root.is_map:
        yield splicer.add_field(root, "trigger", {key: [item]})


def _last_group(listed: SpecNode, parent: SpecNode | None) -> tuple[SpecNode, SpecNode | None]:
    """A side may sort its prompts into named lists."""
    grouped = listed.fields and all(field.is_list for field in listed.fields)
    return (listed.fields[-1], listed) if grouped else (listed, parent)


def _template(rows: list[SpecNode]) -> SpecNode | None:
    """The row to imitate. Where a map is only there to carry a pin or an origin, its text."""
    usual = [row for row in rows if not is_map_for_marks(row)]
    return usual[-1] if usual else rows[-1].find("prompt") if rows else None


def _labelled(sections: list[SpecSection]) -> list[SpecSection]:
    """Lists of prompts alone come before lists that also hold cases."""
    lists = [s for s in sections if s.side is None and s.listed.is_list and fold(s.listed.key) != "pass"]
    usable = [s for s in lists if not s.listed.items or columns_of(s.listed.items) != LabelColumns()]
    return sorted(usable, key=lambda s: not s.listed.items or any(row.get(*words.CHECKS) for row in s.listed.items))


def _splicer(source: SpecSource, template: SpecNode | None) -> Splicer:
    text = template.find(*words.PROMPT) if template and template.is_map else template
    return Splicer(source, text.quote if text else "")


def _side_item(template: SpecNode | None, prompt: Prompt) -> Any:
    text = template.find(*words.PROMPT) if template else None
    return {text.key: prompt.text} if text else prompt.text


def _opposite_key(key: str, prompt: Prompt) -> str | None:
    for pair in _SIDE_PAIRS:
        theirs, ours = pair[::-1] if prompt.should_trigger else pair
        if key.startswith(theirs):
            return ours + key.removeprefix(theirs)
    return None


def _row(rows: list[SpecNode], prompt: Prompt, skill_name: str | None) -> dict[str, str]:
    """A new row with the keys, the order and the words of the ones that are there."""
    columns = columns_of(rows)
    template = next((row for row in reversed(rows) if row.find(*columns.label, *columns.route)), None)
    if template is None:
        return {"query": prompt.text, "should_trigger": Unquoted(str(prompt.should_trigger).lower())}
    text, label = template.get(*words.PROMPT) or template.find(*words.PROMPT), template.find(*columns.label)
    new: dict[str, str] = {}
    for field in template.fields:
        if field is text:
            new[field.key] = prompt.text
        elif field is label:
            new[field.key] = label_word(rows, field, prompt.should_trigger)
        elif label is None and field is template.find(*columns.route):
            new[field.key] = skill_name if prompt.should_trigger and skill_name else Unquoted("null")
        elif fold(field.key) == "id" and field.is_scalar:
            new[field.key] = _next_id(rows, field)
    return new


def label_word(rows: list[SpecNode], template: SpecNode, should_trigger: bool) -> str:
    """The label for the column of `template`, in the words that these rows use."""
    wanted = should_trigger != (fold(template.key) in map(fold, words.INVERSE_LABEL))
    used = [label for row in rows if (label := row.get(template.key))]
    word = next((label.text() for label in used if words.label_of(label.text()) == wanted), None)
    if word is None:
        example = used[0].text() if used else "true"
        word = next(pair[not wanted] for pair in words.LABEL_PAIRS if fold(example) in map(fold, pair))
        word = word.upper() if example.isupper() else word.capitalize() if example.istitle() else word
    return Unquoted(word) if template.is_plain else word


def _next_id(rows: list[SpecNode], template: SpecNode) -> str:
    taken = {found.node.value for row in rows if (found := row.get("id")) and found.is_scalar}
    numbers = [int(name) for name in taken if name.isdecimal() and len(name) < 18]
    if len(numbers) == len(taken):
        number = str(max(numbers, default=0) + 1)
        return Unquoted(number) if template.is_plain else number
    return next(name for count in range(1, len(taken) + 2) if (name := f"added-{count}") not in taken)


def _table_row(source: SpecSource, root: SpecNode, prompt: Prompt, skill_name: str | None) -> Edit:
    sheet = source.sheet
    if sheet.header.by_side:
        return sheet.append({sheet.side_column(prompt.should_trigger): prompt.text})
    rows = root.items or [SpecNode(sheets.sample_row(sheet.header), source.path, source.text)]
    return sheet.append(_row(rows, prompt, skill_name))


_COMMENT = re.compile(r"(?:[ \t]*,)?([ \t]+#[^\r\n]*)")


def ways_to_remove(source: SpecSource, row: PromptRow) -> Ways:
    if source.format == "table":
        yield [source.sheet.remove(row.at.line)]
        yield source.sheet.put(row.at.line, {_prompt_column(row): ""})
        return
    edits = cut(source, row.at, row.listed) if row.at.node is not row.listed.node else [Edit(_span(row), "[]")]
    yield edits
    # An empty list under a key of the author's own choosing no longer shows that the file is a spec.
    if source.root and source.root.is_map and row.at.node is not source.root.node:
        yield [*edits, *Splicer(source).add_first_field(source.root, "trigger", {})]


def ways_to_reword(source: SpecSource, row: PromptRow, text: str) -> Ways:
    if source.format == "table":
        yield source.sheet.put(row.at.line, {_prompt_column(row): text})
    elif _is_own(row.text, row):
        for splicer in (Splicer(source), Splicer(source, '"')):
            yield [Edit(_text_span(row), splicer.set_value(row.text, text).text)]


def ways_to_relabel(source: SpecSource, row: PromptRow, skill_name: str | None) -> Ways:
    """Flip a row's label in place. A row of a side list has to move instead."""
    side, rows = not row.prompt.should_trigger, row.listed.items
    columns = columns_of(rows)
    if row.by_side:
        if source.format == "table":
            yield source.sheet.put(row.at.line, {row.listed.key: "", source.sheet.side_column(side): row.prompt.text})
    elif label := row.at.get(*columns.label):
        yield from _ways_to_set(source, row, label.key, label, label_word(rows, label, side))
    elif route := row.at.find(*columns.route):
        names = [skill_name] if side else []
        value = names if route.is_list else names[0] if names else Unquoted("null")
        yield from _ways_to_set(source, row, route.key, route, value)


def ways_to_mark(source: SpecSource, row: PromptRow, key: str, value: str, *, is_default: bool) -> Ways:
    """Set `pinned` or `origin`. A row goes without the key when that means the same."""
    field = mark_of(row.at, key)
    if source.format == "table":
        yield source.sheet.put_mark(row.at.line, key, "" if is_default else value)
    elif row.text is row.at:
        yield from _ways_to_wrap(source, row, key, value)
    else:
        if is_default and field and _is_own(field, row):
            yield cut(source, field, row.at)
        yield from _ways_to_set(source, row, key, field, value)


def ways_to_unwrap(source: SpecSource, row: PromptRow, rows: list[PromptRow]) -> Ways:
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


def ways_to_copy(old: SpecSource, row: PromptRow, source: SpecSource, new: PromptRow) -> Ways:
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


def _ways_to_set(source: SpecSource, row: PromptRow, key: str, field: SpecNode | None, value: Any) -> Ways:
    splicer = Splicer(source)
    if source.format == "table":
        yield source.sheet.put(row.at.line, {key: value})
    elif field and _is_own(field, row):
        yield [splicer.set_value(field, value)]
    else:
        yield splicer.add_field(row.at, key, value)
        yield splicer.add_first_field(row.at, key, value)


def _ways_to_wrap(source: SpecSource, row: PromptRow, key: str, value: str) -> Ways:
    """Turn a row of text into a map. The text stays as it was written, if it means the same there."""
    splicer, span = Splicer(source), _span(row)
    for written in (_shifted(span.of(source.text), 2), splicer.flow(row.prompt.text)):
        if row.listed.is_flow or not row.listed.is_list:
            yield [Edit(span, splicer.flow({"prompt": Unquoted(written), key: value}))]
        else:
            line = f"{source.newline}{' ' * row.at.node.start_mark.column}{key}: {value}"
            yield [Edit(span, f"prompt: {written}"), insert(splicer.end_of_line(span.end), line)]


def _prompt_column(row: PromptRow) -> str:
    return row.listed.key if row.by_side else row.text.key


def _is_own(field: SpecNode, row: PromptRow) -> bool:
    """False for a field that `<<` brings in from elsewhere."""
    return row.at.span.start <= field.span.start <= row.at.node.end_mark.index


def _text_span(row: PromptRow) -> Span:
    """`Fix ticket #12` is read whole, though to YAML it ends in a comment."""
    text = row.text
    beyond = row.prompt.text.removeprefix(text.node.value) if text.is_plain and text.written[:1] != "!" else ""
    return Span(text.span.start, text.span.end + len(beyond))


def _span(row: PromptRow) -> Span:
    return Span(row.at.span.start, max(row.at.span.end, _text_span(row).end))


def _shifted(written: str, columns: int) -> str:
    """Indent all lines but the first by so many more columns, or fewer."""
    return re.sub(r"(?<=[\r\n]) *(?=[^ \r\n])", lambda indent: " " * (len(indent[0]) + columns), written)
