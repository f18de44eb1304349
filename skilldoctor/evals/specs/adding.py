"""Adding one prompt to the author's own file."""

import contextlib
import csv
import io
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from skilldoctor.atomic import write_atomically
from skilldoctor.errors import UserError, describe
from skilldoctor.evals.specs import table, words
from skilldoctor.evals.specs.collector import Collector
from skilldoctor.evals.specs.finding import EVALS, read_folder
from skilldoctor.evals.specs.inputs import is_inside
from skilldoctor.evals.specs.model import Prompt, Spec
from skilldoctor.evals.specs.render import render_spec
from skilldoctor.evals.specs.rows import Columns, columns_of
from skilldoctor.evals.specs.shapes import Section, owning_skill, read_file, sections_of
from skilldoctor.evals.specs.source import FORMATS, Source, decode
from skilldoctor.evals.specs.splice import Bare, Splicer
from skilldoctor.evals.specs.values import Value, fold
from skilldoctor.paths import bundled
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.spans import Edit, Span, apply

NEW_FILE = "triggers.yaml"

_SIDE_PAIRS = (
    ("positive", "negative"),
    ("should_", "should_not_"),
    ("should-", "should-not-"),
    ("should", "shouldNot"),
)


def writable_spec(skill_folder: Path, spec: Spec | None) -> Path:
    """Where a new prompt goes: the file that has the prompts, or else one in the skill's evals/ folder."""
    path = spec.path if spec else None
    # Another tool's JSON file of output cases is not the place for a first trigger prompt.
    suits = spec and path and (spec.prompts or not spec.cases or FORMATS.get(path.suffix.lower()) == "yaml")
    if path and suits and os.path.isfile(path) and not is_inside(path, bundled("eval_specs") / "libraries"):
        return path
    path = skill_folder / EVALS / NEW_FILE
    if not is_inside(path, skill_folder):
        raise UserError("a link leads from here to outside the skill's folder, so nothing is saved", path)
    return path


def add_prompt(path: Path, prompt: Prompt, skill_name: str | None = None) -> None:
    """Insert the prompt and keep all else. A routing file outside its skill's folder needs `skill_name`."""
    if not prompt.text.strip():
        raise UserError("the prompt is empty", path)
    before = read_regular(path) if os.path.lexists(path) else None
    if before is not None and not os.access(path, os.W_OK):
        raise UserError("this file is read-only", path)
    source = decode(path, before or b"")
    if source.root is None:
        source = replace(source, text=source.text + _skeleton(source))
    # JSONL has no way to write an empty list.
    old = read_file(source, skill_name, None) if source.root else Collector(path, sources=[path])
    _reject_known(prompt, old)
    for edits in _ways_to_add(source, prompt, old.skill_name):
        try:
            after = source.encode(apply(source.text, edits))
        except UnicodeError as error:
            cause = f"the prompt has a character that this file's encoding, {source.encoding}, cannot hold"
            raise UserError(cause, path) from error
        if _adds_only(prompt, old.spec(), path, after, skill_name):
            _save(path, before, after)
            return
    raise UserError("the prompt cannot be added without changing something else. Add it in an editor", path)


def _skeleton(source: Source) -> str:
    """An empty spec, in the format that the file's name promises."""
    text = {
        "yaml": render_spec(Spec()),
        "json": '{\n  "trigger": {\n    "positive": [],\n    "negative": []\n  }\n}\n',
        "table": "prompt\tshould_trigger\n" if source.path.suffix.lower() == ".tsv" else "prompt,should_trigger\n",
    }.get(source.format, "")
    gap = "\n" if source.text.strip() and not source.text.endswith(("\n", "\r")) else ""
    return (gap + text).replace("\n", source.newline)


def _reject_known(prompt: Prompt, own: Collector) -> None:
    """The files beside this one count too: the prompt on their other side would break the whole spec."""
    known = own.prompts
    skill = owning_skill(own.path)
    if skill and is_inside(own.path, skill / EVALS):
        with contextlib.suppress(UserError):
            known = read_folder(skill / EVALS, own.skill_name, skill, skill).prompts | known
    if found := known.get(prompt.text.strip()):
        side = "should" if found[0].should_trigger else "should not"
        raise found[1].error(f"this prompt is already in the spec, as one that {side} fire")


def _adds_only(prompt: Prompt, old: Spec, path: Path, data: bytes, skill_name: str | None) -> bool:
    try:
        source = decode(path, data)
        new = read_file(source, skill_name, None).spec()
    except UserError:
        return False
    wanted = replace(prompt, text=prompt.text.strip()) if source.format == "table" else prompt
    others = tuple(known for known in new.prompts if known != wanted)
    return wanted in new.prompts and replace(new, prompts=others, notes=old.notes, skill_path=old.skill_path) == old


def _save(path: Path, before: bytes | None, after: bytes) -> None:
    if (read_regular(path) if os.path.lexists(path) else None) != before:
        raise UserError("this file changed while the prompt was being added. Try again", path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make this folder: {describe(error)}", path.parent) from error
    write_atomically(path, after)


def _ways_to_add(source: Source, prompt: Prompt, skill_name: str | None) -> Iterator[list[Edit]]:
    """The most natural first."""
    root = source.root
    if root is None:
        line = json.dumps({"query": prompt.text, "should_trigger": prompt.should_trigger}, ensure_ascii=False)
        yield [Edit(Span(0, 0), line + source.newline)]
        return
    if source.format == "table":
        yield [_table_row(source, root, prompt, skill_name)]
        return
    sections = list(sections_of(root))
    sides = [section for section in sections if section.side is not None]
    model = next((section.listed.items[-1] for section in sides if section.listed.items), None)
    for section in sides:
        if section.side == prompt.should_trigger and not section.listed.is_map:
            own = section.listed.items[-1] if section.listed.items else model
            yield _splicer(source, own).append(section.listed, _side_item(own, prompt), section.parent)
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
            inverse = fold(field.key) in map(fold, words.INVERSE_LABEL)
            new[field.key] = _label_word(rows, field, prompt.should_trigger != inverse)
        elif label is None and field is model.find(*columns.route):
            new[field.key] = skill_name if prompt.should_trigger and skill_name else Bare("null")
        elif fold(field.key) == "id" and field.is_scalar:
            new[field.key] = _next_id(rows, field)
    return new


def _label_word(rows: list[Value], model: Value, wanted: bool) -> str:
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
    header = table.header_of(source.text)
    assert header is not None  # The file has been read.
    if header.by_side:
        cells = {next(c for c in header.columns if words.side_of(c) == prompt.should_trigger): prompt.text}
    else:
        row = _row(root.items or [Value(table.blank_row(header), source.path, source.text)], prompt, skill_name)
        cells = {key: "" if isinstance(cell, Bare) and cell == "null" else cell for key, cell in row.items()}
    line = io.StringIO()
    quoting: Literal[0, 1] = csv.QUOTE_ALL if source.text.startswith('"') else csv.QUOTE_MINIMAL
    csv.writer(line, delimiter=header.delimiter, quoting=quoting).writerow(cells.get(c, "") for c in header.columns)
    end = len(source.text.rstrip("\r\n"))
    return Edit(Span(end, end), source.newline + line.getvalue().removesuffix("\r\n"))
