"""A program on a pseudo-terminal, as a user would run it."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time


class Terminal:
    def __init__(self, command, cwd=None):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
        self.started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        self.process = subprocess.Popen(command, cwd=cwd, env=os.environ | {"TERM": "xterm-256color"}, **streams)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def wait_for(self, words):
        """The moment at which the words were printed."""
        seen, deadline = b"", time.perf_counter() + 30
        while words.encode() not in seen:
            if time.perf_counter() > deadline or not select.select([self.master], [], [], 30)[0]:
                raise TimeoutError(f"never printed {words!r}: {seen[-500:]!r}")
            seen += os.read(self.master, 1 << 16)
        return time.perf_counter()

    def ignore(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.master], [], [], left)[0]:
                os.read(self.master, 1 << 16)

    def cpu_seconds(self):
        with open(f"/proc/{self.process.pid}/stat", encoding="ascii") as status:
            fields = status.read().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
