from pathlib import Path

import pytest

from skilldoctor.matching.fingerprint import Fingerprint, copies, sketch
from tests.sources.helpers import pitch, prose, skill, source
from tests.support import write_skill


@pytest.fixture
def alarms(cli):
    def run(target="."):
        findings = cli("check", target, "--format", "json").json["findings"]
        return [(found["rule"], found["severity"]) for found in findings if found["severity"] != "note"]

    return run


def place(*paths, name=None, body=None):
    for path in map(Path, paths):
        write_skill(path.parent, path.name, source=source(name or path.name, body))


@pytest.mark.parametrize(
    "paths",
    [
        ("skills/pdf", ".claude/skills/pdf", ".agents/skills/pdf"),
        ("skills/pdf", ".agents/skills/kit-pdf"),
        ("dist/claude/pdf", "dist/codex/pdf"),
        ("skills/en/pdf", "skills/zh-CN/pdf"),
        ("skills/pdf", "skills/pdf-zh"),
        ("plugins/a/skills/setup", "plugins/b/skills/setup"),
        ("skills/pdf", "tests/fixtures/a/pdf", "tests/fixtures/b/pdf", "tests/fixtures/b/twin"),
    ],
)
def test_mirrors_translations_plugins_and_fixtures_are_no_faults(alarms, paths):
    place(*paths, body=prose("shared"))
    assert alarms() == []


def test_a_library_that_lies_in_a_tests_folder_is_still_judged(alarms):
    place("tests/lib/pdf", "tests/lib/forms", body=prose("shared"))
    assert alarms("tests/lib") == [("near-copy", "warning")]


@pytest.mark.parametrize(("other", "severity"), [("skills/b", "error"), ("skills/office/b", "warning")])
def test_a_name_used_twice(alarms, other, severity):
    for path in map(Path, ("skills/a", other)):
        write_skill(
            path.parent, path.name, source=source("pdf", prose(path.name)).replace(pitch("pdf"), pitch(path.name))
        )
    assert alarms() == [("duplicate-name", severity)]


@pytest.mark.parametrize("other", ["skills/pdf", "web/.claude/skills/pdf"])
def test_an_installed_copy_that_has_drifted(alarms, other):
    place(".claude/skills/pdf")
    write_skill(Path(other).parent, "pdf", source=source("pdf").replace("\n", "\r\n"))
    assert alarms() == []
    place(other, body=prose("newer"))
    assert alarms() == [("shadow-copy", "warning")]


def test_a_loose_file_beside_its_folder(alarms):
    place("pdf", "forms")
    Path("pdf.md").write_text(source("pdf"), encoding="utf-8")
    assert alarms() == [("shadow-copy", "warning")]


@pytest.mark.parametrize(
    ("second", "ending", "count"),
    [
        ("answer", "to a message", 1),
        ("reply-all", "all to a message", 0),
        ("reply-io", "to a message in IO", 0),
        ("answerbot", "to a message with a bot", 0),
    ],
)
def test_descriptions_compete_unless_a_word_tells_them_apart(alarms, second, ending, count):
    opening = "Handles Gmail threading, quoting, signatures and attachments. Use when the user wants to respond"
    for shelf in (Path("skills"), Path(".agents/skills")):
        write_skill(shelf, "reply", f"{opening} to a message.", body=prose("one"))
        write_skill(shelf, second, f"{opening} {ending}.", body=prose("two"))
    assert alarms() == [("competing-descriptions", "warning")] * count


@pytest.mark.parametrize(("shelf", "count"), [(".claude/skills", 1), ("catalogue", 0)])
def test_only_installed_skills_overrun_the_budget(alarms, shelf, count):
    for number in range(28):
        write_skill(
            Path(shelf), f"s{number}", " ".join(prose(number).split()[3:]).replace("- ", ""), body=prose(-number)
        )
    skill(Path(shelf), "short")
    assert alarms().count(("listing-over-budget", "warning")) == count


def test_a_sketch_survives_reformatting():
    plain = '- Don\'t "guess" the total - add it up.\n- 先核对发票,再发送提醒。\n- Send it to the payer'
    fancy = "1. **DON’T** “guess”\r\nthe total — add it up. <!-- why -->\r\n"
    fancy += "2. 先核对发票，再发送提醒\r\n3) Send it to the\u00a0payer"
    assert sketch(plain) == sketch(fancy)


def test_the_comparisons_grow_in_line_with_a_library_made_from_one_template(monkeypatch):
    compared, likeness = [], Fingerprint.likeness
    monkeypatch.setattr(Fingerprint, "likeness", lambda *pair: compared.append(1) or likeness(*pair))
    prints = [sketch(prose("template", 8) + prose(number, 8)) for number in (*range(400), 3)]
    assert copies(prints) == [[3, 400]]
    assert len(compared) <= 4 * len(prints)
