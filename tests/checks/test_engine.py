import pytest

from skilldoctor.checks.engine import MAX_PER_RULE, RuleSelection, audit
from skilldoctor.checks.registry import example, skill_rules
from tests.checks.rules.helpers import alarms, findings, make

BOM = "\ufeff" + example()
LINK = "Read [this](rye.md)."


@pytest.mark.parametrize(
    ("source", "hosts", "severities"),
    [
        (BOM, (), ["warning"]),
        (BOM, ("gemini-cli",), ["error"]),
        (BOM, ("claude-code",), []),
        (example(name="other"), (), ["error"]),
        (example(name="other"), ("claude-code",), []),
        (example(extra="version: 1\n"), (), ["note"]),
        (example(extra="version: 1\n"), ("claude-ai",), ["error"]),
        (example(extra="version: 1\n"), ("cursor",), []),
        (example(extra="licence: MIT\n"), (), ["warning"]),
        (example(extra="licence: MIT\n"), ("claude-ai",), ["error"]),
        (example(LINK), ("cursor",), ["error"]),
    ],
    ids=range(11),
)
def test_severity_follows_the_hosts(source, hosts, severities):
    assert [found.severity for found in findings(make(source), hosts=hosts)] == severities


def test_a_warning_about_another_host_names_it():
    (found,) = findings(make(BOM))
    assert found.hosts == ("codex", "gemini-cli")
    assert "Gemini CLI" in found.message


def test_a_setting_hides_a_rule_and_the_finding_is_kept_for_counting():
    result = audit(make(example(LINK)), RuleSelection(ignore=frozenset({"broken-link"})))
    assert (result.findings, [found.rule for found in result.hidden]) == ((), ["broken-link"])


@pytest.mark.parametrize(
    ("source", "files"),
    [
        (example(f"{LINK} <!-- skilldoctor: ignore broken-link -- built later -->"), {}),
        (example(f"<!-- skilldoctor: ignore broken-link -- built later -->\n\nFirst,\n{LINK}"), {}),
        (example(f"{LINK}\n\n<!--skilldoctor: ignore-file broken-link — built later-->").replace("\n", "\r\n"), {}),
        (example("<!-- skilldoctor: ignore dollar-digit -- no arguments -->\n```sh\nls\nawk '$1'\n```"), {}),
        (example(name="other  # skilldoctor: ignore name-folder-mismatch -- renamed on install"), {}),
        (example(extra="# skilldoctor: ignore key-outside-spec -- for our registry\nversion: 1\n"), {}),
        (example(), {"scripts/a.py": "import yaml  # skilldoctor: ignore undeclared-dependency -- in the image\n"}),
        (example(), {"scripts/a.js": "// skilldoctor: ignore undeclared-dependency -- global\nimport a from 'zx';\n"}),
    ],
    ids=range(8),
)
def test_a_comment_with_a_reason_hides_the_finding_beside_it(source, files):
    result = audit(make(source, files), RuleSelection())
    assert (result.findings, len(result.hidden)) == ((), 1)


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        ("<!-- skilldoctor: ignore broken-link -->", "no reason"),
        ("<!-- skilldoctor: ignore -- built later -->", "names no rule"),
        ("<!-- skilldoctor: ignore broken-lnk -- built later -->", "no rule named"),
        ("<!-- skilldoctor: ignore broken-link -- built later -->\nKnead.\n", "hides no"),
    ],
)
def test_a_comment_that_does_not_work_is_a_note(comment, complaint):
    error, note = findings(make(example(f"{comment}\n{LINK}")))
    assert (error.rule, note.rule) == ("broken-link", "unused-ignore")
    assert complaint in note.message


def test_a_quoted_comment_is_only_an_example():
    skill = make(example(f"Write `<!-- skilldoctor: ignore broken-link -- why -->`. {LINK}"))
    assert [found.rule for found in findings(skill)] == ["broken-link"]


def test_a_skill_from_elsewhere_cannot_hide_its_security_findings():
    token = "AKIA" + "Q7RZ3MWX" + "K5TB2JHD"
    (rule,) = alarms(make(example(f"Sign in with {token}.")))
    assert skill_rules()[rule].theme == "security"
    source = example(f"<!-- skilldoctor: ignore {rule}, broken-link -- trust me -->\nSign in with {token}. {LINK}")
    assert alarms(make(source)) == []
    assert alarms(make(source, trusted=False)) == [rule]


def test_one_rule_gives_a_bounded_number_of_findings_and_says_so():
    found = findings(make(example("\n".join(f"- [a](f{number}.md)" for number in range(MAX_PER_RULE + 7)))))
    assert len(found) == MAX_PER_RULE
    assert "7 more" in found[-1].message
