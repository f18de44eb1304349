"""Reading a skill's scripts without running them: their language, syntax trees, syntax errors and imports."""

import ast
import importlib
import re
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from tree_sitter import Language, Node, Parser

from skilldoctor.skill.snapshot import File

PYTHON, SHELL, JAVASCRIPT, TYPESCRIPT = "python", "shell", "javascript", "typescript"
MAX_PARSED_BYTES = 400_000
# The shell's grammar takes memory by the square of a pipeline's length, in one step that no deadline can interrupt.
_MAX_PIPES = 1500
_MAX_UNCLOSED = 2000
_PIPE = re.compile(rb"(?<!\|)\|(?!\|)")
_GRAMMARS = {
    SHELL: ("tree_sitter_bash", "language"),
    JAVASCRIPT: ("tree_sitter_javascript", "language"),
    TYPESCRIPT: ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
}

_BY_SUFFIX = {".py": PYTHON, ".sh": SHELL, ".bash": SHELL, ".js": JAVASCRIPT, ".mjs": JAVASCRIPT, ".cjs": JAVASCRIPT}
_BY_INTERPRETER = {"python": PYTHON, "sh": SHELL, "bash": SHELL, "dash": SHELL, "node": JAVASCRIPT}
_INTERPRETER = re.compile(rb"#![^\n]{0,100}?\b(python|bash|dash|zsh|sh|node)[\d.]*\b")
# Syntax that a newer Python accepts, so that our own parser's refusal proves nothing.
_NEWER_PYTHON = re.compile(r"""\b[rR]?[fFtT][rR]?["']|^\s*type \w|\b(?:def|class) \w+\[|^\s*except\b.*,|^lazy """)
_JS_IMPORT = re.compile(
    r"""^(?:import\s+|(?:import|export|\})[^\n'"=(]{0,300}\bfrom\s*|(?:const|let|var) [^\n=]{1,300}=\s*require\()"""
    r"""['"](@?\w[\w@./-]{0,200})['"]""",
    re.MULTILINE,
)


@dataclass(frozen=True)
class SyntaxFault:
    """Where and why a script does not parse."""

    line: int
    cause: str


@dataclass(frozen=True)
class ScriptImport:
    """An import at the top level of a script."""

    line: int
    module: str
    """The top-level module or the package, without any submodule."""


def language(file: File) -> str | None:
    """The language of a script that can be parsed here, by its `#!` line or its suffix."""
    if file.suffix in (".ts", ".mts", ".tsx"):
        return None
    if found := _INTERPRETER.match(file.data):
        return _BY_INTERPRETER.get(found[1].decode())
    return _BY_SUFFIX.get(file.suffix)


def python_tree(file: File) -> ast.Module | None:
    parsed = _parse_python(file.data)
    return parsed if isinstance(parsed, ast.Module) else None


def syntax_tree(file: File) -> Node | None:
    """The root of a shell or JavaScript file. Its offsets count bytes."""
    kind = language(file)
    return parse(kind, file.data) if kind in (SHELL, JAVASCRIPT) else None


def syntax_fault(file: File) -> SyntaxFault | None:
    """The syntax error of a script, if it is a sure one: each parser here rejects some valid programs."""
    if not file.data.strip() or file.is_binary:
        return None
    kind = language(file)
    if kind == PYTHON:
        return _python_fault(file)
    root = syntax_tree(file)
    if root is None or not root.has_error:
        return None
    return _shell_fault(root, file.text) if kind == SHELL else _javascript_fault(root)


def imports(file: File) -> Iterator[ScriptImport]:
    """What the script cannot start without. An import inside a function, `try` or `if` may be optional."""
    kind = language(file)
    if kind == PYTHON and b"import" in file.data and (tree := python_tree(file)):
        for node in tree.body:
            if isinstance(node, ast.Import):
                yield from (ScriptImport(node.lineno, alias.name.partition(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield ScriptImport(node.lineno, node.module.partition(".")[0])
    elif kind == JAVASCRIPT and file.data and (root := syntax_tree(file)):
        for statement in root.children:
            if statement.type != "comment" and (found := _JS_IMPORT.match(_flat(statement, file))):
                parts = found[1].split("/")
                yield ScriptImport(
                    statement.start_point[0] + 1, "/".join(parts[: 2 if parts[0].startswith("@") else 1])
                )


def _flat(node: Node, file: File) -> str:
    return file.data[node.start_byte : node.end_byte][:1000].decode(errors="replace").replace("\n", " ")


# Syntax trees are too large to keep with every snapshot of a library.
@lru_cache(maxsize=64)
def _parse_python(data: bytes) -> ast.Module | SyntaxError | None:
    if len(data) > MAX_PARSED_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return None


def _python_fault(file: File) -> SyntaxFault | None:
    error = _parse_python(file.data)
    if not isinstance(error, SyntaxError) or not error.lineno or "f-string" in error.msg:
        return None
    if _NEWER_PYTHON.search(error.text or "") or b"python2" in file.data[:100]:
        return None
    return SyntaxFault(error.lineno, error.msg)


@cache
def _grammar(kind: str) -> Language:
    module, function = _GRAMMARS[kind]
    return Language(getattr(importlib.import_module(module), function)())


def is_beyond_parser(kind: str, data: bytes) -> bool:
    """Whether parsing would cost too much. It goes by counts, so that every machine refuses the same files."""
    return (
        len(data) > MAX_PARSED_BYTES
        or sum(map(data.count, b"([{")) - sum(map(data.count, b")]}")) > _MAX_UNCLOSED
        or (kind == SHELL and len(_PIPE.findall(data)) > _MAX_PIPES)
    )


@lru_cache(maxsize=64)
def parse(kind: str, data: bytes) -> Node | None:
    """The root of a syntax tree, or None if it would cost too much. Slice `data` for the text of a node."""
    if is_beyond_parser(kind, data):
        return None
    parser = Parser(_grammar(kind))
    # A last resort, for junk on which recovery takes quadratic time. It counts CPU time, so load does not matter.
    deadline = time.thread_time() + 0.25 + 2e-6 * len(data)

    def read(offset: int, _: object) -> bytes:
        return data[offset : offset + 1024] if time.thread_time() < deadline else b""

    root = parser.parse(read).root_node
    return root if time.thread_time() < deadline else None


def error_nodes(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        pending += [child for child in reversed(node.children) if child.has_error]


def _javascript_fault(root: Node) -> SyntaxFault | None:
    for node in error_nodes(root):
        cause = f"`{node.type}` is missing" if node.is_missing else "invalid syntax"
        return SyntaxFault(node.start_point[0] + 1, cause)
    return None


_SHELL_PAIRS = (("if", "then"), ("if", "fi"), ("do", "done"), ("case", "esac"))
_BLOCK_WORD = re.compile(r"(?m)(?:^|[;&|{\]])[ \t]*+(if|then|fi|do|done|case|esac)(?![\w=-])")


def _shell_fault(root: Node, source: str) -> SyntaxFault | None:
    """The grammar stumbles on some valid shell, so a plain count of the block words must agree with it."""
    code = re.sub(r"(?m)^[ \t]*+#.*", "", source)
    words = Counter(_BLOCK_WORD.findall(code))
    causes = {
        word: f"`{opening}` has no `{closing}`"
        for opening, closing in _SHELL_PAIRS
        if words[opening] > words[closing]
        for word in (opening, closing)
    }
    causes |= {quote: f"a quote ({quote}) is never closed" for quote in "\"'" if code.count(quote) % 2}
    if code.count("{") > code.count("}") and code.count("{\n") > len(re.findall(r"[\s;]\}", code)):
        causes |= dict.fromkeys("{}", "`{` is never closed")
    for node in error_nodes(root):
        for part in (node, *node.children):
            if part.type in causes:
                start = node.parent if node.is_missing and node.parent else part
                return SyntaxFault(start.start_point[0] + 1, causes[part.type])
    return None
