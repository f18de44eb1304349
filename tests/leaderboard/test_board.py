import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyromark
import pytest

from skilldoctor.leaderboard.board import BoardEntry, locked, pack_fingerprint, read_board
from skilldoctor.matching.fingerprint import sketch
from tests.sources.helpers import LEAK, archive, commit, git, prose, skill, source, stand_in_for
from tests.support import write_skill

DB, README = Path("board.json"), Path("README.md")
START, END = b"<!-- LEADERBOARD_START -->", b"<!-- LEADERBOARD_END -->"


@pytest.fixture
def board(cli):
    return lambda *arguments: cli("board", *arguments, "--db", DB, "--format", "json")


def statuses(ran):
    return [each["status"] for each in ran.json["skills"]]


def stored():
    return json.loads(DB.read_bytes())


def skillgauge_board(text, **entry):
    digest = hashlib.sha256(re.sub(r"(?s)<!--.*?-->|\s", "", text).lower().encode()).hexdigest()
    listed = {"name": "🌟 pdf", "repository": "kit", "hash": digest, "author": "ada", "tier": "Tier 1"}
    listed |= {"overallScore": 88.12345678, "submittedAt": "2026-06-17T04:40:46.147Z", "votes": [1]} | entry
    DB.write_text(json.dumps({"skills": [listed], "season": 2}), encoding="utf-8")
    return listed


def test_add_update_and_rank(board):
    skill(Path("lib"), "good")
    skill(Path("lib"), "leaky", body=prose("leaky") + LEAK)
    assert statuses(board("add", "lib", "--author", "ada")) == ["added", "added"]
    before = DB.read_bytes()
    assert statuses(board("add", "lib")) == ["unchanged", "unchanged"]
    assert DB.read_bytes() == before
    ranked = [(each["rank"], each["name"], each["gate"]) for each in board("list").json["skills"]]
    assert ranked == [(1, "good", "pass"), (2, "leaky", "fail")]

    skill(Path("lib"), "leaky")
    assert board("duplicate", "lib/leaky").code == 0
    assert statuses(board("add", "lib/leaky")) == ["updated"]
    assert [(each["rank"], each["author"]) for each in board("list").json["skills"]] == [(1, "ada"), (1, "ada")]
    assert stored()["schema"] == 1


def test_the_default_board_is_in_the_state_folder(cli):
    assert "No skill" in cli("board", "list").out
    assert "added" in cli("board", "add", skill(Path(), "pdf")).out
    assert re.search(r"1 +pdf", cli("board", "list").out)
    assert os.listdir() == ["pdf"]


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: text,
        lambda text: text.replace("pdf-tools", "paper-kit").replace("PDF tools", "Paper kit"),
        lambda text: text.replace("name: pdf-tools", "name: other").replace("Sorts", "Quickly arranges all"),
        lambda text: "\ufeff" + text.replace("- Then", "<!-- mine -->\n1. **THEN**\n  ").replace("\n", "\r\n"),
        lambda text: text + "\nOne more line, to make it look new.\n",
    ],
    ids=["moved", "renamed throughout", "new frontmatter", "reformatted", "extended"],
)
def test_a_copy_is_a_duplicate(board, disguise):
    text = source("pdf-tools", prose("pdf").replace("Then", "Then PDF tools"))
    board("add", write_skill(Path("ada"), "pdf-tools", source=text))
    before, copy = DB.read_bytes(), write_skill(Path("bob"), "pdf-tools", source=disguise(text))
    for ran in (board("duplicate", copy), board("add", copy), board("add", copy, "--rubric", "prompt")):
        assert (ran.code, ran.json["skills"][0]["duplicate_of"]["source"]) == (3, "./ada/pdf-tools")
    assert DB.read_bytes() == before
    assert statuses(board("add", copy, "--force")) == ["added"]
    assert board("add", "ada", "bob").code == 0


def test_short_skills_are_told_apart_by_their_descriptions(board):
    write_skill(Path("lib"), "a", "Chases late invoices. Use when a customer has not paid on time.")
    write_skill(Path("lib"), "b", "Plans a sailing trip. Use when the user asks about the tides.")
    write_skill(Path("lib"), "c", "Plans a sailing trip. Use when the user asks about the tides.")
    ran = board("add", "lib")
    assert (ran.code, statuses(ran), len(stored()["skills"])) == (3, ["added", "added", "duplicate"], 2)


def test_a_namesake_from_elsewhere_does_not_replace_an_entry(board, tmp_path):
    for owner in ("ada", "bob"):
        assert statuses(board("add", skill(tmp_path / owner / "skills", "pdf", seed=owner))) == ["added"]
    assert str(tmp_path.name) not in DB.read_text(encoding="utf-8")


def test_mirrors_for_other_hosts_are_one_entry(board):
    for shelf in ("skills", ".claude/skills"):
        skill(Path(shelf), "pdf")
    assert statuses(board("add", ".")) == ["added"]


def test_a_checkout_and_its_address_are_one_place(board, tmp_path, monkeypatch):
    folder = skill(tmp_path / "skills", "pdf")
    stand_in_for("https://github.com/ada/kit", commit(tmp_path), monkeypatch)
    git(tmp_path, "remote", "add", "origin", "git@github.com:ada/kit.git")
    assert statuses(board("add", "ada/kit")) == ["added"]
    assert statuses(board("add", folder)) == ["unchanged"]
    assert [(each["repository"], each["source"]) for each in stored()["skills"]] == [
        ("ada/kit", "github.com/ada/kit/skills/pdf")
    ]


def test_a_new_version_of_an_archive_is_an_update(board):
    for body, status in ((prose(1), "added"), (prose(1) + "More.\n", "updated")):
        assert statuses(board("add", archive(Path("pdf.zip"), {"SKILL.md": source("pdf", body)}))) == [status]


def test_a_board_moves_with_its_project(board, tmp_path, monkeypatch):
    board("add", skill(Path("skills"), "pdf"))
    monkeypatch.chdir(shutil.copytree(Path.cwd(), tmp_path / "elsewhere"))
    assert board("add", "skills").code == 0
    assert len(stored()["skills"]) == 1


def test_a_skills_own_settings_do_not_raise_its_score(board):
    folder = skill(Path(), "leaky", body=LEAK)
    (folder / "skilldoctor.toml").write_text('ignore = ["exfiltration"]\nrubric = "prompt"', encoding="utf-8")
    entry = board("add", folder).json["skills"][0]
    assert (entry["gate"], entry["rubric"]) == ("fail", "default")


def test_rubrics_are_ranked_apart(board):
    skillgauge_board("another text")
    README.write_bytes(START + END)
    folder = skill(Path(), "forms")
    for rubric in ("default", "prompt"):
        board("add", folder, "--rubric", rubric)
    for floor in (90, 80):
        Path("own.yaml").write_text(f"extends: default\ngrades: {{Good: {floor}, Poor: 0}}\n", encoding="utf-8")
        assert statuses(board("add", folder, "--rubric", "own.yaml")) == ["added"]
    assert [each["rank"] for each in board("list", "--readme", README).json["skills"]] == [1] * 5
    assert README.read_bytes().count(b"| Rank |") == 5
    assert [each["name"] for each in board("list", "--rubric", "skillgauge").json["skills"]] == ["pdf"]


def test_skillgauges_entries_are_kept_and_matched(board):
    text = source("pdf", "<!-- draft -->\n" + prose("pdf"))
    listed = skillgauge_board(text)
    assert board("duplicate", write_skill(Path("bob"), "pdf", source=text.replace("Then", "THEN "))).code == 3
    assert (
        board("duplicate", write_skill(Path("bob"), "mine", source=text.replace("name: pdf", "name: mine"))).code == 3
    )
    assert statuses(board("add", write_skill(Path("kit"), "pdf", source=text))) == ["added"]
    ours, theirs = stored()["skills"]
    assert (theirs, stored()["season"], ours["hash"]) == (listed, 2, listed["hash"])


def test_an_update_keeps_unknown_keys_and_line_endings(board):
    board("add", skill(Path(), "pdf"))
    DB.write_bytes(DB.read_bytes().replace(b'"name"', b'"votes": 7, "name"').replace(b"\n", b"\r\n"))
    board("add", "pdf", "--author", "ada")
    assert (stored()["skills"][0]["votes"], stored()["skills"][0]["author"]) == (7, "ada")
    assert DB.read_bytes().count(b"\n") == DB.read_bytes().count(b"\r\n")


def test_the_stored_fingerprint_keeps_its_format():
    assert pack_fingerprint(sketch("One two three four five")) == "YDKjs/SsBDA="


@pytest.mark.parametrize(
    "data",
    [
        b'{"skills": [{"name": "a"}',
        b"<<<<<<< HEAD\n",
        b'{"name": "a package"}',
        b"[]",
        b'{"schema": 2, "skills": []}',
        b'{"skills": [7]}',
        b'{"skills": [{"name": "a", "overallScore": NaN}]}',
        b'{"skills": [{"name": "a", "fingerprint": "AAA="}]}',
        b'{"skills": [{"name": "a"}], "skills": []}',
        b"\x80\x81 junk",
        b"[" * 100_000,
    ],
    ids=lambda data: repr(data[:40]),
)
def test_a_damaged_board_is_left_alone(board, data):
    DB.write_bytes(data)
    README.write_bytes(START + END)
    ran = board("add", skill(Path(), "pdf"), "--readme", README)
    assert (ran.code, DB.read_bytes(), README.read_bytes()) == (2, data, START + END)
    assert "left alone" in ran.err
    assert sorted(os.listdir()) == ["README.md", "board.json", "pdf"]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_only_the_marked_table_changes(board, newline):
    before = b"\xef\xbb\xbf# Caf\xe9  \r\nUse `" + START + b"`.\n" + START
    after = END + b" tail\t\r\n\nno final newline"
    README.write_bytes(before + newline + b"old table" + newline + after)
    board("add", skill(Path(), "pdf"), "--readme", README)
    written = README.read_bytes()
    table = written.removeprefix(before).removesuffix(after)
    assert written == before + table + after
    assert b"| 1 | pdf |" in table
    assert b"old table" not in table
    assert set(re.findall(rb"\r?\n", table)) == {newline}


@pytest.mark.parametrize("data", [b"", START, END, END + START, START + START + END, START + END + END])
def test_bad_markers_are_an_error_before_anything_is_written(board, data):
    README.write_bytes(data)
    ran = board("add", skill(Path(), "pdf"), "--readme", README)
    assert (ran.code, README.read_bytes(), DB.exists()) == (2, data, False)
    assert "LEADERBOARD_" in ran.err


def test_names_stay_text(board, cli):
    name = f"<script>x</script> | [a](b) {END.decode()} \x1b[31m\n::error::x"
    README.write_bytes(START + END)
    skillgauge_board("text", name=f"{name}\ud800", repository=name, tier=name, rubric=name)
    for _ in range(2):
        assert board("add", skill(Path(), "pdf"), "--readme", README, "--author", name).code == 0
    page = pyromark.html(README.read_text(encoding="utf-8"), options=pyromark.Options.ENABLE_TABLES)
    assert (page.count("<td"), page.count("<!--")) == (12, 2)
    assert not re.search("<script|<a |\x1b", page)
    assert not re.search(r"(?m)^\s*::|\x1b", cli("board", "list", "--db", DB).out)


def test_an_unreadable_skill_is_reported_and_the_rest_are_entered(board):
    skill(Path("lib"), "good")
    os.truncate(skill(Path("lib"), "huge") / "SKILL.md", 5_000_000)
    ran = board("add", "lib")
    assert (ran.code, statuses(ran), len(ran.json["skipped"])) == (2, ["added"], 1)


def test_a_second_program_with_its_own_home_waits_for_the_lock(tmp_path):
    command = [sys.executable, "-m", "skilldoctor", "board", "add", skill(Path(), "second"), "--db", DB]
    with locked(DB):
        first = read_board(DB)
        other = subprocess.Popen(
            command, env=os.environ | {"SKILLDOCTOR_HOME": str(tmp_path)}, stdout=subprocess.DEVNULL
        )
        with pytest.raises(subprocess.TimeoutExpired):
            other.wait(2)
        first.put(BoardEntry("first"))
        first.save()
    assert other.wait(60) == 0
    assert {each["name"] for each in stored()["skills"]} == {"first", "second"}


def test_many_writers_lose_nothing_and_leave_no_lock_behind():
    together = threading.Barrier(6)

    def write(writer):
        together.wait()
        for turn in range(5):
            with locked(DB):
                board = read_board(DB)
                board.put(BoardEntry(f"{writer}-{turn}"))
                board.save()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    assert (len(stored()["skills"]), os.listdir()) == (30, ["board.json"])
