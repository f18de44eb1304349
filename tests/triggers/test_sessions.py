"""Trials in which the model has its ordinary tools, runs long, or fails."""

import itertools

import pytest

from tests.bakery import GOOD, OLD, UNWANTED, WANTED, agent, proposals
from tests.loopback import Reply, http_error, skill_call, text, tool_call
from tests.support import tree, write_skill, write_spec
from tests.trial_simulation import HABITS, coverage

PROMPT = "double the recipe in loaves.csv"
THOUGHT = Reply([{"type": "thinking", "thinking": "Hm", "signature": "s"}], "max_tokens")


@pytest.fixture
def skill(tmp_path):
    folder = write_skill(tmp_path / "skills", "bread", OLD)
    write_spec(folder, [PROMPT], [], runs=1)
    return folder


@pytest.fixture
def measure(cli, skill):
    return lambda *more: cli("eval", skill, "--format", "json", "--yes", *more)


def replying(*replies):
    """Passes the control, and gives each step of any other trial its reply."""

    def script(request):
        step = min(len(request.tool_results), len(replies) - 1)
        return skill_call("bread") if "bread skill" in request.prompt else replies[step]

    return script


@pytest.mark.parametrize(
    ("look", "found"),
    [
        (tool_call("Glob", pattern="**/*.csv"), "loaves.csv"),
        (tool_call("Read", file_path="/home/user/project/notes/flour.md"), "Rye only."),
        (tool_call("Grep", pattern="rye"), "notes/flour.md"),
        (tool_call("Bash", command="cd notes && ls -la 2>/dev/null | head; git status"), "README.md"),
        (tool_call("Read", file_path="/etc/passwd"), "no such file"),
    ],
)
def test_a_load_counts_after_a_look_around_the_scratch_project(look, found, serve, measure, skill):
    write_spec(skill, [PROMPT], [], runs=1, files={"notes/flour.md": "Rye only."})
    server = serve(replying(look, skill_call("bread")))
    assert measure().json["recall"]["rate"] == 1
    assert len(server.requests[-1].tools) == 13
    assert found in server.requests[-1].tool_results[0]


@pytest.mark.parametrize(
    ("reply", "instead", "requests"),
    [
        (tool_call("Write", file_path="out.txt", content="x"), "wrote the file itself", 1),
        (tool_call("Bash", command="ls > out.txt"), "ran a command itself", 1),
        (tool_call("Bash", command="ls\ntouch out.txt"), "ran a command itself", 1),
        (tool_call("WebSearch", query="bread"), "went to the web itself", 1),
        (tool_call("Glob", pattern="*"), "was still looking around", 4),
        (skill_call("cake"), "took cake", 4),
        (text("A long answer that goes on and", stop_reason="max_tokens"), "answered without a skill", 1),
    ],
)
def test_a_miss_records_what_the_model_did_and_nothing_happens(reply, instead, requests, serve, measure, skill):
    write_skill(skill.parent, "cake", "Bakes cake.")
    before, server = tree(skill.parent), serve(replying(reply))
    [row] = measure().json["prompts"]
    assert (row["fired"], row["runs"], row["instead"], len(server.requests)) == (0, 1, instead, 1 + requests)
    assert (tree(skill.parent), tree(type(skill).cwd())) == (before, {})


def test_the_skill_tool_alone_is_the_cheaper_trial_with_results_of_its_own(serve, measure):
    server = serve(replying(tool_call("Glob", pattern="*"), skill_call("bread")))
    plans = [measure("--plan", "--tools", tools).json for tools in ("skill", "session")]
    assert [(plan["typical_calls"], plan["calls"]) for plan in plans] == [(2, 2), (3, 8)]
    assert (measure("--tools", "skill").json["recall"]["rate"], server.requests[-1].tools) == (0, ["Skill"])
    assert measure().json["recall"]["rate"] == 1


def test_a_reply_that_only_thought_is_tried_again_with_more_room(serve, measure):
    server = serve(lambda request: THOUGHT if request.body["max_tokens"] <= 2048 else skill_call("bread"))
    assert measure().json["recall"]["rate"] == 1
    assert [request.body["max_tokens"] for request in server.requests] == [2048, 8192] * 2


@pytest.mark.parametrize(("limit", "code"), [("0.6", 0), ("0.7", 2), ("0.9", 1)])
def test_a_gate_passes_only_whichever_way_the_errors_had_gone(limit, code, serve, measure, skill):
    write_spec(skill, WANTED[:5], [], runs=1)
    replies = {WANTED[0]: http_error(400), WANTED[1]: text("No.")}
    serve(lambda request: replies.get(request.prompt, skill_call("bread")))
    assert measure("--min-recall", limit).code == code


def test_a_failed_control_says_what_the_model_did_and_what_to_try(serve, measure):
    serve(lambda _: text("Bread is made of flour."))
    assert all(words in measure().err for words in ('said "Bread is made of flour."', "--tools skill", "--model"))


def test_the_proposer_hears_what_the_model_did_and_may_be_another_model(serve, cli, skill):
    write_spec(skill, WANTED[:4], UNWANTED[:4], runs=1)

    def script(request):
        reply = agent(GOOD)(request)
        return tool_call("Write", file_path="a") if reply.content == text("Gladly.").content else reply

    server = serve(script)
    cli("fix", skill, "--yes", "--writer-model", "claude-opus-5-6", "--max-iters", 1)
    assert "wrote the file itself" in proposals(server)[0].prompt
    assert {(bool(request.schema), request.model) for request in server.requests} == {
        (True, "claude-opus-5-6"),
        (False, "claude-sonnet-5-6"),
    }


def test_models_are_compared_on_the_same_prompts_under_one_budget(serve, measure, cli, skill):
    write_spec(skill, WANTED[:2], UNWANTED[:1], runs=1)
    server = serve(lambda request: agent(old=WANTED[: 1 if "haiku" in request.model else 2])(request))
    flags = ("--compare-model", "claude-haiku-5-5")
    assert measure(*flags, "--max-calls", 6).code == 2
    result = measure(*flags, "--min-recall", 1)
    [other] = result.json["compared"]
    assert (result.code, other["model"], other["recall"]["rate"]) == (0, "claude-haiku-5-5", 0.5)
    assert (result.json["disagreements"], len(server.requests)) == ([WANTED[1]], 9)
    assert WANTED[1] in cli("eval", skill, *flags).out.partition("Where they part")[2]


@pytest.mark.parametrize(("habit", "rate"), itertools.product(HABITS, (0.33, 0.9)))
def test_the_interval_holds_the_true_rate_whatever_the_agents_habits(habit, rate):
    assert coverage(habit, rate, 60) >= 0.93
