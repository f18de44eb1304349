import os
import subprocess
import sys

from skilldoctor.scan import checking
from skilldoctor.scan.scanner import CHUNK
from skilldoctor.util.paths import bundled
from tests.support import write_skill

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."


def test_cached_and_fresh_runs_agree_after_any_edit(tmp_path, cli):
    body = "# Steps\n\nRead [the table](table.md), then run `./scale.sh` and show the weights.\n"
    folder = write_skill(tmp_path, "bread", GOOD, body=body, extra="foreign: 1\n")
    default = (bundled("rubrics") / "default.yaml").read_text(encoding="utf-8")

    def write(name, text):
        return lambda: (folder / name).write_text(text, encoding="utf-8")

    def same_size_and_time():
        status = (folder / "SKILL.md").stat()
        (folder / "SKILL.md").write_bytes((folder / "SKILL.md").read_bytes().replace(b"table.md", b"tably.md"))
        os.utime(folder / "SKILL.md", ns=(status.st_atime_ns, status.st_mtime_ns))

    edits = [
        write("table.md", "# Table\n\nFlour is 100.\n"),
        write("scale.sh", "#!/bin/sh\necho 1\n"),
        *([] if os.name == "nt" else [lambda: (folder / "scale.sh").chmod(0o755)]),
        same_size_and_time,
        write("../skilldoctor.toml", 'hosts = ["claude-ai"]\n'),
        write("../skilldoctor.toml", 'ignore = ["key-outside-spec"]\n'),
        lambda: (
            write("../own.yaml", default.replace("max: 25", "max: 5"))(),
            write("../skilldoctor.toml", 'rubric = "own.yaml"')(),
        ),
        write("../own.yaml", default.replace("max: 25", "max: 9")),
    ]
    last = cli("check", folder, "--format", "json").out
    for edit in edits:
        edit()
        first, cached = (cli("check", folder, "--format", "json").out for _ in range(2))
        assert first == cached == cli("check", folder, "--format", "json", "--no-cache").out != last
        last = cached


def test_an_unchanged_skill_is_not_audited_again(tmp_path, cli, monkeypatch):
    folder = write_skill(tmp_path, "bread", "Helps.")
    first = cli("check", folder, "--format", "json").json
    monkeypatch.setattr(checking, "score", None)
    assert cli("check", folder, "--format", "json").json == first


def test_a_check_needs_no_state_folder(tmp_path, cli, monkeypatch):
    (tmp_path / "file").write_bytes(b"")
    monkeypatch.setenv("SKILLDOCTOR_HOME", str(tmp_path / "file" / "state"))
    assert cli("check", write_skill(tmp_path, "bread", GOOD)).code == 0


def test_several_processes_give_the_same_result_as_one(tmp_path, cli, monkeypatch):
    for number in range(4 * CHUNK):
        write_skill(tmp_path, f"skill-{number}", GOOD if number % 2 else "Cut #short")
    command = [sys.executable, "-m", "skilldoctor", "check", str(tmp_path), "--format", "json"]
    parallel = subprocess.run(command, capture_output=True, encoding="utf-8")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    alone = cli("check", tmp_path, "--format", "json", "--no-cache")
    assert (parallel.returncode, parallel.stdout) == (alone.code, alone.out)


def test_a_skills_own_settings_do_not_reach_its_neighbours(tmp_path, cli):
    for name in "abc":
        write_skill(tmp_path, name, "Fixes #2 and more")
    (tmp_path / "b" / "skilldoctor.toml").write_text('ignore = ["description-cut-by-yaml"]', encoding="utf-8")
    assert cli("check", tmp_path).out.count("description-cut-by-yaml") == 2
