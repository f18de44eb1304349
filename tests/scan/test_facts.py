"""Dates from git."""

import os
import shutil
import subprocess
from datetime import date

import pytest

from skilldoctor.scan.checking import last_commit
from skilldoctor.skill.load import load
from tests.support import write_skill

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *args, day="2024-01-01"):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    environment = os.environ | {"GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}
    subprocess.run(["git", *who, *args], cwd=folder, env=environment, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "repository")
    for name, day in (("old", "2024-03-01"), ("[new]", "2025-05-05")):
        write_skill(tmp_path / "repository", name, "Does a thing.")
        git(tmp_path / "repository", "add", ".")
        git(tmp_path / "repository", "commit", "-m", name, day=day)
    return tmp_path / "repository"


def test_each_skill_has_the_date_of_its_own_last_commit(repository, tmp_path):
    assert last_commit(load(repository / "old")) == date(2024, 3, 1)
    assert last_commit(load(write_skill(repository, "untracked", "Does a thing."))) is None
    git(repository, "pack-refs", "--all")
    git(repository, "worktree", "add", tmp_path / "tree")
    assert last_commit(load(tmp_path / "tree" / "[new]")) == date(2025, 5, 5)
    assert last_commit(load(write_skill(tmp_path, "repository", "Does a thing."))) == date(2025, 5, 5)


def test_a_shallow_clone_does_not_make_an_old_skill_look_fresh(repository, tmp_path):
    git(tmp_path, "clone", "--depth=1", repository.as_uri(), "shallow")
    assert last_commit(load(tmp_path / "shallow" / "old")) is None


def test_the_repositorys_own_settings_are_never_read(repository):
    (repository / ".git" / "config").write_text("[git stops at a line like this", encoding="utf-8")
    assert last_commit(load(repository / "old")) == date(2024, 3, 1)


def test_without_git_the_date_is_unknown(repository, monkeypatch):
    monkeypatch.setenv("PATH", str(repository))
    assert last_commit(load(repository / "old")) is None
