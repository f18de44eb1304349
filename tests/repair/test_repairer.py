"""`fix` through the real SDK against a loopback server, and against a noisy simulated agent."""

import pytest

from skilldoctor.repair.split import split
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt
from tests.bakery import GOOD, GREEDY, OLD, UNWANTED, WANTED, agent, is_draft
from tests.loopback import http_error, skill_call, structured, text
from tests.simulation import simulate
from tests.support import tree, write_skill, write_spec

PROMPTS = [Prompt(prompt, prompt in WANTED) for prompt in WANTED + UNWANTED]


@pytest.fixture
def skill(tmp_path):
    folder = write_skill(tmp_path / "skills", "bread", OLD, extra="allowed-tools: Read\n", body="\n".join(WANTED))
    write_spec(folder, WANTED, UNWANTED)
    return folder


@pytest.fixture
def fix(cli, skill):
    return lambda *more, on=skill: cli("fix", on, "--format", "json", "--yes", *more)


def without_drafts(script):
    return lambda request: text("I would rather not.") if is_draft(request) else script(request)


def test_a_real_gain_is_confirmed_on_prompts_that_the_proposer_never_saw(serve, fix, skill):
    before = tree(skill)
    server = serve(agent(GOOD))
    planned = fix("--plan").json["calls"]
    result = fix().json
    assert (result["verdict"], result["estimated"], result["after"]) == ("confirmed", False, {"description": GOOD})
    assert result["calls"] == len(server.requests) <= planned
    [asked] = [request.text for request in server.requests if request.schema]
    held_out = [row["prompt"] for row in result["held_out"]]
    assert len(held_out) == 8
    assert not any(prompt in asked for prompt in held_out)
    assert all(prompt in asked for prompt in WANTED + UNWANTED if prompt not in held_out)
    staged = tree(skill).pop("SKILL.md.proposed")
    assert tree(skill) == before | {"SKILL.md.proposed": staged}
    assert staged == before["SKILL.md"].replace(OLD.encode(), f'"{GOOD}"'.encode())


def test_a_confirmation_uses_runs_of_its_own_and_a_second_run_buys_nothing_again(serve, fix, cli, skill):
    server = serve(agent(GOOD))
    cli("eval", skill, "--yes")
    server.requests.clear()
    first = fix().json
    assert [r.listing["bread"] for r in server.requests if r.prompt == first["held_out"][0]["prompt"]].count(OLD) == 3
    again = fix().json
    assert (again["calls"], again["verdict"], again["held_out"]) == (0, "confirmed", first["held_out"])


def test_a_fix_that_only_removes_false_fires_counts(serve, fix):
    serve(agent(GOOD, old=WANTED + UNWANTED))
    assert fix().json["verdict"] == "confirmed"


def test_a_healthy_skill_is_left_alone_without_asking_for_a_proposal(serve, fix):
    server = serve(agent(GOOD, old=WANTED))
    result = fix().json
    assert (result["verdict"], result["staged"], result["after"]) == ("healthy", None, None)
    assert not any(request.schema for request in server.requests)


@pytest.mark.parametrize("proposal", [OLD, GREEDY, "The same chances in other words.", "x " * 600, "Use <this>", ""])
def test_a_text_that_is_no_better_is_never_staged(proposal, serve, fix, skill):
    server = serve(agent(proposal))
    result = fix("--max-iters", "2")
    assert (result.code, result.json["verdict"], len(result.json["rounds"])) == (0, "no_gain", 2)
    assert not (skill / "SKILL.md.proposed").exists()
    if proposal in ("x " * 600, "Use <this>", ""):
        assert {request.listing.get("bread", OLD) for request in server.requests} == {OLD}


def test_a_text_that_learned_only_the_working_prompts_is_no_gain(serve, fix):
    asked = []

    def script(request):
        asked.extend([request.text] * bool(request.schema))
        return agent(GOOD, good=[prompt for prompt in WANTED if prompt in "".join(asked)])(request)

    serve(script)
    result = fix().json
    assert (result["verdict"], result["staged"], result["rounds"][0]["kept"]) == ("no_gain", None, True)


def test_a_dropped_round_does_not_end_the_loop_and_the_proposer_hears_why(serve, fix):
    server = serve(agent(GREEDY, GOOD))
    assert fix().json["verdict"] == "confirmed"
    assert "most of the near misses" in [request.text for request in server.requests if request.schema][1]


def test_too_few_prompts_to_hold_out_is_unproven(serve, fix, skill):
    write_spec(skill, WANTED[:3], UNWANTED[:1])
    serve(without_drafts(agent(GOOD)))
    result = fix().json
    assert (result["verdict"], result["held_out"]) == ("unproven", [])
    assert "too few prompts" in result["summary"]


def test_nothing_is_measured_on_one_side_when_no_near_miss_can_be_drafted(serve, fix, skill):
    write_spec(skill, WANTED, [])
    server = serve(without_drafts(agent(GOOD)))
    assert (fix().code, [bool(request.schema) for request in server.requests]) == (2, [True, True])


def test_a_text_that_takes_a_neighbours_prompts_is_not_staged(serve, fix, skill):
    write_spec(write_skill(skill.parent, "cake", "Bakes cake."), ["a birthday cake"], ["a tide table"])
    serve(agent(GOOD, good=[*WANTED, "a birthday cake"]))
    result = fix().json
    assert (result["verdict"], result["staged"]) == ("no_gain", None)
    assert "from cake" in result["summary"]


@pytest.mark.parametrize("reply", [http_error(400, "no proposals today"), text("Not JSON.")])
def test_a_failed_proposer_ends_the_run_and_no_other_takes_over(reply, serve, fix, skill):
    serve(lambda request: reply if request.schema else agent(GOOD)(request))
    assert fix().code == 2
    assert not (skill / "SKILL.md.proposed").exists()


def test_a_cap_that_stops_the_confirmation_stages_nothing(serve, fix, skill):
    server = serve(agent(GOOD))
    assert (fix("--max-calls", "60").code, len(server.requests)) == (2, 60)
    assert not (skill / "SKILL.md.proposed").exists()


def test_nothing_is_spent_while_the_authors_own_proposal_is_in_the_way(serve, fix, skill):
    (skill / "SKILL.md.proposed").write_bytes(b"mine")
    server = serve(agent(GOOD))
    assert (fix().code, server.requests, (skill / "SKILL.md.proposed").read_bytes()) == (2, [], b"mine")
    assert fix("--replace").json["verdict"] == "confirmed"


@pytest.mark.parametrize("key", ["disable-model-invocation: true", "paths: src/*.py"])
def test_a_cause_beyond_wording_is_named_for_free(key, serve, fix, skill):
    write_skill(skill.parent, "bread", OLD, extra=f"{key}\n")
    server = serve(agent(GOOD))
    result = fix().json
    assert (result["verdict"], result["staged"], server.requests) == ("not_wording", None, [])
    assert key.partition(":")[0] in result["summary"]


def test_the_proposer_does_not_see_a_held_out_prompt_that_the_body_writes_another_way(serve, fix, skill):
    write_skill(
        skill.parent, "bread", OLD, body="\n".join(f'- "{p.upper()[:-1]}"'.replace(" R", "\n  R") for p in WANTED)
    )
    server = serve(agent(GOOD))
    held_out = [row["prompt"] for row in fix().json["held_out"] if row["should_trigger"]]
    [asked] = [request.text for request in server.requests if request.schema]
    assert [f"NUMBER {n}" in asked for n in range(10)] == [prompt not in held_out for prompt in WANTED]


def test_the_staged_bytes_are_those_that_were_measured(serve, fix, cli, skill):
    write_skill(skill.parent, "bread", OLD, extra="when_to_use: for loaves\n")

    def script(request):
        if request.schema:
            return structured({"description": f"  {GOOD}\n---\tand C:\\rolls "})
        better = request.listing["bread"].startswith("Scales") and request.prompt in WANTED
        return skill_call("bread") if better or "bread skill" in request.prompt else text("Gladly.")

    server = serve(script)
    assert (fix().json["verdict"], cli("accept", skill).code) == ("confirmed", 0)
    measured = {request.listing["bread"] for request in server.requests if not request.schema}
    assert measured == {f"{OLD} - for loaves", cli("why", skill, "--format", "json").json["shown"]}


@pytest.mark.parametrize(("mark", "verdict"), [("\u200c", "confirmed"), ("\u202e", "no_gain")])
def test_a_joiner_is_spelling_and_no_control_character(mark, verdict, serve, fix):
    persian = f"دستور نان را تغییر می{mark}دهد. برای نان بیشتر."

    def script(request):
        better = not request.schema and request.listing["bread"] != OLD and request.prompt in WANTED
        return skill_call("bread") if better else agent(persian)(request)

    serve(script)
    assert fix().json["verdict"] == verdict


def test_nothing_is_tuned_when_the_control_does_not_fire(serve, fix, skill):
    server = serve(lambda _: text("I cannot call tools."))
    result = fix()
    assert (result.code, result.out, "SKILL.md.proposed" in tree(skill)) == (2, "", False)
    assert not any(request.schema or request.prompt in WANTED for request in server.requests)


def test_a_skill_is_not_called_healthy_on_the_few_prompts_that_errors_left(serve, fix):
    held_out = split(PROMPTS, {}).held_out
    sound = [next(p.text for p in PROMPTS if p.should_trigger and (p in held_out) == part) for part in (True, False)]
    lost = set(WANTED) - set(sound)
    serve(lambda request: http_error(400) if request.prompt in lost else agent(old=WANTED)(request))
    result = fix()
    assert (result.code, result.out) == (2, "")
    assert "8 of its 20 prompts" in result.err


def test_steps_reach_the_trials_the_plan_and_the_result(serve, fix, cli, skill):
    write_skill(skill.parent, "cake", "Bakes cake.")

    def script(request):
        return skill_call("cake") if request.prompt in WANTED and not request.tool_results else agent(GOOD)(request)

    serve(script)
    assert fix("--steps", "1").json["verdict"] == "no_gain"
    planned, result = fix("--steps", "2", "--plan").json, fix("--steps", "2").json
    assert (result["verdict"], result["steps"], result["rivals"][0]) == ("confirmed", 2, "cake")
    assert planned["calls"] > 1.9 * fix("--steps", "1", "--plan").json["calls"]
    assert "2 steps" in cli("diff", skill).out


def test_a_plan_that_could_not_run_is_refused(serve, fix, skill):
    serve(agent(GOOD))
    (skill / "SKILL.md.proposed").write_bytes(b"mine")
    assert (fix("--plan").code, fix("--plan", "--replace").code) == (2, 0)


def test_a_librarys_plan_has_one_control_and_a_line_for_each_skill_that_needs_a_model(serve, fix, skill):
    write_spec(write_skill(skill.parent, "cake", "Bakes cake."), ["a cake"], ["a tide table"])
    write_spec(write_skill(skill.parent, "lopsided", "Has one side."), ["only this"], [])
    write_skill(skill.parent, "cut", "Fixes ticket #12 and more")
    serve(agent(GOOD))
    control, *rest = fix("--plan", on=skill.parent).json["steps"]
    assert control["calls"] == 4
    assert {each["what"]: each["calls"] + 4 for each in rest} == {
        f"repairing {name}": fix("--plan", on=skill.parent / name).json["calls"]
        for name in ("bread", "cake", "lopsided")
    }


def test_what_the_verdict_leaves_out_is_noted(fix, skill):
    write_skill(skill.parent, "bread", OLD, extra=f"description: {OLD} Again.\n", body="Steps.")
    write_spec(skill, WANTED, UNWANTED, description="Another text.", draft=True)
    (skill / "SKILL.md.proposed").write_bytes(b"mine")
    notes = " ".join(fix().json["notes"])
    assert all(said in notes for said in ("was not used", "draft", "(line ", "still waiting"))


def test_one_bad_skill_does_not_stop_a_library(fix, skill):
    write_skill(skill.parent, "cut", "Fixes ticket #12 and more")
    (skill / "evals" / "spec.json").write_bytes(b"{broken")
    result = fix(on=skill.parent)
    assert (result.code, [each["verdict"] for each in result.json["skills"]]) == (2, ["repaired"])
    assert "spec.json:1" in result.err


def test_without_a_model_or_a_spec_the_authors_own_triggers_are_lifted(fix, tmp_path):
    body = "# Dough\n\n## When to use\n\n- The user wants to scale a sourdough recipe to more loaves\n"
    folder = write_skill(tmp_path, "dough", "Works out bakers' percentages.", body=body)
    result = fix(on=folder).json
    assert (result["verdict"], result["estimated"]) == ("unproven", True)
    assert "sourdough recipe" in result["after"]["description"]
    assert load(folder).description == "Works out bakers' percentages."


def test_noise_is_seldom_taken_for_a_gain_and_a_gain_is_seen(tmp_path):
    noise = simulate(tmp_path, (0.5, 0.05), (0.5, 0.05), 30)
    gain = simulate(tmp_path, (0.3, 0.05), (0.9, 0.05), 20)
    assert noise.staged <= 0.1
    assert gain.confirmed >= 0.9
    assert max(noise.mean_calls, gain.mean_calls) <= 150
