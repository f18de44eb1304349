import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import skilldoctor
from tests.loopback import skill_call, text
from tests.support import write_skill

ROOT = Path(__file__).parents[1]
CUT = "Chases invoice #numbers that are late. Use when a customer has not paid."
SPEC = "trigger:\n  positive: [Chase the late invoice]\n  negative: [Bake a loaf]\n"
TRIALS = "skill, *, spec=None, backend='local', model=None, runs=None, max_cost=None, max_calls=None, tools=None"


@pytest.fixture
def skill():
    folder = write_skill(Path.cwd(), "chaser", CUT)
    (folder / "evals").mkdir()
    (folder / "evals/triggers.yaml").write_text(SPEC, encoding="utf-8")
    return folder


def typed(function, *arguments, **options):
    """The result, once it is known to have its declared type."""
    result = function(*arguments, **options)
    msgspec.convert(result, inspect.signature(function).return_annotation)
    return result


def test_the_public_names_and_signatures_are_frozen():
    def outline(function):
        parameters = inspect.signature(function).parameters.values()
        return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))[1:-1]

    public = {name: getattr(skilldoctor, name) for name in skilldoctor.__all__}
    assert {name: outline(each) for name, each in public.items() if inspect.isfunction(each)} == {
        "check": "*targets, rubric=None, hosts=(), only=(), ignore=()",
        "why": "skill, *, host='claude-code', model=None, prompts=()",
        "evaluate": TRIALS,
        "fix": f"{TRIALS}, guide='', keep=(), max_length=None",
        "accept": "skill",
        "reject": "skill, *, reason=''",
        "undo": "skill",
    }
    results = {f"{name}Result" for name in ("Check", "Why", "Eval", "Fix", "Change", "Reject")}
    assert {name for name, each in public.items() if inspect.isclass(each)} == {"UserError", *results}
    assert not hasattr(skilldoctor, "describe")


def test_importing_the_package_loads_nothing_else():
    code = "import sys; old = set(sys.modules); import skilldoctor; print(*set(sys.modules) - old)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == [b"skilldoctor"]


def test_results_are_what_the_commands_print(cli, skill):
    def printed(*arguments):
        return cli(*arguments, "--format", "json").json

    assert typed(skilldoctor.check, skill, hosts=["codex"]) == printed("check", skill, "--host", "codex")
    assert typed(skilldoctor.why, skill, prompts=["Chase it"]) == printed("why", skill, "--prompt", "Chase it")
    assert typed(skilldoctor.evaluate, skill) == printed("eval", skill, "--backend", "local")
    assert typed(skilldoctor.fix, skill) == printed("fix", skill, "--backend", "local")
    assert typed(skilldoctor.reject, skill) == {"schema": 1, "rejected": True, "backup": None}


async def test_a_repair_and_its_undoing_inside_a_running_loop(skill, capsys):
    original = (skill / "SKILL.md").read_bytes()
    assert skilldoctor.fix(str(skill))["verdict"] == "repaired"
    assert (skill / "SKILL.md").read_bytes() == original
    typed(skilldoctor.accept, skill)
    assert skilldoctor.why(skill)["shown"] == CUT
    typed(skilldoctor.undo, skill)
    assert (skill / "SKILL.md").read_bytes() == original
    assert capsys.readouterr() == ("", "")


async def test_money_is_spent_only_under_a_cap_in_the_call(skill, serve):
    server = serve(lambda request: text("No.") if "loaf" in request.prompt else skill_call(*request.listing))
    (skill / "skilldoctor.toml").write_text('backend = "anthropic"\nmax_cost = 1', encoding="utf-8")
    assert skilldoctor.evaluate(skill)["backend"] == "local"
    for function in (skilldoctor.evaluate, skilldoctor.fix):
        for options in (
            {"backend": "anthropic"},
            {"backend": None},
            {"backend": "anthropic", "max_cost": float("nan")},
        ):
            with pytest.raises(skilldoctor.UserError, match="max_cost"):
                function(skill, **options)
    assert not server.requests
    result = typed(skilldoctor.evaluate, skill, backend="anthropic", runs=1, max_calls=10)
    assert (result["estimated"], result["recall"]["rate"], result["calls"]) == (False, 1, len(server.requests))


@pytest.mark.parametrize(
    "call",
    [
        lambda: skilldoctor.check(),
        lambda: skilldoctor.check("gone"),
        lambda: skilldoctor.check("chaser", only=["gone"]),
        lambda: skilldoctor.why("chaser", host="gone"),
        lambda: skilldoctor.evaluate("chaser", runs=0),
        lambda: skilldoctor.evaluate("."),
        lambda: skilldoctor.accept("chaser"),
    ],
)
def test_bad_input_raises_user_error(skill, call):
    with pytest.raises(skilldoctor.UserError):
        call()


def test_a_big_library_starts_no_process_which_would_run_the_callers_script_again(skill, monkeypatch):
    monkeypatch.setattr("skilldoctor.scan.scanner.CHUNK", 1)
    monkeypatch.setattr("skilldoctor.util.processes.map_in_processes", None)
    for number in range(4):
        shutil.copytree(skill, f"copy-{number}")
    assert len(skilldoctor.check(".")["skills"]) == 5
