"""An event loop whose clock jumps ahead instead of waiting, and servers with limits that live on it."""

import asyncio
import math
import selectors

from skilldoctor.backends.base import for_each
from skilldoctor.backends.retry import from_status, with_retries
from skilldoctor.backends.throttle import Throttle


class _Jumping(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, and nothing will wake it"
        self.now += timeout
        return super().select(0)


def run_at_once(work):
    """The result of a coroutine, and the seconds that it would have taken."""
    clock = _Jumping()
    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now
    try:
        return loop.run_until_complete(work), clock.now
    finally:
        loop.close()


class TokenBucket:
    """Allows `per_minute` requests, of which `burst` at once. `says` is how it words Retry-After."""

    def __init__(self, per_minute, *, burst=None, latency=1.0, says="seconds"):
        self.rate, self.latency, self.says = per_minute / 60, latency, says
        self.tokens = self.burst = burst or per_minute
        self.at = self.requests = 0

    async def serve(self):
        await asyncio.sleep(0.01)
        now = asyncio.get_running_loop().time()
        self.tokens, self.at = min(self.burst, self.tokens + (now - self.at) * self.rate), now
        self.requests += 1
        if self.tokens < 1:
            wait = (1 - self.tokens) / self.rate
            raise from_status(429, "slow down", {"seconds": math.ceil(wait), "exact": wait, "nothing": None}[self.says])
        self.tokens -= 1
        await asyncio.sleep(self.latency)

    def least_seconds(self, count, concurrency=8):
        return max((count - self.burst) / self.rate + self.latency, math.ceil(count / concurrency) * self.latency)


async def send_all(serve, count, *, concurrency=8, timeout=124, told=None):
    """Send requests as a backend does. One that is lost raises."""
    throttle = Throttle(concurrency, ([] if told is None else told).append)

    async def attempt():
        async with throttle.timeout(timeout):
            await serve()

    await for_each(range(count), lambda _: with_retries(attempt, throttle), concurrency)
