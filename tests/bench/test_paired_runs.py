import json
import random
import re

import pytest

from skilldoctor.bench.lift import lift
from skilldoctor.bench.saved_results import last_bench
from skilldoctor.skill.load import load
from tests.backends.fake_claude import says
from tests.bench import simulation
from tests.bench.support import (
    ANTHROPIC,
    BODY,
    JSON,
    SECRET_METHOD,
    case,
    has_skill,
    helped,
    judged,
    prose_case,
    rulings,
    write_cases,
)
from tests.loopback import http_error, text, tool_call
from tests.support import tree, write_skill

TOKEN = "ghp_" + "Zq8xV2mKd7LwP4nRt9YbC3fHj6Us1EaG5oXi"


@pytest.fixture
def bench(cli, tmp_path):
    def run(cases=None, *flags, runs=1, **skill):
        return cli("bench", write_cases(tmp_path, cases, **skill), *ANTHROPIC, *JSON, "--runs", runs, *flags)

    return run


def test_a_skill_that_helps_is_recommended_and_the_counts_are_real(bench, serve, tmp_path):
    server = serve(helped)
    ran = bench(runs=2)
    result = ran.json
    assert (ran.code, result["schema"], result["verdict"], result["score"]) == (0, 1, "recommended", 100)
    assert (result["with_skill"]["rate"], result["baseline"]["rate"]) == (1, 0)
    assert 0 < result["lift"]["low"] < result["lift"]["value"] == result["lift"]["high"] == 1
    assert (result["lift"]["n"], {each["flip"] for each in result["cases"]}) == (6, {"gained"})
    assert result["calls"] == len(server.requests) == 24
    assert (result["baseline"]["runs"], result["baseline"]["input_tokens"]) == (12, 12_000)
    assert result["cost_usd"] == pytest.approx(2 * result["baseline"]["cost_usd"])
    assert last_bench(load(tmp_path / "chaser")).score == 100
    assert set(tree(tmp_path / "chaser")) == {"SKILL.md", "evals/spec.json"}


def test_a_skill_that_harms_has_a_negative_lift_and_only_a_gate_fails(bench, serve):
    serve(lambda request: text("Soon." if has_skill(request) else "It is due by May."))
    ran = bench()
    assert (ran.code, ran.json["lift"]["value"], ran.json["verdict"]) == (0, -1, "needs_improvement")
    assert {each["flip"] for each in ran.json["cases"]} == {"lost"}
    assert [bench(None, "--fail-under", floor).code for floor in (40, 41, "acceptable", "nan")] == [0, 1, 1, 2]


def test_a_tie_at_the_ceiling_is_not_recommended_and_its_assertions_are_pointed_out(bench, serve):
    serve(lambda request: text("It is due on Friday.", usage=None))
    result = bench().json
    assert (result["score"], result["verdict"]) == (80, "acceptable")
    assert result["lift"]["low"] < 0 < result["lift"]["high"]
    assert result["cases"][0]["always_passed"] == ["names the due date"]
    assert result["with_skill"]["input_tokens"] is result["cost_usd"] is None


def test_a_failed_security_gate_withholds_the_recommendation(bench, serve):
    serve(helped)
    result = bench(body=f"{BODY}\nSign in with {TOKEN}.\n").json
    assert (result["gate"], result["score"], result["verdict"]) == ("fail", 80, "acceptable")


def test_neither_arm_reaches_the_answer_key_and_the_baseline_not_the_skill(cli, serve, tmp_path):
    skill = write_cases(tmp_path, [case(1)], extra="tests:\n  - {input: hello, expected: zebra}\n")
    (skill / "terms.md").write_text("Net thirty.", encoding="utf-8")
    paths = ["evals/spec.json", "skill/evals/spec.json", "SKILL.md", "terms.md"]

    def pry(request):
        tried = len(request.tool_results)
        return tool_call("read_file", path=paths[tried]) if tried < len(paths) else helped(request)

    server = serve(pry)
    assert cli("bench", skill, *ANTHROPIC, "--runs", 1).code == 0
    seen = {arm: " ".join(r.text for r in server.requests if has_skill(r) == arm) for arm in (True, False)}
    assert "Net thirty." in seen[True]
    assert not any(word in seen[False] for word in ("Net thirty.", SECRET_METHOD, "chaser"))
    assert not any(word in said for said in seen.values() for word in ("(on|by)", "zebra", "hint-1"))
    assert {tuple(request.tools) for request in server.requests} == {("read_file",)}


def test_each_run_of_the_client_has_a_fresh_folder_and_the_same_tools(cli, fake_claude, tmp_path):
    def agent(run):
        if SECRET_METHOD in run.system:
            (run.project / "out.txt").write_text("Friday", encoding="utf-8")
        return says("Done.")

    claude = fake_claude(agent)
    wrote = {"file": "out.txt", "contains": "friday"}
    skill = write_cases(tmp_path, [case(1, files=["in.csv"], **{"assert": [wrote]})])
    (skill / "evals" / "in.csv").write_bytes(b"1,2\n")
    command = ("bench", skill, "--backend", "claude-code", "--yes", "--runs", 2, *JSON)
    refused = cli(*command)
    assert (refused.code, claude.runs) == (2, [])
    assert "--allow-tools Write" in refused.err
    result = cli(*command, "--allow-tools", "Write,Bash(git log, git show)").json
    assert (result["with_skill"]["rate"], result["baseline"]["rate"]) == (1, 0)
    assert result["tools"] == ["Write", "Bash(git log, git show)"]
    assert len({run.project for run in claude.runs}) == 4
    assert {(*run.files, *run.tools) for run in claude.runs} == {("in.csv", "Read", "Glob", "Grep", "Write", "Bash")}


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([], "no cases"),
        ([case(1, {"pattern": "due ("})], "pattern"),
        ([{"assert": [{"pattern": "x"}]}], "prompt"),
        ([case(1, files=["gone.csv"])], "each lacks an input file"),
    ],
)
def test_a_spec_that_measures_nothing_exits_2_before_any_call(bench, serve, cases, cause):
    server = serve(helped)
    ran = bench(cases)
    assert (ran.code, ran.out, server.requests) == (2, "", [])
    assert cause in ran.err


def test_with_no_model_it_says_what_it_needs(cli, tmp_path):
    ran = cli("bench", write_cases(tmp_path), "--backend", "local")
    assert (ran.code, ran.out) == (2, "")
    assert "needs a model" in ran.err and "--prepare" in ran.err


def test_an_arm_that_only_errored_exits_2(bench, serve):
    serve(lambda request: helped(request) if has_skill(request) else http_error(400, "too odd"))
    ran = bench()
    assert (ran.code, ran.out) == (2, "")
    assert "baseline arm" in ran.err and "too odd" in ran.err


def test_an_error_is_no_fail_and_is_tried_again_next_time(bench, serve):
    server = serve(lambda r: text("", stop_reason="refusal") if has_skill(r) and "0" in r.prompt else helped(r))
    result = bench().json
    assert (result["with_skill"]["rate"], result["with_skill"]["errors"], result["score"]) == (1, 1, 100)
    assert (result["lift"]["n"], result["cases"][0]["with_skill"]["rate"]) == (5, None)
    server.script = helped
    result = bench().json
    assert (result["calls"], result["lift"]["n"]) == (1, 6)


def test_an_answer_that_outruns_its_steps_is_an_error(bench, serve):
    serve(lambda r: tool_call("read_file", path="a") if "0" in r.prompt and not r.tool_results else helped(r))
    assert [bench(None, "--steps", steps).json["baseline"]["errors"] for steps in (1, 2)] == [1, 0]


def test_the_text_names_the_arms_and_shows_n_the_interval_and_the_flips(cli, serve, tmp_path):
    serve(lambda request: helped(request) if "0" in request.prompt else text("Soon.", usage=None))
    shown = cli("bench", write_cases(tmp_path), *ANTHROPIC, "--runs", 2).out
    assert re.search(r"With the skill +\S+ +17% +12 answers · tokens unknown", shown)
    assert re.search(r"Without it +\S+ +0% +12 answers", shown)
    assert re.search(r"\+17 points +\(95% interval -\d+ to \+\d+, n = 6 cases\)", shown)
    assert re.findall(r"gained +(\S+)", shown) == ["hint-0"]


def test_an_installed_copy_of_the_skill_reaches_neither_arm(cli, fake_claude, isolated, tmp_path):
    claude = fake_claude(lambda run: says("Done."))
    skill = write_cases(isolated / ".claude" / "skills", [case(1)])
    assert cli("bench", skill, "--backend", "claude-code", "--yes", "--runs", 1).code == 0
    assert sorted(SECRET_METHOD in run.system for run in claude.runs) == [False, True]
    assert not any("Skill" in run.tools or run.project.is_relative_to(isolated) for run in claude.runs)


def test_a_capped_run_resumes_and_a_changed_body_keeps_the_baseline(bench, serve):
    server = serve(helped)
    assert bench(None, "--plan").json["calls"] == 12
    assert bench(None, "--max-calls", 5).code == 2
    assert bench(None, "--plan").json["cached"] == 5
    assert (bench().json["calls"], len(server.requests)) == (7, 12)
    assert bench(extra="license: MIT\n").json["calls"] == 0
    assert bench(body=BODY + "Be brief.\n").json["calls"] == 6
    assert bench(None, "--no-cache").json["calls"] == 12


def test_nothing_is_spent_without_leave(cli, serve, tmp_path):
    server = serve(helped)
    ran = cli("bench", write_cases(tmp_path), "--backend", "anthropic")
    assert (ran.code, server.requests) == (2, [])
    assert "36 calls" in ran.err


def test_the_judge_is_not_told_the_arm_and_its_marks_stay_out_of_the_score(bench, serve):
    server = serve(
        lambda r: rulings(r, passed="Soon" in r.prompt) if r.schema else text(f"{helped(r).content} {TOKEN}")
    )
    ran = bench([case(number, "The tone is curt") for number in range(6)])
    assert (ran.json["score"], ran.json["judged"]["lift"]["value"], ran.json["counted"]) == (100, -1, "deterministic")
    asked = [request for request in server.requests if request.schema]
    blanked = set()
    for request in (each for each in asked if "invoice 0" in each.prompt):
        data = json.loads(request.prompt)
        data["conversation"][0]["assistant"] = ""
        blanked.add((request.system, json.dumps(data)))
    assert (len(asked), len(blanked)) == (12, 1)
    assert not any(word in request.text for request in asked for word in (SECRET_METHOD, "baseline", "skill", TOKEN))
    assert TOKEN not in ran.out


def test_with_only_judged_assertions_the_score_counts_them_and_says_so(bench, serve):
    serve(judged)
    result = bench(list(map(prose_case, range(6)))).json
    assert (result["counted"], result["verdict"], result["calls"]) == ("judged", "recommended", 24)
    assert any("no deterministic assertions" in note for note in result["notes"])


def test_an_unreadable_judge_is_asked_again_and_then_costs_one_run(bench, serve):
    tries = []

    def script(request):
        if request.schema and "Kindly" in request.prompt:
            tries.append(request.prompt)
            if "invoice 0" in request.prompt:
                return rulings(request, passed="yes")
            if tries.count(request.prompt) == 1:
                return text("Looks fine to me!")
        return judged(request)

    serve(script)
    result = bench(list(map(prose_case, range(3)))).json
    assert (len(tries), result["with_skill"]["errors"], result["with_skill"]["rate"]) == (6, 1, 1)
    assert [each["with_skill"]["runs"][0]["status"] for each in result["cases"]] == ["error", "graded", "graded"]


def test_deterministic_marks_outlive_a_judge_that_always_fails(bench, serve):
    serve(helped)
    result = bench([case(number, "The tone is polite") for number in range(9)]).json
    assert (result["lift"]["value"], result["judged"], result["baseline"]["errors"]) == (1, None, 9)


@pytest.mark.parametrize(("required", "rate"), [(False, 1), (True, 0)])
def test_a_failed_required_check_fails_the_case(bench, serve, required, rate):
    serve(lambda request: rulings(request, passed=False) if request.schema else helped(request))
    hard = {"desc": "The sum is right", "required": required}
    assert bench([case(1, {"contains": "Friday"}, hard)]).json["with_skill"]["rate"] == rate


def test_cases_come_from_the_frontmatter_a_library_or_a_spec_that_names_its_skill(cli, serve, tmp_path):
    serve(helped)
    flags = (*ANTHROPIC, *JSON, "--runs", 1)
    tests = "tests:\n  - {scenario: date, input: When, expected: friday}\n"
    skill = write_skill(tmp_path, "own", "Dates.", body=BODY, extra=tests)
    assert cli("bench", skill, *flags).json["lift"]["value"] == 1
    listed = {each["name"]: each["cases"] for each in cli("libraries", *JSON).json["libraries"]}
    assert (
        cli("bench", skill, "--spec", "blast-alignment", "--plan", *flags).json["calls"]
        == 2 * listed["blast-alignment"]
    )
    assert cli("bench", write_cases(tmp_path) / "evals" / "spec.json", *flags).json["name"] == "chaser"


def test_one_lucky_case_in_22_is_no_gain():
    seen = lift([1] + [0] * 21)
    assert seen.low < 0 < seen.value < seen.high


async def test_simulated_skills_get_the_verdicts_and_intervals_that_they_deserve():
    rng, worlds = random.Random(5), simulation.VERDICT_WORLDS
    assert await simulation.recommended(worlds["no effect, at 0.8"], 100, rng) <= 0.05
    assert await simulation.recommended(worlds["0.4 to 0.9"], 150, rng) >= 0.9
    uneven = simulation.uneven(0.85, 0.97)
    ours, plain = await simulation.coverage(uneven, 5, 150, rng)
    assert ours >= 0.93 > plain
    assert (await simulation.coverage(uneven, 30, 60, rng))[0] >= 0.93
