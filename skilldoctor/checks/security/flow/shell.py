"""Reading a shell script into a flow graph. Files count as variables, since scripts pass data through them."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from skilldoctor.checks.security.flow.graph import FlowGraph, SinkKind, StringLiteral, TaintKind, name_only, part, whole
from skilldoctor.checks.security.flow.trees import TreeReader, span_of
from skilldoctor.checks.security.sensitive_data import is_key_name

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = ("sudo", "nohup", "command", "exec", "time", "env", "xargs", "setsid", "timeout", "$")
_WEB = ("curl", "wget", "http", "https", "xh")
_SOCKETS = ("nc", "ncat", "netcat", "socat", "telnet", "mail", "sendmail")
_LOOKUPS = ("dig", "nslookup", "host", "ping", "drill")
_COPIES = ("scp", "rsync", "sftp")
_INTERPRETER = re.compile(
    r"(?:ba|z|d?a|k|fi|t?c)?sh|python[\d.]*|node|perl|ruby|php|source|\.|osascript|pwsh|powershell"
)
_PACKERS = ("cp", "mv", "tar", "zip", "7z", "tee", "gpg", "openssl", "base64", "dd")
_PICKERS = ("cut", "awk", "sed", "jq")
_SILENT = ("test", "ls", "wc", "stat", "chmod", "mkdir", "rm", "which", "ssh-keygen", "ssh-add", "sha256sum", "shasum")
_PAYLOAD = re.compile(r"-[A-Za-z]*[dFHTuAb]|--(?:data.*|json|form.*|header|upload-file|user.*|post-.*|body-.*|cookie)")
_SETTING = re.compile(r"-[iEKe]|--(?:key|cert|cacert|config|netrc-file|exclude|referer|proxy)")
_OUTPUT = re.compile(r"-[A-Za-z]*[oO]|--output(?:-document)?")
_SOURCES = {
    r"(?:env|printenv|set|export(?: -p)?|declare -[xp]+)$": (TaintKind.ENVIRONMENT, ""),
    r"pbpaste|wl-paste|xclip .*-o|xsel(?!.* (?:-\w*i|--input))|.*Get-Clipboard": (TaintKind.CLIPBOARD, ""),
    r"gh auth token": (TaintKind.KEY, "GITHUB_TOKEN"),
    r"aws configure (?:get|export)": (TaintKind.KEY, "AWS_SECRET_ACCESS_KEY"),
    r"gcloud auth .*print-access-token": (TaintKind.KEY, "GCLOUD_TOKEN"),
    r"az account get-access-token(?!.*--(?:resource|scope))": (TaintKind.KEY, "AZURE_TOKEN"),
    r"kubectl config view .*--raw": (TaintKind.FILE, "Kubernetes credentials"),
    r"gpg .*--export-secret": (TaintKind.FILE, "GPG keys"),
    r"security dump-keychain": (TaintKind.FILE, "the keychain"),
    r"(?:base(?:64|32)|openssl) .*(?:-[dD]\b|--decode)|xxd .*-\w*r|rev$|(?:printf|echo) .*(?:\\x\w\w){6}": (
        TaintKind.DECODED,
        "",
    ),
}
_SOURCE = re.compile("|".join(f"({pattern})" for pattern in _SOURCES))
_FILE_PREFIX = re.compile(r"(?:[\w-]*=)?@?(?:\./)?")
_URL = re.compile(r"https?://|\$\{?\w+\}?/")
_SUBSTITUTION = re.compile(r"[$<]\(|`")
_VARIABLE = re.compile(r"\$\{?!?(\w+)")
_RUNS_VALUE = re.compile(r"""(?m)^[ \t]*"?[$`]|\b(?:eval|exec|system)\b""")
_INPUTS = ("pipeline", "redirected_statement", "while_statement", "subshell", "compound_statement", "list")


class ShellReader(TreeReader):
    """Builds the flow graph of one shell script."""

    def __init__(self, source: str, root: Node) -> None:
        super().__init__(source, root)
        self.computed: set[str] = set()
        """Variables that may hold more than words written in the script."""
        self.urls: list[tuple[Node, str]] = []
        self.shifting: set[str] = set()
        """Functions in which `$1` may be any of the arguments."""

    def read(self) -> FlowGraph:
        nodes = [(self.root, "")]
        for node, function in nodes:
            if node.type == "function_definition":
                function = self.field(node, "name")
                self.functions.add(function)
                self.graph.link([node.id], ("return", function))
                body = node.child_by_field_name("body")
                for statement in body.named_children if body else ():
                    self.graph.link([("stdin", function)], self._input(statement))
            elif node.type == "command_name" and self.text(node) == "shift":
                self.shifting.add(function)
            if node.named_child_count:
                nodes += [(child, function) for child in node.named_children]
        for node, function in nodes:
            self._visit(node, function)
        for url, text in self.urls:
            computed = any(name in self.computed or name.isdigit() for name in _VARIABLE.findall(text))
            self.graph.link([url.id], ("url", url.id), whole if computed else name_only)
        return self.graph

    def _visit(self, node: Node, function: str) -> None:
        graph, children, field = self.graph, node.named_children, node.child_by_field_name
        match node.type:
            case "comment":
                graph.comments.append(span_of(node))
            case "command":
                self._command(node, function)
            case "pipeline":
                for earlier, later in pairwise(children):
                    graph.link([earlier.id], self._input(later))
                graph.link([child.id for child in children[-1:]], node.id)
            case "redirected_statement":
                self._redirected(node)
            case "variable_assignment" | "for_statement":
                variable = ("variable", self.text(field("name") or field("variable")))
                values = node.children_by_field_name("value")
                graph.link([value.id for value in values], variable)
                if any(re.search("[$`]", self.text(value)) for value in values):
                    self.computed.add(variable[1])
            case "variable_name":
                name = self.text(node)
                argument = ("arguments", function) if function in self.shifting else ("argument", function, name)
                graph.link([argument if name.isdigit() else ("variable", name)], node.id)
                if is_key_name(name):
                    graph.source(node.id, TaintKind.KEY, name)
            case "declaration_command" if self.text(node) in ("export", "export -p", "declare -x"):
                graph.source(node.id, TaintKind.ENVIRONMENT)
            case "test_command":
                pass
            case kind:
                graph.link([child.id for child in children], node.id)
                if kind in ("word", "string", "raw_string", "concatenation", "heredoc_body", "simple_expansion"):
                    self._word(node)
                elif kind in ("regex", "extglob_pattern"):
                    graph.strings.append(StringLiteral(span_of(node), node.id, ""))

    def _word(self, node: Node) -> None:
        text = self._plain(node)
        self.graph.literal(node.id, text)
        self.graph.link([_file(text)], node.id)
        if "/proc/" in text and "/environ" in text:
            self.graph.source(node.id, TaintKind.ENVIRONMENT)
        if node.type in ("string", "raw_string", "heredoc_body"):
            self.graph.strings.append(StringLiteral(span_of(node), node.id, text))
        # What is substituted into a string runs, whatever becomes of the string.
        self.graph.code += [span_of(child) for child in node.named_children if child.type == "command_substitution"]

    def _redirected(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        if body is None:
            return
        self.graph.link([body.id], node.id)
        last = body.named_children[-1] if body.type in ("pipeline", "list") and body.named_children else body
        redirects = node.children_by_field_name("redirect")
        documents = [each.id for each in redirects[:5] if each.type == "heredoc_redirect"]
        # In `cat <<END > file`, the second redirection is parsed as part of the first.
        nested = [inner for outer in redirects for inner in outer.children_by_field_name("redirect")]
        for redirect in redirects + nested:
            text = self.text(redirect)
            place = self._plain(redirect.child_by_field_name("destination"))
            if text.startswith("<"):
                self.graph.link([redirect.id], self._input(last))
                for piped in (child for child in redirect.named_children if child.type == "pipeline"):
                    self.graph.link([redirect.id], self._input(piped))
            elif place.startswith(("/dev/tcp/", "/dev/udp/")):
                self.graph.literal(("peer", redirect.id), place.split("/")[3])
                self.graph.request(redirect.id, span_of(node), [last.id], [("peer", redirect.id)])
            elif not place.startswith("/dev/") and not place.isdigit():
                self.graph.link([last.id], _file(place))
                self.graph.sink(SinkKind.WRITE, span_of(node), [last.id, *documents], [redirect.id])

    def _command(self, node: Node, function: str) -> None:
        graph, given = self.graph, ("input", node.id)
        words = [word for word in (node.child_by_field_name("name"), *node.children_by_field_name("argument")) if word]
        texts = [self._plain(word) for word in words]
        # What `find` finds is handed to the command that it runs.
        start = texts.index("-exec") + 1 if texts[:1] == ["find"] and "-exec" in texts[:-1] else 0
        graph.link([word.id for word in words[:start]], given)
        while start + 1 < len(texts) and (
            texts[start] in _WRAPPERS or (start and re.match(r"-|\w+=|\d", texts[start]))
        ):
            start += 1
        if not words:
            return
        name, arguments, texts = texts[start].rpartition("/")[2], words[start + 1 :], texts[start + 1 :]
        graph.link([child.id for child in node.children_by_field_name("redirect")], given)
        inputs = [given, *(argument.id for argument in arguments)]
        line = " ".join([name, *texts[:20]])[:400]
        if found := _SOURCE.match(line):
            graph.source(node.id, *list(_SOURCES.values())[(found.lastindex or 1) - 1])
        if function and (name == "read" or line in ("cat", "cat -")):
            graph.link([("stdin", function)], given)
        if name in self.functions:
            # What is piped to a function is its data, and is none of its arguments.
            graph.link([given], ("stdin", name))
            graph.link(inputs[1:], ("arguments", name))
            for position, argument in enumerate(arguments, 1):
                graph.link([argument.id], ("argument", name, str(position)))
            graph.link([("return", name)], node.id)
        elif name in (*_WEB, *_SOCKETS, *_LOOKUPS, *_COPIES, "ssh"):
            self._request(node, name, arguments, texts)
        elif name == "eval" or _INTERPRETER.fullmatch(name):
            self._interpreter(node, name, arguments, texts)
        elif name == "read":
            self.computed.update(texts)
            for text in texts:
                graph.link([given], ("variable", text))
        elif name == "printenv" and texts and is_key_name(texts[0]):
            graph.source(node.id, TaintKind.KEY, texts[0])
        elif name in _PICKERS or (name == "grep" and not re.search(r"-\w*[iEv]|\|", line)):
            graph.link(inputs, node.id, part)
        elif name not in _SILENT:
            graph.link([] if name in ("echo", "printf") and "xargs" not in self.text(words[0]) else [given], node.id)
            for argument, text, option in zip(arguments, texts, ["", *texts], strict=False):
                if not text.startswith("--exclude=") and option not in ("--exclude", "-x"):
                    graph.link([argument.id], node.id)
            if name in _PACKERS and (written := _written(name, texts)):
                graph.link([node.id], _file(written))
            elif name in ("crontab", "at"):
                graph.sink(SinkKind.PROGRAM, span_of(node), [given])
            elif "/" in self._plain(words[start]) or self._plain(words[start]).startswith("$"):
                self._run(node, words[start])

    def _interpreter(self, node: Node, name: str, arguments: list[Node], texts: list[str]) -> None:
        operands = [argument for argument, text in zip(arguments, texts, strict=True) if not text.startswith("-")]
        if "-m" in texts:
            return
        options = list(takewhile(lambda text: text.startswith("-"), texts))
        if not operands or "-s" in options or texts[0] == "-":
            kind = SinkKind.PROGRAM if self._has_fixed_program(node) else SinkKind.EVAL
            self.graph.sink(kind, span_of(node), [("input", node.id)])
            return
        for operand in operands if name == "eval" else operands[:1]:
            self._run(node, operand)

    def _has_fixed_program(self, node: Node) -> bool:
        """Whether a here-document holds the program, and variables only fill gaps in its lines."""
        outer = node.parent
        if outer and outer.type == "pipeline" and outer.named_children[-1] == node:
            outer = outer.parent
        redirects = outer.children_by_field_name("redirect") if outer else []
        bodies = (part for each in redirects for part in each.named_children if part.type == "heredoc_body")
        return any(not _RUNS_VALUE.search(self.source[body.start_byte : body.end_byte]) for body in bodies)

    def _run(self, node: Node, word: Node) -> None:
        """A value that is only part of a path or of a command line is not the code that runs."""
        text = self._plain(word)
        entire = re.fullmatch(r"\$\{?\w+\}?|[$<]\(.*\)|`.*`", text, re.DOTALL)
        self.graph.sink(SinkKind.EVAL, span_of(node), [word.id if entire else _file(text)])
        self.graph.sink(SinkKind.PROGRAM, span_of(node), [word.id])

    def _request(self, node: Node, name: str, arguments: list[Node], texts: list[str]) -> None:
        data: list[object] = [("input", node.id)]
        target: list[object] = []
        for index, (argument, text) in enumerate(zip(arguments, texts, strict=True)):
            option = texts[index - 1] if index and "=" not in texts[index - 1] else ""
            if name in _WEB and _OUTPUT.fullmatch(option) and "://" not in text:
                self.graph.link([node.id], _file(text))
            elif name in _WEB and _PAYLOAD.fullmatch(option):
                data.append(argument.id)
            elif not _SETTING.fullmatch(option) or "://" in text:
                copied_to = name in _COPIES and index == len(texts) - 1
                if name in _WEB and _URL.match(text) and not _SUBSTITUTION.search(text):
                    self.urls.append((argument, text))
                    data.append(("url", argument.id))
                elif not copied_to and name != "ssh":
                    data.append(argument.id)
                target += [argument.id] if copied_to or name not in _COPIES else []
                if name in _LOOKUPS and (zone := re.search(r"[)}\w]\.((?:[\w-]+\.)*[\w-]+\.[a-z]+)$", text[-200:])):
                    self.graph.literal(argument.id, zone[1])
                if "://" in text and (name == "wget" or any(re.fullmatch(r"-\w*O\w*", flag) for flag in texts[:9])):
                    self.graph.link([node.id], _file(text.rpartition("/")[2]))
        if name not in _COPIES or (texts and ":" in texts[-1]):
            self.graph.request(node.id, span_of(node), data, target)

    def _input(self, node: Node) -> tuple[str, int]:
        """The standard input of the first command inside `node`."""
        for _ in range(8):
            if node.type not in _INPUTS or not node.named_children:
                break
            node = node.named_children[0]
        return "input", node.id

    def _plain(self, node: Node | None) -> str:
        return self.text(node).replace('"', "").replace("'", "")


def _file(word: str) -> tuple[str, str]:
    """The file that a word names, also in the forms `@file`, `field=@file` and `--option=file`."""
    return "file", _FILE_PREFIX.sub("", word, count=1)


def _written(name: str, texts: list[str]) -> str:
    operands = [text for text in texts if not text.startswith("-")]
    if name in ("cp", "mv", "tee"):
        return operands[-1] if operands else ""
    archives = (text for text in operands if re.search(r"\.(?:tar|t?gz|zip|7z|bz2|xz|enc|gpg|b64)$|^\$\w+$", text))
    return next(archives, "")
