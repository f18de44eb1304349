"""YAML as nodes with positions, within limits that no honest file reaches."""

import copy
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from skilldoctor.util.errors import UserError

MAX_DEPTH = 50
MAX_NODES = 100_000  # Counted with aliases expanded.
INVALID_YAML = "not valid YAML: "

# The C parser is also the more faithful one: the pure parser rejects tabs that YAML allows.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}|0x[0-9a-fA-F]{1,15}|0o[0-7]{1,20}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.[0-9]*|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


class YamlError(Exception):
    """A fault on a line of YAML, or of JSON or CSV that is read into the same nodes."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line


@contextmanager
def errors_in(path: Path, first_line: int = 1, prefix: str = INVALID_YAML) -> Iterator[None]:
    """Turn a YamlError into a UserError that names the file, whose parsed text began on `first_line`."""
    try:
        yield
    except YamlError as error:
        raise UserError(prefix + error.cause, path, first_line + error.line - 1) from error


def compose(text: str) -> yaml.Node | None:
    """Parse one document. Marks hold character offsets into `text`, which must not begin with a BOM."""
    if forbidden := _FORBIDDEN.search(text):
        line = text.count("\n", 0, forbidden.start()) + 1
        raise YamlError(f"YAML does not allow the character U+{ord(forbidden[0]):04X}", line)
    try:
        return _build(text)
    except yaml.MarkedYAMLError as error:
        # The parser notices an unfinished key or quote only later on; the fault is where it began.
        began_earlier = error.context and ("simple key" in error.context or "quoted scalar" in error.context)
        mark = error.context_mark if began_earlier else error.problem_mark
        raise YamlError(error.problem or "not valid YAML", mark.line + 1 if mark else 1) from error
    except (yaml.YAMLError, ValueError) as error:
        raise YamlError(str(error).partition("\n")[0], 1) from error


def compose_frontmatter(text: str) -> yaml.Node | None:
    """Parse frontmatter, with the line breaks that hosts know."""
    return compose(re.sub("[\x85\u2028\u2029]", " ", text))  # Line breaks to the parser, but not to hosts.


def to_python(node: yaml.Node | None) -> Any:
    """Values by YAML 1.2, as hosts read them: `yes` and dates stay text, and the last repeated key wins."""
    if isinstance(node, yaml.MappingNode):
        return {key_text(key): to_python(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [to_python(item) for item in node.value]
    if not isinstance(node, yaml.ScalarNode):
        return None
    text: str = node.value
    if node.style or node.tag:
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        return int(text, 0 if text[:2] in ("0x", "0o") else 10)
    return float(text) if len(text) < 40 and _FLOAT.fullmatch(text) else text


def node_at(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    """The value that a path of keys leads to."""
    for wanted in keys:
        pairs = reversed(node.value) if isinstance(node, yaml.MappingNode) else ()
        node = next((value for key, value in pairs if key_text(key) == wanted), None)
    return node


def key_text(node: yaml.Node) -> str:
    return node.value if isinstance(node, yaml.ScalarNode) else str(to_python(node))


def _build(text: str) -> yaml.Node | None:
    """PyYAML's own composer recurses in C, where deep nesting is a crash and not an error."""
    top = yaml.SequenceNode("", [])
    open_nodes: list[tuple[yaml.CollectionNode, str | None, int]] = [(top, None, 0)]
    anchors: dict[str, tuple[yaml.Node, int, int]] = {}
    heights = [0]
    count = 0
    events: Iterable[Any] = yaml.parse(text, _LOADER)
    for event in events:
        start, end = event.start_mark, event.end_mark
        line = start.line + 1
        node: yaml.Node
        before, height = count, 0
        if isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > MAX_DEPTH:
                raise YamlError(f"nested more than {MAX_DEPTH} levels deep", line)
            kind = yaml.MappingNode if isinstance(event, yaml.MappingStartEvent) else yaml.SequenceNode
            opened = kind(event.tag or "", [], start, None, event.flow_style)
            open_nodes.append((opened, event.anchor, count))
            heights.append(0)
            count += 1
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node, anchor, before = open_nodes.pop()
            height = heights.pop() + 1
            # A block's end event lies past the comments that follow it.
            node.end_mark = end if node.flow_style or not node.value else node.value[-1].end_mark
            if isinstance(node, yaml.MappingNode):
                node.value = list(zip(node.value[::2], node.value[1::2], strict=True))
        elif isinstance(event, yaml.ScalarEvent):
            node = yaml.ScalarNode(event.tag or "", event.value, start, end, event.style or None)
            anchor = event.anchor
            count += 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise YamlError(f"`*{event.anchor}` is read as a reference to an anchor that does not exist", line)
            original, size, height = anchors[event.anchor]
            node, anchor = copy.copy(original), None
            node.start_mark, node.end_mark = start, end
            count += size
        else:
            if isinstance(event, yaml.DocumentStartEvent) and top.value:
                raise YamlError("a second YAML document starts here", line)
            continue
        if count > MAX_NODES:
            raise YamlError(f"more than {MAX_NODES:,} values once aliases are expanded", line)
        if len(open_nodes) + height > MAX_DEPTH + 1:
            raise YamlError(f"nested more than {MAX_DEPTH} levels deep", line)
        if anchor:
            anchors[anchor] = (node, count - before, height)
        open_nodes[-1][0].value.append(node)
        heights[-1] = max(heights[-1], height)
    root: yaml.Node | None = top.value[0] if top.value else None
    return root
