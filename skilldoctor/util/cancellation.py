"""Stopping a long computation. Cancelling a task takes effect only at an `await`, and a computation has none."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_CONDITIONS: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("cancellation", default=())


@contextmanager
def cancelled_when(condition: Callable[[], object]) -> Iterator[None]:
    """Make `stop_if_cancelled` obey this condition too, within the block and in the tasks that it starts."""
    token = _CONDITIONS.set((*_CONDITIONS.get(), condition))
    try:
        yield
    finally:
        _CONDITIONS.reset(token)


def stop_if_cancelled() -> None:
    """Raise CancelledError if the job that this is part of has been cancelled."""
    for condition in _CONDITIONS.get():
        if condition():
            import asyncio  # Late: `check` does without it.

            raise asyncio.CancelledError
