"""A spec file as a tree with positions, whichever of YAML, JSON, JSONL and CSV it is written in."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from skilldoctor.skill import yamlnodes
from skilldoctor.specs import jsonnodes, table
from skilldoctor.specs.values import Value
from skilldoctor.util.errors import UserError

FORMATS = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "table",
    ".tsv": "table",
}
FALLBACK_ENCODING = "cp1252"

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @cached_property
    def format(self) -> str:
        named = FORMATS.get(self.path.suffix.lower())
        if named == "json" and re.match(r"\s*\{[^\n]*\}[ \t\r]*\n\s*\{", self.text):
            return "jsonl"
        if named:
            return named
        if self.text.lstrip().startswith(("{", "[")):
            return "json"
        # Spreadsheets save tab-separated text as .txt.
        return "table" if table.header_of(self.text) else "yaml"

    @cached_property
    def root(self) -> Value | None:
        """None when the file holds nothing."""
        node: yaml.Node | None
        try:
            if self.format == "table":
                node = table.compose(self.text)
            elif self.format == "yaml":
                node = yamlnodes.compose(self.text)
            else:
                node = jsonnodes.compose(self.text, lines=self.format == "jsonl")
        except yamlnodes.YamlError as error:
            cause = f"not valid YAML: {error.cause}" if self.format == "yaml" else error.cause
            raise UserError(cause, self.path, error.line) from error
        return None if node is None else Value(node, self.path, self.text)

    @property
    def newline(self) -> str:
        ending = re.search(r"\r\n?|\n", self.text)
        return ending[0] if ending else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def decode(path: Path, data: bytes) -> Source:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError("this is a workbook or an archive. Save the sheet as CSV", path)
    bom, encoding = next((mark for mark in _MARKS if data.startswith(mark[0])), (b"", _unmarked(data)))
    body = data[len(bom) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        raise UserError("this line has bytes that are not text. Save the file as UTF-8", path, line) from error
    if "\0" in text:
        raise UserError("this is not a text file", path, text.count("\n", 0, text.index("\0")) + 1)
    return Source(path, text, encoding, bom)


def _unmarked(data: bytes) -> str:
    if data[:2].count(0) == 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    lenient = data.decode("utf-8", "ignore")
    # Sound UTF-8 beside a stray byte is damage, which reading it all as Windows text would only spread.
    return FALLBACK_ENCODING if lenient.isascii() and not data.isascii() else "utf-8"
