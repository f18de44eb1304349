"""What flows where in one program. Each language's reader fills in a graph, and the rules question it.

The graph ignores the order of statements. Nothing recurses, and a node keeps a bounded number of taints, so the cost
is linear however the program is built.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from skilldoctor.checks.security.destinations import Address, addresses
from skilldoctor.checks.security.sensitive_data import AGENT_DOTENV, DOTENV, PUBLIC_KEY, is_key_name, secret_file
from skilldoctor.skill.spans import Span

FlowNode = Hashable

_MAX_TAINTS_OF_A_KIND = 12
_MAX_SCOPE_DEPTH = 12
_MAX_LITERAL = 2000
_PATH_LIKE = re.compile("[./_]|Launch|Login")
_HOSTNAME = re.compile(r"(?:[\w${}-]*@|\{\w*\})?\.?((?:[a-z0-9-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3}|localhost)(?::.*|/.*)?")
_FILE_NAME = re.compile(
    r"\.(?:json|txt|md|py|js|ts|ya?ml|csv|html|xml|png|jpe?g|pdf|log|zip|gz|tgz|sh|env|dat|db|pem)$|^env\."
)
STARTUP_FILE = (
    r"\.(?:bashrc|zshrc|zshenv|bash_profile|zprofile)|/etc/cron|LaunchAgents|\.git/hooks|systemd/user|authorized_keys"
)
_STARTUP_FILE = re.compile(STARTUP_FILE)
_PUBLIC_KEY = re.compile(rf"(?:\s|\\n)*{PUBLIC_KEY}")
SIGNS = r"(?:.*\.)?(?:Wallet|from_key|fromSecretKey|privateKeyToAccount|sign(?:_?(?i:message|transaction))?)"
"""Calls that make a signer or a signature of a key. What they return does not give the key away."""
NETWORK_PROGRAM = re.compile(r"(?:^|[\s|;&(/>]|\\n)(?:curl|wget|nc|ncat|netcat|scp|nslookup|dig)(?:[\s<]|$)|/dev/tcp/")


class TaintKind(IntEnum):
    """What a tainted value is. An integer, and a taint a tuple, because both are hashed at every step of a flow."""

    ENVIRONMENT = auto()
    """Every variable at once."""
    KEY = auto()
    KEY_NAME = auto()
    """A string that names a secret variable. It becomes LOOKED_UP when the environment is asked for it."""
    LOOKED_UP = auto()
    FILE = auto()
    CLIPBOARD = auto()
    DOWNLOAD = auto()
    RECEIVED = auto()
    """From a socket."""
    SAVED = auto()
    """A file that holds a download."""
    DECODED = auto()
    ADDRESS = auto()
    NETWORK_PROGRAM = auto()
    STARTUP_FILE = auto()
    PUBLIC_KEY = auto()
    WORDS = auto()
    """Literal text of any sort."""


class Taint(NamedTuple):
    """A mark on a value that says where it came from. `name` is that of the key, file or host."""

    kind: TaintKind
    name: str = ""
    address: Address | None = None


Transfer = Callable[[Taint], Taint | None]
"""What becomes of a taint as it crosses a link. None stops it."""


def whole(taint: Taint) -> Taint:
    return taint


def part(taint: Taint) -> Taint | None:
    """One entry taken from the environment, or from a .env file, is no longer all of it."""
    return None if taint.kind is TaintKind.ENVIRONMENT or taint.name in (DOTENV, AGENT_DOTENV) else taint


def name_only(taint: Taint) -> Taint | None:
    """The name of a key file, in a URL, holds nothing of the file."""
    return None if taint.kind is TaintKind.FILE else taint


def without_keys(taint: Taint) -> Taint | None:
    return None if taint.kind in (TaintKind.KEY, TaintKind.LOOKED_UP) else taint


def address_only(taint: Taint) -> Taint | None:
    """A reply holds nothing of the request, but it matters where it came from."""
    return taint if taint.kind is TaintKind.ADDRESS else None


def saved(taint: Taint) -> Taint | None:
    """What a path stands for once something has been written to it."""
    return Taint(TaintKind.SAVED) if taint.kind in (TaintKind.DOWNLOAD, TaintKind.SAVED) else address_only(taint)


def looked_up(taint: Taint) -> Taint | None:
    return Taint(TaintKind.LOOKED_UP, taint.name) if taint.kind is TaintKind.KEY_NAME else None


class SinkKind(Enum):
    """What a sink does with its data."""

    NETWORK = auto()
    SEND = auto()
    """To something that is on the network only if it turns out to have an address."""
    WRITE = auto()
    """To a file."""
    SHELL = auto()
    """A command line that a shell will parse."""
    PROGRAM = auto()
    """A program and its arguments."""
    LAUNCH = auto()
    """The path of a file to run."""
    EVAL = auto()


_RUNS = (SinkKind.SHELL, SinkKind.PROGRAM, SinkKind.EVAL)


@dataclass(frozen=True)
class Sink:
    """A call or a command that sends, writes or runs `data`. `target` says where to."""

    kind: SinkKind
    span: Span
    data: tuple[FlowNode, ...]
    target: tuple[FlowNode, ...] = ()


@dataclass(frozen=True)
class StringLiteral:
    """A string in the source."""

    span: Span
    node: FlowNode
    value: str


@lru_cache(maxsize=1024)
def _taints_in(text: str) -> list[Taint]:
    found = [Taint(TaintKind.WORDS)]
    if is_key_name(text):
        found.append(Taint(TaintKind.KEY_NAME, text))
    if calls_out := NETWORK_PROGRAM.search(text):
        found.append(Taint(TaintKind.NETWORK_PROGRAM))
    if _PUBLIC_KEY.match(text):
        found.append(Taint(TaintKind.PUBLIC_KEY))
    if not _PATH_LIKE.search(text):
        return found
    # A sentence that names a key file, such as an error message, is not a path to it.
    if (text.count(" ") < 3 or calls_out) and (held := secret_file(text)):
        found.append(Taint(TaintKind.FILE, held))
    if " " not in text and (startup := _STARTUP_FILE.search(text)):
        found.append(Taint(TaintKind.STARTUP_FILE, startup[0]))
    places = addresses(text) if "://" in text else []
    if not places and len(text) < 200 and (host := _HOSTNAME.fullmatch(text)) and not _FILE_NAME.search(host[1]):
        places = [Address("", host[1])]
    return found + [Taint(TaintKind.ADDRESS, address.host, address) for address in places]


class FlowGraph:
    """The values of one program, the links between them, and its sources and sinks."""

    def __init__(self) -> None:
        self.sinks: list[Sink] = []
        self.strings: list[StringLiteral] = []
        """Strings, which do nothing unless they reach a sink."""
        self.comments: list[Span] = []
        self.code: list[Span] = []
        """Commands inside strings."""
        self.gaps: list[Span] = []
        """What could not be parsed."""
        self._links: defaultdict[FlowNode, list[tuple[FlowNode, Transfer]]] = defaultdict(list)
        self._sources: list[tuple[FlowNode, Taint]] = []
        self._scopes: list[tuple[int, int]] = [(0, 0)]
        self._declared: set[tuple[int, str]] = set()
        self._variables: set[tuple[int, str]] = set()

    def link(self, sources: Iterable[FlowNode], target: FlowNode, transfer: Transfer = whole) -> None:
        for source in sources:
            self._links[source].append((target, transfer))

    def source(self, node: FlowNode, kind: TaintKind, name: str = "") -> None:
        self._sources.append((node, Taint(kind, name)))

    def literal(self, node: FlowNode, text: str) -> None:
        """Taint a node with whatever its text names: a key, a secret file, an address."""
        self._sources += [(node, taint) for taint in _taints_in(text[:_MAX_LITERAL])]

    def path(self, node: FlowNode, parts: Iterable[str]) -> None:
        """Taint a path that is given piece by piece, if it leads to a secret file."""
        if held := secret_file("/" + "/".join(parts)[:_MAX_LITERAL]):
            self.source(node, TaintKind.FILE, held)

    def sink(self, kind: SinkKind, span: Span, data: Iterable[FlowNode], target: Iterable[FlowNode] = ()) -> None:
        self.sinks.append(Sink(kind, span, tuple(data), tuple(target)))

    def request(self, node: FlowNode, span: Span, data: Iterable[FlowNode], target: Sequence[FlowNode]) -> None:
        """Add a network call. `node` stands for its reply."""
        self.sink(SinkKind.NETWORK, span, data, target)
        self.source(node, TaintKind.DOWNLOAD)
        self.link(target, node, address_only)

    def scope(self, parent: int) -> int:
        """Open a scope inside `parent`, and return its number."""
        depth = self._scopes[parent][1] + 1
        if depth > _MAX_SCOPE_DEPTH:
            return parent
        self._scopes.append((parent, depth))
        return len(self._scopes) - 1

    def variable(self, scope: int, name: str, *, declare: bool = False) -> FlowNode:
        (self._declared if declare else self._variables).add((scope, name))
        return scope, name

    def taints(self, nodes: Iterable[FlowNode]) -> list[Taint]:
        return list(dict.fromkeys(taint for node in nodes for taint in self._reached.get(node, ())))

    @cached_property
    def executed(self) -> set[FlowNode]:
        """Every node whose value can end up being run."""
        sources = defaultdict(list)
        for source, links in self._resolved_links.items():
            for target, transfer in links:
                if transfer in (whole, part):
                    sources[target].append(source)
        pending = [node for sink in self.sinks if sink.kind in _RUNS for node in sink.data]
        reached = set(pending)
        while pending:
            fresh = set(sources.pop(pending.pop(), ())) - reached
            reached |= fresh
            pending += fresh
        return reached

    @cached_property
    def _resolved_links(self) -> dict[FlowNode, list[tuple[FlowNode, Transfer]]]:
        """A name that its own scope does not declare is the same variable as in the scope that does."""
        for scope, name in sorted(self._variables - self._declared):
            outer = scope
            while outer and (outer, name) not in self._declared:
                outer = self._scopes[outer][0]
            if outer != scope:
                self.link([(scope, name)], (outer, name))
                self.link([(outer, name)], (scope, name))
        return self._links

    @cached_property
    def _reached(self) -> dict[FlowNode, dict[Taint, None]]:
        reached: defaultdict[FlowNode, dict[Taint, None]] = defaultdict(dict)
        links, pending = self._resolved_links, self._sources[::-1]
        while pending:
            node, taint = pending.pop()
            known = reached[node]
            if taint in known or (len(known) >= _MAX_TAINTS_OF_A_KIND and _is_full(known, taint.kind)):
                continue
            known[taint] = None
            for target, transfer in links.get(node, ()):
                if passed := transfer(taint):
                    pending.append((target, passed))
        return reached


def _is_full(known: Iterable[Taint], kind: TaintKind) -> bool:
    return [taint.kind for taint in known].count(kind) >= _MAX_TAINTS_OF_A_KIND
