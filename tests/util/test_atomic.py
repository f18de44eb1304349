import os
import subprocess
import sys

import pytest

from skilldoctor.util import atomic
from skilldoctor.util.atomic import TEMPORARY_SUFFIX, write_atomically

KILLED = """
import os, pathlib, sys
from skilldoctor.util.atomic import write_atomically
os.replace = lambda *_: os._exit(9)
write_atomically(pathlib.Path(sys.argv[1]), b"half")
"""


@pytest.mark.skipif(os.name == "nt", reason="without flock, only its age shows that a file is abandoned")
def test_the_next_write_in_a_folder_clears_what_a_killed_writer_left(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "first"])
    assert len(os.listdir(tmp_path)) == 1
    write_atomically(tmp_path / "second", b"whole")
    assert os.listdir(tmp_path) == ["second"]


def test_a_write_in_progress_is_left_alone(tmp_path, monkeypatch):
    replace = os.replace

    def swept_meanwhile(old, new):
        atomic._sweep.__wrapped__(tmp_path)
        replace(old, new)

    monkeypatch.setattr(os, "replace", swept_meanwhile)
    for data in (b"", b"whole"):
        assert write_atomically(tmp_path / "file", data).read_bytes() == data


def test_an_empty_leftover_goes_once_it_is_old(tmp_path):
    for name in (f".a.0{TEMPORARY_SUFFIX}", ".mine"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1e9, 1e9))
    write_atomically(tmp_path / "b", b"")
    assert sorted(os.listdir(tmp_path)) == [".mine", "b"]
