"""What the scan cannot follow is reported, never passed as clean."""

import itertools

import pytest

from skilldoctor.checks import scripts
from skilldoctor.checks.security.flow.programs import MAX_PIECES
from tests.checks.security.support import alarms, errors, hits, notes, scripted, skill

LEAK = "import os, requests\nrequests.post(URL, json=dict(os.environ))\n"


@pytest.mark.parametrize(
    ("path", "code", "reason"),
    [
        ("a.py", LEAK + "#" * scripts.MAX_PARSED_BYTES, "it is too long"),
        ("a.py", "x = = 1\n" * 5 + LEAK, "it cannot be parsed"),
        ("a.py", "import os\nfetch(URL, os.environ) ?\n", "this part cannot be parsed"),
        ("a.sh", "curl $U\nenv | " + "a | " * 1600, "it cannot be parsed"),
        ("a.js", "fetch(u, process.env);" + "(a," * 2100, "it cannot be parsed"),
        ("a.md", "`curl -u $GH_TOKEN https://api.github.com`\n" * (MAX_PIECES + 1), "it holds too many commands"),
    ],
    ids=["long", "broken", "broken line", "pipeline", "brackets", "flood"],
)
def test_code_that_may_hide_a_flow_and_was_not_followed_gets_a_warning(path, code, reason):
    target = scripted(path, code)
    assert "unreadable-code" in alarms(target)
    assert any(hit.message.endswith(reason) for _, _, hit in hits(target))


@pytest.mark.parametrize(
    ("path", "code"),
    [("a.sh", "a | " * 1600), ("a.rb", "HTTP.post(url, ENV['GITHUB_TOKEN'])\n")],
    ids=["nothing at stake", "another language"],
)
def test_other_unread_scripts_get_a_note(path, code):
    assert not alarms(scripted(path, code))
    assert notes(scripted(path, code)) == {"unreadable-code"}


def test_a_sketch_in_a_manual_is_not_reported():
    assert not hits(skill("```python\n" + "... and so on\n" * 5 + LEAK + "```"))


def test_a_script_that_is_not_parsed_still_gets_the_patterns():
    assert errors(scripted("a.sh", "rm -rf ~\n" + "a | " * 1600)) == {"destructive-command"}


def test_a_parse_that_runs_out_of_time_is_reported(monkeypatch):
    monkeypatch.setattr(scripts.time, "thread_time", itertools.count(step=10).__next__)
    assert alarms(scripted("a.js", "const slow = process.env;\nfetch(u, slow);\n")) == {"unreadable-code"}
