"""Many patterns in one linear pass: an RE2 set says which of them occur, and only those are then located."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Any, Generic, TypeVar

from skilldoctor.skill.spans import Span

Key = TypeVar("Key")


@dataclass(frozen=True)
class Match(Generic[Key]):
    key: Key
    span: Span
    """The first group that took part, or the whole match for a pattern with none."""
    whole: Span


class Patterns(Generic[Key]):
    """Patterns in RE2 syntax, each under a key. Nothing is compiled before the first search.

    Unless `wide` is set, each character outside ASCII reads as `?`. That keeps the automata small and offsets true.
    """

    def __init__(self, patterns: Iterable[tuple[Key, str]], *, wide: bool = False) -> None:
        self._patterns = list(patterns)
        self._wide = wide

    def present(self, text: str) -> list[Key]:
        """In the order given."""
        return [self._patterns[index][0] for index in sorted(self._set.Match(self._subject(text)) or ())]

    def find(self, text: str, limit: int | None = None) -> Iterator[Match[Key]]:
        """Pattern by pattern, in the order given, and at most `limit` matches of each."""
        subject = self._subject(text)
        for index in sorted(self._set.Match(subject) or ()):
            key, pattern = self._patterns[index]
            compiled = _compile(pattern, self._wide)
            for found in islice(compiled.finditer(subject), limit):
                spans = (found.span(group) for group in range(1, compiled.groups + 1))
                whole = found.span()
                yield Match(key, Span(*next((span for span in spans if span[0] >= 0), whole)), Span(*whole))

    def _subject(self, text: str) -> str | bytes:
        return text if self._wide else text.encode("ascii", "replace")

    @cached_property
    def _set(self) -> Any:
        import re2

        patterns = re2.Set.SearchSet(_options(self._wide))
        for _, pattern in self._patterns:
            patterns.Add(pattern)
        patterns.Compile()
        return patterns


@cache
def _compile(pattern: str, wide: bool) -> Any:
    import re2

    return re2.compile(pattern if wide else pattern.encode(), _options(wide))


def _options(wide: bool) -> Any:
    import re2

    options = re2.Options()
    options.max_mem = 24 << 20
    options.log_errors = False
    if not wide:
        options.encoding = re2.Options.Encoding.LATIN1
    return options
