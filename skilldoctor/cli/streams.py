"""Standard output and error whose reader may leave early, as `head` does, without changing the exit code."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Pipe(io.FileIO):
    """Drops what is written once nobody reads it, so that the command goes on to its own exit code."""

    reader_left = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a closed pipe as an invalid argument.
            if not isinstance(error, ConnectionError) and not (os.name == "nt" and error.errno == errno.EINVAL):
                raise
        self.reader_left = True
        return len(data)


def prepare() -> None:
    """Set up both streams. What is not a terminal gets UTF-8 and LF on every system, so that a diff can be applied."""
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def reader_left() -> bool:
    """Whether a write has shown that nobody reads standard output any longer."""
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return isinstance(raw, _Pipe) and raw.reader_left


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    if stream.seekable():
        return stream
    buffer = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", "replace", "\n", line_buffering=stream.line_buffering)
