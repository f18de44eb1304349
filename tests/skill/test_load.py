import os

import pytest

from skilldoctor.skill.discovery import find_skills
from skilldoctor.skill.load import MAX_FILE_BYTES, load
from skilldoctor.util.errors import UserError
from tests.support import write_skill
from tests.systems import needs_pipes


@pytest.fixture
def folder(tmp_path):
    return write_skill(tmp_path, "bread", "Scales bread recipes.")


def test_the_hash_follows_every_file_but_not_an_editors_litter(folder):
    first = load(folder).hash
    for name in (".SKILL.md.swp", "SKILL.md~", "SKILL.md.proposed", ".DS_Store"):
        (folder / name).write_bytes(b"x")
    assert load(folder).hash == first
    (folder / "notes.md").write_bytes(b"x")
    assert load(folder).hash != first


@needs_pipes
def test_what_cannot_be_read_safely_is_named_and_not_read(folder, tmp_path):
    (tmp_path / "secret").write_bytes(b"outside")
    (folder / "leak").symlink_to(tmp_path / "secret")
    (folder / "loop").symlink_to(folder / "loop")
    os.mkfifo(folder / "pipe")
    (folder / "huge").write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    others = load(folder).others
    assert [file.path for file in others if file.problem and not file.data] == ["huge", "leak", "loop", "pipe"]


def test_a_skill_file_that_links_to_some_other_file_is_refused(folder, tmp_path):
    (tmp_path / "secret").write_bytes(b"outside")
    (folder / "SKILL.md").unlink()
    (folder / "SKILL.md").symlink_to(tmp_path / "secret")
    with pytest.raises(UserError, match="leads outside"):
        load(folder)


def test_discovery_skips_dependencies_loops_and_a_skills_own_subfolders(folder, tmp_path):
    deep = write_skill(tmp_path / "a" / "b", "tides", "Plans tides.")
    write_skill(tmp_path / "node_modules", "vendored", "Not ours.")
    write_skill(folder, "child", "Part of bread.")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert find_skills(tmp_path) == [deep, folder]
