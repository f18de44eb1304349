"""How slow work tells whoever waits for it where it stands."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """What a job is doing, and how far it has come."""

    doing: str
    done: int = 0
    total: int | None = None
    milestone: bool = False
    """Worth keeping on the screen, like the outcome of a round."""


ProgressListener = Callable[[Progress], None]


def ignore_progress(_: Progress) -> None:
    """The listener for a caller that does not watch."""
