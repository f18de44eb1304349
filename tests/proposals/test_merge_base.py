"""Accepting a proposal when there is no record of what its exact bytes were made from."""

import os
import shutil
import subprocess

import pytest

from skilldoctor.proposals import accepting, staging
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.skill.load import load
from tests.proposals.test_staging import NEW, OLD, edit, propose
from tests.sources.helpers import git
from tests.support import tree, write_skill

BODY = (
    "# Bread\n\nWeigh the flour first.\n\nWrite each ingredient as a share of it.\n\nMultiply out and round to grams.\n"
)
LATER = "Never scale the baking time with the dough."
PROPOSAL = "SKILL.md.proposed"


@pytest.fixture
def folder(tmp_path):
    return write_skill(tmp_path / "repo", "bread", OLD, body=BODY)


@pytest.fixture
def repo(folder):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git(folder.parent, "init", "--initial-branch=main")
    commit(folder)
    return folder.parent


@pytest.fixture
def forget(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("SKILLDOCTOR_HOME", str(tmp_path / "other-state"))


@pytest.fixture
def clone(repo, tmp_path, forget):
    def make(*options):
        forget()
        git(tmp_path, "clone", *options, repo.as_uri(), "clone")
        return next((tmp_path / "clone").rglob("SKILL.md")).parent

    return make


def commit(folder, what="."):
    git(folder, "add", "--all", what)
    git(folder, "commit", "--message=Change")


def add_line(folder, line=LATER):
    edit(folder / "SKILL.md", "first.\n", f"first.\n{line}\n")


def write_by_hand(folder, *changes):
    shutil.copy(folder / "SKILL.md", folder / PROPOSAL)
    for old, new in changes:
        edit(folder / PROPOSAL, old, new)
    return (folder / PROPOSAL).read_bytes()


def accepted(cli, folder):
    """The new file, and the lines that were listed as dropped."""
    result = cli("accept", folder, "--format", "json")
    assert result.code == 0, result.err
    return (folder / "SKILL.md").read_bytes(), [row["text"] for row in result.json["dropped"]]


def assert_merges(cli, folder):
    before = (folder / "SKILL.md").read_bytes()
    assert LATER.encode() in before
    assert accepted(cli, folder) == (before.replace(OLD.encode(), NEW.encode()), [])
    assert (cli("undo", folder).code, tree(folder)) == (0, {"SKILL.md": before})


STEPS = {
    "stage": propose,
    "edit": add_line,
    "edit-more": lambda folder: edit(folder / "SKILL.md", "# Bread", "# Loaves of bread"),
    "commit": commit,
    "commit-skill": lambda folder: commit(folder, "SKILL.md"),
    "commit-proposal": lambda folder: commit(folder, PROPOSAL),
    "reject": lambda folder: staging.reject(load(folder)),
}


@pytest.mark.parametrize(
    "history",
    [
        "stage commit edit commit",
        "stage commit edit",
        "stage edit commit",
        "stage edit",
        "stage edit commit-skill edit-more commit-skill",
        "stage edit commit-skill edit-more commit-skill commit",
        "edit-more commit stage commit edit commit",
        "edit-more stage commit-proposal edit commit",
        "stage commit reject commit edit-more commit stage commit edit commit",
    ],
)
def test_git_gives_the_base(history, folder, repo, forget, cli):
    for step in history.split():
        STEPS[step](folder)
    forget()
    assert_merges(cli, folder)


@pytest.mark.parametrize("options", [(), ("--config=core.autocrlf=true",), ("--depth=2",)])
@pytest.mark.parametrize("renamed", [False, True])
def test_a_clone_keeps_the_later_edit(options, renamed, folder, repo, clone, cli):
    propose(folder)
    commit(folder)
    add_line(folder)
    if renamed:
        folder.rename(repo / "loaves [é]")
    commit(repo)
    assert_merges(cli, clone(*options))


def test_a_committed_change_to_the_body_is_merged_too(folder, repo, clone, cli):
    write_by_hand(folder, ("Multiply out and round to grams.\n", ""))
    commit(folder)
    add_line(folder)
    commit(folder)
    expected = load(folder).main.data.replace(b"Multiply out and round to grams.\n", b"")
    assert accepted(cli, clone()) == (expected, ["Multiply out and round to grams."])


def test_a_description_edited_after_the_commit_is_not_overwritten_in_a_clone(folder, repo, clone, cli):
    propose(folder)
    commit(folder)
    edit(folder / "SKILL.md", OLD, "My own words")
    commit(folder)
    refused = cli("accept", clone())
    assert (refused.code, "edited the description" in refused.err) == (2, True)


@pytest.mark.parametrize("lacking", ["history", "git"])
def test_with_no_base_the_lines_that_go_are_listed(lacking, folder, repo, clone, cli, monkeypatch, tmp_path):
    proposed = propose(folder).read_bytes()
    commit(folder)
    add_line(folder)
    commit(folder)
    copy = clone("--depth=1") if lacking == "history" else clone()
    if lacking == "git":
        monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    assert LATER in accepting.preview(load(copy), staging.pending(load(copy))).caveat
    assert f"9  {LATER}" in cli("diff", copy).err
    assert cli("diff", copy, "--format", "json").json["dropped"] == [
        {"line": 3, "text": f"description: {OLD}"},
        {"line": 9, "text": LATER},
    ]
    result = cli("accept", copy)
    assert (result.code, LATER in result.out, tree(copy)) == (0, True, {"SKILL.md": proposed})


def test_the_repositorys_settings_run_no_program(folder, repo, forget, cli, tmp_path):
    propose(folder)
    commit(folder)
    add_line(folder)
    commit(folder)
    (repo / ".gitattributes").write_text("* diff=x filter=x\n", encoding="utf-8")
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.smudge"):
        git(repo, "config", key, f"touch {tmp_path / 'ran'}")
    forget()
    assert_merges(cli, folder)
    assert not (tmp_path / "ran").exists()


def test_git_is_not_asked_while_there_is_a_record_nor_twice(folder, repo, forget, monkeypatch):
    propose(folder)
    commit(folder)
    add_line(folder)
    with monkeypatch.context() as patch:
        patch.delattr(subprocess, "run")
        base = staging.pending(load(folder)).base
    forget()
    assert staging.pending(load(folder)).base == base
    monkeypatch.delattr(subprocess, "run")
    assert staging.pending(load(folder)).base == base


@pytest.mark.parametrize("word", [("more of them", "more of these"), ("round to", "round down to")])
@pytest.mark.parametrize("older", ["SKILL.md", PROPOSAL])
def test_a_moved_folder_with_a_changed_proposal_keeps_the_later_edit(word, older, folder, cli):
    propose(folder)
    add_line(folder)
    moved = folder.rename(folder.with_name("moved"))
    edit(moved / PROPOSAL, *word)
    os.utime(moved / older, (0, 0))
    expected = (moved / PROPOSAL).read_bytes().replace(b"first.\n", f"first.\n{LATER}\n".encode())
    assert accepted(cli, moved)[0] == expected


OWN_CHANGES = {
    "a new description": [(OLD, "My own words")],
    "a later line reworded": [("Never scale", "Do not scale")],
    "one later line of two removed": [(OLD, "My own words"), (f"{LATER}\n", "")],
    "every later line removed": [("Sift it well.\n", ""), (f"{LATER}\n", "")],
}


@pytest.mark.parametrize("change", OWN_CHANGES)
@pytest.mark.parametrize("past", ["stage", "commit-skill", "stage reject", "stage commit"])
def test_an_earlier_proposal_or_commit_is_not_taken_for_the_base(change, past, folder, repo, cli):
    edit(folder / "SKILL.md", "# Bread", "# Dough")
    for step in past.split():
        STEPS[step](folder)
    (folder / PROPOSAL).unlink(missing_ok=True)
    add_line(folder)
    edit(folder / "SKILL.md", "grams.\n", "grams.\nSift it well.\n")
    commit(folder)
    own = write_by_hand(folder, *OWN_CHANGES[change])
    assert accepted(cli, folder)[0] == own


def test_a_proposal_that_was_applied_by_hand_leaves_no_base_behind(folder, cli):
    propose(folder).replace(folder / "SKILL.md")
    own = write_by_hand(folder, (NEW, "My own words"))
    assert accepted(cli, folder) == (own, [f"description: {NEW}"])


def test_a_text_written_afresh_is_accepted_as_it_is(folder, cli):
    propose(folder)
    add_line(folder)
    own = b"---\nname: bread\ndescription: Another text\n---\n\nStart from a recipe, ask how many loaves, and go.\n"
    (folder / PROPOSAL).write_bytes(own)
    os.utime(folder / PROPOSAL, (0, 0))
    data, dropped = accepted(cli, folder)
    assert (data, LATER in dropped) == (own, True)


def test_the_base_of_another_skill_is_not_taken(folder, cli):
    propose(write_skill(folder.parent, "rolls", OLD, body=BODY))
    add_line(folder)
    own = write_by_hand(folder, (f"{LATER}\n", ""))
    assert accepted(cli, folder) == (own, [LATER])


def test_measuring_a_proposal_does_not_hide_the_lines_that_go(folder, cli):
    write_by_hand(folder, (OLD, NEW))
    add_line(folder)
    staging.attach(load(folder), staging.pending(load(folder)), RepairOutcome("unproven", "Probably better."))
    assert cli("diff", folder, "--format", "json").json["verdict"] == "unproven"
    assert LATER in accepted(cli, folder)[1]


def test_a_listed_line_shows_no_secret_and_a_moved_line_is_not_listed(folder, cli):
    secret = "ghp_" + "x7Kq2Lm9Zr4Tb8Vc1Nd6Hs3Jw5Fy0PaEuGi2"
    write_by_hand(folder, ("Weigh the flour first.\n", ""), ("grams.\n", "grams.\nWeigh the flour first.\n"))
    add_line(folder, f"Use {secret}")
    [line] = accepted(cli, folder)[1]
    assert (line[:4], secret in line) == ("Use ", False)
