"""What differs between POSIX and Windows: reasons to skip a test, and helpers that work on both."""

import ctypes
import errno
import os
import sys
import tempfile
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"

needs_modes = pytest.mark.skipif(WINDOWS, reason="Windows has no permission bits")
needs_pipes = pytest.mark.skipif(WINDOWS, reason="Windows has no named pipes in folders")
needs_signals = pytest.mark.skipif(WINDOWS, reason="Windows cannot signal one process, only kill it")

_NPM_HEAD = "@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n"
_NPM_INTERPRETED = r"""
IF EXIST "%dp0%\{name}.exe" (
  SET "_prog=%dp0%\{name}.exe"
) ELSE (
  SET "_prog={name}"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" {options} "%dp0%\{target}" %*
"""


def write_npm_launcher(path, target, interpreter=None, options=""):
    """The batch file that npm installs for a package's program."""
    script = _NPM_INTERPRETED.format(name=interpreter, options=options, target=target)
    text = _NPM_HEAD + (script if interpreter else f'"%dp0%\\{target}"   %*\n')
    path.write_text(text, encoding="utf-8", newline="\r\n")
    return path


def is_running(pid):
    if WINDOWS:  # There, signal 0 is Ctrl-C.
        kernel, synchronize, timed_out = ctypes.windll.kernel32, 0x100000, 0x102
        handle = kernel.OpenProcess(synchronize, False, pid)
        try:
            return kernel.WaitForSingleObject(handle, 0) == timed_out
        finally:
            kernel.CloseHandle(handle)
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def skip_where_links_are_refused():
    """If links cannot be made here, skip any test that makes one. The product meets the error that Windows gives."""
    if not WINDOWS or _can_link():
        return

    def refuse(link, *_, **__):
        if sys._getframe(1).f_globals["__name__"].startswith("tests."):
            pytest.skip("needs symbolic links, which Wine lacks and Windows allows only in Developer Mode")
        raise OSError(errno.EINVAL, "A required privilege is not held by the client", str(link))

    Path.symlink_to = refuse


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()  # Wine reports success and makes nothing.
