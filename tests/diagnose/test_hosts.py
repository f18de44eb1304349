"""`why` and `check` on hosts other than Claude Code. What Codex does here was observed on 0.177.3."""

import json
import os
import sys
from dataclasses import replace

import pytest

from skilldoctor import api
from skilldoctor.checks.engine import RuleSelection
from skilldoctor.checks.finding import Hit
from skilldoctor.checks.registry import DESCRIPTION, example, rule
from skilldoctor.proposals import fixing
from skilldoctor.skill.load import load
from tests.support import write_skill
from tests.systems import write_npm_launcher

OFF = "policy:\n  allow_implicit_invocation: false\n"
MANUAL = "disable-model-invocation: true\n"


def bread(parent, extra="", files=None, description=DESCRIPTION):
    folder = write_skill(parent, "bread", source=example(name="bread", extra=extra, description=description))
    for path, text in (files or {}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def found(folder, *hosts):
    return {each["rule"]: each["severity"] for each in api.check(folder, hosts=hosts)["skills"][0]["findings"]}


def statuses(result):
    return {each["stage"]: each["status"] for each in result["stages"]}


def fixed(folder, host):
    return fixing.fix_all(load(folder), RuleSelection((host,)), lambda fix: True).after


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


@pytest.fixture
def agents(project):
    return project / ".agents" / "skills"


def configure(home, path, text):
    (home / path).parent.mkdir(exist_ok=True)
    (home / path).write_text(text, encoding="utf-8")


def test_codex_lists_the_name_alone_unless_descriptions_are_switched_on(agents, isolated):
    result = api.why(folder := bread(agents), host="codex")
    assert (result["listed"], result["shown"], result["causes"]) == (True, None, [])
    assert "0.177.3" in result["notes"][0]
    configure(isolated, ".codex/config.toml", "[features]\nomit_skill_descriptions = false\n")
    assert api.why(folder, host="codex")["shown"] == DESCRIPTION
    configure(isolated, ".codex/config.toml", '[[skills.config]]\nname = "bread"\nenabled = false\n')
    assert not api.why(folder, host="codex")["listed"]


@pytest.mark.parametrize(
    ("name", "weak"), [("my-helper", True), ("zeus", True), ("recipes", False), ("loaf-math", False)]
)
def test_whether_the_name_can_draw_the_skill(name, weak, agents):
    causes = api.why(write_skill(agents, name, source=example(name=name)), host="codex")["causes"]
    assert [cause["rule"] for cause in causes] == ["name-cannot-draw"] * weak


@pytest.mark.parametrize(
    ("change", "listed"),
    [
        ({"extra": "metadata: hi\n"}, False),
        ({"extra": "metadata:\n  short-description: [a, b]\n"}, False),
        ({"extra": "name: bread\n"}, False),
        ({"description": "*Scales bread"}, False),
        ({"description": "Scales bread:"}, False),
        ({"description": "Scales: bread"}, True),
        ({"extra": "license: a\nlicense: b\n"}, True),
        ({"extra": "metadata:\n  a: b: c\n"}, True),
    ],
)
def test_check_fails_what_codex_does_not_parse(change, listed, agents):
    folder = bread(agents, **change)
    assert api.why(folder, host="codex")["listed"] is listed
    assert ("error" in found(folder, "codex").values()) is not listed


def test_codex_passes_over_a_linked_file(agents, project):
    (agents / "bread").mkdir(parents=True)
    (agents / "bread" / "SKILL.md").symlink_to(bread(project) / "SKILL.md")
    assert not api.why(agents / "bread", host="codex")["listed"]
    assert found(agents / "bread", "codex") == {"linked-skill-file": "error"}


@pytest.mark.parametrize(
    ("extra", "files", "listed", "reported"),
    [
        (MANUAL, {}, True, "manual-only-ignored"),
        (MANUAL, {"agents/openai.yaml": OFF}, False, "not-offered-by-codex"),
        ("", {"agents/openai.yaml": "policy:\n  products: [chatgpt]\n"}, False, "not-offered-by-codex"),
        ("", {"agents/openai.yaml": OFF.replace("false", "no")}, True, "codex-policy-ignored"),
        ("", {"agents/openai.yaml": OFF + "interface: x\n"}, True, "codex-policy-ignored"),
        ("", {"agents/openai.yaml": "allow_implicit_invocation: false\n"}, True, "codex-policy-ignored"),
        ("", {"agents/openai.yml": OFF}, True, "codex-policy-ignored"),
        ("", {"node_modules/oven/SKILL.md": example()}, True, "unintended-skill"),
        ("", {"vendor/oven/SKILL.md": example()}, True, "unintended-skill"),
    ],
)
def test_both_commands_report_what_changes_codexs_listing(extra, files, listed, reported, agents):
    result = api.why(folder := bread(agents, extra, files), host="codex")
    assert (result["listed"], [cause["rule"] for cause in result["causes"]]) == (listed, [reported])
    assert found(folder, "codex").keys() & {reported, "not-offered-to-model"} == {reported}


def test_what_only_codex_minds_is_quiet_for_other_skills(project):
    folder = bread(project / ".claude" / "skills", MANUAL, {"vendor/oven/SKILL.md": example()})
    assert found(folder).keys().isdisjoint({"manual-only-ignored", "unintended-skill", "wrong-folder"})


@pytest.mark.parametrize(("extra", "text"), [("", OFF.replace("false", '"false"')), (MANUAL, "interface: {}")])
def test_the_policy_is_mended(extra, text, agents):
    after = fixed(bread(agents, extra, {"agents/openai.yaml": text}), "codex")
    newline = os.linesep if "\n" in text else "\n"  # A fix keeps the endings that the file was written with.
    assert after.by_path["agents/openai.yaml"].text.endswith(OFF.replace("\n", newline))


def test_codexs_budget_cuts_the_end_of_a_description(agents, isolated):
    configure(isolated, ".codex/config.toml", "[skills]\nmax_context_tokens = 150\n")
    [cause] = api.why(bread(agents), host="codex")["causes"]
    assert (cause["stage"], cause["line"], cause["message"][-14:]) == ("budget", 3, 'dough weight."')


def test_the_probe_asks_codex_without_the_users_sign_in(agents, project, isolated, monkeypatch, cli):
    folder = bread(agents)
    assert "no `codex`" in cli("why", folder, "--host", "codex", "--probe").err
    text = f"<skills_instructions>\n- `r0` = `{agents}`\n- bread: Scales. (file: r0/bread/SKILL.md)\n- b: (file: /b)\n"
    program = project / "bin" / "codex"
    configure(
        project,
        "bin/codex",
        f"#!{sys.executable}\nimport os\n"
        f"assert 'OPENAI_API_KEY' not in os.environ and os.environ['HOME'] != {str(isolated)!r}\n"
        f"print({json.dumps([{'content': [{'text': text}]}])!r})",
    )
    program.chmod(0o755)
    write_npm_launcher(program.with_suffix(".cmd"), "codex", sys.executable)
    monkeypatch.setenv("PATH", str(program.parent))
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    result = cli("why", folder, "--host", "codex", "--probe", "--format", "json").json
    assert (result["shown"], result["notes"], result["probe"][1]) == ("Scales.", [], {"name": "b", "shown": ""})
    program.write_text(f"#!{sys.executable}\nprint('nonsense')", encoding="utf-8")
    assert "other than a request" in cli("why", folder, "--host", "codex", "--probe").err


@pytest.mark.parametrize(
    ("metadata", "severity", "mended"),
    [
        ("\n  openclaw:\n    os:\n      - Windows", "error", "- win32"),
        (' {"openclaw": {"os": ["linux", "macOS"]}}', "warning", '"linux", "darwin"'),
        ("\n  openclaw:\n    os: osx", "error", "os: darwin"),
        ("\n  openclaw:\n    os: [darwin, macos]", None, "macos"),
    ],
)
def test_openclaws_names_for_systems(metadata, severity, mended, project):
    folder = bread(project, f"metadata:{metadata}\n")
    assert found(folder, "openclaw").get("unknown-os-name") == severity
    assert mended in fixed(folder, "openclaw").main.text


@pytest.mark.parametrize(
    ("gate", "config", "listed"),
    [
        ("os: [aix], always: true", "{}", False),
        ("requires: {anyBins: [no-oven, no-stove]}", "{}", False),
        ("requires: {bins: [no-oven]}, always: true", "{}", True),
        ("requires: {env: [OVEN_KEY]}", "{}", False),
        ("requires: {env: [OVEN_KEY]}", "{skills: {entries: {bread: {env: {OVEN_KEY: 'x'},}}} // mine\n}", True),
        ("requires: {config: [oven.on]}", "{}", False),
        ("requires: {config: [oven.on]}", '{"oven": {"on": true}}', True),
        ("emoji: x", "{skills: {entries: {bread: {enabled: false}}}}", False),
    ],
)
def test_openclaws_gates(gate, config, listed, project, isolated):
    configure(isolated, ".openclaw/openclaw.json", config)
    result = api.why(bread(project, f"metadata:\n  openclaw: {{{gate}}}\n"), host="openclaw")
    assert (result["listed"], statuses(result)["listed"]) == (listed, "passed" if listed else "failed")


@pytest.mark.parametrize(
    ("where", "host", "named", "unnamed"),
    [
        (".cluade/skills", "claude-code", "error", "error"),
        (".claude/skills/group", "claude-code", "error", "error"),
        (".gemini/skills/group", "gemini-cli", "error", "warning"),
        (".agents/skill", "codex", "error", "warning"),
        (".agent/skills", "codex", "error", None),
        (".agents/skills/.old", "codex", "error", None),
        (".claude/skills", "codex", "warning", None),
        (".agents/skills/group", "codex", None, None),
        (".config/opencode/skills", "opencode", None, None),
        (".cache/skills", "claude-code", None, None),
    ],
)
def test_each_hosts_folders(where, host, named, unnamed, project):
    folder = bread(project / where)
    assert (found(folder, host).get("wrong-folder"), found(folder).get("wrong-folder")) == (named, unnamed)
    assert api.why(folder, host=host)["listed"] is (named is None)


def test_a_link_installs_a_skill_from_anywhere(project):
    folder = bread(project / ".claude" / "skills" / "group")
    (project / ".claude" / "skills" / "bread").symlink_to(folder)
    assert (found(folder), api.why(folder)["causes"]) == ({}, [])


def test_the_specification_is_judged_as_its_validator_does(project):
    assert "error" not in found(write_skill(project, "rye", DESCRIPTION, body="Body"), "spec").values()
    folder = bread(project, "allowed-tools: [Read]\n")
    assert (found(folder, "spec"), found(folder)) == ({"refused-by-validator": "error"}, {})


@pytest.mark.parametrize(("hit", "stage"), [(Hit("Bad", 2, "../../plugin.json"), "found"), (Hit("Bad", 8), "loaded")])
def test_why_reports_any_error_in_loading(hit, stage, project, monkeypatch):
    folder = bread(project)
    api.why(folder)
    monkeypatch.setitem(rule.rules, "new", replace(rule.rules["invalid-yaml"], id="new", check=lambda skill: [hit]))
    result = api.why(folder)
    assert (statuses(result)[stage], result["listed"]) == ("failed", stage == "loaded")


def test_what_was_not_checked_has_no_tick_and_other_errors_are_named(project):
    result = api.why(write_skill(project, "bread", source=example("Read [this](rye.md).", name="bread")), host="cursor")
    assert [stage for stage, status in statuses(result).items() if status == "passed"] == ["parsed", "listed"]
    assert [error["rule"] for error in result["other_errors"]] == ["broken-link"]


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("レシートを経費として精算して", "different languages"),
        ("quiero hacer el doble de masa para una fiesta", "different languages"),
        ("I have twice the guests tonight", "share no word"),
    ],
)
def test_the_estimate_says_when_it_cannot_tell(prompt, reason, project, cli):
    out = " ".join(cli("why", bread(project), "--prompt", prompt).out.split())
    assert ("cannot tell" in out, reason in out, "No skill would" in out, "unlikely" in out) == (
        True,
        True,
        False,
        False,
    )


def test_an_explanation_has_whole_words(project):
    folder = bread(project, description="レシートを整理する。ユーザーがレシートを渡したときに使う。")
    [explained] = api.why(folder, prompts=["レシートとクーポンをまとめて"])["prompts"]
    assert ("レシート" in explained["words_for"], explained["missing"]) == (True, ["クーポン", "まとめ"])


def test_a_description_that_codex_does_not_show_is_no_cause(agents):
    folder = write_skill(agents, "bread", source=example(name="bread", description="Does bread."))
    assert api.why(folder, host="codex")["causes"] == []
