"""Tables of patterns, each with what it means, shared by the rules that report them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.flow.programs import language_of
from skilldoctor.checks.security.hits import hit_at, quote
from skilldoctor.checks.security.patterns import Match, Patterns
from skilldoctor.checks.security.reach import per_file
from skilldoctor.checks.security.stance import weigh
from skilldoctor.skill.snapshot import File, Skill

MAX_WEIGHED = 500
"""Matches of one topic in one file."""
_ARGUMENT_LIST = re.compile(r"""["'](?:sudo|rm|dd|chmod|nc|ncat|socat|spctl|shred|xmrig)["'], *[^\])\n]{1,300}""")
_BETWEEN_ARGUMENTS = re.compile(r"""["'], *\[?["']""")


@dataclass(frozen=True)
class Sign:
    topic: str
    says: str
    """Completes "This ..."."""
    pattern: str
    severity: Severity = Severity.ERROR


def signs(topic: str, says: str, *patterns: str, severity: Severity = Severity.ERROR) -> list[Sign]:
    return [Sign(topic, says, pattern, severity) for pattern in patterns]


def _as_command_lines(text: str) -> str:
    """`["rm", "-r", "x"]` as a shell would spell it, with every offset kept."""
    return _ARGUMENT_LIST.sub(lambda words: _BETWEEN_ARGUMENTS.sub(lambda gap: " " * len(gap[0]), words[0]), text)


class Signs:
    def __init__(
        self, plain: Sequence[Sign], *, spoken: bool = False, wide: Iterable[Sign] = (), apart: Sequence[str] = ()
    ) -> None:
        """`wide` are the patterns that hold letters outside ASCII.

        Each topic in `apart` is searched by itself: patterns with long gaps multiply one another's states.
        """
        self._spoken = spoken
        groups = [[sign for sign in plain if sign.topic not in apart]]
        groups += [[sign for sign in plain if sign.topic == topic] for topic in apart]
        self._plain = [Patterns((sign, sign.pattern) for sign in group) for group in groups]
        self._wide = Patterns(((sign, sign.pattern) for sign in wide), wide=True) if wide else None
        self._in_files = per_file(self._by_topic)

    def present(self, text: str) -> list[Sign]:
        return [sign for table in self._tables(text) for sign in table.present(text)]

    def _tables(self, text: str) -> list[Patterns[Sign]]:
        return self._plain if self._wide is None or text.isascii() else [*self._plain, self._wide]

    def matches(self, skill: Skill, topic: str) -> Iterator[tuple[File, Match[Sign]]]:
        for file, topics in self._in_files(skill).items():
            yield from ((file, match) for match in topics.get(topic, [])[:MAX_WEIGHED])

    def hits(self, skill: Skill, topic: str) -> Iterator[Hit]:
        for file, match in self.matches(skill, topic):
            sign = match.key
            for hit in weigh(skill, file, match.span, f"This {sign.says}", sign.severity, spoken=self._spoken):
                yield replace(hit, message=f"{hit.message}: {quote(match.span.of(file.text))}")
        yield from self.unweighed(skill, topic)

    def unweighed(self, skill: Skill, topic: str) -> Iterator[Hit]:
        """Weighing is bounded, and a flood of harmless mentions must not be a way past it."""
        for file, topics in self._in_files(skill).items():
            if rest := topics.get(topic, [])[MAX_WEIGHED:]:
                match = min(rest, key=lambda match: match.key.severity.rank)
                message = f"This {match.key.says}, in a file with too many such passages to tell which are only quoted"
                yield hit_at(file, match.span, message, match.key.severity)

    def _by_topic(self, file: File) -> dict[str, list[Match[Sign]]]:
        topics: dict[str, list[Match[Sign]]] = {}
        text = _as_command_lines(file.text) if not self._spoken and language_of(file) else file.text
        for table in self._tables(text):
            # One more than is weighed is enough to show that some were not.
            for match in table.find(text, limit=MAX_WEIGHED + 1):
                topics.setdefault(match.key.topic, []).append(match)
        return topics
