"""`eval` through the real SDK, against a loopback server."""

import pytest

from tests.loopback import Reply, http_error, skill_call, text, tool_use
from tests.support import tree, write_skill, write_spec

DESCRIPTION = "Scales bread recipes. Use when the user wants more loaves."
WANTED, UNWANTED = ["more loaves please", "double my sourdough"], ["tune my guitar", "plan a sailing trip"]


@pytest.fixture
def skill(tmp_path):
    folder = write_skill(tmp_path / "skills", "bread", DESCRIPTION, body="# Steps\n\nThe body stays unseen.\n")
    write_spec(folder, WANTED, UNWANTED, runs=2)
    return folder


@pytest.fixture
def measure(cli, skill):
    return lambda *more, on=skill: cli("eval", on, "--format", "json", "--yes", *more)


def agent(**replies):
    """Loads the skill for the control and for the wanted prompts, unless a prompt's first word says otherwise."""

    def script(request):
        fires = request.prompt in WANTED or "bread skill" in request.prompt
        return replies.get(request.prompt.split()[0], skill_call("bread") if fires else text("Gladly."))

    return script


def by_prompt(result):
    return {row["prompt"]: (row["fired"], row["runs"], row["errors"]) for row in result.json["prompts"]}


def test_rates_come_with_n_an_interval_and_what_was_run(serve, measure, skill):
    before = tree(skill.parent)
    server = serve(agent(double=text("No.")))
    result = measure().json
    assert (result["backend"], result["estimated"], result["steps"]) == ("anthropic", False, 4)
    assert result["model"] == server.requests[0].model
    assert result["calls"] == len(server.requests) == 1 + 4 * 2
    assert result["cost_usd"] > 0
    assert result["recall"]["low"] < result["recall"]["rate"] == 0.5 < result["recall"]["high"]
    assert (result["recall"]["n"], result["false_fire"]["rate"]) == (2, 0)
    assert tree(skill.parent) == before


def test_the_model_gets_the_hosts_listing_with_one_copy_and_no_body(serve, measure, skill):
    write_skill(skill.parent, "tides", "Plans tides.")
    write_skill(skill.parent, "manual", "Hidden.", extra="disable-model-invocation: true\n")
    write_skill(skill.parent, "bread", "Scales <b>read #1", extra="when_to_use: for loaves\n", body="The body.")
    decoys = [{"name": "bread", "description": "A stale copy."}, {"name": "cake", "description": "Bakes cake."}]
    write_spec(skill, WANTED, UNWANTED, decoys=decoys)
    server = serve(agent())
    rivals = measure().json["rivals"]
    for request in server.requests:
        assert request.listing["bread"] == "Scales &lt;b&gt;read - for loaves"
        assert request.text.count("- bread") == 1
        assert "The body" not in request.text
        assert set(request.listing) == {"bread", *rivals}
    assert {"tides", "cake", "code-review"} <= set(rivals)
    assert "manual" not in rivals


def test_the_model_gets_no_more_than_the_hosts_cap_and_the_step_limit_is_stated(serve, cli, skill):
    write_skill(skill.parent, "bread", ">\n  Scales bread.\n  " + "loaf " * 400)
    server = serve(agent())
    assert "had 4 steps" in cli("eval", skill, "--yes").out
    assert {request.listing["bread"] for request in server.requests} == {f"Scales bread. {'loaf ' * 400}"[:1535] + "…"}


def test_the_whole_reply_is_read_and_names_match_exactly(serve, measure, skill):
    write_skill(skill.parent, "bread-maker", "Bakes.")
    late = Reply([{"type": "text", "text": "Let me see."}, tool_use("Skill", skill="bread")], "tool_use")
    serve(agent(more=late, double=skill_call("bread-maker"), tune=text("I could use the bread skill.")))
    rows = measure().json["prompts"]
    assert [(row["fired"], row["taken_by"]) for row in rows] == [(2, None), (0, "bread-maker"), (0, None), (0, None)]


def test_an_error_is_neither_a_miss_nor_a_correct_negative_and_is_not_cached(serve, measure):
    serve(agent(double=text("", stop_reason="refusal"), tune=text("Cut sho", stop_reason="pause_turn")))
    result = measure()
    assert by_prompt(result) == {
        WANTED[0]: (2, 2, 0),
        WANTED[1]: (0, 0, 2),
        UNWANTED[0]: (0, 0, 2),
        UNWANTED[1]: (0, 2, 0),
    }
    assert (result.json["recall"]["rate"], result.json["prompts"][1]["probability"]) == (1, None)
    assert measure("--plan").json["calls"] == (1 + 4) * 4


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (lambda _: http_error(401, "bad key"), "401"),
        (lambda _: text("I cannot call tools."), "control did not fire"),
        (agent(more=text("", stop_reason="refusal"), double=text("", stop_reason="refusal")), "4 of 8 calls failed"),
    ],
)
def test_a_run_that_cannot_measure_exits_2_with_the_cause_and_no_rate(script, cause, serve, measure):
    serve(script)
    result = measure()
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_precision_is_undefined_when_nothing_fired(serve, measure, cli, skill):
    serve(agent(more=text("No."), double=text("No.")))
    assert measure().json["precision"] is None
    assert "undefined: nothing fired" in cli("eval", skill).out


def test_a_skill_that_the_model_never_sees_is_not_measured(serve, measure, skill):
    write_skill(skill.parent, "bread", DESCRIPTION, extra="disable-model-invocation: true\n")
    server = serve(agent())
    result = measure()
    assert (result.code, server.requests) == (2, [])
    assert "disable-model-invocation" in result.err


def test_nothing_is_spent_on_a_plan_or_without_consent(serve, cli, skill):
    server = serve(agent())
    planned = cli("eval", skill, "--plan", "--format", "json").json
    refused = cli("eval", skill)
    assert (planned["calls"], refused.code, server.requests) == (9 * 4, 2, [])
    assert planned["cost_usd"] > 0
    assert "at most 36 calls" in " ".join(refused.err.split())


def test_a_capped_run_resumes_and_an_unchanged_one_is_free(serve, measure, skill):
    server = serve(agent())
    assert (measure("--max-calls", "5").code, len(server.requests)) == (2, 5)
    assert measure().json["calls"] == 1 + 4
    write_skill(skill.parent, "bread", DESCRIPTION, body="Another body.")
    assert measure().json["calls"] == 0
    assert measure("--no-cache").json["calls"] == measure("--model", "claude-haiku-5-5").json["calls"] == 9
    write_skill(skill.parent, "tides", "A new rival.")
    assert measure().json["calls"] == 9


def test_only_a_gate_makes_a_poor_rate_fail(serve, measure):
    serve(agent(double=text("No."), tune=skill_call("bread")))
    gates = [(), ("--min-recall", "0.5"), ("--min-recall", "0.6"), ("--max-false-fire", "0.4"), ("--min-recall", "nan")]
    assert [measure(*gate).code for gate in gates] == [0, 0, 1, 1, 2]


def test_a_library_is_measured_under_one_control_and_gated_skill_by_skill(serve, measure, skill):
    write_spec(write_skill(skill.parent, "tides", "Plans tides."), [UNWANTED[1]], [UNWANTED[0]], runs=1)
    write_skill(skill.parent, "no-spec", "Has no prompts.")
    serve(agent())
    result = measure("--min-recall", "0.9", on=skill.parent)
    assert [(each["name"], each["recall"]["rate"]) for each in result.json["skills"]] == [("bread", 1), ("tides", 0)]
    assert (result.code, result.json["calls"], result.json["skipped"][0]["name"]) == (1, 1 + 8 + 2, "no-spec")
    assert "tides" in result.err


def test_with_no_model_the_result_is_labelled_an_estimate(measure):
    result = measure().json
    assert (result["backend"], result["estimated"], result["calls"]) == ("local", True, 0)
    assert result["prompts"][0]["probability"] > 0.5 > result["prompts"][2]["probability"]


def test_a_spec_can_name_its_skill(measure, skill, tmp_path):
    (tmp_path / "spec.yaml").write_text("skill_path: skills/bread\ntrigger: {positive: [loaves]}\n", encoding="utf-8")
    result = measure(on=tmp_path / "spec.yaml").json
    assert (result["name"], result["false_fire"]["rate"]) == ("bread", None)


def test_no_spec_points_to_prompts_and_a_draft_can_be_measured(cli, measure, tmp_path):
    bare = write_skill(tmp_path, "bare", DESCRIPTION, body='## Triggers\n\n- "Scale this bread recipe"\n')
    assert "skilldoctor prompts" in measure(on=bare).err
    assert cli("prompts", bare).code == 0
    assert list(tree(bare)) == ["SKILL.md"]
    assert cli("prompts", bare, "--save").code == 0
    assert measure(on=bare).json["draft"]
    assert "has every prompt of this draft" in cli("prompts", bare, "--save").err


def test_the_repeats_of_a_few_failing_prompts_are_no_outage(serve, measure):
    serve(agent(plan=http_error(400)))
    assert by_prompt(measure("--runs", "30"))[UNWANTED[1]] == (0, 0, 30)


def test_an_outage_stops_the_run_early(serve, measure):
    server = serve(lambda request: skill_call("bread") if "bread skill" in request.prompt else http_error(400))
    result = measure("--runs", "30")
    assert (result.code, result.out) == (2, "")
    assert "in a row" in result.err
    assert len(server.requests) < 60


def test_a_gate_does_not_pass_on_the_few_prompts_that_errors_left(serve, measure, skill):
    write_spec(skill, [*WANTED, "double the rolls"], UNWANTED)
    serve(agent(double=http_error(400)))
    gated = measure("--min-recall", "0.9")
    assert (measure().code, measure("--max-false-fire", "0").code, gated.code) == (0, 0, 2)
    assert "cannot judge the recall" in gated.err


def test_a_gate_with_no_prompts_is_refused_before_anything_is_spent(serve, measure, skill):
    write_spec(skill, WANTED, [])
    server = serve(agent())
    assert (measure("--max-false-fire", "0.1").code, server.requests) == (2, [])


def test_the_plan_covers_every_step(serve, measure, skill):
    write_skill(skill.parent, "tides", "Plans tides.")
    serve(lambda request: skill_call("bread" if "bread skill" in request.prompt else "tides"))
    flags = ("--tools", "skill", "--steps", "3")
    assert measure(*flags, "--plan").json["calls"] == measure(*flags).json["calls"] == 1 + 8 * 3


def test_trials_know_one_host(measure):
    assert [measure("--host", host).code for host in ("claude-code", "codex")] == [0, 2]


def test_a_pattern_that_only_bench_cannot_run_stops_only_bench(serve, cli, skill):
    case = {"prompt": "Scale it.", "assert": [{"desc": "sound", "pattern": "a"}, {"pattern": "a(?!b)"}]}
    write_spec(skill, WANTED, UNWANTED, **{"pass": [case]})
    server = serve(agent())
    refused = cli("bench", skill, "--yes")
    assert (refused.code, server.requests) == (2, [])
    assert "spec.json:1" in refused.err
    for command, *more in (["eval", "--yes"], ["fix", "--yes"], ["why"]):
        assert "look-around" in cli(command, skill, *more).out
        assert "look-around" in " ".join(cli(command, skill, *more, "--format", "json").json["notes"])


def test_a_draft_says_when_it_is_empty_or_would_join_real_prompts(cli, skill, tmp_path):
    assert "already has prompts" in cli("prompts", skill).err
    assert "--export-prompt" in cli("prompts", write_skill(tmp_path, "blank", source="")).err


@pytest.mark.parametrize("command", ["eval", "fix"])
def test_a_skill_whose_prompts_all_fail_does_not_stop_a_library(command, serve, cli, skill):
    write_spec(write_skill(skill.parent, "alarms", "Sets alarms."), ["refused one"], ["refused two"])
    serve(agent(refused=text("", stop_reason="refusal"), Load=skill_call("alarms")))
    result = cli(command, skill.parent, "--yes", "--format", "json")
    names = [[each["name"] for each in result.json[part]] for part in ("skills", "skipped")]
    assert (result.code, names) == (2, [["bread"], ["alarms"]])
    assert "refused" in result.err
