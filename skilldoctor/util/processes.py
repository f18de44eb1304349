"""Sharing work among processes that never outlive the one that started them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeVar

from skilldoctor.util.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_processes(work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """`map` on several processes. Closing the iterator kills them, where a ProcessPoolExecutor would wait."""
    # Forking saves each worker its imports, and is safe only on Linux with no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    processes: dict[Any, Any] = {}
    waiting = enumerate(items)
    busy: dict[Any, int] = {}
    done: dict[int, Result | Exception] = {}

    def exchange() -> None:
        ready: list[Any] = wait(list(busy)) if busy else []
        for pipe in ready:
            done[busy.pop(pipe)] = pipe.recv()
        for pipe in processes.keys() - busy.keys():
            if task := next(waiting, None):
                busy[pipe] = task[0]
                pipe.send(task[1])

    try:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(work, theirs), daemon=True)
                process.start()
                processes[ours] = process
        for number in range(len(items)):
            while number not in done:
                try:
                    exchange()
                except (EOFError, OSError) as error:
                    raise UserError("a worker process was killed, perhaps for lack of memory") from error
            if isinstance(result := done.pop(number), Exception):
                raise result
            yield result
    finally:
        for process in processes.values():
            process.kill()
        for pipe, process in processes.items():
            process.join()
            pipe.close()


def _serve(work: Callable[[Any], object], pipe: Any) -> None:
    # Ctrl-C and `timeout` signal the whole group. The parent answers for all.
    for name in ("SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(_outcome(work, pipe.recv()))
    except (EOFError, OSError):
        return


def _outcome(work: Callable[[Any], object], item: object) -> object:
    try:
        return work(item)
    except Exception as error:
        import traceback

        error.add_note(traceback.format_exc())  # A traceback does not survive the pipe.
        return error


def _end_with_parent() -> None:
    """A parent that gets SIGKILL cannot stop its workers, which would keep its output open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
