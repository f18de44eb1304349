"""A spec file as a tree with positions, whichever of YAML, JSON, JSONL and CSV it is written in."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from skilldoctor.skill.yaml_causes import compose_typed
from skilldoctor.skill.yamlnodes import INVALID_YAML, YamlError, errors_in
from skilldoctor.specs import jsonnodes, sheets
from skilldoctor.specs.nodes import SpecNode
from skilldoctor.util.errors import UserError
from skilldoctor.util.pasting import FENCE, FENCE_LINE
from skilldoctor.util.text import detect_encoding

FORMATS = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "table",
    ".tsv": "table",
}


@dataclass(frozen=True)
class SpecSource:
    """A spec file's text, with what it takes to parse it and to write it back."""

    path: Path
    text: str
    encoding: str = "utf-8"
    bom: str = ""
    """A byte order mark that the codec does not write by itself."""

    @property
    def is_unicode(self) -> bool:
        """False for a legacy code page, which is a guess and cannot hold every character."""
        return self.encoding.startswith("utf")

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
        return "table" if sheets.header_of(self.text) else "yaml"

    @cached_property
    def root(self) -> SpecNode | None:
        """The parsed file, or None when it holds nothing."""
        with errors_in(self.path, prefix=INVALID_YAML if self.format == "yaml" else ""):
            if self.format == "table":
                if FENCE_LINE.match(self.text):
                    raise YamlError(FENCE, 1)
                node = sheets.compose(self.text)
            elif self.format == "yaml":
                node = compose_typed(self.text)
            else:
                node = jsonnodes.compose(self.text, lines=self.format == "jsonl")
        return None if node is None else SpecNode(node, self.path, self.text)

    @property
    def newline(self) -> str:
        ending = re.search(r"\r\n?|\n", self.text)
        return ending[0] if ending else "\n"

    @cached_property
    def sheet(self) -> sheets.SheetEditor:
        return sheets.SheetEditor(self.text, self.newline)

    def encode(self, text: str) -> bytes:
        return (self.bom + text).encode(self.encoding)


def decode_source(path: Path, data: bytes) -> SpecSource:
    """Decode a spec file, and refuse one that is not text."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError("this is a workbook or an archive. Save the sheet as CSV", path)
    encoding = detect_encoding(data)
    if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) and encoding in ("utf-16", "utf-32"):
        encoding += "-be"  # Or an edit would be written back in this machine's byte order.
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise UserError("this line has bytes that are not text. Save the file as UTF-8", path, line) from error
    if "\0" in text:
        raise UserError("this is not a text file", path, text.count("\n", 0, text.index("\0")) + 1)
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    return SpecSource(path, text.removeprefix(bom), encoding, bom)


def read_yaml(text: str, path: Path, first_line: int) -> SpecNode:
    """Parse a YAML map that begins on this line of a larger file."""
    with errors_in(path, first_line):
        node = compose_typed(text) or compose_typed("{}")
    if not isinstance(node, yaml.MappingNode):
        raise UserError("expected lines of the form `key: value`", path, first_line)
    return SpecNode(node, path, text, first_line)
