"""JSON as the same nodes that YAML is read into. The standard parser keeps neither positions nor repeated keys."""

import json
import re

import yaml

from skilldoctor.skill.spans import LineIndex
from skilldoctor.skill.yamlnodes import MAX_DEPTH, MAX_NODES, YamlError
from skilldoctor.util.pasting import cause_at

_SPACE = re.compile(r"[ \t\r\n]*")
_BARE = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


def compose(text: str, *, lines: bool = False) -> yaml.Node | None:
    """Parse one value, or with `lines` a list of all the values that follow each other."""
    parser = _Parser(text)
    values: list[yaml.Node] = []
    while parser.peek():
        if values and not lines:
            raise parser.unexpected("the end of the file")
        values.append(parser.value(0))
    if lines and values and not isinstance(values[0], yaml.SequenceNode):
        return yaml.SequenceNode("", values, values[0].start_mark, values[-1].end_mark)
    if len(values) > 1:
        raise YamlError("expected one object on each line", values[0].start_mark.line + 1)
    return values[0] if values else None


def mark(index: int, line: int, column: int = 0) -> yaml.Mark:
    return yaml.Mark("", index, line, column, None, 0)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = LineIndex(text)
        self.at = 0
        self.count = 0

    def peek(self) -> str:
        space = _SPACE.match(self.text, self.at)
        self.at = space.end() if space else self.at
        return self.text[self.at : self.at + 1]

    def value(self, depth: int) -> yaml.Node:
        first, start = self.peek(), self._here()
        self.count += 1
        if depth > MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} levels deep", start.line + 1)
        if self.count > MAX_NODES:
            raise YamlError(f"more than {MAX_NODES:,} values", start.line + 1)
        if first == '"':
            return yaml.ScalarNode("", self._string(), start, self._here(), '"')
        if first == "[":
            return yaml.SequenceNode("", self._members("]", depth), start, self._here(), True)
        if first == "{":
            members = self._members("}", depth)
            return yaml.MappingNode("", list(zip(members[::2], members[1::2], strict=True)), start, self._here(), True)
        bare = _BARE.match(self.text, self.at)
        if not bare:
            raise self.unexpected("a value")
        self.at = bare.end()
        return yaml.ScalarNode("", "" if bare[0] == "null" else bare[0], start, self._here())

    def unexpected(self, expected: str) -> YamlError:
        found = re.compile(r"\w{1,20}|.").match(self.text, self.at)
        cause = f"expected {expected}, found `{found[0]}`" if found else f"expected {expected}, but the file ends"
        if found and found[0] in ("/", "#"):
            cause = "it has no comments. YAML has"
        cause = cause_at(self.text, self.at) or cause
        return YamlError(f"not valid JSON: {cause}", self.lines.line(min(self.at, len(self.text.rstrip()))))

    def _members(self, closer: str, depth: int) -> list[yaml.Node]:
        self.at += 1
        members: list[yaml.Node] = []
        while self.peek() != closer:
            if members:
                line = self.lines.line(self.at)
                self._take(",", f"`,` or `{closer}`")
                if self.peek() == closer:
                    raise YamlError(f"not valid JSON: remove the comma before `{closer}`", line)
            if closer == "}":
                if self.peek() != '"':
                    raise self.unexpected("a key in double quotes")
                members.append(self.value(depth + 1))
                self._take(":", "`:`")
            members.append(self.value(depth + 1))
        self.at += 1
        return members

    def _take(self, sign: str, expected: str) -> None:
        if self.peek() != sign:
            raise self.unexpected(expected)
        self.at += 1

    def _string(self) -> str:
        line = self.lines.line(self.at)
        try:
            text, self.at = _DECODER.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            if self.text[error.pos : error.pos + 1] in ("\n", "\r"):
                cause = "this string is not closed on its line"
            raise YamlError(f"not valid JSON: {cause}", line) from error
        if _SURROGATE.search(text):
            raise YamlError("this string has a `\\u` escape that is only half of a character", line)
        return str(text)

    def _here(self) -> yaml.Mark:
        return mark(self.at, self.lines.line(self.at) - 1, self.lines.column(self.at) - 1)
