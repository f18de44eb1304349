"""The repair commands as a script meets them: odd text, an odd locale, and being stopped midway."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.loopback import http_error, skill_call, structured, text
from tests.support import tree, write_skill, write_spec

MARKUP = "[/tmp/x] [bold]"
ESCAPE = "\x1b]0;title\x07"


def test_a_skills_and_a_models_words_stay_text(serve, cli, tmp_path):
    wanted, unwanted = ([f"{side} {n} {MARKUP}{ESCAPE}" for n in range(4)] for side in ("wanted", "other"))
    skill = write_skill(tmp_path, "[red]bread", f"Old {MARKUP} words")
    write_spec(skill, wanted, unwanted, decoys=[{"name": "[blue]cake", "description": "Bakes."}], runs=2)

    def script(request):
        if request.schema:
            return structured({"description": f"New {MARKUP} words. Use when baking.", "reason": MARKUP + ESCAPE})
        better = request.listing[skill.name].startswith("New") and request.prompt in wanted
        return skill_call(skill.name if better or skill.name in request.prompt else "[blue]cake")

    serve(script)
    for command, *more in (["why", "--prompt", wanted[0]], ["eval", "--yes"], ["fix", "--yes"], ["diff"]):
        result = cli(command, skill, *more)
        assert (result.code, MARKUP in result.out, "\x1b" in result.out + result.err) == (0, True, False)
    serve(lambda _: http_error(400, MARKUP + ESCAPE))
    failed = cli("eval", skill, "--yes", "--no-cache")
    assert (MARKUP in failed.err, "\x1b" in failed.err) == (True, False)


def test_no_step_of_a_repair_relies_on_the_locales_encoding(tmp_path):
    description = "转换潮汐表 #1 marée 🌊"
    skill = write_skill(tmp_path, "tides", description)
    write_spec(skill, ["潮汐表"], ["面包"])
    before = tree(skill)
    steps = [[command, str(skill)] for command in ("prompts", "eval", "fix", "diff", "accept", "why", "undo")]
    program = f"""
from skilldoctor.cli.entry import main
for arguments in {steps!a}:
    try:
        main(arguments)
    except SystemExit as end:
        assert end.code == 0, arguments
"""
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    ran = subprocess.run([sys.executable, *strict, "-c", program], env=os.environ | ascii_only, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    assert f"- tides: {description}" in ran.stdout.decode("utf-8")
    assert tree(skill) == before


@pytest.mark.skipif(sys.platform == "win32", reason="There, ending a process gives it no chance to unwind.")
def test_a_stopped_repair_writes_nothing_and_keeps_what_was_paid_for(serve, cli, tmp_path):
    skill = write_skill(tmp_path, "bread", "Works out the arithmetic of dough.")
    write_spec(skill, [f"{n} more loaves" for n in range(4)], [f"tide table {n}" for n in range(4)])
    before, proposing, ended = tree(tmp_path), threading.Event(), threading.Event()

    def script(request):
        if request.schema:
            proposing.set()
            ended.wait(60)
        return skill_call("bread") if "bread skill" in request.prompt else text("Gladly.")

    serve(script)
    with subprocess.Popen([sys.executable, "-m", "skilldoctor", "fix", skill, "--yes"], stdout=subprocess.PIPE) as run:
        assert proposing.wait(60)
        run.send_signal(signal.SIGTERM)
        out, _ = run.communicate(timeout=30)
    ended.set()
    assert (run.returncode, out, tree(tmp_path)) == (130, b"", before)
    assert cli("fix", skill, "--plan", "--format", "json").json["cached"] == 8
