"""The ways to add a row that looks like its neighbours."""

import json
from collections.abc import Iterator
from typing import Any

from skilldoctor.skill.spans import Edit
from skilldoctor.specs import table, words
from skilldoctor.specs.cells import Sheet
from skilldoctor.specs.marks import is_map_for_marks
from skilldoctor.specs.model import Prompt
from skilldoctor.specs.rows import Columns, columns_of
from skilldoctor.specs.shapes import Section, sections_of
from skilldoctor.specs.source import Source
from skilldoctor.specs.splice import Bare, Splicer, insert
from skilldoctor.specs.values import Value, fold

_SIDE_PAIRS = (
    ("positive", "negative"),
    ("should_", "should_not_"),
    ("should-", "should-not-"),
    ("should", "shouldNot"),
)


def ways_to_add(source: Source, prompt: Prompt, skill_name: str | None) -> Iterator[list[Edit]]:
    """The most natural first. The row has no pin and no origin yet."""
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
    model = _model(listed_rows)
    for section, listed, parent in lists:
        if section.side == prompt.should_trigger:
            own = _model([*listed_rows, *listed.items])
            yield _splicer(source, own).append(listed, _side_item(own, prompt), parent)
    for section in _labelled(sections):
        rows = section.listed.items
        row = _row(rows, prompt, skill_name)
        yield _splicer(source, rows[-1] if rows else None).append(section.listed, row, section.parent)
    splicer, item = _splicer(source, model), _side_item(model, prompt)
    key = "positive" if prompt.should_trigger else "negative"
    for section in sides:
        if section.parent:
            yield splicer.add_field(section.parent, _opposite_key(section.listed.key, prompt) or key, [item])
    if trigger := root.find("trigger"):
        yield splicer.add_field(trigger, key, [item])
    elif root.is_map:
        yield splicer.add_field(root, "trigger", {key: [item]})


def _last_group(listed: Value, parent: Value | None) -> tuple[Value, Value | None]:
    """A side may sort its prompts into named lists."""
    grouped = listed.fields and all(field.is_list for field in listed.fields)
    return (listed.fields[-1], listed) if grouped else (listed, parent)


def _model(rows: list[Value]) -> Value | None:
    """The row to imitate. Where a map is only there to carry a pin or an origin, its text."""
    usual = [row for row in rows if not is_map_for_marks(row)]
    return usual[-1] if usual else rows[-1].find("prompt") if rows else None


def _labelled(sections: list[Section]) -> list[Section]:
    """Lists of prompts alone come before lists that also hold cases."""
    lists = [s for s in sections if s.side is None and s.listed.is_list and fold(s.listed.key) != "pass"]
    usable = [s for s in lists if not s.listed.items or columns_of(s.listed.items) != Columns()]
    return sorted(usable, key=lambda s: not s.listed.items or any(row.get(*words.CHECKS) for row in s.listed.items))


def _splicer(source: Source, model: Value | None) -> Splicer:
    text = model.find(*words.PROMPT) if model and model.is_map else model
    style = getattr(text.node, "style", None) if text else None
    return Splicer(source, style if style in ("'", '"') else "")


def _side_item(model: Value | None, prompt: Prompt) -> Any:
    text = model.find(*words.PROMPT) if model else None
    return {text.key: prompt.text} if text else prompt.text


def _opposite_key(key: str, prompt: Prompt) -> str | None:
    for pair in _SIDE_PAIRS:
        theirs, ours = pair[::-1] if prompt.should_trigger else pair
        if key.startswith(theirs):
            return ours + key.removeprefix(theirs)
    return None


def _row(rows: list[Value], prompt: Prompt, skill_name: str | None) -> dict[str, str]:
    """A new row with the keys, the order and the words of the ones that are there."""
    columns = columns_of(rows)
    model = next((row for row in reversed(rows) if row.find(*columns.label, *columns.route)), None)
    if model is None:
        return {"query": prompt.text, "should_trigger": Bare(str(prompt.should_trigger).lower())}
    text, label = model.get(*words.PROMPT) or model.find(*words.PROMPT), model.find(*columns.label)
    new: dict[str, str] = {}
    for field in model.fields:
        if field is text:
            new[field.key] = prompt.text
        elif field is label:
            new[field.key] = label_word(rows, field, prompt.should_trigger)
        elif label is None and field is model.find(*columns.route):
            new[field.key] = skill_name if prompt.should_trigger and skill_name else Bare("null")
        elif fold(field.key) == "id" and field.is_scalar:
            new[field.key] = _next_id(rows, field)
    return new


def label_word(rows: list[Value], model: Value, should_trigger: bool) -> str:
    """The label for the column of `model`, in the words that these rows use."""
    wanted = should_trigger != (fold(model.key) in map(fold, words.INVERSE_LABEL))
    used = [label for row in rows if (label := row.get(model.key))]
    word = next((label.text() for label in used if words.label_of(label.text()) == wanted), None)
    if word is None:
        seen = used[0].text() if used else "true"
        word = next(pair[not wanted] for pair in words.LABEL_PAIRS if fold(seen) in map(fold, pair))
        word = word.upper() if seen.isupper() else word.capitalize() if seen.istitle() else word
    return Bare(word) if model.is_plain else word


def _next_id(rows: list[Value], model: Value) -> str:
    taken = {found.node.value for row in rows if (found := row.get("id")) and found.is_scalar}
    numbers = [int(name) for name in taken if name.isdecimal() and len(name) < 18]
    if len(numbers) == len(taken):
        number = str(max(numbers, default=0) + 1)
        return Bare(number) if model.is_plain else number
    return next(name for count in range(1, len(taken) + 2) if (name := f"added-{count}") not in taken)


def _table_row(source: Source, root: Value, prompt: Prompt, skill_name: str | None) -> Edit:
    sheet = Sheet(source)
    if sheet.header.by_side:
        return sheet.append({sheet.side_column(prompt.should_trigger): prompt.text})
    rows = root.items or [Value(table.sample_row(sheet.header), source.path, source.text)]
    return sheet.append(_row(rows, prompt, skill_name))
