import json
from dataclasses import replace
from pathlib import Path

import pytest

from skilldoctor.diagnose.why import diagnose
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.target import EvalTarget
from tests.support import write_skill, write_spec

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."


@pytest.fixture
def why(cli):
    return lambda *args: cli("why", *args, "--format", "json").json


@pytest.fixture
def installed(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path / ".claude" / "skills"


def only_cause(result):
    [cause] = result["causes"]
    assert cause["cure"]
    return cause["stage"], cause["message"]


def test_a_sound_skill_has_no_cause(why, installed):
    result = why(write_skill(installed, "bread", GOOD))
    assert (result["listed"], result["shown"], result["installed"], result["causes"]) == (True, GOOD, True, [])


@pytest.mark.parametrize(
    ("description", "extra", "stage", "named"),
    [
        (f"{GOOD} For issue #12 too", "", "parsed", "#"),
        (f"{GOOD} --- and more", "", "parsed", "---"),
        (f"{GOOD}\nand a wrapped line", "", "parsed", "YAML"),
        (GOOD, "when-to-use: for loaves\n", "parsed", "when_to_use"),
        (GOOD, "disable-model-invocation: true\n", "listed", "disable-model-invocation"),
        (GOOD, "paths: src/*.py\n", "listed", "paths"),
        (GOOD, f"when_to_use: {'loaves and rolls ' * 100}\n", "listed", "1,536"),
        (
            "A method for the arithmetic of dough, arranged by the kind of flour and of loaf.",
            "triggers: [more loaves]\n",
            "chosen",
            "triggers",
        ),
    ],
)
def test_each_cause_in_the_file_is_named_at_its_stage(description, extra, stage, named, why, tmp_path):
    found, message = only_cause(why(write_skill(tmp_path, "bread", description, extra=extra)))
    assert found == stage
    assert named in message


@pytest.mark.parametrize("where", [".agents/skills", ".claude/skill", ".claude", ".claude/skills/group"])
def test_the_wrong_folder(where, why, tmp_path):
    result = why(write_skill(tmp_path / where, "bread", GOOD))
    assert (result["listed"], only_cause(result)[0]) == (False, "found")


def test_another_hosts_folder_is_right_for_that_host_and_for_a_link(why, installed, tmp_path):
    folder = write_skill(tmp_path / ".agents" / "skills", "bread", GOOD)
    assert why(folder, "--host", "codex")["causes"] == []
    installed.mkdir(parents=True)
    (installed / "bread").symlink_to(folder)
    assert why(folder)["causes"] == why(installed / "bread")["causes"] == []


def test_the_wrong_file_name(why, installed):
    folder = write_skill(installed, "bread", GOOD)
    (folder / "SKILL.md").rename(folder / "step").rename(folder / "skill.md")  # Wine ignores a change of case alone.
    assert "skill.md" in only_cause(why(folder))[1]
    loose = (folder / "skill.md").rename(installed / "loaves.md")
    assert "folder of its own" in only_cause(why(loose))[1]


def test_a_user_skill_shadows_the_projects(why, installed, isolated, cli):
    theirs = write_skill(isolated / ".claude" / "skills", "bread", "An older text.")
    ours = write_skill(installed, "bread", GOOD)
    assert str(theirs) in only_cause(why(ours))[1]
    assert cli("fix", ours, "--format", "json").json["verdict"] == "not_wording"


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_fix_says_that_an_installed_copy_differs_only_if_it_does(newline, tmp_path, isolated, cli, why):
    body = "# Bread\n\nScales bread recipes by weight.\n\n## When to use\n\n- The user wants more loaves\n"
    ours = write_skill(tmp_path, "bread", "Bread helper", body=body)
    source = (ours / "SKILL.md").read_bytes().replace(b"\n", newline)
    copy = write_skill(isolated / ".claude" / "skills", "bread", source=source)
    fixed = cli("fix", ours, "--backend", "local").out
    assert ("Staged" in fixed, "differs" in fixed, f"{copy}, which a change made here" in fixed) == (True, False, True)
    assert "found" not in [cause["stage"] for cause in why(ours)["causes"]]
    (copy / "SKILL.md").write_bytes(source + b"More.")
    assert "differs" in cli("fix", ours, "--backend", "local").out


def test_the_budget_depends_on_the_model_and_on_past_use(why, installed, isolated):
    for number in range(12):
        write_skill(installed, f"a-{number}", "x" * 300)
    folder = write_skill(installed, "bread", f"{GOOD} {'y' * 200}")
    assert why(folder)["causes"] == []
    small = why(folder, "--model", "claude-haiku-4-5")
    assert (small["listed"], small["shown"], only_cause(small)[0]) == (True, None, "budget")
    (isolated / ".claude.json").write_text(json.dumps({"skillUsage": {"bread": {"usageCount": 1}}}), encoding="utf-8")
    assert why(folder, "--model", "claude-haiku-4-5")["causes"] == []


def test_a_rival_that_takes_the_prompt(why, tmp_path):
    write_skill(tmp_path, "tide-planner", "Plans sailing trips. Use when the user asks about tides or a harbour.")
    folder, prompt = write_skill(tmp_path, "bread", GOOD), "plan a sailing trip around the tides"
    assert "tide-planner" in only_cause(why(folder, "--prompt", prompt))[1]
    assert why(folder, "--prompt", "scale my bread recipe to six loaves")["causes"] == []
    write_spec(folder, [prompt], [])
    assert "tide-planner" in only_cause(why(folder))[1]


def test_the_root_of_the_disk_is_no_hosts_folder():
    skill = replace(
        Skill.from_texts("bread", {"SKILL.md": f"---\ndescription: {GOOD}\n---\n"}), folder=Path("/srv/bread")
    )
    assert diagnose(EvalTarget(skill)).causes == ()


def test_fix_without_a_model_sees_the_budget_that_why_sees(cli, installed):
    for number in range(12):
        folder = write_skill(installed, f"a-{number:02}", "x" * 300)
    result = cli("fix", folder, "--backend", "local", "--model", "claude-haiku-4-5", "--format", "json").json
    assert (result["verdict"], "budget" in result["summary"]) == ("not_wording", True)


def test_a_skill_in_a_file_of_another_name_is_pointed_out(why, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD)
    (folder / "SKILL.md").rename(folder / "README.md")
    assert "frontmatter is in README.md" in only_cause(why(folder))[1]
