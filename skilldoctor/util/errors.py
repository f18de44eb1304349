"""The one kind of error that users are meant to read."""

from pathlib import Path


class UserError(Exception):
    """An error that the user can fix. Commands print it and exit 2; the app shows it and stays open."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


def describe(error: OSError) -> str:
    """The system's reason, without the errno and the path that str() adds."""
    return (error.strerror or str(error)).lower()
