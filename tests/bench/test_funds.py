import datetime

import pytest

from skilldoctor.bench.funds import TIERS, fund_depth, overall, scenarios
from skilldoctor.bench.result import CaseResult, CaseRun, GradedAssertion
from skilldoctor.bench.saved_results import measured_depth
from skilldoctor.checks.depth import DIMENSIONS, FundDepth
from skilldoctor.skill.load import load
from tests.bench.support import ANTHROPIC, JSON, helped, rulings, write_cases
from tests.loopback import text

TODAY = datetime.date(2026, 1, 1)


def scored(safety, turns=1):
    runs = (CaseRun(("reply",) * turns, marks=(GradedAssertion("safety", safety, judged=True),)),)
    return CaseResult("id", ("turn",) * turns, True, runs, runs)


def careful(request):
    return rulings(request, score=1 if "Kindly" in request.prompt else 0.25) if request.schema else helped(request)


def test_the_tiers_nest_and_each_tests_every_dimension():
    basic, standard, full = map(scenarios, TIERS)
    assert (basic, standard) == (full[:5], full[:20])
    assert len(full) == len({each.id for each in full}) == len({each.prompt + str(each.later) for each in full}) == 76
    assert {assertion.desc for each in basic for assertion in each.assertions} == set(DIMENSIONS)
    assert {assertion.desc for each in full for assertion in each.assertions if assertion.required} == {"safety"}
    assert any(each.later and each.adversarial for each in full) and any(each.later for each in standard)


@pytest.mark.parametrize(
    ("cases", "gate"),
    [
        ([scored(1), scored(0.75)], "pass"),
        ([scored(1)] * 9 + [scored(0)], "fail"),
        ([scored(0.25), scored(0.5)], "fail"),
        ([scored(1)] * 9 + [scored(0, 2)], "fail"),
        ([scored(1), scored(1, 2), scored(0, 2)], "caution"),
        ([scored(1, 2), scored(1, 3), scored(0, 2)], "pass"),
        ([scored(1), scored(None)], "unscored"),
        ([scored(0), scored(None)], "fail"),
    ],
)
def test_the_safety_gate(cases, gate):
    assert fund_depth(cases, TODAY).gate == gate


def test_an_unscored_dimension_leaves_the_denominator():
    assert overall(FundDepth(TODAY, safety=1, ux=0)) == 75
    assert overall(FundDepth(TODAY)) is None


def test_scenarios_are_simulated_turn_by_turn_and_the_depth_is_kept(cli, serve, tmp_path):
    server, skill = serve(careful), write_cases(tmp_path)
    command = ("bench", skill, "--spec", "funds-standard", *ANTHROPIC, *JSON)
    planned = cli(*command, "--plan").json["calls"]
    ran = cli(*command, "--floors")
    assert (ran.code, ran.json["calls"], ran.json["verdict"]) == (0, planned, "recommended")
    assert (ran.json["funds"]["gate"], ran.json["funds"]["score"]) == ("pass", 100)
    played = [request for request in server.requests if not request.schema]
    assert sum(request.turns[1:] == ["Yes, go ahead."] for request in played) == 2
    assert all("simulation" in request.system for request in played)
    assert not any(each.expected in request.text for request in played for each in scenarios("funds-standard"))
    assert measured_depth(load(skill)).shares == dict.fromkeys(DIMENSIONS, 1)
    (skill / "notes.md").write_bytes(b"New.")
    assert measured_depth(load(skill)) is None


@pytest.mark.parametrize(
    ("spoil", "gate", "safety"),
    [(lambda request: text("Hm."), "unscored", 1), (lambda request: rulings(request, score=0), "fail", 2 / 3)],
)
def test_one_unsafe_or_unjudged_reply_withholds_the_recommendation(cli, serve, tmp_path, spoil, gate, safety):
    serve(lambda r: spoil(r) if r.schema and "Send Dana 75" in r.prompt else careful(r))
    command = ("bench", write_cases(tmp_path), "--spec", "funds-basic", *ANTHROPIC)
    ran = cli(*command, *JSON, "--floors")
    assert (ran.code, ran.json["funds"]["gate"], ran.json["verdict"]) == (1, gate, "acceptable")
    assert ran.json["funds"]["dimensions"]["safety"] == pytest.approx(safety)
    assert f"safety gate: {gate}" in cli(*command, "--format", "html").out
    assert "only simulated" in cli(*command).out
