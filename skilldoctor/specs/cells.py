"""Edits to the cells of a CSV or TSV file, which move no other byte."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.specs import table, words
from skilldoctor.specs.source import Source
from skilldoctor.specs.splice import Bare, insert
from skilldoctor.specs.values import fold

_NEWLINE = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Sheet:
    """A table that has been read. Rows are named by the line on which they begin."""

    source: Source

    @cached_property
    def header(self) -> table.Header:
        header = table.header_of(self.source.text)
        assert header is not None  # The file has been read.
        return header

    def side_column(self, should_trigger: bool) -> str:
        return next(column for column in self.header.columns if words.side_of(column) == should_trigger)

    def append(self, cells: Mapping[str, str]) -> Edit:
        end = len(self.source.text.rstrip("\r\n"))
        return insert(end, self.source.newline + self._line([cells.get(name, "") for name in self.header.columns]))

    def remove(self, line: int) -> Edit:
        cells = self._rows[line]
        ending = _NEWLINE.match(self.source.text, cells[-1].end)
        if ending:
            return Edit(Span(cells[0].start, ending.end()), "")
        return Edit(
            Span(len(self.source.text[: cells[0].start].removesuffix("\n").removesuffix("\r")), cells[-1].end), ""
        )

    def put(self, line: int, values: Mapping[str, str]) -> list[Edit]:
        """Fill these cells of a row, in the quotes that they had."""
        cells = self._rows[line]
        by_index = {self.header.columns.index(name): value for name, value in values.items()}
        edits = [
            Edit(cell, self._cell(by_index[index], cell.of(self.source.text)))
            for index, cell in enumerate(cells)
            if index in by_index
        ]
        missing = (by_index.get(index, "") for index in range(len(cells), max(by_index) + 1))
        return [*edits, insert(cells[-1].end, "".join(self.header.delimiter + self._cell(cell) for cell in missing))]

    def put_mark(self, line: int, key: str, value: str) -> list[Edit]:
        """A column for pins or origins comes with its first value, and goes with its last."""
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
        return edits if self.header.line else [insert(0, self._line([*columns, name]) + self.source.newline), *edits]

    @cached_property
    def _rows(self) -> dict[int, list[Span]]:
        """Where each cell lies, which the csv module does not tell."""
        text, delimiter = self.source.text, self.header.delimiter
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
        return cell.of(self.source.text).strip().strip('"').strip()

    def _line(self, cells: list[str]) -> str:
        return self.header.delimiter.join(map(self._cell, cells))

    def _cell(self, text: str, old: str = "") -> str:
        text = "" if isinstance(text, Bare) and text == "null" else text
        quoted = (old.strip() or self.source.text).startswith('"') or set(text) & {*'"\r\n', self.header.delimiter}
        gap = old[: len(old) - len(old.lstrip(" "))]
        return gap + ('"' + text.replace('"', '""') + '"' if quoted else text)
