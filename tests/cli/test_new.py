import json
from pathlib import Path

import pytest

from tests.support import tree


def test_a_new_skill_loads_and_has_the_authors_requests(cli):
    asked = ["what shipped: since v2 #1?", "写发布说明"]
    ran = cli(
        "new",
        "skills/notes",
        "--does",
        'writes "release" notes: briefly',
        "--when",
        "Use when a tag is cut",
        *(part for text in asked for part in ("--prompt", text)),
    )
    assert (ran.code, cli("check", "skills/notes").code) == (0, 0)
    shown = json.loads(cli("why", "skills/notes", "--format", "json").out)["shown"]
    assert shown == 'Writes "release" notes: briefly. Use when a tag is cut.'
    evaluated = json.loads(cli("eval", "skills/notes", "--backend", "local", "--format", "json").out)
    assert [row["prompt"] for row in evaluated["prompts"]] == asked


@pytest.mark.parametrize("name", ["release-notes", "2024", "yes", "2024-13-45"])
def test_a_name_alone_gives_a_skill_with_no_error(name, cli):
    assert (cli("new", name).code, cli("check", name).code) == (0, 0)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["taken"], "exists already"),
        (["My Notes"], "such as my-notes"),
        (["long", "--does", "x" * 1100], "at most 1024"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(args, cause, cli):
    cli("new", "taken")
    before = tree(Path())
    ran = cli("new", *args)
    assert (ran.code, cause in ran.err, tree(Path())) == (2, True, before)
