"""Time and memory of `usage` on a gigabyte of transcripts, on a tenth of that, and again after one more line.

python -m tests.benchmarks.usage_scale [FOLDER]

FOLDER holds real transcripts, which are copied until they reach the size. Without it, the recorded ones in
tests/cases are copied under new ids. Those are far denser in prompts than real ones.
"""

import itertools
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from tests.support import CASES

_ID = re.compile(rb"\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)")


def fill(folder, sources, size):
    folder.mkdir()
    for number, source in enumerate(itertools.cycle(sources)):
        data, copy = source.read_bytes(), number // len(sources)
        if copy:
            data = _ID.sub(lambda found, copy=copy: b"%08x" % ((int(found[0], 16) + copy) % 16**8), data)
        (folder / f"{number}.jsonl").write_bytes(data)
        if (size := size - len(data)) <= 0:
            break
    return number + 1


def run(folder, home):
    command = [sys.executable, "-m", "skilldoctor", "usage", "--from", str(folder), "--format", "json"]
    started = time.perf_counter()
    child = subprocess.Popen(command, env={"HOME": home}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started:.2f} s, {used.ru_maxrss // 1024} MB"


with tempfile.TemporaryDirectory() as scratch:
    with tarfile.open(CASES / "transcripts.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    root = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/transcripts")
    found = sorted((each for each in root.rglob("*.jsonl") if "history" not in each.name), key=lambda each: each.name)
    for megabytes in (100, 1000):
        folder = Path(scratch, str(megabytes))
        files, first = fill(folder, found, megabytes * 10**6), run(folder, scratch)
        with (folder / "0.jsonl").open("a", encoding="utf-8") as stream:
            stream.write('{"type": "user", "uuid": "new", "message": {"content": "One more request"}}\n')
        print(f"{megabytes} MB in {files} files: first {first}; after one more prompt {run(folder, scratch)}")
