"""Tables of patterns, each with what it means, shared by the rules that report them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.hits import quote
from skilldoctor.checks.security.patterns import Match, Patterns
from skilldoctor.checks.security.reach import text_files
from skilldoctor.checks.security.stance import weigh
from skilldoctor.skill.snapshot import File, Skill


@dataclass(frozen=True)
class Sign:
    topic: str
    says: str
    """Completes "This ..."."""
    pattern: str
    severity: Severity = Severity.ERROR


class Signs:
    def __init__(self, signs: Iterable[Sign], *, spoken: bool = False, wide: Iterable[Sign] = ()) -> None:
        """`wide` are the patterns that hold letters outside ASCII."""
        self._spoken = spoken
        self._plain = Patterns((sign, sign.pattern) for sign in signs)
        self._wide = Patterns(((sign, sign.pattern) for sign in wide), wide=True) if wide else None
        self._in_file = lru_cache(maxsize=512)(lambda file: self.find(file.text))

    def find(self, text: str) -> list[Match[Sign]]:
        found = list(self._plain.find(text))
        return found if self._wide is None or text.isascii() else [*found, *self._wide.find(text)]

    def matches(self, skill: Skill, topic: str) -> Iterator[tuple[File, Match[Sign]]]:
        for file in text_files(skill):
            yield from ((file, match) for match in self._in_file(file) if match.key.topic == topic)

    def hits(self, skill: Skill, topic: str) -> Iterator[Hit]:
        for file, match in self.matches(skill, topic):
            for hit in weigh(
                skill, file, match.span, f"This {match.key.says}", match.key.severity, spoken=self._spoken
            ):
                yield with_quote(hit, match.span.of(file.text))


def with_quote(hit: Hit, text: str) -> Hit:
    return replace(hit, message=f"{hit.message}: {quote(text)}")
