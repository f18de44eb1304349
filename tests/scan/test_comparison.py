import json
import shutil
import subprocess

import pytest

from skilldoctor.sources.demo import copy_samples
from tests.library import CURED, TEXTS, thieving_agent, write_library
from tests.support import tree, write_skill

JSON = ("--format", "json")


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ("-c", "user.name=A", "-c", "user.email=a@example.com")
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def committed(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    return folder


@pytest.fixture
def skills(tmp_path):
    return committed(copy_samples(tmp_path / "repo" / "skills").parent) / "skills"


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_old_faults_pass_and_only_a_new_one_fails(cli, skills, tmp_path):
    assert (cli("check", skills).code, cli("check", skills, "--base", "main").code) == (1, 0)
    edit(skills / "laptop-setup" / "SKILL.md", "\n# ", "\nAn opening line moves the rest.\n\n# ")
    git(skills, "mv", "invoice-chaser", "../invoice-chaser")
    assert cli("check", skills.parent, "--base", "main", "--fail-on", "note").code == 0

    edit(skills / "alt-text" / "SKILL.md", "\n# ", "\nRead [the <b>guide](references/gone.md).\n\n# ")
    before, summary = tree(skills.parent), tmp_path / "summary.md"
    ran = cli("check", skills, "--base", "main", "--fail-on", "warning", "--summary", summary, *JSON)
    assert (ran.code, tree(skills.parent)) == (1, before)
    assert [each["rule"] for skill in ran.json["skills"] for each in skill["findings"]] == ["broken-link"]
    assert "### alt-text: changed" in summary.read_text(encoding="utf-8")
    assert len(cli("history", skills / "alt-text", *JSON).json["versions"]) == 2


@pytest.mark.parametrize("command", ["check", "eval"])
def test_a_gutted_description_fails_and_a_longer_one_does_not(cli, skills, command):
    file = skills / "release-writer" / "SKILL.md"
    edit(file, "or press releases.", "or press releases. It explains each step.")
    assert cli(command, skills, "--base", "HEAD").code == 0
    write_skill(skills, "release-writer", "Writes customer-facing texts from")
    ran = cli(command, skills, "--base", "HEAD", *(["--fail-on", "never"] * (command == "check")))
    assert (ran.code, "release-writer: its estimated recall went from 100%" in ran.out, ran.err) == (1, True, "")
    assert "▼ no longer fires" in ran.out


def test_what_the_base_branch_did_since_is_not_held_against_this_one(cli, skills):
    git(skills, "branch", "topic")
    git(skills, "rm", "-qr", "laptop-setup")
    git(skills, "commit", "-qm", "Drop a bad skill")
    git(skills, "switch", "-q", "topic")
    assert "nothing has changed in 7 skills" in cli("check", skills, "--base", "main").out


def test_a_new_skill_that_takes_a_neighbours_prompts_fails(cli, tmp_path):
    skills = copy_samples(tmp_path / "skills")
    (skills / "sql-tuner").rename(tmp_path / "later")
    edit(skills / "sheet-builder" / "SKILL.md", "or a graph.", "or a graph, and for a spreadsheet or a table.")
    committed(skills)
    new = write_skill(
        skills,
        "pivots",
        "Makes pivot tables and charts in a spreadsheet from CSV files. Use to add charts to a spreadsheet.",
    )
    ran = cli("eval", new, "--base", "main", *JSON)
    [victim] = ran.json["base"]["triggers"]
    assert (ran.code, victim["name"], victim["flipped"][0]["taken_by"]) == (1, "sheet-builder", "pivots")
    for command in ("check", "eval"):
        ran = cli(command, skills / "sheet-builder", "--base", "main", "--format", "markdown")
        assert (ran.code, "pivots is new" in ran.out, "**Worse:** sheet-builder" in ran.out) == (1, True, True)
    assert cli("check", skills / "alt-text", "--base", "main").code == 0
    assert cli("eval", new, "--format", "markdown").code == 2


def test_a_renamed_skill_is_called_renamed(cli, skills):
    git(skills, "mv", "alt-text", "captions")
    edit(skills / "captions" / "SKILL.md", "\n# ", "\nAnother opening.\n\n# ")
    ran = cli("check", skills, "--base", "main")
    told = ("1 renamed", "renamed from alt-text", "New ", "Worse: this change brings 1 error.")
    assert ([words for words in told if words not in ran.out], ran.err) == ([], "")


def test_a_model_runs_only_what_the_change_can_affect(cli, serve, tmp_path):
    server, skills = serve(thieving_agent), write_library(tmp_path / "skills")
    write_skill(skills, "cakes", CURED)
    committed(skills)
    write_skill(skills, "cakes", CURED, body="Another body.\n")
    command = ("eval", skills, "--base", "main", "--tools", "skill", "--runs", 1, *JSON)
    assert (cli(*command).code, server.requests) == (0, [])
    write_skill(skills, "cakes", TEXTS["cakes"])
    ran = cli(*command, "--yes")
    assert (ran.code, "bread: it fires for fewer of its prompts, and cakes takes them" in ran.err) == (1, True)
    sent = [request.prompt for request in server.requests]
    assert (sent.count("need tides 0"), sent.count("near tides 0")) == (1, 0)


@pytest.mark.parametrize("command", ["check", "eval"])
def test_a_base_that_cannot_be_read_names_its_cause(cli, skills, tmp_path, command):
    git(skills, "commit", "--allow-empty", "-qm", "More")
    git(tmp_path, "clone", "-q", "--depth=1", skills.parent.as_uri(), "shallow")
    for folder, ref, cause in (
        (skills, "--nowhere", "no revision named --nowhere"),
        (tmp_path / "shallow", "HEAD~1", "shallow clone"),
        (write_library(tmp_path / "plain"), "main", "in no git repository"),
    ):
        ran = cli(command, folder, f"--base={ref}")
        assert (ran.code, cause in ran.err) == (2, True), ran.err


def test_history_shows_rewordings_and_rates(cli, tmp_path):
    skill = write_library(tmp_path) / "cakes"
    cli("check", skill)
    write_skill(tmp_path, "cakes", CURED)
    cli("eval", skill)
    text = cli("history", skill).out
    assert f"- {TEXTS['cakes']}" in text and f"+ {CURED}" in text and "Estimated: recall" in text
    assert len(json.loads(cli("history", skill, *JSON).out)["rates"]) == 1
