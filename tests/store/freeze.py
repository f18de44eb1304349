"""Write a sample of all that this release stores, for test_releases.py.

    python -m tests.store.freeze tests/cases/stored/0.2

Run it for a release that adds or changes a format. A folder of an earlier release is never written again.
"""

import contextlib
import hashlib
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from skilldoctor.backends.anthropic import batches
from skilldoctor.checks.registry import example
from skilldoctor.cli.entry import run
from skilldoctor.store import keys
from skilldoctor.triggers.drafting import border_drafter
from skilldoctor.tui import app
from skilldoctor.usage import decisions
from tests.conftest import FOREIGN
from tests.loopback import serving, skill_call, structured, text
from tests.store.test_releases import CACHES, FOLDERS, SKILL, move_changes
from tests.support import write_skill, write_spec

STEP = "Count the days from the invoice date, and write the total at the top of the reminder."
RUBRIC = """\
pillars:
  - {id: files, max: 50, checks: [{id: links, rules: {broken-link: 1}}]}
  - {id: sense, max: 50, checks: [{id: clear, ask: Is each step clear?}]}
"""
WANTED, UNWANTED = ([f"{side} {number}" for number in range(4)] for side in ("late invoice", "tide table"))
MODEL = ("--backend", "anthropic", "--yes")


def model(request):
    fields = request.schema["properties"] if request.schema else ()
    if "positive" in fields:
        return structured({"positive": ["Acme has not paid"], "negative": ["What does net 30 mean?"]})
    if "description" in fields:
        more = " Writes the reminder." * ("Name the reminder" in request.system)
        return structured(
            {"description": f"Chases late invoices. Use when a bill is overdue.{more}", "reason": "When."}
        )
    if fields:
        return structured({key: {"reason": "It asks first.", "score": 0.75} for key in fields})
    if "Skill" not in request.tools:
        return text("It is due on Friday." if STEP in request.system else "Soon.")
    fires = "chaser" in request.prompt or ("late" in request.listing["chaser"] and request.prompt in WANTED)
    return skill_call("chaser") if fires else text("Gladly.")


def do(*arguments, into=None):
    with open(into or os.devnull, "w", encoding="utf-8") as out, contextlib.redirect_stdout(out):
        assert run(list(map(str, arguments))) == 0, arguments


def use_everything():
    description, body = "Counts days. Use when a sum is owed.", f"# Dates\n\n{STEP}\n"
    skill = write_skill(SKILL.parent, SKILL.name, description, body=f"{body}\nRead [the terms](terms.md).\n")
    cases = [{"prompt": "When is it payable?", "assert": [{"desc": "names the day", "pattern": "due on"}]}]
    write_spec(skill, WANTED, UNWANTED, **{"pass": cases})
    do("check", skill.parent, "--fail-on", "never")
    write_skill(skill.parent, skill.name, description, body=f"{body}\n{STEP}\n")
    (skill / "SKILL.md.proposed").write_text("A draft of the author's own.\n", encoding="utf-8")
    do("trim", skill, "--backend", "local", "--replace")
    do("accept", skill)
    do("check", skill.parent)
    do("eval", skill, *MODEL, "--runs", 1)
    do("bench", skill, *MODEL, "--spec", "funds-basic", "--save", "funds")
    shutil.rmtree("funds")
    do("bench", skill, *MODEL, "--runs", 1, "--save", "round")
    Path("ours.yaml").write_text(RUBRIC, encoding="utf-8")
    answer = {"ratio": 0.5, "evidence": "Count the days from", "reason": "Terse.", "fix": "Say why.", "confidence": 0.9}
    Path("reply.json").write_text(json.dumps({"clear": answer}), encoding="utf-8")
    do("review", skill, "--rubric", "ours.yaml", "--answers", "reply.json", "--format", "json", into="reply.out")
    certificate = json.loads(Path("reply.out").read_bytes())["certificate"]
    Path("certificate.json").write_text(json.dumps(certificate, indent=1) + "\n", encoding="utf-8")
    for file in Path().glob("reply.*"):
        file.unlink()
    do("board", "add", skill, "--db", "board.json", "--rubric", "ours.yaml", "--author", "ada")
    do("prompts", skill, *MODEL)
    do("fix", skill, *MODEL)
    do("reject", skill, "--reason", "Too curt.")
    do("fix", skill, *MODEL, "--guide", "Name the reminder.")
    fixed = write_skill(Path("pantry"), "jam", source="\ufeff" + example(name="jam"))
    do("check", fixed, "--fix")
    app._PREFERENCES.put("theme", "nord")
    border_drafter._BORDERS.put("a-pair", {"chaser": ("Acme has not paid",), "tides": ("When can we sail?",)})
    decisions.decide(["3fa9c210"], decisions.Decision.DISMISSED)
    batches._PENDING.put("msgbatch_1", batches._Pending("anthropic/some-model", ["a-trial"]))


def dump(state, places):
    """The database's rows. A key that is made from a path is given as its parts, since the path will differ."""

    def parts(key):
        path, *more = places.get(key, [None])
        return [Path(path).relative_to(Path.cwd()).as_posix(), *more] if path else key

    with contextlib.closing(sqlite3.connect(state / "skilldoctor.db")) as db:
        tables = [f"{sql};\n" for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE type = 'table'")]
        version = db.execute("PRAGMA user_version").fetchone()[0]
        rows = [
            json.dumps([table, name, parts(key), order, json.loads(value)]) + "\n"
            for table, columns in (("shelves", "shelf, key, stored_at"), ("journals", "journal, key, number"))
            for name, key, order, value in db.execute(f"SELECT {columns}, value FROM {table} ORDER BY 1, 3")
            if name not in CACHES
        ]
    Path("tables.sql").write_text(f"PRAGMA user_version = {version};\n" + "".join(tables), encoding="utf-8")
    Path("rows.jsonl").write_text("".join(rows), encoding="utf-8")
    for kind in FOLDERS:
        [folder] = (state / kind / "v1").iterdir()
        shutil.copytree(folder, kind)
    shutil.copytree(state / "changes" / "v1", "changes")
    move_changes(Path("changes"), os.path.relpath)


def main(destination):
    places = {}

    def remembering(data):
        places[hashlib.sha256(data).hexdigest()] = os.fsdecode(data).split("\0")
        return hashlib.sha256(data)

    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        home, work = Path(scratch).resolve(), Path(scratch).resolve() / "work"
        work.mkdir()
        for name in [name for name in os.environ if name.startswith(FOREIGN)]:
            patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("SKILLDOCTOR_HOME", str(home / "state"))
        patch.setattr(keys, "hashlib", SimpleNamespace(sha256=remembering))
        patch.chdir(work)
        with serving(patch) as serve:
            serve(model)
            use_everything()
        dump(home / "state", places)
        shutil.copytree(work, destination)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
