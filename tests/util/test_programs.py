import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from skilldoctor.util.errors import UserError
from skilldoctor.util.process_tree import START_OPTIONS, ProcessTree
from skilldoctor.util.programs import command_line, find_program
from tests.systems import WINDOWS, write_npm_launcher

AWKWARD = ['{"a": "b & echo c | d > e"}', "%PATH%", "", "two\nlines", "^!", "é菓\\", "x" * 9000]


def test_arguments_reach_the_program_behind_an_npm_launcher_unchanged(tmp_path):
    (folder := tmp_path / "A & B" / "node_modules").mkdir(parents=True)
    (folder / "cli.py").write_bytes(b"import json, sys; print(json.dumps(sys.argv[1:]))")
    launcher = write_npm_launcher(folder.parent / "tool.cmd", r"node_modules\cli.py", sys.executable, "-IS")
    assert json.loads(subprocess.check_output(command_line(str(launcher), AWKWARD))) == AWKWARD


def test_a_native_program_behind_an_npm_launcher_is_started_itself(tmp_path):
    launcher = write_npm_launcher(tmp_path / "claude.CMD", r"node_modules\bin\claude.exe")
    assert command_line(str(launcher), AWKWARD) == [str(tmp_path / "node_modules/bin/claude.exe"), *AWKWARD]


def test_another_batch_file_gets_only_arguments_that_cmd_leaves_alone(tmp_path):
    (wrapper := tmp_path / "claude.bat").write_bytes(b"@set PROXY=1\r\n@other.exe %*\r\n")
    assert command_line(str(wrapper), ["--tools", "A,B"]) == [str(wrapper), "--tools", "A,B"]
    with pytest.raises(UserError, match="'&'"):
        command_line(str(wrapper), AWKWARD)


def test_a_program_is_found_on_the_path_and_never_in_the_current_folder(tmp_path, monkeypatch):
    for folder in (Path.cwd(), tmp_path):
        for name in ("tool", "tool.cmd"):
            (folder / name).touch(mode=0o755)
    assert find_program("tool") is None
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert find_program("tool") == str(tmp_path / ("tool.cmd" if WINDOWS else "tool"))


@pytest.mark.parametrize("parent", ["waits", "has ended"])
def test_stopping_a_tree_ends_the_grandchild(parent):
    child = "import time; print(flush=True); time.sleep(30)"
    code = f"import subprocess, sys; p = subprocess.Popen([sys.executable, '-IS', '-c', {child!r}], stdout=sys.stdout)"
    command = [sys.executable, "-IS", "-c", code + "; p.wait()" * (parent == "waits")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **START_OPTIONS) as process:
        tree = ProcessTree(process.pid)
        assert process.stdout.readline()
        if parent == "has ended":
            process.wait()
        started = time.monotonic()
        tree.stop(force=True)
        process.stdout.read()  # It ends when no process holds the pipe.
        tree.close()
    assert time.monotonic() - started < 20
