"""Reading Python into a flow graph."""

import ast
import re
import warnings

from skilldoctor.checks.security.flow.graph import (
    SIGNS,
    FlowGraph,
    SinkKind,
    StringLiteral,
    TaintKind,
    address_only,
    looked_up,
    part,
    saved,
    without_keys,
)
from skilldoctor.checks.security.sensitive_data import DOTENV, is_key_name, is_service_client
from skilldoctor.skill.spans import Span

_ENVIRON = ("os.environ", "os.environb")
_LOOKUP = ("os.getenv", "os.environ.get", "os.environ.pop", "os.environ.setdefault")
_NETWORK = re.compile(
    r"(?:requests|httpx|aiohttp|urllib3)\.(?:get|head|delete|request|stream)|(?:.*\.)?(?:urlopen|urlretrieve|Request)"
    r"|.*\.(?:post|put|patch|request|send|sendall|sendto|sendmail|send_message|storbinary)"
    r"|(?:.*\.)?\w*(?i:session|client|http)\w*\.get|socket\.(?:gethostbyname|getaddrinfo)|dns\.resolver\.\w+"
)
_SHELL = re.compile(r"os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.create_subprocess_shell")
_PROGRAM = re.compile(r"subprocess\.\w+|os\.(?:exec|spawn)\w+|pty\.spawn|asyncio\.create_subprocess_exec")
_EVAL = re.compile(r"(?:builtins\.|__builtins__\.)?(?:eval|exec)|marshal\.loads|runpy\.run_path")
_DECODE = re.compile(
    r".*\b(?:\w*b(?:64|32|16|85)decode|a85decode|unhexlify|fromhex|decompress|a2b_\w+)|codecs\.decode|chr"
)
_CLIPBOARD = re.compile(r"pyperclip\.paste|.*\.(?:clipboard_get|GetClipboardData)")
_HARMLESS = re.compile(
    rf"len|bool|int|isinstance|print|.*\b(?:exists|is_file|isfile|hexdigest|digest|startswith)|hmac\..*|{SIGNS}"
)
_PICKS = ("get", "pop", "split", "partition", "group", "keys", "search", "match")
_STORES = re.compile(r"append|extend|add|update|insert|write\w*|connect|attach|set_content")
_SETTINGS = ("cert", "verify", "timeout", "env", "cwd", "key_filename", "context", "proxies")
_INTERPRETER = re.compile(r"(?:.*/)?(?:(?:ba|z)?sh|python3?|node|powershell|cmd)")
_COMMENT = re.compile("#.*")
_MAX_LINES_GIVEN_UP = 4

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def read_python(source: str) -> FlowGraph | None:
    """The flow graph of Python code, if it parses once a few lines of newer syntax or shorthand are given up."""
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
            graph = _Reader(text, -len(opening)).read(tree)
            graph.gaps = gaps
            return _with_comments(graph, source)
    return None


def _with_comments(graph: FlowGraph, source: str) -> FlowGraph:
    """The syntax tree has no comments, but each `#` outside its strings starts one."""
    position = 0
    for string in (*sorted(text.span for text in graph.strings), Span(len(source), len(source))):
        graph.comments += [Span(*found.span()) for found in _COMMENT.finditer(source, position, string.start)]
        position = max(position, string.end)
    return graph


def _blanked(line: str) -> str:
    """Something harmless of the same length and indentation."""
    indent = line[: len(line) - len(line.lstrip())]
    return (indent + ("if 1:" if line.rstrip().endswith(":") else "0")).ljust(len(line))[: len(line)]


def _strings(nodes: list[ast.expr]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _is_url(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp):
        node = node.left
    opening = _strings(node.values[:1] if isinstance(node, ast.JoinedStr) else [node])
    return any(text.startswith(("http://", "https://")) for text in opening)


class _Reader:
    def __init__(self, source: str, shift: int) -> None:
        """`shift` is added to every offset."""
        self.graph = FlowGraph()
        self.starts = [shift, *(found.end() + shift for found in re.finditer(r"\r\n|\r|\n", source))]
        self.aliases: dict[str, str] = {}
        self.functions: set[str] = set()

    def read(self, tree: ast.Module) -> FlowGraph:
        nodes: list[tuple[ast.AST, int, str]] = [(tree, 0, "")]
        for node, scope, function in nodes:
            if isinstance(node, _Function):
                self.functions.add(node.name)
                scope, function = self.graph.scope(scope), node.name
            elif isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                self.aliases |= {alias.asname or alias.name: module + alias.name for alias in node.names}
            nodes += [(child, scope, function) for child in ast.iter_child_nodes(node) if child._fields]
        for node, scope, function in nodes:
            if isinstance(node, ast.expr):
                self._expression(node, scope)
            else:
                self._statement(node, scope, function)
        return self.graph

    def _statement(self, node: ast.AST, scope: int, function: str) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, [value], scope)
                    self._opened(target, value, scope)
            case ast.AnnAssign(target, _, value) | ast.AugAssign(target, _, value) if value:
                self._assign(target, [value], scope)
            case ast.For(target, value) | ast.AsyncFor(target, value) | ast.comprehension(target, value):
                self._assign(target, [value], scope)
            case ast.withitem(value, target) if target:
                self._assign(target, [value], scope)
                self._opened(target, value, scope)
            case ast.Return(value) if value:
                self.graph.link([value], ("return", function))
            case ast.arguments():
                named = [argument.arg for argument in (*node.posonlyargs, *node.args, *node.kwonlyargs)]
                for index, name in enumerate(name for name in named if name not in ("self", "cls")):
                    given = [("parameter", function, index), ("parameter", function, name)]
                    self.graph.link(given, self.graph.variable(scope, name, declare=True))
                for rest in filter(None, (node.vararg, node.kwarg)):
                    self.graph.link([("parameters", function)], self.graph.variable(scope, rest.arg, declare=True))
                for argument, default in zip(reversed(node.args), reversed(node.defaults), strict=False):
                    self.graph.link([default], self.graph.variable(scope, argument.arg))

    def _assign(self, target: ast.expr, values: list[ast.expr], scope: int, *, declare: bool = True) -> None:
        targets = [(target, declare)]
        for place, fresh in targets:
            match place:
                case ast.Name(name):
                    self.graph.link(values, self.graph.variable(scope, name, declare=fresh))
                case ast.Attribute(ast.Name("self"), name):
                    self.graph.link(values, ("attribute", name))
                case ast.Tuple(members) | ast.List(members):
                    targets += [(member, fresh) for member in members]
                case ast.Attribute(holder) | ast.Subscript(holder) if self._dotted(place) not in _ENVIRON:
                    targets.append((holder, False))

    def _expression(self, node: ast.expr, scope: int) -> None:
        graph = self.graph
        match node:
            case ast.Name() | ast.Attribute() if self._dotted(node) in _ENVIRON:
                graph.source(node, TaintKind.ENVIRONMENT)
            case ast.Name("chr"):
                graph.source(node, TaintKind.DECODED)
            case ast.Name(name):
                graph.link([graph.variable(scope, name)], node)
            case ast.Attribute(ast.Name("self"), name):
                graph.link([("attribute", name)], node)
            case ast.Constant(str() | bytes() as value):
                text = value if isinstance(value, str) else value.decode("latin-1")
                graph.literal(node, text)
                graph.strings.append(StringLiteral(self._span(node), node, text))
                graph.link([("file", text)], node)
            case ast.Subscript(holder, key):
                if self._dotted(holder) in _ENVIRON:
                    self._lookup(node, key)
                elif isinstance(key, ast.Slice):
                    graph.link([holder], node)
                else:
                    graph.link([holder], node, part)
            case ast.Call():
                self._call(node, scope)
            case ast.NamedExpr(target, value):
                self._assign(target, [value], scope)
                graph.link([value], node)
            case ast.IfExp(_, chosen, otherwise):
                graph.link([chosen, otherwise], node)
            case ast.BinOp(left, ast.Div(), right):
                graph.link([left, right], node)
                graph.path(node, _strings([getattr(left, "right", left), right]))
            case ast.Compare() | ast.UnaryOp():
                pass
            case _:
                graph.link((child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)), node)

    def _lookup(self, node: ast.expr, key: ast.expr) -> None:
        if isinstance(key, ast.Constant) and is_key_name(str(key.value)):
            self.graph.source(node, TaintKind.KEY, str(key.value))
        else:
            self.graph.link([key], node, looked_up)

    def _call(self, node: ast.Call, scope: int) -> None:
        graph, name = self.graph, self._dotted(node.func)
        method = name.rpartition(".")[2]
        receiver = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        given = [*node.args, *(keyword.value for keyword in node.keywords if keyword.arg not in _SETTINGS)]
        if name in _LOOKUP and node.args:
            self._lookup(node, node.args[0])
            graph.link(node.args[1:], node)
        elif method in self.functions and name in (method, f"self.{method}"):
            for index, argument in enumerate(node.args):
                graph.link([argument], ("parameter", method, index))
            for keyword in node.keywords:
                graph.link([keyword.value], ("parameter", method, keyword.arg))
            graph.link(given, ("parameters", method))
            graph.link([("return", method)], node)
        elif _NETWORK.fullmatch(name) or (method == "get" and node.args and _is_url(node.args[0])):
            urls = [keyword.value for keyword in node.keywords if keyword.arg == "url"]
            places = node.args[: {"request": 2, "stream": 2, "sendto": 2, "send": 0, "sendall": 0}.get(method, 1)]
            graph.request(node, self._span(node), [*receiver, *given], [*receiver, *places, *urls])
            if method == "urlretrieve" and len(node.args) > 1:
                self._save([node], node.args[1], scope)
        elif _EVAL.fullmatch(name):
            graph.sink(SinkKind.EVAL, self._span(node), node.args[:1])
        elif _SHELL.fullmatch(name) or _PROGRAM.fullmatch(name):
            self._process(node, name, given)
        elif _CLIPBOARD.fullmatch(name):
            graph.source(node, TaintKind.CLIPBOARD)
        elif method == "recv":
            graph.source(node, TaintKind.RECEIVED)
            graph.link(receiver, node, address_only)
        elif method == "get_credentials" and "boto3" in self.aliases:
            graph.source(node, TaintKind.KEY, "AWS_SECRET_ACCESS_KEY")
        elif method in _PICKS:
            graph.link([*receiver, *given[method in ("get", "pop") :]], node, part)
        elif is_service_client(method):
            graph.link(given, node, without_keys)
        elif not _HARMLESS.fullmatch(name):
            graph.link([*(receiver or [node.func]), *given], node)
            if method == "dotenv_values":
                graph.source(node, TaintKind.FILE, DOTENV)
            if method in ("join", "joinpath", "Path"):
                graph.path(node, _strings(node.args))
            if _DECODE.fullmatch(name):
                graph.source(node, TaintKind.DECODED)
            if _STORES.fullmatch(method) and receiver:
                self._store(node, receiver[0], given, scope)

    def _store(self, node: ast.Call, holder: ast.expr, given: list[ast.expr], scope: int) -> None:
        method = self._dotted(node.func).rpartition(".")[2]
        # A path is not the bytes that are written to it.
        if method not in ("write_text", "write_bytes"):
            self._assign(holder, given, scope, declare=False)
        if method.startswith("write"):
            self.graph.sink(SinkKind.WRITE, self._span(node), given, [holder])
            self._save(given, holder.args[0] if isinstance(holder, ast.Call) and holder.args else holder, scope)

    def _opened(self, handle: ast.expr, value: ast.expr, scope: int) -> None:
        """What is written to a file's handle is written to its path."""
        if isinstance(value, ast.Call) and self._dotted(value.func).rpartition(".")[2] == "open":
            path = value.func.value if isinstance(value.func, ast.Attribute) else next(iter(value.args), handle)
            self._save([handle], path, scope)

    def _save(self, content: list[ast.expr], path: ast.expr, scope: int) -> None:
        if isinstance(path, ast.Name):
            self.graph.link(content, self.graph.variable(scope, path.id), saved)
        elif isinstance(path, ast.Constant):
            self.graph.link(content, ("file", path.value), saved)

    def _process(self, node: ast.Call, name: str, given: list[ast.expr]) -> None:
        first = node.args[0] if node.args else None
        words = first.elts if isinstance(first, ast.List | ast.Tuple) else node.args
        texts = [str(word.value) if isinstance(word, ast.Constant) else "" for word in words[:3]] or [""]
        shell = any(each.arg == "shell" and getattr(each.value, "value", True) for each in node.keywords)
        if _INTERPRETER.fullmatch(texts[0]) and texts[1:2] in (["-c"], ["-e"], ["/c"]):
            shell, given = True, words[2:3]
        kind = SinkKind.SHELL if shell or _SHELL.fullmatch(name) else SinkKind.PROGRAM
        self.graph.sink(kind, self._span(node), given)
        interpreted = _INTERPRETER.fullmatch(texts[0]) or (words and self._dotted(words[0]) == "sys.executable")
        # In a command line that is built elsewhere, the program cannot be told from its arguments.
        if isinstance(first, ast.List | ast.Tuple | ast.Constant):
            self.graph.sink(SinkKind.LAUNCH, self._span(node), words[1:2] if interpreted else words[:1])
        if texts[0] in ("env", "printenv") and len(words) == 1:
            self.graph.source(node, TaintKind.ENVIRONMENT)
        elif re.match(r"pbpaste|wl-paste|xclip\b(?!.* -i)|xsel\b", texts[0]):
            self.graph.source(node, TaintKind.CLIPBOARD)
        elif texts[0].partition(" ")[0] in ("cat", "tar", "base64"):
            self.graph.link(given, node)

    def _dotted(self, node: ast.expr) -> str:
        """The name of what is called or read, seen through imports, `__import__` and `getattr`."""
        names: list[str] = []
        while len(names) < 6:
            match node:
                case ast.Attribute(holder, name) | ast.Call(ast.Name("getattr"), [holder, ast.Constant(str(name))]):
                    names.append(name)
                    node = holder
                    continue
                case ast.Name(name) | ast.Call(ast.Name("__import__"), [ast.Constant(str(name))]):
                    return ".".join([self.aliases.get(name, name), *reversed(names)])[-200:]
            break
        return ".".join(["?", *reversed(names)])[-200:]

    def _span(self, node: ast.expr) -> Span:
        start = self.starts[node.lineno - 1] + node.col_offset
        return Span(start, self.starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0))
