"""Skills modelled on public bug reports about packaging and hosts. Their labels are a model's."""

import json
import os
import re
import tarfile
from pathlib import Path

import pytest

from tests.systems import WINDOWS

ARCHIVE = Path(__file__).parents[1] / "cases" / "diagnosis.tar.xz"
with tarfile.open(ARCHIVE) as _archive:
    CASES = json.load(_archive.extractfile("diagnosis/expected.json"))


@pytest.mark.parametrize("name", CASES)
def test_each_case_comes_out_as_expected(name, cli, tmp_path):
    case = CASES[name]
    with tarfile.open(ARCHIVE) as archive:
        own = [member for member in archive if member.name.startswith(f"diagnosis/{name}/")]
        if WINDOWS and any(member.issym() for member in own):
            pytest.skip("needs symbolic links")
        archive.extractall(tmp_path, own, filter="data")
    target = tmp_path / "diagnosis" / case.get("target", case["path"])
    command = case.get("command", "check")
    report = json.loads(cli(command, target, *case.get("args", ()), "--format", "json").out)
    if command == "why":
        found = [(cause["file"] or "SKILL.md", cause["line"], cause["message"]) for cause in report["causes"]]
    else:
        found = [
            (os.path.relpath(Path(skill["path"], each["file"]), target), each["line"], each["message"])
            if "target" in case
            else (each["file"], each["line"], each["message"])
            for skill in report["skills"]
            for each in skill["findings"]
            if each["severity"] != "note"
        ]
    if case["verdict"] == "clean":
        assert found == []
    else:
        assert [
            message
            for file, line, message in found
            if Path(file.lstrip("./") if file.endswith(".zip") else file) == Path(case["file"])
            and line == case.get("line", line)
            and re.search(case.get("message_should_match", ""), message)
        ], found
