"""What the readers of tree-sitter's trees share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.checks.scripts import error_nodes
from skilldoctor.skill.spans import Span

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_TEXT = 2000


@dataclass(frozen=True)
class Tree:
    source: str
    """ASCII, so that the parser's offsets count characters."""
    root: "Node"

    def text(self, node: "Node | None") -> str:
        return self.source[node.start_byte : min(node.end_byte, node.start_byte + _MAX_TEXT)] if node else ""

    def gaps(self) -> list[Span]:
        """Where the grammar gave up."""
        return [span_of(node) for node in error_nodes(self.root) if node.is_error]


def span_of(node: "Node") -> Span:
    return Span(node.start_byte, node.end_byte)
