import json
import os
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import DESCRIPTION, example
from skilldoctor.proposals import fixing
from skilldoctor.proposals.transactions import FileChange
from skilldoctor.report.view.file_changes import patch
from skilldoctor.skill.snapshot import Skill
from tests.checks.rules.helpers import make
from tests.support import tree, write_skill

ALL = RuleSelection()
DAMAGE = {
    "byte-order-mark": lambda text: "\ufeff" + text,
    "late-frontmatter": lambda text: text.replace("---", "\n---", 1),
    "unclosed-frontmatter": lambda text: text.replace("---", "----"),
    "fragile-yaml": lambda text: text.replace("by weight", "by: weight"),
    "description-cut-by-yaml": lambda text: text.replace("more loaves", "more #1 loaves"),
    "missing-name": lambda text: text.replace("name: example\n", ""),
    "invalid-name": lambda text: text.replace("name: example", "name: Example"),
    "name-folder-mismatch": lambda text: text.replace("name: example", "name: other"),
    "misspelt-key": lambda text: text.replace("description:", "when-to-use: For a crowd.\ndescription:"),
    "wrong-value-type": lambda text: text.replace("description:", "argument-hint: [loaves]\ndescription:"),
    "duplicate-key": lambda text: text.replace("description:", "license: MIT\nlicense: MIT\ndescription:"),
}


def faults(skill):
    return Counter(each.rule for each in audit(skill, ALL).findings if each.severity is not Severity.NOTE)


def skill_of(text):
    return Skill.from_texts("example", {"SKILL.md": text})


@pytest.mark.parametrize("rule", DAMAGE)
def test_a_fix_mends_its_finding_and_keeps_the_words(rule):
    fixed = fixing.fix_all(skill := skill_of(DAMAGE[rule](example())), ALL, lambda fix: True)
    assert [(each.rule, each.fix.safe) for each in fixed.mended] == [(rule, rule != "name-folder-mismatch")]
    assert (faults(fixed.after), fixed.after.description, fixed.after.main.body) == (
        {},
        skill.description,
        skill.main.body,
    )


@pytest.mark.parametrize("key", ["Description", "descripton", "desc"])
def test_a_misspelt_description_key_is_renamed(key):
    fixed = fixing.fix_all(skill_of(example().replace("description:", f"{key}:")), ALL, lambda fix: fix.safe)
    assert fixed.after.main.text == example()


@settings(max_examples=40)
@given(st.lists(st.sampled_from(sorted(DAMAGE)), min_size=2, max_size=5, unique=True), st.booleans())
def test_fixes_converge_and_add_no_finding(rules, crlf):
    text = example()
    for rule in sorted(rules, key=list(DAMAGE).index, reverse=True):
        text = DAMAGE[rule](text)
    skill = skill_of(text.replace("\n", "\r\n") if crlf else text)
    after = fixing.fix_all(skill, ALL, lambda fix: True).after
    assert faults(after) == {}
    assert (after.main.body, fixing.fix_all(after, ALL, lambda fix: True).mended) == (skill.main.body, ())


def test_safe_fixes_are_shown_applied_across_skills_and_undone(cli, tmp_path):
    write_skill(tmp_path, "example", source=DAMAGE["fragile-yaml"](DAMAGE["name-folder-mismatch"](example())))
    (write_skill(tmp_path, "other", DESCRIPTION) / "SKILL.md").rename(tmp_path / "other" / "skill.md")
    before, shown = tree(tmp_path), cli("check", tmp_path, "--diff")
    assert (tree(tmp_path), '+description: "Scales' in shown.out, "Other fixes should be read" in shown.err) == (
        before,
        True,
        True,
    )
    findings = cli("check", tmp_path, "--fix", "--format", "json").json["skills"]
    assert [(each["rule"], each["fixable"]) for skill in findings for each in skill["findings"]] == [
        ("name-folder-mismatch", True)
    ]
    assert os.listdir(tmp_path / "other") == ["SKILL.md"]
    assert cli("check", tmp_path, "--fix", "--unsafe-fixes", "--only", "triggering").code == 0
    assert (cli("undo", tmp_path / "example").code, cli("undo", tmp_path).code, tree(tmp_path)) == (0, 0, before)


def test_sarif_has_the_fix_the_real_path_and_the_fingerprint_that_github_reads(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    real = write_skill(tmp_path / "skills", "example", source=DAMAGE["misspelt-key"](example()))
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "example").symlink_to(real)
    [result] = json.loads(cli("check", "linked", "--format", "sarif").out)["runs"][0]["results"]
    [change] = result["fixes"][0]["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "skills/example/SKILL.md"
    region = {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 12}
    assert change["replacements"] == [{"deletedRegion": region, "insertedContent": {"text": "when_to_use"}}]
    assert "primaryLocationLineHash" in result["partialFingerprints"]


@pytest.mark.parametrize(
    "text", [example("Read [the notes](references/gone.md)."), example(name="other"), "\ufeff" + example().rstrip()]
)
def test_a_finding_is_ignored_by_a_comment_that_changes_nothing_else(text):
    [finding] = audit(skill := skill_of(text), ALL).findings
    after = fixing.ignore_one(skill, ALL, finding, "On purpose --> really").after
    checked = audit(after, ALL)
    assert (checked.findings, [each.rule for each in checked.hidden]) == ((), [finding.rule])
    assert "On purpose" in after.main.text


def test_ignoring_one_finding_leaves_the_next_in_the_same_paragraph():
    skill = make(example("Read [one](one.md)\nand then [two](two.md)."))
    first, second = audit(skill, ALL).findings
    after = fixing.ignore_one(skill, ALL, first, "the build writes it").after
    assert [each.message for each in audit(after, ALL).findings] == [second.message]


def test_respelling_a_key_that_grants_tools_is_never_safe():
    fixes = [each.fix for each in audit(make(example(extra="allowed_tools: Bash\n")), ALL).findings if each.fix]
    assert [fix.safe for fix in fixes] == [False]


def test_a_change_of_mode_is_shown_beside_a_change_of_content(tmp_path):
    change = FileChange(tmp_path / "a.sh", b"ls\r\n", b"ls\n", 0o640, 0o750)
    assert all(words in patch([change]) for words in ("640 becomes 750", "LF line endings"))


def test_missing_frontmatter_is_started_from_the_first_paragraph_after_review():
    skill = make(f"# Bread\n\n{DESCRIPTION}\n\n1. Weigh the flour.\n2. Multiply it out.\n")
    assert not fixing.fix_all(skill, ALL, lambda fix: fix.safe).mended
    after = fixing.fix_all(skill, ALL, lambda _: True).after
    assert (after.description, after.main.text.endswith(skill.main.text)) == (DESCRIPTION, True)


def test_a_broken_map_of_metadata_is_not_quoted_into_text():
    skill = make(example(extra='metadata: { "bins": \\["jq"] }\n'))
    assert fixing.fix_all(skill, ALL, lambda _: True).after.main.text == skill.main.text


def test_a_no_break_space_after_a_key_is_named():
    [found] = audit(make(example().replace("description: ", "description:\u00a0")), ALL).findings
    assert ("no-break space" in found.message, found.fix.safe) == (True, True)
