"""Results go to standard output. Progress, questions and errors go to standard error."""

import contextlib
import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from skilldoctor.cli import exits
from skilldoctor.report.json.documents import Document, dumps
from skilldoctor.report.safe import safe
from skilldoctor.util.paths import short_path
from skilldoctor.util.progress import Progress, ProgressListener, ignore_progress
from skilldoctor.util.shell import quote
from skilldoctor.util.text import shorten

if TYPE_CHECKING:
    from rich.console import RenderableType

# Wide enough that a script's grep finds a message on one line.
PIPE_WIDTH = 4000

# A CI runner obeys a line of the log that starts with `::` or holds `##[`.
_RUNNER_COMMAND = re.compile(r"^([ \t]*):(?=:)|#(?=#(?:vso)?\[)", re.MULTILINE)


def show(*parts: "RenderableType", to: TextIO | None = None) -> None:
    """Print messages and Rich renderables. A pipe gets plain text, with nothing that a CI runner would obey."""
    from rich.console import Console  # Rich takes 50 ms to load, and JSON needs none of it.
    from rich.text import Text

    stream = to or sys.stdout
    console = Console(
        file=stream, width=None if stream.isatty() else PIPE_WIDTH, markup=False, emoji=False, highlight=False
    )
    for part in parts:
        if isinstance(part, str):
            stream.write(_inert(safe(part)) + "\n")
        elif stream.isatty():
            console.print(part)
        elif isinstance(part, Text):
            stream.write(_inert(part.plain) + "\n")
        else:
            with console.capture() as captured:
                console.print(part)
            stream.write(_inert("".join(f"{row.rstrip()}\n" for row in captured.get().splitlines())))
    stream.flush()


def show_json(document: Document) -> None:
    write(dumps(document))


def show_result(as_json: bool, document: Document, *parts: "RenderableType") -> None:
    """Print the document or the parts, as --format asks."""
    if as_json:
        show_json(document)
    else:
        show(*parts)


def write(text: str) -> None:
    """Print text that its own renderer has made safe."""
    sys.stdout.write(text)
    sys.stdout.flush()


def say(message: str) -> None:
    """Print a message to standard output."""
    write(_inert(safe(message)) + "\n")


def tell(message: str) -> None:
    """Print a message to standard error."""
    print(_inert(safe(message)), file=sys.stderr, flush=True)


def gate(failures: Iterable[str], *, shown: bool = False) -> int:
    """Report the gates that failed, unless the result has just `shown` them, and give the exit code."""
    messages = [f"gate failed: {failure}" for failure in failures]
    for message in () if shown else messages:
        tell(message)
    return exits.GATE_FAILED if messages else exits.DONE


def argument(path: Path) -> str:
    """A path as it can be pasted into a shell."""
    shown = short_path(path).replace(os.sep, "/")  # Git Bash would drop backslashes.
    return quote(f"./{shown}" if shown.startswith("-") else shown)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


@contextlib.contextmanager
def progress() -> Iterator[ProgressListener]:
    """Show progress on one line of a terminal, and not at all in a pipe. It starts no thread, so a fork is safe."""
    if not sys.stderr.isatty():
        yield ignore_progress
        return
    last = 0.0

    def listen(event: Progress) -> None:
        nonlocal last
        if event.milestone:
            sys.stderr.write(f"\r\x1b[K{safe(event.doing)}\n")
        elif not event.done or time.monotonic() - last > 0.05:
            last = time.monotonic()
            filled = 20 * event.done // event.total if event.total else 0
            count = f" {'█' * filled}{'░' * (20 - filled)} {event.done}/{event.total}" if event.total else "…"
            sys.stderr.write("\r\x1b[K" + shorten(safe(event.doing) + count, shutil.get_terminal_size().columns - 1))
        sys.stderr.flush()

    try:
        yield listen
    finally:
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()


def _inert(text: str) -> str:
    return _RUNNER_COMMAND.sub(lambda found: f"{found[0]} ", text)
