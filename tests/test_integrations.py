"""The pre-commit hook, the GitHub Action and our own skill."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml

from skilldoctor.cli.entry import skilldoctor
from tests.sources.helpers import LEAK, skill

ROOT = Path(__file__).parents[1]


def read(path):
    return yaml.safe_load((ROOT / path).read_text(encoding="utf-8"))


def test_the_hook_checks_the_skill_of_any_changed_file(cli):
    (hook,) = read(".pre-commit-hooks.yaml")
    _, *entry = shlex.split(hook["entry"])
    good, leaky = skill(Path(), "good"), skill(Path(), "leaky", body=LEAK)
    assert cli(*entry, good / "SKILL.md", "README.md").code == 0
    assert cli(*entry, leaky / "logo.png").code == 1


def test_no_input_is_written_into_a_script_and_the_example_uses_real_ones():
    action = read("action.yml")
    assert not any("${{" in step.get("run", "") for step in action["runs"]["steps"])
    steps = read("docs/examples/skills-workflow.yml")["jobs"]["check"]["steps"]
    (ours,) = (step for step in steps if "skilldoctor" in step["uses"])
    assert ours["with"].keys() <= action["inputs"].keys()


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="runs the action's script")
def test_the_action_annotates_summarises_and_writes_sarif_though_its_gate_fails():
    odd = skill(Path("-my $(touch ran) skills"), "leaky", body=LEAK).parent
    inputs = {"path": f"{odd}\n\n  {skill(Path(), 'good')}\n", "fail-under": "A", "sarif": "out file.sarif"}
    step = read("action.yml")["runs"]["steps"][-1]
    given = {
        name: inputs.get(re.search(r"(\S+) }}", value)[1].removeprefix("inputs."), "")
        for name, value in step["env"].items()
    }
    given |= {"PROGRAM": str(Path(sys.executable).with_name("skilldoctor")), "GITHUB_STEP_SUMMARY": "summary.md"}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    ran = subprocess.run(command, env=os.environ | given, capture_output=True, encoding="utf-8")
    assert (ran.returncode, Path("ran").exists()) == (1, False), ran.stderr
    assert re.search(r"(?m)^::error .*leaky/SKILL.md", ran.stdout)
    assert "good" in Path("summary.md").read_text(encoding="utf-8")
    assert json.loads(Path("out file.sarif").read_bytes())["runs"][0]["results"]


def test_our_skill_names_only_commands_and_options_that_exist():
    text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "skills/skilldoctor").rglob("*.md"))
    lines = re.findall(r"(?m)(?:`|^ +)skilldoctor ([a-z][^`>\n]*)", text)
    assert len(lines) > 10
    context = click.Context(skilldoctor)
    for name, *arguments in map(shlex.split, lines):
        assert skilldoctor.get_command(context, name).make_context(name, arguments)
