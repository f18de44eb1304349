"""The formats of `check`. To add one, write a function from a scan to text and name it in `FORMATS`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.report.badge import as_badge
from skilldoctor.report.github import as_annotations
from skilldoctor.report.json import documents, library
from skilldoctor.report.sarif import as_sarif
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan

if TYPE_CHECKING:
    from rich.console import RenderableType


def as_json(scan: Scan, options: ReportOptions) -> str:
    return documents.dumps(documents.scan(scan) | ({"base": library.base(options.base)} if options.base else {}))


def _as_text(scan: Scan, options: ReportOptions) -> str:
    from skilldoctor.report.terminal.scores import as_text  # Rich takes 50 ms to load.

    return as_text(for_terminal(scan, options))


def for_terminal(scan: Scan, options: ReportOptions) -> "Iterable[RenderableType]":
    if options.base:
        from skilldoctor.report.terminal.changes import since_base

        return [since_base(options.base)]
    from skilldoctor.report.terminal import scores

    return scores.scan(scan, verbose=options.verbose)


def as_markdown(scan: Scan, options: ReportOptions, room: int | None = None) -> str:
    """A report of at most `room` bytes."""
    # What reads saved results takes 100 ms to load.
    from skilldoctor.report.markdown import changes
    from skilldoctor.report.markdown import scan as whole

    return changes.since_base(options.base, room) if options.base else whole.as_markdown(scan, options, room)


def _as_html(scan: Scan, options: ReportOptions) -> str:
    from skilldoctor.report.html.pages import as_html  # With Jinja, this takes 150 ms to load.

    return as_html(scan, options)


FORMATS: dict[str, Callable[[Scan, ReportOptions], str]] = {
    "text": _as_text,
    "json": as_json,
    "markdown": as_markdown,
    "html": _as_html,
    "sarif": as_sarif,
    "github": as_annotations,
    "badge": as_badge,
}
SUFFIXES = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html", ".sarif": "sarif", ".svg": "badge"}


def format_of(file: Path | None) -> str:
    """The format that an output file's suffix asks for."""
    return SUFFIXES.get(file.suffix.lower(), "text") if file else "text"
