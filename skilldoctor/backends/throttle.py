"""The pace of one backend's requests. A rate limit slows all of them down, and loses none."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from skilldoctor.backends.base import RequestError
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress, ProgressListener

FIRST_PAUSE_SECONDS = 0.5
LONGEST_BACKOFF_SECONDS = 16.0
# A limit for a minute has lifted by then. One that has not is for an hour or a day.
PATIENCE_SECONDS = 130.0


class Throttle:
    """Lets a bounded number of requests run at once, and after a 429 spaces them at the rate that the server allows."""

    def __init__(self, concurrency: int, listen: ProgressListener, *, first_alone: bool = False) -> None:
        """With `first_alone`, no second request starts until one has succeeded."""
        self._concurrency, self._listen = concurrency, listen
        self._slots = 1 if first_alone else concurrency
        self._running = 0
        self._queue = asyncio.Lock()
        self._changed = asyncio.Event()
        self._last_start = self._paused_until = 0.0
        self._pauses = self._pauses_in_a_row = 0
        self._stuck_since = self._limited_since = 0.0
        self._served = self._served_at_last_pause = 0
        """Requests that began after the first pause, and succeeded."""
        self._interval_at_last_pause = 0.0
        self._timeouts: dict[asyncio.Timeout, tuple[float, float]] = {}

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a request may go out, and learn from how it ends."""
        async with self._queue:
            while (wait := self._wait()) != 0:
                self._changed.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._changed.wait()
            self._running, self._last_start, pauses = self._running + 1, _now(), self._pauses
        try:
            yield
        except RequestError as error:
            # Requests that were under way when another was refused tell nothing new.
            if error.status == 429 and error.transient and pauses == self._pauses:
                self._pause(error)
            raise
        else:
            self._succeeded(since_first_pause=pauses > 0, since_last_pause=pauses == self._pauses)
        finally:
            self._running -= 1
            self._changed.set()

    @contextlib.asynccontextmanager
    async def timeout(self, seconds: float) -> AsyncIterator[None]:
        """Bound a request's time. The clock restarts whenever another is answered, as this one may be in a queue."""
        limit = asyncio.timeout(seconds)
        self._timeouts[limit] = seconds, _now() + seconds * self._concurrency
        try:
            async with limit:
                yield
        except TimeoutError as error:
            raise RequestError(f"no reply within {seconds:.0f} s", may_have_run=True) from error
        finally:
            del self._timeouts[limit]

    def _wait(self) -> float | None:
        """The seconds until the next request may start, or None while every slot is taken."""
        if self._running >= self._slots:
            return None
        # The longer all goes well, the faster we go, until the next 429 corrects the measured rate.
        streak, sample = self._served - self._served_at_last_pause, max(3, self._served_at_last_pause)
        interval = self._interval_at_last_pause * 0.5 ** min(50, (streak / sample) ** 4)
        wait = max(self._paused_until, self._last_start + interval) - _now()
        return wait if wait > 1e-6 else 0

    def _succeeded(self, *, since_first_pause: bool, since_last_pause: bool) -> None:
        self._served += since_first_pause
        if since_last_pause:
            self._pauses_in_a_row = 0
            # Until there is a rate to go by, a second request at once would only be refused.
            known = self._interval_at_last_pause or self._served > 2
            self._slots = min(self._concurrency, self._slots + bool(known)) if self._pauses else self._concurrency
        for limit, (seconds, latest) in self._timeouts.items():
            if not limit.expired():
                limit.reschedule(min(_now() + seconds, latest))

    def _pause(self, error: RequestError) -> None:
        now = _now()
        if not self._pauses:
            self._limited_since = now
            self._listen(Progress("The server limits the rate, so the run slows down. Nothing is lost", milestone=True))
        if not self._pauses_in_a_row:
            self._stuck_since = now
        backoff = min(LONGEST_BACKOFF_SECONDS, FIRST_PAUSE_SECONDS * 2**self._pauses_in_a_row)
        seconds = max(error.retry_after or 0, backoff if self._pauses_in_a_row or not error.retry_after else 0)
        if now + seconds - self._stuck_since > PATIENCE_SECONDS:
            cause = f"the rate limit would not lift within {PATIENCE_SECONDS:.0f} s: {error}"
            raise UserError(f"{cause}. Run this again later, and it goes on from here") from error
        # The server had no room at the first pause and has none now, so it allows what it has served in between.
        if self._served:
            self._interval_at_last_pause = (now - self._limited_since) / (self._served + 0.5)
        self._served_at_last_pause, self._paused_until = self._served, now + seconds
        self._slots = max(1, self._slots * 3 // 4) if self._served else 1
        self._pauses, self._pauses_in_a_row = self._pauses + 1, self._pauses_in_a_row + 1
        self._listen(Progress(f"Rate limited: waiting {seconds:.0f} s"))


def _now() -> float:
    return asyncio.get_running_loop().time()
