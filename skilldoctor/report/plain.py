"""A scan as the text of a file."""

import io

from skilldoctor.report import documents
from skilldoctor.report.formats import Style
from skilldoctor.scan.scanner import Scan

WIDTH = 120


def as_json(scan: Scan, _: Style) -> str:
    return documents.dumps(documents.scan(scan))


def as_text(scan: Scan, style: Style) -> str:
    from rich.console import Console

    from skilldoctor.report.terminal import scores

    out = io.StringIO()
    console = Console(file=out, width=WIDTH, color_system=None)
    for part in scores.scan(scan, verbose=style.verbose):
        console.print(part)
    return "".join(f"{row.rstrip()}\n" for row in out.getvalue().splitlines())
