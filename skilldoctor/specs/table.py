"""CSV and TSV as spreadsheets save them, read into the same nodes as a list of maps."""

import csv
import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from skilldoctor.skill.yamlnodes import MAX_NODES, YamlError
from skilldoctor.specs import words
from skilldoctor.specs.jsonnodes import mark
from skilldoctor.specs.values import fold

DELIMITERS = ",;\t|"
# Room for a title, a date and Excel's `sep=;` above the header.
HEADER_WITHIN = 20


@dataclass(frozen=True)
class Header:
    delimiter: str
    columns: tuple[str, ...]
    line: int
    """0 when the file has none, and its two columns are plain from their content."""

    @property
    def by_side(self) -> bool:
        """One column of prompts that should fire, and one of prompts that should not."""
        return {words.side_of(column) for column in self.columns} >= {True, False}


def header_of(text: str) -> Header | None:
    found: list[Header] = []
    for delimiter in DELIMITERS:
        try:
            for line, cells in itertools.islice(_rows(text, delimiter, strict=False), HEADER_WITHIN):
                header = Header(delimiter, tuple(cells), line)
                if header.by_side or _known(header)[0]:
                    found.append(header)
        except YamlError:
            continue
    best = max(found, key=lambda header: (header.by_side or _known(header)[1], -header.line), default=None)
    return best or _implied_header(text)


def compose(text: str) -> yaml.Node | None:
    if not text.strip():
        return None
    header = header_of(text)
    if header is None:
        raise YamlError("no header row names a `prompt` column and a `should_trigger` column", 1)
    rows = []
    for line, cells in _rows(text, header.delimiter):
        if line <= header.line or tuple(cells) == header.columns or _is_comment(cells):
            continue
        if any(cells[len(header.columns) :]):
            cause = f"this row has more cells than the header. Put a prompt that holds {header.delimiter!r} in quotes"
            raise YamlError(cause, line)
        padded = itertools.zip_longest(header.columns, cells[: len(header.columns)], fillvalue="")
        rows.append((line, [(_cell(column, line), _cell(cell, line)) for column, cell in padded if column]))
        if len(rows) * len(header.columns) > MAX_NODES:
            raise YamlError(f"more than {MAX_NODES:,} cells", line)
    top = mark(0, max(header.line - 1, 0))
    if header.by_side:
        sides = [
            (_cell(name, header.line), yaml.SequenceNode("", _column(name, rows), top, top))
            for name in header.columns
            if words.side_of(name) is not None
        ]
        return yaml.MappingNode("", sides, top, top)
    maps = [yaml.MappingNode("", pairs, mark(0, line - 1), mark(0, line - 1)) for line, pairs in rows]
    return yaml.SequenceNode("", maps, top, top)


def sample_row(header: Header) -> yaml.Node:
    """Stands in for the neighbours of a sheet's first row."""
    labels = set(map(fold, words.MAYBE_LABEL))
    pairs = [(_cell(name, 1), _cell("true" if fold(name) in labels else "", 1)) for name in header.columns if name]
    return yaml.MappingNode("", pairs, mark(0, 0), mark(0, 0))


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it begins."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a quote opens here and does not close its cell"
        raise YamlError(cause, line) from error


def _known(header: Header) -> tuple[bool, bool]:
    """Whether a column holds the prompts, and whether another says what is expected of them."""
    keys = {fold(column) for column in header.columns}
    return not keys.isdisjoint(map(fold, words.PROMPT)), not keys.isdisjoint(words.EXPECTATIONS)


def _implied_header(text: str) -> Header | None:
    for delimiter in DELIMITERS:
        try:
            rows = [cells for _, cells in itertools.islice(_rows(text, delimiter), HEADER_WITHIN)]
        except YamlError:
            continue
        for at, columns in enumerate([("should_trigger", "prompt"), ("prompt", "should_trigger")]):
            labelled = rows and all(len(row) == 2 and words.label_of(row[at]) is not None for row in rows)
            # `should_trigger` is a label in a row, but in the first row it is a header that lacks its prompts.
            if labelled and fold(rows[0][at]) not in map(fold, words.LABEL):
                return Header(delimiter, columns, 0)
    return None


def _is_comment(cells: list[str]) -> bool:
    return len(cells) == 1 and cells[0].startswith("# ")


def _cell(text: str, line: int) -> yaml.ScalarNode:
    return yaml.ScalarNode("", text, mark(0, line - 1), mark(0, line - 1), '"')


def _column(name: str, rows: list[tuple[int, list[tuple[yaml.ScalarNode, yaml.ScalarNode]]]]) -> list[yaml.Node]:
    """The prompts of one side. A pin or an origin holds for both prompts of its row."""
    prompts: list[yaml.Node] = []
    for line, pairs in rows:
        marks = [(column, cell) for column, cell in pairs if fold(column.value) in words.MARKS and cell.value]
        for cell in (cell for column, cell in pairs if column.value == name and cell.value):
            marked = yaml.MappingNode("", [(_cell("prompt", line), cell), *marks], cell.start_mark, cell.end_mark)
            prompts.append(marked if marks else cell)
    return prompts
