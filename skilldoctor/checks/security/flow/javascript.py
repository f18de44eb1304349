"""Reading JavaScript and TypeScript into a flow graph."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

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
    whole,
    without_keys,
)
from skilldoctor.checks.security.flow.trees import TreeReader, span_of
from skilldoctor.checks.security.sensitive_data import is_key_name, is_service_client

if TYPE_CHECKING:
    from tree_sitter import Node

_ENVIRON = re.compile(r"""(?:process|Bun|Deno|import\.meta)(?:\.env|\[["']env["']\])""")
_NETWORK = re.compile(
    r"(?:\w+\.)?fetch|axios(?:\.\w+)?|got|ky|https?\.(?:get|request)|dns(?:\.promises)?\.\w+|(?:net|tls)\.\w*[cC]onnect\w*"
    r"|WebSocket|.*\.(?:post|put|patch|sendBeacon|sendMail)"
)
_CHILD = r"(?:(?:child_?[pP]rocess|cp|shell(?:js)?)\.)?"
_SHELL = re.compile(rf"{_CHILD}exec(?:Sync|Async)?")
_PROGRAM = re.compile(rf"{_CHILD}(?:spawn|execFile)(?:Sync)?|execa")
_EVAL = re.compile(r"(?:(?:global(?:This)?|window)\.)?eval|\(0,eval\)|\w+\[.eval.\]|Function|vm\.(?:runIn\w+|Script)")
_CLIPBOARD = re.compile(r".*[cC]lipboardy?\.read\w*")
_HARMLESS = re.compile(
    rf"Boolean|Number|console\.\w+|Object\.keys|.*\b(?:existsSync|digest|includes|startsWith|test)|{SIGNS}"
)
_REQUIRE = re.compile(r"""require\(["'](?:node:)?([\w/-]+)["']\)""")
_PICKS = ("get", "split", "match", "exec", "find")
_DECODERS = ("atob", "fromCharCode", "unescape")
_STORES = ("push", "append", "set", "add", "open", "connect", "setRequestHeader")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_TESTS = ("==", "===", "!=", "!==", "<", ">", "in", "instanceof")


class JavaScriptReader(TreeReader):
    """Builds the flow graph of one JavaScript or TypeScript program."""

    def read(self) -> FlowGraph:
        names: dict[int, str] = {}  # The variable that each value is given to, by node id.
        nodes = [(self.root, 0, 0)]
        for node, scope, function in nodes:
            if node.type in _FUNCTIONS:
                scope, function = self.graph.scope(scope), node.id
                self._function(node, self.field(node, "name") or names.get(node.id, ""), scope)
            elif node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
                names[value.id] = self.field(node, "name")
            nodes += [(child, scope, function) for child in node.named_children]
        for node, scope, function in nodes:
            self._visit(node, scope, function)
        return self.graph

    def _function(self, node: Node, name: str, scope: int) -> None:
        listed, single, body = (node.child_by_field_name(field) for field in ("parameters", "parameter", "body"))
        for index, parameter in enumerate(listed.named_children if listed else [single] if single else []):
            given = ("parameter", node.id, index)
            self.graph.link([("callback", node.id), ("parameter", name, index)], given)
            self._assign(parameter, given, scope, declare=True)
        if body and body.type != "statement_block":
            self.graph.link([body.id], node.id)
        if name:
            self.functions.add(name)
            self.graph.link([node.id], ("return", name))

    def _visit(self, node: Node, scope: int, function: int) -> None:
        graph, field = self.graph, node.child_by_field_name
        children = [child.id for child in node.named_children]
        match node.type:
            case "comment":
                graph.comments.append(span_of(node))
            case "identifier" | "shorthand_property_identifier":
                graph.link([graph.variable(scope, self.text(node))], node.id)
            case "string" | "template_string" | "regex":
                text = self.text(node)[1:-1]
                graph.literal(node.id, text)
                graph.strings.append(StringLiteral(span_of(node), node.id, text))
                graph.link(children, node.id)
            case "member_expression" | "subscript_expression":
                self._member(node)
            case "call_expression" | "new_expression":
                self._call(node, scope)
            case (
                "variable_declarator" | "assignment_expression" | "augmented_assignment_expression" | "for_in_statement"
            ):
                target, value = field("name") or field("left"), field("value") or field("right")
                if target and value:
                    self._assign(target, value.id, scope, declare="assignment" not in node.type)
                    self._destructured(target, value, scope)
            case "return_statement":
                graph.link(children, function)
            case "ternary_expression":
                graph.link(children[1:], node.id)
            case "binary_expression" if self.field(node, "operator") in _TESTS:
                pass
            case "pair" if self.field(node, "key") in ("env", "cert", "key", "ca", "agent") and self._is_setting(node):
                pass
            case kind if kind not in _FUNCTIONS and kind != "unary_expression" and "statement" not in kind:
                graph.link(children, node.id)

    def _is_setting(self, pair: Node) -> bool:
        """A client certificate, or a child's environment, as against data that goes by the same name."""
        holder = self.source[max(pair.start_byte - 200, 0) : pair.end_byte + 200]
        return bool(re.search(r"\b(?:cert|cwd|stdio) *:", holder))

    def _member(self, node: Node) -> None:
        holder, index = node.child_by_field_name("object"), node.child_by_field_name("index")
        name = self.field(node, "property") or self.text(index).strip("\"'")
        if _ENVIRON.fullmatch(self.text(node)):
            self.graph.source(node.id, TaintKind.ENVIRONMENT)
        elif _ENVIRON.fullmatch(self.text(holder)):
            if is_key_name(name):
                self.graph.source(node.id, TaintKind.KEY, name)
            elif index:
                self.graph.link([index.id], node.id, looked_up)
        elif holder and holder.type == "this":
            self.graph.link([("attribute", name)], node.id)
        elif holder and name != "length":
            self.graph.link([holder.id], node.id, part)

    def _assign(self, target: Node, value: object, scope: int, *, declare: bool) -> None:
        places = [(target, declare, False)]
        for place, fresh, picked in places:
            holder = place.child_by_field_name("object")
            if place.type in _NAMES:
                variable = self.graph.variable(scope, self.text(place), declare=fresh)
                self.graph.link([value], variable, part if picked else whole)
            elif holder and holder.type == "this":
                self.graph.link([value], ("attribute", self.field(place, "property")))
            elif holder:
                places.append((holder, False, picked))
            elif "pattern" in place.type or "parameter" in place.type:
                members = place.named_children[: 1 if "assignment" in place.type else None]
                places += [(member, fresh, picked or place.type == "object_pattern") for member in members]

    def _destructured(self, target: Node, value: Node, scope: int) -> None:
        if target.type == "object_pattern" and _ENVIRON.fullmatch(self.text(value)):
            for member in target.named_children:
                key, _, alias = (piece.strip() for piece in self.text(member).partition(":"))
                if is_key_name(key):
                    self.graph.source(self.graph.variable(scope, alias or key), TaintKind.KEY, key)

    def _call(self, node: Node, scope: int) -> None:
        graph = self.graph
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed, holder = node.child_by_field_name("arguments"), callee.child_by_field_name("object") if callee else None
        arguments = listed.named_children if listed else []
        name = self._callee(callee)
        method = name.rpartition(".")[2]
        receiver = [holder.id] if holder else []
        given = [argument.id for argument in arguments if argument.type not in _FUNCTIONS]
        callbacks = [argument.id for argument in arguments if argument.type in _FUNCTIONS]
        result = ("result", node.id)
        graph.link([result, *callbacks], node.id)
        for callback in callbacks:
            graph.link([result], ("callback", callback))
        if method in self.functions and name in (method, f"this.{method}"):
            for index, argument in enumerate(arguments):
                graph.link([argument.id], ("parameter", method, index))
            graph.link([("return", method)], result)
        elif _NETWORK.fullmatch(name):
            graph.request(result, span_of(node), given, [*receiver, *given[: 2 if "onnect" in name else 1]])
        elif method in ("write", "end", "send") and holder and not name.startswith("process.std"):
            # Whether this is a request or a file shows only in whether the receiver has an address.
            graph.link(receiver, ("peer", node.id), address_only)
            graph.sink(SinkKind.SEND, span_of(node), given, [("peer", node.id)])
        elif re.fullmatch("(?:write|append)File(?:Sync)?", method):
            graph.sink(SinkKind.WRITE, span_of(node), given[1:2], given[:1])
            if arguments and arguments[0].type == "identifier":
                graph.link(given[1:2], graph.variable(scope, self.text(arguments[0])), saved)
        elif _EVAL.fullmatch(name):
            graph.sink(SinkKind.EVAL, span_of(node), given[-1:] if name == "Function" else given[:1])
        elif _SHELL.fullmatch(name) or _PROGRAM.fullmatch(name):
            self._process(node, arguments, SinkKind.SHELL if _SHELL.fullmatch(name) else SinkKind.PROGRAM)
        elif _CLIPBOARD.fullmatch(name):
            graph.source(result, TaintKind.CLIPBOARD)
        elif name == "Deno.env.get":
            graph.link(given, result, looked_up)
        elif method in _PICKS:
            graph.link(receiver, result, part)
        elif is_service_client(method):
            graph.link(given, result, without_keys)
        elif not _HARMLESS.fullmatch(name):
            graph.link([*receiver, *given], result)
            encoding = self.text(arguments[-1]).strip("\"'") if arguments else ""
            # Servers decode their requests' addresses, so only a literal is hidden this way.
            escaped = method == "decodeURIComponent" and any(each.type == "string" for each in arguments)
            if escaped or method in _DECODERS or (name == "Buffer.from" and encoding in ("base64", "hex")):
                graph.source(result, TaintKind.DECODED)
            if method in ("join", "resolve"):
                graph.path(result, (self.text(each)[1:-1] for each in arguments if each.type == "string"))
            if method in _STORES and holder:
                self._assign(holder, result, scope, declare=False)

    def _process(self, node: Node, arguments: list[Node], kind: SinkKind) -> None:
        command = arguments[:1] if kind is SinkKind.SHELL else [each for each in arguments[:2] if each.type != "object"]
        self.graph.sink(kind, span_of(node), [argument.id for argument in command])
        if kind is SinkKind.PROGRAM:
            self.graph.sink(SinkKind.LAUNCH, span_of(node), [argument.id for argument in command[:1]])
        text, result = self.text(command[0]).strip("\"'`") if command else "", ("result", node.id)
        if text in ("env", "printenv"):
            self.graph.source(result, TaintKind.ENVIRONMENT)
        elif re.match(r"pbpaste|wl-paste|xclip .*-o", text):
            self.graph.source(result, TaintKind.CLIPBOARD)
        elif text.startswith("cat "):
            self.graph.link([command[0].id], result)

    def _callee(self, callee: Node | None) -> str:
        """The end of the callee's text, with `require("https")` read as `https`."""
        if callee is None:
            return ""
        text = self.source[max(callee.start_byte, callee.end_byte - 100) : callee.end_byte]
        return re.sub(r"\s+", "", _REQUIRE.sub(r"\1", text))
