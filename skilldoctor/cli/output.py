"""Results go to standard output. Progress, questions and errors go to standard error."""

import contextlib
import re
import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from skilldoctor.report.safe import safe
from skilldoctor.util.paths import brief
from skilldoctor.util.progress import Listener, Progress, unheard

if TYPE_CHECKING:
    from rich.console import RenderableType

    from skilldoctor.report.documents import Document

# Wide enough that a script's grep finds a message on one line.
PIPE_WIDTH = 4000

# A CI runner obeys a line of the log that starts with `::` or holds `##[`.
_RUNNER_COMMAND = re.compile(r"^([ \t]*):(?=:)|#(?=#(?:vso)?\[)", re.MULTILINE)


def show(*parts: "RenderableType", to: TextIO | None = None) -> None:
    from rich.console import Console
    from rich.text import Text

    stream = to or sys.stdout
    console = Console(
        file=stream, width=None if stream.isatty() else PIPE_WIDTH, markup=False, emoji=False, highlight=False
    )
    for part in parts:
        if stream.isatty():
            console.print(part)
        elif isinstance(part, Text):
            stream.write(_inert(part.plain) + "\n")
        else:
            with console.capture() as captured:
                console.print(part)
            stream.write(_inert("".join(f"{row.rstrip()}\n" for row in captured.get().splitlines())))
    stream.flush()


def show_json(document: "Document") -> None:
    from skilldoctor.report.documents import dumps

    write(dumps(document))


def show_export(prompt: str, *, as_json: bool) -> None:
    """Print a prompt that is meant for a chat model."""
    if as_json:
        show_json({"prompt": prompt})
    else:
        say(prompt.rstrip("\n"))


def write(text: str) -> None:
    """For text that its own renderer has made safe."""
    sys.stdout.write(text)
    sys.stdout.flush()


def say(message: str) -> None:
    write(_inert(safe(message)) + "\n")


def tell(message: str) -> None:
    print(_inert(safe(message)), file=sys.stderr, flush=True)


def argument(path: Path) -> str:
    """A path as it can be pasted into a shell."""
    shown = brief(path)
    return shlex.quote(f"./{shown}" if shown.startswith("-") else shown)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


@contextlib.contextmanager
def progress() -> Iterator[Listener]:
    """One line that rewrites itself on a terminal, and nothing in a pipe. It starts no thread, so a fork is safe."""
    if not sys.stderr.isatty():
        yield unheard
        return
    import shutil

    from skilldoctor.util.text import shorten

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
