"""Running a job on a thread with a loop of its own, so that nothing it does can stall the screen."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from skilldoctor.util.cancellation import cancelled_when

Result = TypeVar("Result")


async def run_in_thread(work: Callable[[], Awaitable[Result]]) -> Result:
    """Await work that runs on another thread. Cancelling this cancels the work, and waits until it has cleaned up."""
    wanted: Future[None] = Future()
    outcome = asyncio.get_running_loop().run_in_executor(None, _run_while, wanted, work)
    try:
        return await asyncio.shield(outcome)
    finally:
        wanted.cancel()
        await asyncio.gather(outcome, return_exceptions=True)


def run_blocking(work: Callable[[], Awaitable[Result]]) -> Result:
    """`asyncio.run` for a caller that may be inside a loop already. Ctrl-C cancels the work and lets it clean up."""
    wanted: Future[None] = Future()
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(_run_while, wanted, work).result()
        finally:
            wanted.cancel()


def _run_while(wanted: Future[None], work: Callable[[], Awaitable[Result]]) -> Result:
    """Run the work in a new loop. Any thread can cancel it, by cancelling `wanted`."""

    async def run() -> Result:
        task, signal = asyncio.ensure_future(work()), asyncio.wrap_future(wanted)
        signal.add_done_callback(lambda _: task.cancel())
        try:
            return await task
        finally:
            signal.cancel()

    with cancelled_when(wanted.cancelled):
        return asyncio.run(run())
