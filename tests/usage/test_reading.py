import json
import tarfile

import pytest

from skilldoctor.usage.clients import claude_code
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.sources import own_sources
from tests.support import CASES, tree
from tests.usage.sessions import Claude, codex

OUTCOMES = {
    **dict.fromkeys(["fired", "fired_in_subagent"], "fired"),
    **dict.fromkeys(["by_hand", "named"], "by_hand"),
    **dict.fromkeys(["fired_then_interrupted", "fired_then_rejected"], "unwanted"),
    "missed": "missed",
}


@pytest.fixture
def recorded(tmp_path):
    with tarfile.open(CASES / "transcripts.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "transcripts"


def test_the_real_clients_files_give_every_event_once_and_are_left_alone(usage, recorded, monkeypatch):
    expected, before = json.loads((recorded / "expected.json").read_bytes()), tree(recorded)
    keys = ("client", "session", "cwd", "prompt", "skill")
    wanted = [
        (*map(each.get, keys), OUTCOMES[each["outcome"]]) for each in expected["prompts"] if each["outcome"] in OUTCOMES
    ]
    for folder in (recorded, recorded.parent):
        found = usage("--from", folder)
        assert sorted((*map(each.get, keys), each["outcome"]) for each in found["events"]) == sorted(wanted)
    monkeypatch.setenv("HOME", str(recorded))
    monkeypatch.setenv("USERPROFILE", str(recorded))
    assert usage() == usage() == usage("--from", recorded)
    for client, skills in expected["skills"].items():
        rows = usage("--client", client)["skills"]
        assert [row["name"] for row in rows] == skills["installed"]
        assert [row["name"] for row in rows if row["never_used"]] == skills["never_used"]
    assert tree(recorded) == before


def test_a_growing_file_reads_as_the_whole_one_does(recorded, isolated):
    for source in (*recorded.glob(".claude/projects/*/22fd*.jsonl"), *recorded.glob(".codex/**/*40-07*.jsonl")):
        file = isolated / source.relative_to(recorded)
        file.parent.mkdir(parents=True)
        data = source.read_bytes()
        for end in [*range(0, len(data), 4999), len(data)]:
            file.write_bytes(data[:end])
            grown = TranscriptIndex(own_sources())
            grown.refresh()
            grown.save()
    whole = TranscriptIndex(own_sources(), keep=False)
    whole.refresh()
    assert grown.transcripts == whole.transcripts
    assert [len(each.turns) for each in whole.transcripts] == [11, 6]


def test_a_rewritten_or_deleted_file_leaves_nothing_behind(outcomes, isolated):
    first, second = Claude(isolated).ask("Bake a rye loaf", "bread"), Claude(isolated).ask("A much longer bun", "bread")
    assert len(outcomes()) == 2
    second.file.replace(first.file)
    assert outcomes() == [("fired", "A much longer bun")]


@pytest.mark.parametrize(
    "save", [lambda data: b"\xef\xbb\xbf" + data, lambda data: data.replace(b"\n", b"\r\n"), bytes.strip]
)
def test_odd_lines_and_ways_of_saving_change_nothing(outcomes, isolated, save):
    session = Claude(isolated).ask("Bake a rye loaf", "bread")
    odd = b'{"type": "new-kind"}\n[1]\n\xff\n{"type": "user", "message": 3}\n' + b"[" * 10**5 + b"\n"
    session.file.write_bytes(save(session.file.read_bytes() + odd))
    assert outcomes() == [("fired", "Bake a rye loaf")]


def test_an_unknown_format_or_none_never_reads_as_never_used(cli, isolated):
    assert "There is no transcript of Claude Code or Codex" in cli("usage").err
    Claude(isolated).write("utterance", "Bake a rye loaf")
    ran = cli("usage")
    assert "Nothing could be read in 1 of 1 transcript of Claude Code" in ran.err
    assert (ran.code, "never" in ran.out.lower()) == (0, False)
    assert "no such file" in cli("usage", "--from", "nowhere").err


def test_a_listing_has_plugins_bare_names_and_descriptions_of_several_lines():
    content = "- a:b: One: two.\n- bare\n- long: First\n- second\n- last: End."
    listing = claude_code._listing(content, ["a:b", "bare", "long", "last"])
    assert listing == {"a:b": "One: two.", "bare": "", "long": "First\n- second", "last": "End."}


PATCH = {"type": "custom_tool_call", "input": "*** Begin Patch\n*** Update File: skills/loaf/SKILL.md\n"}


@pytest.mark.parametrize(
    ("calls", "loads"),
    [
        (["cat skills/loaf/SKILL.md"], 1),
        (["cat notes.md '/s/skills/loaf/SKILL.md' | head", "sed -n 1,9p skills/loaf/SKILL.md"], 1),
        ([{"type": "custom_tool_call", "input": 'tools.exec_command({cmd: "cat /s/skills/loaf/SKILL.md"})'}], 1),
        (["Get-Content \\s\\skills\\loaf\\SKILL.md"], 1),
        (["cat skills/loaf/SKILL.md", PATCH, "cat skills/loaf/SKILL.md"], 0),
        (["cat skills/loaf/SKILL.md", "sed -i s/a/b/ skills/loaf/SKILL.md"], 0),
        (["git add skills/loaf/SKILL.md", "cat > skills/loaf/SKILL.md"], 0),
        (["cat drafts/cake/SKILL.md"], 0),
    ],
)
def test_codex_loads_a_listed_skill_by_reading_it_and_not_by_editing_it(usage, isolated, calls, loads):
    codex(isolated, "Bake a rye loaf", *calls)
    assert [event["skill"] for event in usage()["events"]] == ["bread"] * loads
