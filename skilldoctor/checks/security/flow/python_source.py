"""From Python's text to its flow graph, also when a few lines do not parse."""

import ast
import re
import warnings

from skilldoctor.checks.security.flow.graph import Graph
from skilldoctor.checks.security.flow.python import read_module
from skilldoctor.skill.spans import Span

_MAX_LINES_GIVEN_UP = 4
_COMMENT = re.compile("#.*")


def read_python(source: str) -> Graph | None:
    """None unless it parses, after giving up a few lines: those may be newer syntax, or a manual's shorthand."""
    # A block inside a list is indented as a whole.
    opening = "if 1:\n" if re.match(r"[\r\n]*+[ \t]+\S", source) else ""
    lines = (opening + source).split("\n")
    gaps: list[Span] = []
    for _ in range(_MAX_LINES_GIVEN_UP):
        text = "\n".join(lines)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            lines[index] = _blanked(lines[index])
            start = sum(map(len, lines[:index])) + index - len(opening)
            gaps.append(Span(start, start + len(lines[index])))
        except (ValueError, RecursionError, MemoryError):
            return None
        else:
            graph = read_module(tree, text, -len(opening))
            graph.gaps = gaps
            return _with_comments(graph, source)
    return None


def _with_comments(graph: Graph, source: str) -> Graph:
    """The syntax tree has no comments, but each `#` outside its strings starts one."""
    position = 0
    for string in (*sorted(text.span for text in graph.texts), Span(len(source), len(source))):
        graph.comments += [Span(*found.span()) for found in _COMMENT.finditer(source, position, string.start)]
        position = max(position, string.end)
    return graph


def _blanked(line: str) -> str:
    """Something harmless of the same length and indentation."""
    indent = line[: len(line) - len(line.lstrip())]
    return (indent + ("if 1:" if line.rstrip().endswith(":") else "0")).ljust(len(line))[: len(line)]
