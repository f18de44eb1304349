"""What the readers of tree-sitter's trees share."""

import importlib
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from skilldoctor.checks.scripts import parse_in_time
from skilldoctor.skill.spans import Span

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_GRAMMARS = {
    "shell": ("tree_sitter_bash", "language"),
    "javascript": ("tree_sitter_javascript", "language"),
    "typescript": ("tree_sitter_typescript", "language_typescript"),
}
_MAX_TEXT = 2000


@dataclass(frozen=True)
class Tree:
    source: str
    root: "Node"

    def text(self, node: "Node | None") -> str:
        return self.source[node.start_byte : min(node.end_byte, node.start_byte + _MAX_TEXT)] if node else ""


def parse(language: str, source: str) -> Tree | None:
    """The source must be ASCII, so that the parser's offsets count characters."""
    root = parse_in_time(_grammar(language), source.encode())
    return Tree(source, root) if root else None


def span_of(node: "Node") -> Span:
    return Span(node.start_byte, node.end_byte)


@cache
def _grammar(language: str) -> "Language":
    from tree_sitter import Language

    module, function = _GRAMMARS[language]
    return Language(getattr(importlib.import_module(module), function)())
