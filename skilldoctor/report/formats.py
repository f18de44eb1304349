"""The formats of `check`. To add one, write a function from a scan to text and name it in `FORMATS`."""

from collections.abc import Callable
from pathlib import Path

from skilldoctor.report.badge import as_badge
from skilldoctor.report.github import as_annotations
from skilldoctor.report.json import documents
from skilldoctor.report.sarif import as_sarif
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan


def as_json(scan: Scan, _: ReportOptions) -> str:
    return documents.dumps(documents.scan(scan))


def _as_text(scan: Scan, options: ReportOptions) -> str:
    from skilldoctor.report.terminal.scores import as_text  # Rich takes 50 ms to load.

    return as_text(scan, options)


def _as_markdown(scan: Scan, options: ReportOptions) -> str:
    from skilldoctor.report.markdown.scan import as_markdown  # What reads saved results takes 100 ms to load.

    return as_markdown(scan, options)


def _as_html(scan: Scan, options: ReportOptions) -> str:
    from skilldoctor.report.html.pages import as_html  # With Jinja, this takes 150 ms to load.

    return as_html(scan, options)


FORMATS: dict[str, Callable[[Scan, ReportOptions], str]] = {
    "text": _as_text,
    "json": as_json,
    "markdown": _as_markdown,
    "html": _as_html,
    "sarif": as_sarif,
    "github": as_annotations,
    "badge": as_badge,
}
SUFFIXES = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html", ".sarif": "sarif", ".svg": "badge"}


def format_of(file: Path | None) -> str:
    """The format that an output file's suffix asks for."""
    return SUFFIXES.get(file.suffix.lower(), "text") if file else "text"
