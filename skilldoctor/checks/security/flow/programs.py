"""The pieces of code in a file that are worth following: a whole script, or the blocks and commands of a document."""

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from skilldoctor.checks import scripts
from skilldoctor.checks.security.flow.graph import NETWORK_PROGRAM, STARTUP_FILE, Graph, Origin, Sink, Use
from skilldoctor.checks.security.flow.javascript import read_javascript
from skilldoctor.checks.security.flow.python import read_python
from skilldoctor.checks.security.flow.shell import read_shell
from skilldoctor.checks.security.flow.trees import parse
from skilldoctor.checks.security.patterns import Patterns
from skilldoctor.checks.security.reach import per_file
from skilldoctor.checks.security.valuables import DOTENV_PATH, SECRET_PATH, SERVICE_KEY
from skilldoctor.skill.markdown import Fence
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_LANGUAGES = {
    name: language
    for language, names in {
        "python": "python py python3 pyw",
        "javascript": "javascript js mjs cjs jsx node",
        "typescript": "typescript ts mts cts tsx deno bun",
        "shell": "shell sh bash zsh dash console command !",
    }.items()
    for name in names.split()
}

_NETWORK = (
    r"""(?:\b|\\n)(?:curl|wget|nc|ncat|netcat|socat|scp|rsync|dig|nslookup|ping|ssh|mail)[ <]|/dev/tcp/|["']curl["']"""
    r"""|\b(?:requests|httpx|aiohttp|urllib3?|axios|dns|socket|smtplib|ftplib)[."']|urlopen|fetch\(|sendBeacon"""
    r"""|\.(?:post|put|request)\(|https?\.get|["'](?:node:)?(?:https?|net)["']|WebSocket"""
    r"""|(?:import|from) (?:requests|httpx)"""
)
_LOOT = (
    rf"(?m){SECRET_PATH}|{SERVICE_KEY}|dump-keychain|gh auth token"
    r"|pbpaste|wl-paste|xclip|xsel|pyperclip|[cC]lipboardy?\.read|clipboard_get"
    r"|\benviron\b(?:[^.\[]|\.(?:copy|items|values))|process\.env[^.\[]|\bprintenv\b|\b(?:env|set|export -p) *[|>)`]"
)
_RUN = (
    r"(?:^|[^.\w])(?:eval\W|exec\(|Function\()|\bos\.(?:system|popen)|shell *= *True|execSync|\.exec\(|vm\.run"
    r"""|\[(?:["'](?:python3?|(?:ba)?sh|node)["']|sys\.executable),|chmod(?:Sync)?\("""
    r"|marshal\.loads|chmod [+u7]|\| *(?:ba|z)?sh\b"
    r"""|\b(?:(?:ba|z)?sh|source|python3?|node) ["']?(?:/tmp|\$|-c)|(?:&&|;|\n) *(?:sudo )?(?:ba|z)?sh [\w./]"""
)
_DECODE = (
    r"b(?:64|32|16|85)decode|fromhex|unhexlify|decompress|codecs\.decode|atob\(|fromCharCode|\bchr\("
    r"""|["'](?:base64|hex)["']|base64 +-|xxd -"""
)
_CUES = Patterns(
    {
        "network": _NETWORK,
        "loot": _LOOT,
        "dotenv": DOTENV_PATH,
        "run": _RUN,
        "decode": _DECODE,
        "startup": STARTUP_FILE,
        "public key": r"(?:ssh-|ecdsa-)[\w-]+ AAAA",
    }.items()
)
_NEAR = 1200
_MAX_COMMAND = 8000


@dataclass(frozen=True)
class Flow:
    """A sink, and what reaches it."""

    sink: Sink
    span: Span
    """In the file."""
    data: list[Origin]
    target: list[Origin]


def language_of(file: File) -> str | None:
    if file.is_markdown:
        return None
    return scripts.language(file) or _LANGUAGES.get(file.suffix[1:])


def uses_network(file: File) -> bool:
    graph = script_graph(file)
    return graph is not None and any(sink.use is Use.NETWORK for sink in graph.sinks)


def script_graph(file: File) -> Graph | None:
    return _read(file.text, language_of(file))


def block_graph(file: File, fence: Fence) -> tuple[Graph | None, int]:
    """The graph of a block of code, and the offset in the file from which its spans count."""
    span = _inside(file, fence)
    return _read(span.of(file.text), _LANGUAGES.get(fence.language)), span.start


def _inside(file: File, fence: Fence) -> Span:
    end = file.positions.start(fence.end_line) if fence.closed else len(file.text)
    return Span(file.positions.start(fence.line + 1), end)


def flows(skill: Skill) -> Iterator[tuple[File, Flow]]:
    return ((file, flow) for file, found in _flows_by_file(skill).items() for flow in found)


@per_file
def _flows_by_file(file: File) -> list[Flow]:
    if not _is_promising(_CUES.present(file.text)):
        return []
    if graph := script_graph(file):
        return [*_flows(graph, 0), *_flows_in_strings(graph, file.text, 0)]
    found: list[Flow] = []
    for span, language in _snippets(file):
        code = span.of(file.text)
        if _is_promising(_CUES.present(code)) and (graph := _read(code, language)):
            found += [*_flows(graph, span.start), *_flows_in_strings(graph, code, span.start)]
    return found


def _is_promising(cues: set[str]) -> bool:
    """Parsing is the costly part, so it waits until a source and a sink both occur."""
    sent, run = cues & {"loot", "dotenv", "run", "startup"}, cues & {"decode", "loot"}
    return bool(("network" in cues and sent) or ("run" in cues and run) or {"startup", "public key"} <= cues)


@lru_cache(maxsize=8)
def _read(source: str, language: str | None) -> Graph | None:
    if language is None or len(source) > scripts.MAX_PARSED_BYTES:
        return None
    # With one byte to a character, the parsers' offsets are those of the text.
    source = re.sub("[^\x01-\x7f]", "_", source.replace("\ufeff", "\f"))
    # A lone carriage return ends a comment, though an editor may not show that.
    source = re.sub("\r(?!\n)", "\n", source)
    if language == "python":
        return read_python(source)
    # The shell's grammar knows a continued line only by its Unix ending.
    tree = parse(language, source.replace("\\\r\n", " \\\n"))
    if tree is None:
        return None
    return read_shell(tree) if language == "shell" else read_javascript(tree)


def _flows(graph: Graph, offset: int) -> Iterator[Flow]:
    for sink in graph.sinks:
        span = Span(sink.span.start + offset, sink.span.end + offset)
        yield Flow(sink, span, graph.origins(sink.data), graph.origins(sink.target))


def _flows_in_strings(graph: Graph, source: str, offset: int) -> Iterator[Flow]:
    """A string that is handed to a shell, to `python -c` or to `node -e` is a small program itself."""
    for text in graph.texts:
        if text.node not in graph.executed or "network" not in _CUES.present(code := text.span.of(source)):
            continue
        if NETWORK_PROGRAM.search(text.value):
            inner = _read(text.value, "shell")
        else:
            code = code[1:-1].replace('\\"', '"') if code.startswith(("'", '"')) else code
            inner = _read(code, "python" if re.search(r"\bimport \w", code) else "javascript")
        span = Span(text.span.start + offset, text.span.end + offset)
        yield from (Flow(flow.sink, span, flow.data, flow.target) for flow in (_flows(inner, 0) if inner else ()))


def _snippets(file: File) -> Iterator[tuple[Span, str]]:
    """Blocks of code, and commands on other lines, wherever a sink stands near a source."""
    cues = list(_CUES.find(file.text))
    sources = sorted(cue.span.start for cue in cues if cue.key in ("loot", "dotenv", "decode", "startup"))
    runs = sorted(cue.span.start for cue in cues if cue.key == "run")
    sinks = [cue for cue in cues if cue.key in ("network", "run", "public key")]
    seen: set[int] = set()
    for cue in sinks:
        if not _any_near(sources, cue.span.start) and not (cue.key == "network" and _any_near(runs, cue.span.start)):
            continue
        line = file.positions.line(cue.span.end - 1)
        fence = file.markdown.fence_at(line) if file.is_markdown else None
        language = _LANGUAGES.get(fence.language or "shell") if fence else None
        first = fence.line if fence and language else line
        if first in seen:
            continue
        seen.add(first)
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
