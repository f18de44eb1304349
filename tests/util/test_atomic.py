import contextlib
import os
import subprocess
import sys
import threading

import pytest

from skilldoctor.util import atomic
from skilldoctor.util.atomic import TEMPORARY_SUFFIX, write_atomically
from skilldoctor.util.errors import UserError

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


def test_a_file_is_replaced_though_a_reader_has_it_open_for_a_moment(tmp_path):
    (file := tmp_path / "a").write_bytes(b"old")
    with file.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        write_atomically(file, b"new")
    assert file.read_bytes() == b"new"


def test_writing_a_read_only_file_leaves_no_temporary_one(tmp_path, monkeypatch):
    monkeypatch.setattr("skilldoctor.util.atomic._RENAME_WAITS", ())
    (file := tmp_path / "a").touch(mode=0o444)
    with contextlib.suppress(UserError):  # Windows refuses to replace it.
        write_atomically(file, b"new")
    assert os.listdir(tmp_path) == ["a"]
