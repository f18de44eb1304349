"""What the readers of tree-sitter's trees share."""

from typing import TYPE_CHECKING

from skilldoctor.checks.scripts import error_nodes
from skilldoctor.checks.security.flow.graph import FlowGraph
from skilldoctor.skill.spans import Span

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_TEXT = 2000


class TreeReader:
    """The base of a reader that fills in a flow graph. `source` is ASCII, so offsets count characters."""

    def __init__(self, source: str, root: "Node") -> None:
        self.source, self.root = source, root
        self.functions: set[str] = set()
        self.graph = FlowGraph()
        self.graph.gaps = [span_of(node) for node in error_nodes(root) if node.is_error]

    def text(self, node: "Node | None") -> str:
        return self.source[node.start_byte : min(node.end_byte, node.start_byte + _MAX_TEXT)] if node else ""

    def field(self, node: "Node", name: str) -> str:
        return self.text(node.child_by_field_name(name))


def span_of(node: "Node") -> Span:
    return Span(node.start_byte, node.end_byte)
