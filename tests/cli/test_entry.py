import os
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from skilldoctor.cli.entry import COMMANDS
from tests.support import write_skill, write_spec
from tests.systems import WINDOWS

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."
ON_A_SKILL = ["check", "why", "prompts", "eval", "fix", "diff", "accept", "reject", "undo", "history", "trim", "bench"]


def start(*args, **streams):
    return subprocess.Popen([sys.executable, "-m", "skilldoctor", *map(str, args)], encoding="utf-8", **streams)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_examples(command, cli):
    assert "Examples:" in cli(command, "--help").out


@pytest.mark.parametrize("command", ON_A_SKILL)
def test_a_bad_path_is_named_and_exits_2(command, tmp_path, cli):
    for path, cause in ((tmp_path / "absent", "no such file"), (tmp_path, "SKILL.md")):
        result = cli(command, path)
        assert (result.code, result.out) == (2, "")
        assert str(path) in result.err
        assert cause in result.err


def test_a_misspelt_command_gets_a_suggestion_and_the_app_needs_a_terminal(cli, tmp_path):
    assert "`check`" in cli("chekc").err
    assert "needs a terminal" in cli(tmp_path).err


def test_check_fails_only_by_a_gate(tmp_path, cli):
    vague, cut = write_skill(tmp_path, "vague", "Helps with stuff."), write_skill(tmp_path, "cut", "Fixes #2 and more")
    gates = [(), ("--fail-on", "note"), ("--fail-under", "A"), ("--fail-under", "10"), ("--fail-under", "Q")]
    assert [cli("check", vague, *gate).code for gate in gates] == [0, 1, 1, 0, 2]
    assert [cli("check", cut, *gate).code for gate in ((), ("--fail-on", "never"), ("--only", "safety"))] == [1, 0, 0]


@pytest.mark.parametrize("command", ["check", "why", "eval", "fix", "prompts", "history"])
def test_a_skills_text_stays_text_and_its_secrets_stay_hidden(command, tmp_path, cli):
    secret = "ghp_" + "aZ3kQ9xT7mW2vB8nR4cY6hL1pD5sF0gJ9uEa"
    nasty = f"[/tmp/x] [bold]hi \x1b[2J\x1b]0;t\x07 ##[error]x {secret} #cut"
    folder = write_skill(tmp_path, "::error::[red]", nasty.replace("\x1b", "").replace("\x07", ""), body=nasty)
    write_spec(folder, [f"::warning::{nasty}"], ["other"])
    for format in ("text", "json"):
        result = cli(command, folder, "--format", format)
        printed = result.out + result.err
        assert result.code in (0, 1)
        assert not {"\x1b", "\x07"} & set(printed)
        assert secret not in printed
        assert not any(row.lstrip().startswith("::") for row in printed.splitlines())


def test_one_habit_does_not_bury_the_other_findings(tmp_path, cli):
    links = "".join(f"{n}. Read [part {n}](part-{n}.md) for step {n}.\n" for n in range(1, 9))
    folder = write_skill(tmp_path, "bread", GOOD, body=f"# Steps\n\n{links}")
    for n in range(1, 9):
        (folder / f"part-{n}.md").write_text(f"Weigh it as [the table](table-{n}.md) says.\n", encoding="utf-8")
    write_skill(tmp_path, "other", "Plans a sailing trip around the tides. Use when a boat is to leave harbour.")
    for target in (folder, tmp_path):
        assert "and 3 more of broken-link" in cli("check", target).out
    assert "table-8.md" in cli("check", folder, "--verbose").out


def test_the_rules_page_comes_from_the_rules(cli):
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert cli("rules", "--format", "markdown").out == page.read_text(encoding="utf-8"), "run `make docs`"
    assert "Not flagged" in cli("rules", "invalid-yaml").out
    assert "invalid-yaml" in cli("rules", "invalid-yml").err


def test_commands_and_options_complete_in_a_shell(cli):
    assert "_SKILLDOCTOR_COMPLETE" in cli("completion", "zsh").out
    asked = {"_SKILLDOCTOR_COMPLETE": "bash_complete", "COMP_WORDS": "skilldoctor check --fail-u", "COMP_CWORD": "2"}
    assert start(env=os.environ | asked, stdout=subprocess.PIPE).communicate()[0] == "plain,--fail-under\n"


def test_a_check_loads_neither_the_app_nor_the_sdk_and_names_every_encoding(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # As `main` would.
    script = "import sys; from skilldoctor.cli.entry import run; run(sys.argv[1:]); print(*sys.modules)"
    strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    folder = write_skill(tmp_path, "bread", "Scales 面包 #2 recipes")
    for command in ("check", "fix"):
        done = subprocess.run([sys.executable, *strict, "-c", script, command, folder], capture_output=True)
        assert b"bread" in done.stdout
        assert b"error:" not in done.stderr
        assert not {b"textual", b"anthropic", b"jinja2", b"numpy"} & set(done.stdout.split())


def test_watch_reports_each_save_and_ends_cleanly(tmp_path):
    folder, lines = write_skill(tmp_path, "bread", GOOD), queue.Queue()
    process = start("check", folder, "--watch", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    threading.Thread(target=lambda: [lines.put(row) for row in process.stdout], daemon=True).start()

    def await_line(words):
        while words not in lines.get(timeout=30):
            pass

    try:
        await_line("Watching")
        write_skill(tmp_path, "bread", "Fixes ticket #12 and more")
        await_line("description-cut-by-yaml")
        (folder / "SKILL.md").unlink()
        await_line("no SKILL.md")
        write_skill(tmp_path, "bread", GOOD)
        await_line("0 errors")
        if not WINDOWS:  # There, a signal to one process is a kill.
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 0
    finally:
        process.kill()
