"""Stopping a process together with all that it started: a process group on POSIX, a job object on Windows."""

import contextlib
import os
import signal
import sys
from typing import Any

if sys.platform == "win32":
    import ctypes
    import subprocess
    from ctypes.wintypes import HANDLE

    _CREATE_SUSPENDED = 0x4
    _PROCESS_ACCESS = 0x1 | 0x100 | 0x800  # To terminate it, to put it in a job and to resume it.
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE

    # It starts suspended, so that it has no child before it is in the job.
    START_OPTIONS: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED}

    class ProcessTree:
        """A process that was started with `START_OPTIONS`, and its descendants. They also end when we do."""

        def __init__(self, pid: int) -> None:
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            self._process = HANDLE(_kernel.OpenProcess(_PROCESS_ACCESS, False, pid))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
            _kernel.AssignProcessToJobObject(self._job, self._process)
            ctypes.windll.ntdll.NtResumeProcess(self._process)

        def stop(self, *, force: bool) -> None:
            """End them all. Windows has no gentle way."""
            _kernel.TerminateJobObject(self._job, 1)
            _kernel.TerminateProcess(self._process, 1)  # In case the system refused to put it in the job.

        def close(self) -> None:
            _kernel.CloseHandle(self._process)
            _kernel.CloseHandle(self._job)
            self._job = self._process = HANDLE()

else:
    START_OPTIONS: dict[str, Any] = {"start_new_session": True}

    class ProcessTree:
        """A process that was started with `START_OPTIONS`, and its descendants."""

        def __init__(self, pid: int) -> None:
            self._pid = pid

        def stop(self, *, force: bool) -> None:
            """Ask them all to end, or kill them."""
            with contextlib.suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL if force else signal.SIGTERM)

        def close(self) -> None:
            """A process group holds nothing open."""
