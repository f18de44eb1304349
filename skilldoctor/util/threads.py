"""Running a job on a thread with a loop of its own, so that nothing it does can stall the screen."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


async def run_in_thread(work: Callable[[], Awaitable[Result]]) -> Result:
    """Cancelling this cancels the work, and waits until it has cleaned up."""
    started: Future[Callable[[], object]] = Future()
    finished: Future[Result] = Future()

    async def run() -> Result:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        started.set_result(lambda: loop.call_soon_threadsafe(task.cancel))
        return await work()

    def main() -> None:
        try:
            finished.set_result(asyncio.run(run()))
        except asyncio.CancelledError:
            finished.cancel()
        except Exception as error:
            finished.set_exception(error)

    threading.Thread(target=main).start()
    outcome = asyncio.wrap_future(finished)
    try:
        return await asyncio.shield(outcome)
    except asyncio.CancelledError:
        with contextlib.suppress(RuntimeError):  # Its loop has closed already.
            started.result()()
        await asyncio.gather(outcome, return_exceptions=True)
        raise


def wait_for(work: Callable[[], Awaitable[Result]]) -> Result:
    """`asyncio.run` for a caller that may be inside a loop already. Ctrl-C cancels the work and lets it clean up."""
    interrupted = threading.Event()

    async def run() -> Result:
        task = asyncio.ensure_future(work())
        while not (task.done() or interrupted.is_set()):
            await asyncio.wait([task], timeout=0.1)
        task.cancel()
        return await task

    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(lambda: asyncio.run(run())).result()
        finally:
            interrupted.set()
