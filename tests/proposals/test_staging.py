import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.checks.editing import with_description
from skilldoctor.proposals import accepting, backups
from skilldoctor.proposals.merge import carry_over
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.proposals.staging import require_pending, stage
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import state_folder
from tests.support import tree, write_skill

OLD, NEW = "Old words here", "New words, and more of them"


@pytest.fixture
def folder(tmp_path):
    folder = write_skill(tmp_path, "bread", OLD, extra="license: MIT\n")
    propose(folder)
    return folder


def propose(folder, description=NEW):
    skill = load(folder)
    return stage(skill, with_description(skill, description).main.data, RepairOutcome("unproven", "Probably better."))


def edit(file, old, new):
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_accept_keeps_the_mode_and_a_backup_and_undo_restores_every_byte(folder, cli):
    file = folder / "SKILL.md"
    file.chmod(0o640)
    mode = file.stat().st_mode
    original, proposed = file.read_bytes(), (folder / "SKILL.md.proposed").read_bytes()
    accepted = cli("accept", folder, "--format", "json").json
    assert tree(folder) == {"SKILL.md": proposed}
    assert file.stat().st_mode == mode
    assert tree(state_folder())[Path(accepted["backup"]).relative_to(state_folder()).as_posix()] == original
    assert cli("undo", folder).code == 0
    assert tree(folder) == {"SKILL.md": original}
    assert "no accepted proposal" in cli("undo", folder).err


def test_undo_goes_back_one_accept_at_a_time(folder, cli):
    cli("accept", folder)
    propose(folder, "A third text")
    cli("accept", folder)
    assert [cli("undo", folder, "--format", "json").json["description"] for _ in range(2)] == [NEW, OLD]


def test_accept_writes_through_a_link_and_says_where(folder, tmp_path, cli):
    real = (folder / "SKILL.md").rename(tmp_path / "kept-elsewhere.md")
    (folder / "SKILL.md").symlink_to(real)
    assert str(real) in cli("accept", folder).out
    assert (folder / "SKILL.md").is_symlink()
    assert NEW.encode() in real.read_bytes()


@pytest.mark.parametrize(
    ("old", "new"), [("Read the request", "Read it twice"), ("MIT", "ISC"), ("\n", "\r\n"), (OLD, f'"{OLD}"')]
)
def test_an_edit_after_staging_survives_accept(old, new, folder, cli):
    edit(folder / "SKILL.md", old, new)
    expected = with_description(load(folder), NEW).main.data
    assert cli("accept", folder, "--format", "json").json["merged"]
    assert tree(folder) == {"SKILL.md": expected}


def test_an_edited_description_is_never_overwritten(folder, cli):
    edit(folder / "SKILL.md", OLD, "My own words")
    before = tree(folder)
    refused = cli("accept", folder)
    assert (refused.code, tree(folder)) == (2, before)
    assert "SKILL.md:3" in refused.err
    assert "edited the description" in cli("diff", folder, "--format", "json").json["conflict"]
    assert cli("accept", folder, "--force").code == cli("undo", folder).code == 0
    assert load(folder).description == "My own words"


def test_undo_keeps_later_edits_and_refuses_to_lose_one(folder, cli):
    cli("accept", folder)
    edit(folder / "SKILL.md", "MIT", "ISC")
    edit(folder / "SKILL.md", NEW, "Mine now")
    assert cli("undo", folder).code == 2
    edit(folder / "SKILL.md", "Mine now", NEW)
    assert cli("undo", folder).code == 0
    assert (load(folder).description, load(folder).frontmatter.text("license")) == (OLD, "ISC")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("other_edit", ["MIT", "ISC"])
def test_undo_on_a_branch_without_the_change_refuses_and_keeps_the_undo(other_edit, newline, folder, cli):
    file = folder / "SKILL.md"
    original = file.read_bytes()
    cli("accept", folder)
    accepted = file.read_bytes()
    file.write_bytes(original.replace(b"MIT", other_edit.encode()).replace(b"\n", newline.encode()))
    before = tree(folder)
    for _ in range(2):
        refused = cli("undo", folder)
        assert (refused.code, refused.out, tree(folder)) == (2, "", before)
        assert "change is not in this file" in refused.err
    file.write_bytes(accepted)
    assert (cli("undo", folder).code, file.read_bytes()) == (0, original)


@pytest.mark.parametrize("branched_before_the_older", [False, True])
def test_an_accept_on_another_branch_does_not_hide_an_older_one(branched_before_the_older, folder, cli):
    file = folder / "SKILL.md"
    original = file.read_bytes()
    cli("accept", folder)
    ours = file.read_bytes()
    file.write_bytes(start := original if branched_before_the_older else ours)
    propose(folder, "A text for the other branch")
    cli("accept", folder)
    theirs = file.read_bytes()
    file.write_bytes(ours.replace(b"MIT", b"ISC"))
    assert "took back an older accept" in cli("undo", folder).out
    assert file.read_bytes() == original.replace(b"MIT", b"ISC")
    file.write_bytes(theirs)
    assert (cli("undo", folder).code, file.read_bytes()) == (0, start)


def test_undo_passes_over_another_branchs_change_to_the_same_line(folder):
    file = folder / "SKILL.md"
    original = file.read_bytes()
    for licence in (b"ISC", b"BSD"):
        file.write_bytes(original)
        accepting.save_edit(load(folder), load(folder).with_source(original.replace(b"MIT", licence)))
    edit(file, "BSD", "ISC")
    assert (accepting.undo(load(folder)).skipped, file.read_bytes()) == (1, original)


def test_an_edit_that_blocks_an_undo_does_not_make_it_take_an_older_accept(folder, cli):
    cli("accept", folder)
    stage(load(folder), load(folder).main.data.replace(b"MIT", b"ISC"), None)
    cli("accept", folder)
    edit(folder / "SKILL.md", "ISC", "BSD")
    assert (cli("undo", folder).code, load(folder).description) == (2, NEW)


def test_an_accept_that_changed_nothing_is_undone_by_itself(folder, cli):
    cli("accept", folder)
    edit(folder / "SKILL.md", "MIT", "ISC")
    (folder / "SKILL.md.proposed").write_bytes(load(folder).main.data)
    cli("accept", folder)
    assert [cli("undo", folder, "--format", "json").json["description"] for _ in range(2)] == [NEW, OLD]


def test_a_change_to_the_body_is_carried_over_to_other_line_endings(folder, cli):
    stage(load(folder), load(folder).main.data.replace(b"Read the request", b"Read it"), None)
    edit(folder / "SKILL.md", "\n", "\r\n")
    original = load(folder).main.data
    assert cli("accept", folder).code == 0
    assert load(folder).main.data == original.replace(b"Read the request", b"Read it")


def test_a_proposal_that_the_author_edited_is_theirs(folder, cli):
    edit(folder / "SKILL.md.proposed", "Read the request", "Their own step")
    theirs = (folder / "SKILL.md.proposed").read_bytes()
    with pytest.raises(UserError, match="you wrote or edited"):
        propose(folder, "Another text")
    assert cli("diff", folder, "--format", "json").json["verdict"] is None
    copy = cli("reject", folder, "--format", "json").json["backup"]
    assert tree(state_folder())[Path(copy).relative_to(state_folder()).as_posix()] == theirs


def test_both_the_authors_edits_survive_when_each_file_was_edited(folder, cli):
    edit(folder / "SKILL.md.proposed", "Read the request", "In the proposal")
    edit(folder / "SKILL.md", "MIT", "ISC")
    cli("accept", folder)
    assert all(words in load(folder).main.text for words in (NEW, "In the proposal", "ISC"))


def test_an_empty_or_linked_proposal_is_refused(folder, tmp_path, cli):
    proposal = folder / "SKILL.md.proposed"
    proposal.write_bytes(b"")
    assert "would erase" in cli("accept", folder).err
    proposal.unlink()
    proposal.symlink_to(tmp_path / "victim")
    with pytest.raises(UserError, match="link"):
        propose(folder)
    assert not (tmp_path / "victim").exists()


def test_a_proposal_that_changed_after_it_was_shown_is_not_accepted(folder):
    with pytest.raises(UserError, match="while you were reading"):
        accepting.accept(load(folder), reviewed=b"what was on the screen")


def test_a_save_in_the_middle_of_an_accept_is_not_overwritten(folder, monkeypatch):
    keep = backups.back_up

    def keep_while_an_editor_saves(*args):
        edit(folder / "SKILL.md", "MIT", "ISC")
        return keep(*args)

    monkeypatch.setattr(backups, "back_up", keep_while_an_editor_saves)
    before = tree(folder)
    with pytest.raises(UserError, match="saved just now"):
        accepting.accept(load(folder))
    assert tree(folder) == before | {"SKILL.md": before["SKILL.md"].replace(b"MIT", b"ISC")}
    with pytest.raises(UserError, match="no accepted proposal"):
        accepting.undo(load(folder))


def test_the_caveat_names_only_what_applies(folder):
    def caveat():
        return accepting.preview(load(folder), require_pending(load(folder))).caveat

    assert caveat() is None
    edit(folder / "SKILL.md", "MIT", "ISC")
    assert caveat() == "SKILL.md has changed since this was staged. Accepting keeps your edits, as shown."
    edit(folder / "SKILL.md.proposed", NEW, "My own proposal")
    assert "has not been measured" in caveat()
    edit(folder / "SKILL.md", OLD, "My own words")
    assert caveat().startswith("The proposal no longer fits")


def test_the_summary_says_when_edits_were_kept_and_a_plain_write_warns_of_nothing(folder, caplog):
    stale = load(folder)
    assert "were kept" not in accepting.accept(stale).summary
    assert "were kept" in accepting.save_edit(stale, stale.with_source(stale.main.data + b"3. Bake.\n")).summary
    assert (load(folder).description, load(folder).main.text.endswith("3. Bake.\n")) == (NEW, True)
    summary = accepting.undo(load(folder)).summary
    assert ("were kept" in summary, "older accept" in summary, caplog.text) == (False, False, "")


def test_an_accept_that_was_cut_off_after_its_write_leaves_one_undo(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(accepting, "discard", lambda *_: None)
        first = accepting.accept(load(folder))
    second = accepting.accept(load(folder))
    assert (second.backup, second.merged, second.skipped) == (first.backup, False, 0)
    assert accepting.undo(load(folder)).skill.description == OLD


def test_accept_does_not_force_unless_asked(folder):
    (folder / "SKILL.md.proposed").write_bytes(b'---\nname: bread\ndescription: "Unclosed\n---\nBody\n')
    with pytest.raises(UserError, match="no description") as refusal:
        accepting.accept(load(folder))
    assert refusal.value.line


def test_backups_outlive_a_damaged_database(folder, cli):
    cli("accept", folder)
    (state_folder() / "skilldoctor.db").write_bytes(b"junk" * 2000)
    undone = cli("undo", folder)
    assert (undone.code, load(folder).description) == (0, OLD)
    assert "damaged" in undone.err


@pytest.mark.parametrize("failing_write", range(3))
def test_a_full_disk_changes_nothing(failing_write, folder, cli, monkeypatch):
    before, writes = tree(folder), iter(range(10))

    def fsync(_):
        if next(writes) == failing_write:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    result = cli("accept", folder)
    assert (result.code, tree(folder)) == (2, before)
    assert "no space left" in result.err
    assert "no accepted proposal" in cli("undo", folder).err


KILLED = """
import os, sys
from pathlib import Path
from skilldoctor.proposals.accepting import accept
from skilldoctor.skill.load import load

def run(folder, survive):
    steps = iter(range(survive))
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and next(steps, None) is None and os._exit(9))
    accept(load(Path(folder)))

if not hasattr(os, "fork"):
    run(sys.argv[-1], len(sys.argv) - 2)
    os._exit(0)
for survive, folder in enumerate(sys.argv[1:]):
    if os.fork() == 0:
        run(folder, survive)
        os._exit(0)
    os.wait()
"""


def test_a_kill_at_any_step_of_accept_leaves_the_old_file_or_the_new_one(tmp_path, cli):
    folders = [write_skill(tmp_path / str(step), "bread", OLD) for step in range(8)]
    original, [proposed] = load(folders[0]).main.data, {propose(folder).read_bytes() for folder in folders}
    # Without a fork, each step takes a process of its own, which works on the last folder that it is given.
    for count in [len(folders)] if hasattr(os, "fork") else range(1, len(folders) + 1):
        assert subprocess.run([sys.executable, "-c", KILLED, *map(str, folders[:count])]).returncode in (0, 9)
    assert {load(folder).main.data for folder in folders} == {original, proposed}
    for folder in folders:
        if (folder / "SKILL.md.proposed").exists():
            assert cli("accept", folder).code == 0
        assert tree(folder) == {"SKILL.md": proposed}
        assert cli("undo", folder).code == 0
        assert load(folder).main.data == original


@settings(max_examples=200)
@given(st.dictionaries(st.integers(0, 9), st.sampled_from(["ours", "theirs", "both"]), max_size=5))
def test_a_merge_keeps_every_edit_or_refuses(edits):
    def version(*sides):
        lines = (f"{sides[0]} {n}\n" if edits.get(n) in sides else f"line {n}\n" for n in range(10))
        return f"---\ndescription: Same\n---\n{''.join(lines)}".encode()

    current = Skill.from_texts("a", {"SKILL.md": version("theirs", "both").decode()})
    try:
        merged = carry_over(version("none"), version("ours", "both"), current).decode()
    except UserError:
        assert "both" in edits.values()
    else:
        assert merged.splitlines()[3:] == [f"{edits.get(n, 'line')} {n}" for n in range(10)]


def test_a_moved_folder_keeps_an_edit_whichever_file_is_newer(folder, cli):
    edit(folder / "SKILL.md", "license: MIT", "license: ISC")
    moved = folder.rename(folder.with_name("moved"))
    os.utime(moved / "SKILL.md", (0, 0))
    assert cli("accept", moved).code == 0
    assert (load(moved).description, load(moved).frontmatter.text("license")) == (NEW, "ISC")


@pytest.mark.parametrize("slip", [b'---\nname: bread\ndescription: "Unclosed\n---\nBody\n', b"Only a description.\n"])
def test_a_proposal_that_would_lose_the_description_needs_force(slip, folder, cli):
    (folder / "SKILL.md.proposed").write_bytes(slip)
    before, refused = tree(folder), cli("accept", folder)
    assert (refused.code, tree(folder)) == (2, before)
    assert "SKILL.md.proposed:" in refused.err
    assert "no description" in cli("diff", folder).err
    assert (cli("accept", folder, "--force").code, tree(folder)) == (0, {"SKILL.md": slip})


def test_accept_says_that_a_hard_link_keeps_the_old_text(folder, cli, tmp_path):
    os.link(folder / "SKILL.md", tmp_path / "twin.md")
    result = cli("accept", folder)
    assert (result.code, load(folder).description) == (0, NEW)
    assert "hard link" in result.err


def test_a_smaller_slip_in_the_authors_proposal_is_accepted_with_a_warning(folder, cli):
    edit(folder / "SKILL.md.proposed", NEW, "Use when: loaves are wanted")
    result = cli("accept", folder)
    assert (result.code, load(folder).description) == (0, "Use when: loaves are wanted")
    assert "misread" in result.err
