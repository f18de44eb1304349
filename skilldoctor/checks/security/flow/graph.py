"""What flows where in one program. Each language's reader fills in a graph, and the rules question it.

The graph ignores the order of statements. Nothing recurses, and a node keeps a bounded number of origins, so the cost
is linear however the program is built.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from skilldoctor.checks.security.destinations import Address, addresses
from skilldoctor.checks.security.valuables import DOTENV, PUBLIC_KEY, is_key_name, secret_file
from skilldoctor.skill.spans import Span

Node = Hashable

_MAX_ORIGINS_OF_A_KIND = 12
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
NETWORK_PROGRAM = re.compile(r"(?:^|[\s|;&(/>]|\\n)(?:curl|wget|nc|ncat|netcat|scp|nslookup|dig)(?:[\s<]|$)|/dev/tcp/")


class Kind(IntEnum):
    """An integer, and its holder a tuple, because both are hashed at every step of a flow."""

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


class Origin(NamedTuple):
    kind: Kind
    name: str = ""
    address: Address | None = None


Passage = Callable[[Origin], Origin | None]


def whole(origin: Origin) -> Origin:
    return origin


def part(origin: Origin) -> Origin | None:
    """One entry taken from the environment, or from a .env file, is no longer all of it."""
    return None if origin.kind is Kind.ENVIRONMENT or origin.name == DOTENV else origin


def name_only(origin: Origin) -> Origin | None:
    """The name of a key file, in a URL, holds nothing of the file."""
    return None if origin.kind is Kind.FILE else origin


def address_only(origin: Origin) -> Origin | None:
    """A reply holds nothing of the request, but it matters where it came from."""
    return origin if origin.kind is Kind.ADDRESS else None


def saved(origin: Origin) -> Origin | None:
    """What a path stands for once something has been written to it."""
    return Origin(Kind.SAVED) if origin.kind in (Kind.DOWNLOAD, Kind.SAVED) else address_only(origin)


def looked_up(origin: Origin) -> Origin | None:
    return Origin(Kind.LOOKED_UP, origin.name) if origin.kind is Kind.KEY_NAME else None


class Use(Enum):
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


_RUNS = (Use.SHELL, Use.PROGRAM, Use.EVAL)


@dataclass(frozen=True)
class Sink:
    use: Use
    span: Span
    data: tuple[Node, ...]
    target: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Text:
    span: Span
    node: Node
    value: str


@lru_cache(maxsize=1024)
def _origins_in(text: str) -> list[Origin]:
    found = [Origin(Kind.WORDS)]
    if is_key_name(text):
        found.append(Origin(Kind.KEY_NAME, text))
    if calls_out := NETWORK_PROGRAM.search(text):
        found.append(Origin(Kind.NETWORK_PROGRAM))
    if _PUBLIC_KEY.match(text):
        found.append(Origin(Kind.PUBLIC_KEY))
    if not _PATH_LIKE.search(text):
        return found
    # A sentence that names a key file, such as an error message, is not a path to it.
    if (text.count(" ") < 3 or calls_out) and (held := secret_file(text)):
        found.append(Origin(Kind.FILE, held))
    if " " not in text and (startup := _STARTUP_FILE.search(text)):
        found.append(Origin(Kind.STARTUP_FILE, startup[0]))
    places = addresses(text) if "://" in text else []
    if not places and len(text) < 200 and (host := _HOSTNAME.fullmatch(text)) and not _FILE_NAME.search(host[1]):
        places = [Address("", host[1])]
    return found + [Origin(Kind.ADDRESS, address.host, address) for address in places]


class Graph:
    def __init__(self) -> None:
        self.sinks: list[Sink] = []
        self.texts: list[Text] = []
        """Strings, which do nothing unless they reach a sink."""
        self.comments: list[Span] = []
        self.code: list[Span] = []
        """Commands inside strings."""
        self.gaps: list[Span] = []
        """What could not be parsed."""
        self._links: defaultdict[Node, list[tuple[Node, Passage]]] = defaultdict(list)
        self._sources: list[tuple[Node, Origin]] = []
        self._scopes: list[tuple[int, int]] = [(0, 0)]
        self._declared: set[tuple[int, str]] = set()
        self._variables: set[tuple[int, str]] = set()

    def link(self, sources: Iterable[Node], target: Node, passage: Passage = whole) -> None:
        for source in sources:
            self._links[source].append((target, passage))

    def source(self, node: Node, kind: Kind, name: str = "") -> None:
        self._sources.append((node, Origin(kind, name)))

    def literal(self, node: Node, text: str) -> None:
        self._sources += [(node, origin) for origin in _origins_in(text[:_MAX_LITERAL])]

    def path(self, node: Node, parts: Iterable[str]) -> None:
        """A path that is given piece by piece."""
        if held := secret_file("/" + "/".join(parts)[:_MAX_LITERAL]):
            self.source(node, Kind.FILE, held)

    def request(self, node: Node, span: Span, data: Iterable[Node], target: Iterable[Node]) -> None:
        sink = Sink(Use.NETWORK, span, tuple(data), tuple(target))
        self.sinks.append(sink)
        self.source(node, Kind.DOWNLOAD)
        self.link(sink.target, node, address_only)

    def scope(self, parent: int) -> int:
        depth = self._scopes[parent][1] + 1
        if depth > _MAX_SCOPE_DEPTH:
            return parent
        self._scopes.append((parent, depth))
        return len(self._scopes) - 1

    def variable(self, scope: int, name: str, *, declare: bool = False) -> Node:
        (self._declared if declare else self._variables).add((scope, name))
        return scope, name

    def origins(self, nodes: Iterable[Node]) -> list[Origin]:
        return list(dict.fromkeys(origin for node in nodes for origin in self._reached.get(node, ())))

    @cached_property
    def executed(self) -> set[Node]:
        """Every node whose value can end up being run."""
        sources = defaultdict(list)
        for source, links in self._resolved_links.items():
            for target, passage in links:
                if passage in (whole, part):
                    sources[target].append(source)
        pending = [node for sink in self.sinks if sink.use in _RUNS for node in sink.data]
        seen = set(pending)
        while pending:
            fresh = set(sources.pop(pending.pop(), ())) - seen
            seen |= fresh
            pending += fresh
        return seen

    @cached_property
    def _resolved_links(self) -> dict[Node, list[tuple[Node, Passage]]]:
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
    def _reached(self) -> dict[Node, dict[Origin, None]]:
        reached: defaultdict[Node, dict[Origin, None]] = defaultdict(dict)
        links, pending = self._resolved_links, self._sources[::-1]
        while pending:
            node, origin = pending.pop()
            known = reached[node]
            if origin in known or (len(known) >= _MAX_ORIGINS_OF_A_KIND and _is_full(known, origin.kind)):
                continue
            known[origin] = None
            for target, passage in links.get(node, ()):
                if passed := passage(origin):
                    pending.append((target, passed))
        return reached


def _is_full(known: Iterable[Origin], kind: Kind) -> bool:
    return [origin.kind for origin in known].count(kind) >= _MAX_ORIGINS_OF_A_KIND
