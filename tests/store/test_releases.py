"""What any release has stored opens in this one. If this fails, mend the code: the samples are users' files."""

import base64
import contextlib
import hashlib
import importlib
import json
import os
import re
import shutil
import sqlite3
from pathlib import Path

import msgspec
import pytest

import skilldoctor
from skilldoctor.bench.saved_results import measured_depth
from skilldoctor.config import Settings
from skilldoctor.jobs.benching import open_bench_target
from skilldoctor.repair import split
from skilldoctor.skill.load import load
from skilldoctor.store.journal import Journal
from skilldoctor.store.key_value import KeyValueStore
from tests.support import CASES
from tests.systems import WINDOWS

# Losing one of these costs only time or calls, so a release may drop it. Any other needs a sample from freeze.py.
CACHES = {"trials/1", "bench-work/1", "bench-rulings/1", "cards/1", "github/1", "claude-code-models/1"}
FOLDERS = ("backups", "drafts")
SKILL = Path("skills/chaser")
RELEASES = sorted((CASES / "stored").glob("[0-9]*"))
JSON = ("--format", "json")
same_hash = pytest.mark.skipif(WINDOWS, reason="the samples are from Linux, and a skill has another hash on Windows")


def stores():
    package, found = Path(skilldoctor.__file__).parent, {}
    for file in package.rglob("*.py"):
        made = len(re.findall(r"(?<!class )\b(?:KeyValueStore|Journal)\(", file.read_text(encoding="utf-8")))
        if made:
            module = importlib.import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))
            own = {each.name: each for each in vars(module).values() if isinstance(each, KeyValueStore | Journal)}
            assert len(own) >= made, f"{file} has a store that is no constant of the module"
            found |= own
    return found


def rows_of(release):
    return [json.loads(row) for row in (release / "rows.jsonl").read_bytes().splitlines()]


def key_of(parts):
    """How a place became a key is part of the format, so this does not call the code that does it now."""
    if isinstance(parts, str):
        return parts
    return hashlib.sha256(b"\0".join(map(os.fsencode, (os.path.realpath(parts[0]), *parts[1:])))).hexdigest()


def move_changes(folder, move):
    """Rewrite the paths in the manifests of changes, which are absolute, and relative in a sample."""

    def moved(path):
        return base64.b64encode(os.fsencode(move(os.fsdecode(base64.b64decode(path))))).decode()

    for file in folder.glob("*/manifest.json"):
        manifest = json.loads(file.read_bytes())
        manifest["skills"] = [moved(path) for path in manifest["skills"]]
        manifest["files"] = [each | {"path": moved(each["path"])} for each in manifest["files"]]
        file.write_text(json.dumps(manifest) + "\n", encoding="utf-8")


def holds(now, then):
    """A later release may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    """The current folder and the state folder, as that release left them."""
    here, state = shutil.copytree(request.param, Path.cwd(), dirs_exist_ok=True), Path(os.environ["SKILLDOCTOR_HOME"])
    for kind in (kind for kind in FOLDERS if (here / kind).exists()):
        shutil.copytree(here / kind, state / kind / "v1" / f"chaser-{key_of([SKILL / 'SKILL.md'])[:12]}")
    if (here / "changes").exists():
        move_changes(shutil.copytree(here / "changes", state / "changes" / "v1"), os.path.realpath)
    with contextlib.closing(sqlite3.connect(state / "skilldoctor.db")) as db, db:
        db.executescript((here / "tables.sql").read_text(encoding="utf-8"))
        for table, name, key, order, value in rows_of(here):
            rest = (json.dumps(value).encode(), order)
            row = (name, key_of(key), *(rest if table == "shelves" else rest[::-1]))
            db.execute(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", row)
    return here


def test_every_store_has_a_sample_or_is_a_cache_and_is_documented():
    sampled = {row[1] for release in RELEASES for row in rows_of(release)}
    assert set(stores()) == sampled | CACHES
    assert {name for name, store in stores().items() if getattr(store, "is_cache", False)} == CACHES
    manual = (CASES.parents[1] / "docs" / "storage.md").read_text(encoding="utf-8")
    assert [name for name in sampled | CACHES if f"`{name}`" not in manual] == []


def test_every_row_is_read_whole(release):
    known = stores()
    for table, name, key, order, value in rows_of(release):
        read = known[name].get(key_of(key)) if table == "shelves" else known[name].read(key_of(key))[order - 1]
        assert read is not None, name
        assert holds(json.loads(msgspec.json.encode(read, enc_hook=os.fspath)), value), name


def test_the_history_goes_on(release, cli):
    past = cli("history", SKILL, *JSON).json
    assert [seen["rule"] for seen in past["versions"][1]["went"]] == ["broken-link"]
    assert [event["action"] for event in past["events"]] == ["accepted"]
    assert cli("history", SKILL.parent, *JSON).json["states"][1]["changed"][0]["path"] == "chaser"


@same_hash
def test_measurements_are_still_of_this_skill(release, cli):
    report = cli("check", SKILL, "--rubric", "ours.yaml", "--format", "markdown").out
    kinds = dict(re.findall(r"(?m)^\*\*(.+)\*\* · \*\*(.+)\*\* · ", report))
    assert kinds == {"Trigger rates": "Measured", "With the skill and without": "Measured", "Review": "Model-judged"}
    assert measured_depth(load(SKILL)).safety == 0.75


def test_held_out_prompts_stay_held_out(release):
    [kept] = [row[4] for row in rows_of(release) if row[1] == "splits/1"]
    target = open_bench_target(SKILL, None, Settings())
    assert split.split_for(target.skill, target.spec.prompts).held_out
    assert split._SPLITS.everything() == {key_of([SKILL]): kept}


def test_a_proposal_keeps_its_evidence_and_an_accept_can_be_undone(release, cli):
    assert cli("diff", SKILL, *JSON).json["held_out"]
    assert [cli(command, SKILL).code for command in ("reject", "undo")] == [0, 0]
    assert (SKILL / "SKILL.md").read_bytes() == next(Path("backups").glob("*.before.md")).read_bytes()


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name, indirect=True)
def test_a_draft_and_a_rejection_are_remembered(release, cli):
    assert cli("prompts", SKILL, *JSON).json["trigger"]["positive"] == ["Acme has not paid"]
    assert "Too curt." in cli("fix", SKILL, "--export-prompt").out


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name, indirect=True)
def test_a_fix_can_be_undone(release, cli):
    assert cli("undo", "pantry/jam").code == 0
    assert Path("pantry/jam/SKILL.md").read_text(encoding="utf-8").startswith("\ufeff---")


@same_hash
def test_a_round_is_shown_and_graded_again(release, cli):
    saved = cli("bench", "--report", "round", *JSON).json
    graded = cli("bench", SKILL, "--grade", "round", "--backend", "local", *JSON).json
    assert (saved["lift"]["value"], saved["cases"][0]["flip"]) == (1, "gained")
    assert all(graded[key] == saved[key] for key in ("hash", "cases", "with_skill", "baseline", "notes"))


@same_hash
def test_a_certificate_verifies(release, cli):
    ran = cli("review", SKILL, "--verify", "certificate.json")
    assert (ran.code, ran.out[:12]) == (0, "Verified: 75")


def test_a_board_knows_its_entry_its_rubric_and_a_reworded_copy(release, cli):
    flags = ("--db", "board.json", "--rubric", "ours.yaml", *JSON)
    [entry] = cli("board", "list", *flags).json["skills"]
    assert (entry["name"], entry["author"], entry["score"]) == ("chaser", "ada", 100)
    assert cli("board", "add", SKILL, *flags).json["skills"][0]["status"] == "unchanged"
    copy = shutil.copytree(SKILL, Path("nudger")) / "SKILL.md"
    copy.write_bytes(copy.read_bytes().replace(b"chaser", b"nudger").replace(b"Count the", b"**Count** the"))
    assert cli("board", "duplicate", copy, *flags).code == 3
