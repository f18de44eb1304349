"""Commands whose reader leaves, whose user has no home, or whose editor gets Ctrl-C."""

import os
import subprocess
import sys

import pytest

from tests.support import write_skill, write_spec

pytestmark = pytest.mark.skipif(os.name == "nt", reason="they use POSIX pipes, users and signals")

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."
HOMELESS = """
import pwd, sys
from skilldoctor.cli.entry import main
pwd.getpwuid = {}.__getitem__
for command in sys.argv[1:]:
    try:
        main(command.split())
    except SystemExit as end:
        print("exit", end.code, file=sys.stderr)
"""
EDITING = """
import signal
from skilldoctor.tui.actions.editing import run_editor
signal.signal(signal.SIGINT, signal.default_int_handler)
run_editor(["sh", "-c", "sleep 0.3; kill -INT 0; echo the editor ignored it"])
print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""


@pytest.mark.parametrize(
    ("command", "code"), [("--help", 0), ("check bread --watch", 0), ("check bread --fail-under 101", 1)]
)
def test_a_reader_that_leaves_does_not_change_the_exit_code(command, code, tmp_path):
    write_skill(tmp_path, "bread", GOOD)
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "skilldoctor", *command.split()]
    with open(writer, "wb") as pipe:
        done = subprocess.run(words, cwd=tmp_path, stdout=pipe, stderr=subprocess.PIPE, timeout=40)
    assert done.returncode == code
    assert b"pipe" not in done.stderr.lower()
    assert (b"gate failed" in done.stderr) == bool(code)


def test_without_a_home_only_what_keeps_state_fails_and_says_why(tmp_path, monkeypatch):
    write_spec(write_skill(tmp_path, "bread", GOOD), ["Scale my bread recipe"], ["Book a flight"])
    monkeypatch.delenv("HOME")
    monkeypatch.delenv("SKILLDOCTOR_HOME")
    commands = ["check bread", "why bread", "eval bread --backend local", "history bread", "board add bread"]
    done = subprocess.run([sys.executable, "-c", HOMELESS, *commands], cwd=tmp_path, capture_output=True)
    codes = [line for line in done.stderr.splitlines() if line.startswith(b"exit")]
    assert codes == [b"exit 0"] * 3 + [b"exit 2"] * 2, done.stderr
    assert done.stderr.count(b"needs a home folder") == 2
    assert os.listdir(tmp_path) == ["bread"]


def test_ctrl_c_reaches_the_editor_and_not_the_app():
    done = subprocess.run([sys.executable, "-c", EDITING], start_new_session=True, capture_output=True)
    assert done.stdout == b"True\n", done.stderr
