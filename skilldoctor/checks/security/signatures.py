"""The signatures of harmful commands and instructions, which several rules share. The patterns are in `data/`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.flow.programs import language_of
from skilldoctor.checks.security.hits import hit_at, quote
from skilldoctor.checks.security.match_context import assess
from skilldoctor.checks.security.patterns import PatternMatch, PatternSet, load_patterns
from skilldoctor.checks.security.scanned_files import text_files
from skilldoctor.checks.security.sensitive_data import PUBLIC_KEY, SECRET_PATH, SERVICE_KEY
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill

MAX_ASSESSED = 500
"""How many matches of one topic in one file are read in their context."""
_ARGUMENT_LIST = re.compile(r"""["'](?:sudo|rm|dd|chmod|nc|ncat|socat|spctl|shred|xmrig)["'], *[^\])\n]{1,300}""")
_BETWEEN_ARGUMENTS = re.compile(r"""["'], *\[?["']""")
_REST_OF_SENTENCE = r"(?:[^.\n]|\.\S|\n[^\n*#|-])*?"


@dataclass(frozen=True)
class Signature:
    """What a pattern means. Rules ask for it by `topic`, and `says` completes "This ..."."""

    topic: str
    says: str
    severity: Severity


def _as_command_lines(text: str) -> str:
    """`["rm", "-r", "x"]` as a shell would spell it, with every offset kept."""
    return _ARGUMENT_LIST.sub(lambda words: _BETWEEN_ARGUMENTS.sub(lambda gap: " " * len(gap[0]), words[0]), text)


class SignatureSet:
    """The signatures in one data file. `directive` is for instructions in words, as against commands."""

    def __init__(self, name: str, *, directive: bool = False, apart: Sequence[str] = ()) -> None:
        """Each topic in `apart` is searched by itself: patterns with long gaps multiply one another's states."""
        groups: dict[str, list[tuple[Signature, str]]] = {topic: [] for topic in ("", *apart)}
        wide: list[tuple[Signature, str]] = []
        rows = load_patterns(name, PUBLIC_KEY=PUBLIC_KEY, SECRET_PATH=SECRET_PATH, SERVICE_KEY=SERVICE_KEY)
        for (topic, says, severity), pattern in rows:
            signature = Signature(topic, says, Severity(severity))
            if directive and pattern.isascii():
                pattern = "(?i)" + pattern.replace(" ~ ", _REST_OF_SENTENCE).replace(" ", r"[\s*_]+")
            (groups.get(topic, groups[""]) if pattern.isascii() else wide).append((signature, pattern))
        self._directive = directive
        self._ascii = [PatternSet(group) for group in groups.values()]
        self._wide = [PatternSet(wide, wide=True)] if wide else []
        self._matches_in = analysis(self._by_topic)

    def present(self, text: str) -> list[Signature]:
        return [signature for table in self._tables(text) for signature in table.present(text)]

    def matches(self, skill: Skill, topic: str) -> Iterator[tuple[File, PatternMatch[Signature]]]:
        for file in text_files(skill):
            yield from ((file, match) for match in self._matches_in(file).get(topic, [])[:MAX_ASSESSED])

    def hits(self, skill: Skill, topic: str) -> Iterator[Hit]:
        """The matches of a topic that the skill acts on, each with a quotation."""
        for file, match in self.matches(skill, topic):
            message, severity = f"This {match.key.says}", match.key.severity
            for hit in assess(skill, file, match.span, message, severity, directive=self._directive):
                yield replace(hit, message=f"{hit.message}: {quote(match.span.of(file.text))}")
        yield from self.overflow(skill, topic)

    def overflow(self, skill: Skill, topic: str) -> Iterator[Hit]:
        """A hit for each file with matches past the limit, so that a flood of harmless mentions hides nothing."""
        for file in text_files(skill):
            if rest := self._matches_in(file).get(topic, [])[MAX_ASSESSED:]:
                match = min(rest, key=lambda match: match.key.severity.rank)
                message = f"This {match.key.says}, in a file with too many such passages to tell which are only quoted"
                yield hit_at(file, match.span, message, match.key.severity)

    def _tables(self, text: str) -> list[PatternSet[Signature]]:
        return self._ascii if text.isascii() else self._ascii + self._wide

    def _by_topic(self, file: File) -> dict[str, list[PatternMatch[Signature]]]:
        topics: dict[str, list[PatternMatch[Signature]]] = {}
        text = _as_command_lines(file.text) if not self._directive and language_of(file) else file.text
        for table in self._tables(text):
            # One more than the limit is enough to show that it was passed.
            for match in table.find(text, limit=MAX_ASSESSED + 1):
                topics.setdefault(match.key.topic, []).append(match)
        return topics


COMMANDS = SignatureSet("commands")
DIRECTIVES = SignatureSet("directives", directive=True, apart=("leak", "harm"))
