"""Following the user's transcripts while the app is open, once they have allowed it."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from skilldoctor.usage import consent
from skilldoctor.workspace.events import UsageRead, WorkspaceEvent

POLL_SECONDS = 0.5
_SAVE_SECONDS = 60


class UsageWatch:
    """Reads what the clients add to their transcripts. `made_up` is the demo's history, which needs no consent."""

    def __init__(self, stop: threading.Event, made_up: Path | None = None) -> None:
        self._stop, self.made_up = stop, made_up
        self.allowed = True if made_up else consent.answer()
        """None until the user has been asked."""
        self._stale = threading.Event()

    def answer(self, allowed: bool) -> None:
        consent.record(allowed)
        self.allowed = allowed
        self.refresh()

    def refresh(self) -> None:
        """Report again now, since a decision has changed what counts."""
        self._stale.set()

    def run(self, emit: Callable[[WorkspaceEvent], None], idle: threading.Event) -> None:
        while not self.allowed and not self._stop.is_set():
            self._stale.wait()
            self._stale.clear()
        idle.wait()
        if self._stop.is_set():
            return
        # Not before the user has allowed it, and never before the first scores.
        from skilldoctor.usage.index import TranscriptIndex
        from skilldoctor.usage.report import report_of
        from skilldoctor.usage.sources import named_sources, own_sources

        sources = partial(named_sources, [self.made_up]) if self.made_up else own_sources
        index, saved_at, stale = TranscriptIndex(sources(), keep=not self.made_up), -math.inf, True
        while not self._stop.is_set():
            index.sources = sources()  # A client's first session makes its folder.
            if index.refresh() or stale:
                emit(UsageRead(report_of(index)))
            # `usage --clear` withdraws the consent, and the index must not come back.
            if index.changed and time.monotonic() - saved_at > _SAVE_SECONDS and consent.answer():
                index.save()
                saved_at = time.monotonic()
            if stale := self._stale.wait(POLL_SECONDS):
                self._stale.clear()
