"""The real program on a pseudo-terminal."""

import os
import signal
import sys

import pytest

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")

from tests.terminal import Terminal  # noqa: E402


@pytest.mark.parametrize("ending", [b"q", b"\x03", signal.SIGTERM], ids=["q", "ctrl+c", "sigterm"])
def test_the_demo_leaves_no_scratch_folder_and_no_broken_terminal(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Terminal([sys.executable, "-m", "skilldoctor", "demo"]) as terminal:
        terminal.wait_for("looks for a better description")
        assert list(tmp_path.iterdir())
        if isinstance(ending, bytes):
            os.write(terminal.master, ending)
        else:
            terminal.process.send_signal(ending)
        terminal.wait_for("\x1b[?1049l")
        assert terminal.process.wait(30) in (0, 130)
        assert termios.tcgetattr(terminal.master)[3] & termios.ECHO
    assert not list(tmp_path.iterdir())
