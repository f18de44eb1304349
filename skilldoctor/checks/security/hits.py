"""Turning evidence into findings: placed, quoted safely, and few enough to read."""

from collections.abc import Iterable

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import printable, shorten

MAX_HITS = 1000
_KEY_BLOCK_REACH = 4000


def hit_at(file: File, span: Span, message: str, severity: Severity) -> Hit:
    line, column = file.positions.line(span.start), file.positions.column(span.start)
    end = min(column + span.end - span.start, len(file.lines[line - 1]) + 1)
    return Hit(message, line, file.path, (column, max(end, column + 1)), severity=severity)


def quote(text: str, width: int = 80) -> str:
    """Masked before it is cut, because half a secret would no longer be recognised."""
    return "`" + shorten(printable(redact(text[:_KEY_BLOCK_REACH])), width).replace("`", "'") + "`"


def example(body: str, frontmatter: str = "") -> str:
    """A SKILL.md for a rule's examples."""
    head = "name: example\ndescription: Formats reports. Use when a report needs tidying.\n"
    return f"---\n{head}{frontmatter}---\n\n{body}\n"


def worst(hits: Iterable[Hit]) -> list[Hit]:
    """The gravest hit of each line, up to a bound. Lesser hits, however many, never crowd out an error."""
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
