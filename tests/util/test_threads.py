import asyncio
import threading

import pytest

from skilldoctor.util.threads import run_blocking, run_in_thread


async def test_a_result_comes_back_inside_a_running_loop():
    assert run_blocking(lambda: asyncio.sleep(0, "done")) == await run_in_thread(lambda: asyncio.sleep(0, "done"))


async def test_cancelling_waits_until_the_work_has_cleaned_up():
    started, cleaned = threading.Event(), threading.Event()

    async def work():
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.05)
            cleaned.set()

    task = asyncio.create_task(run_in_thread(work))
    await asyncio.to_thread(started.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert cleaned.is_set()
