"""CSV and TSV as spreadsheets save them: read into the same nodes as YAML, and edited cell by cell."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import yaml

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.skill.yamlnodes import MAX_NODES, YamlError
from skilldoctor.specs import words
from skilldoctor.specs.jsonnodes import mark
from skilldoctor.specs.nodes import fold, insert
from skilldoctor.specs.render import Unquoted

DELIMITERS = ",;\t|"
# Room for a title, a date and Excel's `sep=;` above the header.
HEADER_WITHIN = 20


@dataclass(frozen=True)
class SheetHeader:
    """A sheet's delimiter and column names."""

    delimiter: str
    columns: tuple[str, ...]
    line: int
    """0 when the file has none, and its two columns are plain from their content."""

    @property
    def by_side(self) -> bool:
        """Whether one column has the prompts that should fire, and another those that should not."""
        return {words.side_of(column) for column in self.columns} >= {True, False}


def header_of(text: str) -> SheetHeader | None:
    found: list[SheetHeader] = []
    for delimiter in DELIMITERS:
        try:
            for line, cells in itertools.islice(_rows(text, delimiter, strict=False), HEADER_WITHIN):
                header = SheetHeader(delimiter, tuple(cells), line)
                if header.by_side or _known(header)[0]:
                    found.append(header)
        except YamlError:
            continue
    best = max(found, key=lambda header: (header.by_side or _known(header)[1], -header.line), default=None)
    return best or _implied_header(text)


def compose(text: str) -> yaml.Node | None:
    """Parse a sheet into a list of maps, or into a map of two lists when it has a column for each side."""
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


def sample_row(header: SheetHeader) -> yaml.Node:
    """A made-up row for the first real one of an empty sheet to imitate."""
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


def _known(header: SheetHeader) -> tuple[bool, bool]:
    """Whether a column holds the prompts, and whether another says what is expected of them."""
    keys = {fold(column) for column in header.columns}
    return not keys.isdisjoint(map(fold, words.PROMPT)), not keys.isdisjoint(words.EXPECTATIONS)


def _implied_header(text: str) -> SheetHeader | None:
    for delimiter in DELIMITERS:
        try:
            rows = [cells for _, cells in itertools.islice(_rows(text, delimiter), HEADER_WITHIN)]
        except YamlError:
            continue
        for at, columns in enumerate([("should_trigger", "prompt"), ("prompt", "should_trigger")]):
            labelled = rows and all(len(row) == 2 and words.label_of(row[at]) is not None for row in rows)
            # `should_trigger` is a label in a row, but in the first row it is a header that lacks its prompts.
            if labelled and fold(rows[0][at]) not in map(fold, words.LABEL):
                return SheetHeader(delimiter, columns, 0)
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


_NEWLINE = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class SheetEditor:
    """Makes the edits to a CSV or TSV file that has been read. Rows are named by the line on which they begin."""

    text: str
    newline: str

    @cached_property
    def header(self) -> SheetHeader:
        header = header_of(self.text)
        assert header is not None  # The file has been read.
        return header

    def side_column(self, should_trigger: bool) -> str:
        return next(column for column in self.header.columns if words.side_of(column) == should_trigger)

    def append(self, cells: Mapping[str, str]) -> Edit:
        end = len(self.text.rstrip("\r\n"))
        return insert(end, self.newline + self._line([cells.get(name, "") for name in self.header.columns]))

    def remove(self, line: int) -> Edit:
        cells = self._rows[line]
        ending = _NEWLINE.match(self.text, cells[-1].end)
        if ending:
            return Edit(Span(cells[0].start, ending.end()), "")
        return Edit(Span(len(self.text[: cells[0].start].removesuffix("\n").removesuffix("\r")), cells[-1].end), "")

    def put(self, line: int, values: Mapping[str, str]) -> list[Edit]:
        """Fill these cells of a row, in the quotes that they had."""
        cells = self._rows[line]
        by_index = {self.header.columns.index(name): value for name, value in values.items()}
        edits = [
            Edit(cell, self._cell(by_index[index], cell.of(self.text)))
            for index, cell in enumerate(cells)
            if index in by_index
        ]
        missing = (by_index.get(index, "") for index in range(len(cells), max(by_index) + 1))
        return [*edits, insert(cells[-1].end, "".join(self.header.delimiter + self._cell(cell) for cell in missing))]

    def put_mark(self, line: int, key: str, value: str) -> list[Edit]:
        """Set a pin or an origin. Its column comes with its first value, and goes with its last."""
        columns = self.header.columns
        name = next((column for column in columns if fold(column) == key), None)
        if name is None:
            return self._add_column(key, line, value)
        index = columns.index(name)
        cells = {at: row[index] for at, row in self._rows.items() if at >= self.header.line and len(row) > index}
        others = {self._value(cell) for at, cell in cells.items() if at != line} - {"", name}
        if value or others or not set(columns[index:]) <= set(words.MARKS):
            return self.put(line, {name: value})
        return [Edit(Span(cell.start - 1, cell.end), "") for cell in cells.values()]

    def _add_column(self, name: str, line: int, value: str) -> list[Edit]:
        columns, delimiter = self.header.columns, self.header.delimiter
        edits = []
        for at, cells in self._rows.items():
            short = max(len(columns) - len(cells), 0)
            if at == line or (at >= self.header.line and not short):
                text = value if at == line else name if tuple(map(self._value, cells)) == columns else ""
                edits.append(insert(cells[: len(columns)][-1].end, delimiter * (short + 1) + self._cell(text)))
        return edits if self.header.line else [insert(0, self._line([*columns, name]) + self.newline), *edits]

    @cached_property
    def _rows(self) -> dict[int, list[Span]]:
        """Where each cell lies, which the csv module does not tell."""
        text, delimiter = self.text, self.header.delimiter
        cell = re.compile(rf'((?: *"(?:[^"]|"")*")?[^{delimiter}\r\n]*)([{delimiter}]|\r\n?|\n|\Z)')
        rows: dict[int, list[Span]] = {}
        first = line = 1
        for found in cell.finditer(text):
            rows.setdefault(first, []).append(Span(*found.span(1)))
            line += len(_NEWLINE.findall(found[0]))
            if not found[2]:
                break
            first = first if found[2] == delimiter else line
        return rows

    def _value(self, cell: Span) -> str:
        return cell.of(self.text).strip().strip('"').strip()

    def _line(self, cells: list[str]) -> str:
        return self.header.delimiter.join(map(self._cell, cells))

    def _cell(self, text: str, old: str = "") -> str:
        text = "" if isinstance(text, Unquoted) and text == "null" else text
        quoted = (old.strip() or self.text).startswith('"') or set(text) & {*'"\r\n', self.header.delimiter}
        gap = old[: len(old) - len(old.lstrip(" "))]
        return gap + ('"' + text.replace('"', '""') + '"' if quoted else text)
