import os
import signal
import subprocess
import sys

import pytest

from skilldoctor.util.errors import UserError
from skilldoctor.util.processes import map_in_processes

SLEEPERS = """
import sys, threading, time
from skilldoctor.util.processes import map_in_processes
if sys.argv[1] == "spawn":
    threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
for _ in map_in_processes(time.sleep, [0, 60, 60], 2):
    print("started", flush=True)
"""


def test_results_come_in_order_and_an_error_in_its_turn():
    results = map_in_processes(int, ["1", "2", "3", "four", "5"], 2)
    assert [next(results) for _ in range(3)] == [1, 2, 3]
    with pytest.raises(ValueError, match="four"):
        next(results)


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(UserError, match="worker"):
        list(map_in_processes(os._exit, [1, 1], 2))


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize(("method", "name"), [("fork", "SIGKILL"), ("fork", "SIGINT"), ("spawn", "SIGTERM")])
def test_no_worker_keeps_the_output_of_a_killed_parent_open(method, name):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SLEEPERS, method], **pipes) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.send_signal(getattr(signal, name))
        parent.communicate(timeout=20)
