"""Turning evidence into findings: placed, quoted safely, and few enough to read."""

from collections.abc import Callable, Iterable
from functools import wraps

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import SECURITY, Example, rule
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import printable, shorten

MAX_HITS = 1000
_KEY_BLOCK_REACH = 4000

_Check = Callable[[Skill], Iterable[Hit]]


def security_rule(
    severity: Severity, *, help: str, bad: Example, good: Example, facts: tuple[object, ...] = ()
) -> Callable[[_Check], _Check]:
    """`@rule` for the security theme. Only the most severe hit of each line is reported."""
    register = rule(SECURITY, severity, help=help, bad=bad, good=good, facts=facts)
    return lambda check: register(wraps(check)(lambda skill: _most_severe(check(skill))))


def hit_at(file: File, span: Span, message: str, severity: Severity) -> Hit:
    """A hit that marks the span, as far as the end of its first line."""
    line, column = file.positions.line(span.start), file.positions.column(span.start)
    end = min(column + span.end - span.start, len(file.lines[line - 1]) + 1)
    return Hit(message, line, file.path, (column, max(end, column + 1)), severity=severity)


def quote(text: str, width: int = 80) -> str:
    """The text as a short code span. It is masked before it is cut, since half a secret cannot be recognised."""
    return "`" + shorten(printable(redact(text[:_KEY_BLOCK_REACH])), width).replace("`", "'") + "`"


def example(body: str, frontmatter: str = "") -> str:
    """A SKILL.md for a rule's examples."""
    head = "name: example\ndescription: Formats reports. Use when a report needs tidying.\n"
    return f"---\n{head}{frontmatter}---\n\n{body}\n"


def _most_severe(hits: Iterable[Hit]) -> list[Hit]:
    """One hit a line, up to a bound. Lesser hits, however many, never crowd out an error."""
    by_line: dict[tuple[str | None, int | None], Hit] = {}
    errors = 0
    for hit in hits:
        if _rank(hit) < _rank(by_line.setdefault((hit.file, hit.line), hit)):
            by_line[hit.file, hit.line] = hit
        errors += hit.severity is Severity.ERROR
        if errors == MAX_HITS:
            break
    return sorted(by_line.values(), key=_rank)[:MAX_HITS]


def _rank(hit: Hit) -> int:
    return (hit.severity or Severity.ERROR).rank
