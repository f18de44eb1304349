"""The pieces of code in a file that are worth following: a whole script, or the blocks and commands of a document."""

import bisect
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from skilldoctor.checks import scripts
from skilldoctor.checks.security.flow.graph import NETWORK_PROGRAM, FlowGraph, Sink, SinkKind, Taint, TaintKind
from skilldoctor.checks.security.flow.javascript import JavaScriptReader
from skilldoctor.checks.security.flow.prefilter import KEYWORDS, SINKS, SOURCES, may_hold_flow
from skilldoctor.checks.security.flow.python import read_python
from skilldoctor.checks.security.flow.shell import ShellReader
from skilldoctor.checks.security.patterns import PatternMatch
from skilldoctor.checks.security.scanned_files import text_files
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.markdown import Fence
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_LANGUAGES = {
    name: language
    for language, names in {
        "python": "python py python3 pyw",
        "javascript": "javascript js mjs cjs jsx node",
        "typescript": "typescript ts mts cts deno bun",
        "tsx": "tsx",
        "shell": "shell sh bash zsh dash console command !",
    }.items()
    for name in names.split()
}

_NEAR = 1200
_MAX_COMMAND = 8000
# For the blocks, commands and strings of one file, which are each parsed by themselves.
MAX_PIECES = 500
_MAX_PIECES_LENGTH = 150_000
_MAX_KEYWORDS = 5000
_TOO_MANY = "it holds too many commands"


@dataclass(frozen=True)
class Flow:
    """A sink, and what reaches it."""

    kind: SinkKind
    span: Span
    """In the file."""
    data: list[Taint]
    target: list[Taint]

    def carries(self, *kinds: TaintKind) -> bool:
        return any(taint.kind in kinds for taint in self.data)


def language_of(file: File) -> str | None:
    """The language of a script whose data can be followed."""
    if file.is_markdown:
        return None
    return scripts.language(file) or _LANGUAGES.get(file.suffix[1:])


def uses_network(file: File) -> bool:
    graph = script_graph(file)
    return graph is not None and any(sink.kind is SinkKind.NETWORK for sink in graph.sinks)


def script_graph(file: File) -> FlowGraph | None:
    return _read(file.text, language_of(file))


def block_graph(file: File, fence: Fence) -> tuple[FlowGraph | None, int]:
    """The graph of a block of code, and the offset in the file from which its spans count."""
    span = _inside(file, fence)
    return _read(span.of(file.text), _LANGUAGES.get(fence.language)), span.start


def _inside(file: File, fence: Fence) -> Span:
    end = file.positions.start(fence.end_line) if fence.closed else len(file.text)
    return Span(file.positions.start(fence.line + 1), end)


def flows(skill: Skill) -> Iterator[tuple[File, Flow]]:
    return ((file, flow) for file in text_files(skill) for flow in _file_flows(file).flows)


def unfollowed(skill: Skill) -> Iterator[tuple[File, Span, str]]:
    """For each file that may hide a flow, the first place that was not followed, and why."""
    return ((file, *gap) for file in text_files(skill) for gap in _file_flows(file).gaps[:1])


class _FileFlows:
    """The flows of one file. Its limits are counts, so they fall in the same place on every machine."""

    def __init__(self, file: File) -> None:
        self.flows: list[Flow] = []
        self.gaps: list[tuple[Span, str]] = []
        self._pieces = self._length = 0
        if not may_hold_flow(file.text):
            return
        if graph := script_graph(file):
            self._add(graph, file.text, 0)
            unparsed = (gap for gap in graph.gaps[:MAX_PIECES] if set(SINKS) & set(KEYWORDS.present(gap.of(file.text))))
            self.gaps += [(gap, "this part cannot be parsed") for gap in islice(unparsed, 1)]
            return
        if language_of(file):
            large = len(file.text) > scripts.MAX_PARSED_BYTES
            self.gaps.append((Span(0, 0), "it is too long" if large else "it cannot be parsed"))
        self._add_snippets(file)

    def _add_snippets(self, file: File) -> None:
        keywords = list(KEYWORDS.find(file.text, limit=_MAX_KEYWORDS))
        for span, language in _snippets(file, keywords):
            code = span.of(file.text)
            if not may_hold_flow(code):
                continue
            if not self._within_limits(span):
                return
            if graph := _read(code, language):
                self._add(graph, code, span.start)
            # Manuals are full of Python that is only a sketch.
            elif language != scripts.PYTHON:
                self.gaps.append((span, "this part cannot be parsed"))
        if _MAX_KEYWORDS in Counter(keyword.key for keyword in keywords).values():
            self.gaps.append((Span(0, 0), _TOO_MANY))

    def _within_limits(self, piece: Span) -> bool:
        self._pieces += 1
        self._length += piece.end - piece.start
        if self._pieces > MAX_PIECES or self._length > _MAX_PIECES_LENGTH:
            self.gaps.append((piece, _TOO_MANY))
            return False
        return True

    def _add(self, graph: FlowGraph, source: str, offset: int) -> None:
        self.flows += [_flow(graph, sink, _moved(sink.span, offset)) for sink in graph.sinks]
        # A string that is handed to a shell, to `python -c` or to `node -e` is a small program itself.
        for text in graph.strings:
            if text.node not in graph.executed or "network" not in KEYWORDS.present(code := text.span.of(source)):
                continue
            if not self._within_limits(span := _moved(text.span, offset)):
                return
            if NETWORK_PROGRAM.search(text.value):
                inner = _read(text.value, "shell")
            else:
                code = code[1:-1].replace('\\"', '"') if code.startswith(("'", '"')) else code
                inner = _read(code, "python" if re.search(r"\bimport \w", code) else "javascript")
            if inner:
                self.flows += [_flow(inner, sink, span) for sink in inner.sinks]


@analysis
def _file_flows(file: File) -> _FileFlows:
    return _FileFlows(file)


# Only the last few are kept, since a graph is many times the size of its source.
@lru_cache(maxsize=8)
def _read(source: str, language: str | None) -> FlowGraph | None:
    if language is None or len(source) > scripts.MAX_PARSED_BYTES:
        return None
    # With one byte to a character, the parsers' offsets are those of the text.
    source = re.sub("[^\x01-\x7f]", "_", source.replace("\ufeff", "\f"))
    # A lone carriage return ends a comment, though an editor may not show that.
    source = re.sub("\r(?!\n)", "\n", source)
    if language == "python":
        return read_python(source)
    # The shell's grammar knows a continued line only by its Unix ending.
    source = source.replace("\\\r\n", " \\\n")
    root = scripts.parse(language, source.encode())
    if root is None:
        return None
    return (ShellReader if language == "shell" else JavaScriptReader)(source, root).read()


def _flow(graph: FlowGraph, sink: Sink, span: Span) -> Flow:
    return Flow(sink.kind, span, graph.taints(sink.data), graph.taints(sink.target))


def _moved(span: Span, offset: int) -> Span:
    return Span(span.start + offset, span.end + offset)


def _snippets(file: File, keywords: list[PatternMatch[str]]) -> Iterator[tuple[Span, str]]:
    """Blocks of code, and commands on other lines, wherever a sink stands near a source."""
    sources = sorted(keyword.span.start for keyword in keywords if keyword.key in SOURCES)
    runs = sorted(keyword.span.start for keyword in keywords if keyword.key == "run")
    sinks = [keyword for keyword in keywords if keyword.key in SINKS]
    visited: set[int] = set()
    for keyword in sinks:
        if not _any_near(sources, keyword.span.start) and not (
            keyword.key == "network" and _any_near(runs, keyword.span.start)
        ):
            continue
        line = file.positions.line(keyword.span.end - 1)
        fence = file.markdown.fence_at(line) if file.is_markdown else None
        language = _LANGUAGES.get(fence.language or "shell") if fence else None
        first = fence.line if fence and language else line
        if first in visited:
            continue
        visited.add(first)
        if fence and language:
            yield _inside(file, fence), language
        else:
            yield from ((span, "shell") for span in _commands_on(file, line))


def _any_near(offsets: list[int], offset: int) -> bool:
    index = bisect.bisect_left(offsets, offset - _NEAR)
    return index < len(offsets) and offsets[index] <= offset + _NEAR


def _commands_on(file: File, line: int) -> Iterator[Span]:
    """The code spans of a line of Markdown, the value of a setting, or else the whole line."""
    text, start = file.lines[line - 1], file.positions.start(line)
    places = [found.span(1) for found in re.finditer(r"`([^`]+)`", text)] if file.is_markdown else []
    if not places and (
        setting := re.match(r"""[\s-]*"?\w+"? *[:=] *(?:(["'])(.*)\1,?\s*$|(.*))""", text[:_MAX_COMMAND])
    ):
        places = [setting.span(2 if setting[1] else 3)]
    for begin, end in places or [(len(text) - len(text.lstrip(" \t>-*")), len(text))]:
        yield Span(start + begin, start + min(end, begin + _MAX_COMMAND))
