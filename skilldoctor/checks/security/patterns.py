"""Pattern files, and searching for many patterns in one linear pass."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import re2

from skilldoctor.skill.spans import Span

Key = TypeVar("Key")


def load_patterns(name: str, **fragments: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each pattern in `data/<name>.toml`, in order, with the keys that lead to it.

    `{NAME}` stands for a fragment, given here or in the file. A line break and the indentation after it are dropped.
    """

    def expand(value: Any, *keys: str) -> Iterator[tuple[tuple[str, ...], str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from expand(inner, *keys, key)
        else:
            for pattern in value if isinstance(value, list) else [value]:
                yield keys, re.sub(r"\{([A-Z_]+)\}", lambda found: fragments[found[1]], re.sub(r"\n *", "", pattern))

    tables = tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))
    for (key,), fragment in expand(tables.pop("fragments")):
        fragments[key] = fragment
    return expand(tables)


@dataclass(frozen=True)
class PatternMatch(Generic[Key]):
    """Where the pattern under `key` matched."""

    key: Key
    span: Span
    """The first group that took part, or the whole match for a pattern with none."""
    whole: Span


class PatternSet(Generic[Key]):
    """Patterns in RE2 syntax, each under a key. Nothing is compiled before the first search.

    Unless `wide` is set, each character outside ASCII reads as `?`. That keeps the automata small and offsets true.
    """

    def __init__(self, patterns: Iterable[tuple[Key, str]], *, wide: bool = False) -> None:
        self._patterns = list(patterns)
        self._wide = wide

    def present(self, text: str) -> list[Key]:
        """The keys of the patterns that occur, in the order given."""
        return [self._patterns[index][0] for index in sorted(self._set.Match(self._subject(text)) or ())]

    def find(self, text: str, limit: int | None = None) -> Iterator[PatternMatch[Key]]:
        """At most `limit` matches of each pattern, in order. Only those that the RE2 set has seen are searched for."""
        subject = self._subject(text)
        for index in sorted(self._set.Match(subject) or ()):
            key, pattern = self._patterns[index]
            compiled = _compile(pattern, self._wide)
            for found in islice(compiled.finditer(subject), limit):
                spans = (found.span(group) for group in range(1, compiled.groups + 1))
                whole = found.span()
                yield PatternMatch(key, Span(*next((span for span in spans if span[0] >= 0), whole)), Span(*whole))

    def _subject(self, text: str) -> str | bytes:
        return text if self._wide else text.encode("ascii", "replace")

    @cached_property
    def _set(self) -> Any:
        patterns = re2.Set.SearchSet(_options(self._wide))
        for _, pattern in self._patterns:
            patterns.Add(pattern)
        patterns.Compile()
        return patterns


@cache
def _compile(pattern: str, wide: bool) -> Any:
    return re2.compile(pattern if wide else pattern.encode(), _options(wide))


def _options(wide: bool) -> Any:
    options = re2.Options()
    options.max_mem = 24 << 20
    options.log_errors = False
    if not wide:
        options.encoding = re2.Options.Encoding.LATIN1
    return options
