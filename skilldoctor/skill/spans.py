"""Places in a text, and edits that touch nothing else."""

import bisect
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """A range of character offsets. The end is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Edit(NamedTuple):
    """New text for a span."""

    span: Span
    text: str


def apply(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits):
        if edit.span.start < position:
            raise ValueError("edits overlap")
        pieces += [text[position : edit.span.start], edit.text]
        position = edit.span.end
    return "".join(pieces) + text[position:]


def decode_exactly(data: bytes) -> str:
    """Text for editing: `encode_exactly` gives every byte back, valid UTF-8 or not."""
    return data.decode("utf-8", "surrogateescape")


def encode_exactly(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def readable(exact: str) -> str:
    """Put U+FFFD for each byte that was not UTF-8. Offsets stay as they are."""
    return exact if exact.isascii() else re.sub("[\udc80-\udcff]", "\ufffd", exact)


def rows_of(text: str) -> list[str]:
    """The lines with their endings. Unlike in `splitlines`, only a line feed ends one."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


class LineIndex:
    """Turns offsets into lines and columns, both counted from 1."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def start(self, line: int) -> int:
        """The offset at which a line begins; for a line past the end, the last line."""
        return self._starts[min(line, len(self._starts)) - 1]

    def column(self, offset: int) -> int:
        return offset - self._starts[self.line(offset) - 1] + 1
