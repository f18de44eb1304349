"""A repair as a conversation: steering, rejecting, choosing, and going on after a stop."""

import pytest

from skilldoctor.skill.load import load
from tests.bakery import GOOD, GREEDY, OLD, SHORT, UNWANTED, WANTED, agent, proposals
from tests.loopback import http_error
from tests.simulation import simulate
from tests.support import tree, write_skill, write_spec


@pytest.fixture
def skill(tmp_path):
    folder = write_skill(tmp_path / "skills", "bread", OLD)
    write_spec(folder, WANTED, UNWANTED)
    return folder


@pytest.fixture
def fix(cli, skill):
    return lambda *more: cli("fix", skill, "--format", "json", "--yes", *more)


def proposed(skill):
    return load(skill).with_source((skill / "SKILL.md.proposed").read_bytes()).description


def test_the_guide_reaches_the_proposer_with_the_waiting_text(serve, fix, skill):
    server = serve(agent(GOOD, SHORT))
    fix()
    result = fix("--guide", "Half as long, please").json
    assert (result["verdict"], proposed(skill)) == ("confirmed", SHORT)
    assert "Half as long, please" in proposals(server)[1].system
    assert GOOD in proposals(server)[1].prompt


@pytest.mark.parametrize(
    ("flags", "first", "second"), [(("--keep", "by weight"), SHORT, GOOD), (("--max-length", 50), GOOD, SHORT)]
)
def test_a_text_outside_the_authors_limits_is_dropped_unmeasured(flags, first, second, serve, fix, skill):
    server = serve(agent(first, second))
    result = fix(*flags).json
    assert ([each["kept"] for each in result["candidates"]], proposed(skill)) == ([False, True], second)
    assert first not in {request.listing.get("bread") for request in server.requests}


def test_a_rejection_is_remembered_with_its_reason_and_can_be_undone(serve, fix, cli, skill):
    server = serve(agent(GOOD))
    fix()
    staged = tree(skill)
    assert cli("reject", skill, "--reason", "It is not for cakes").code == 0
    server.requests.clear()
    result = fix("--max-iters", 1).json
    assert (result["verdict"], result["candidates"][0]["reason"]) == ("no_gain", "you have rejected this text")
    assert ["It is not for cakes" in request.text for request in server.requests if request.schema] == [True]
    assert cli("reject", skill, "--undo").code == 0
    assert (tree(skill), cli("diff", skill, "--format", "json").json["verdict"]) == (staged, "confirmed")


def test_a_second_run_cannot_put_a_worse_text_in_place_of_a_better_one(serve, fix, skill):
    serve(agent(GOOD, SHORT, good=WANTED[:9], short=WANTED[:6]))
    fix("--max-iters", 1)
    fix()
    assert proposed(skill) == GOOD


def test_an_estimate_replaces_a_confirmed_proposal_only_when_asked(serve, fix, skill, tmp_path):
    serve(agent(GOOD))
    fix()
    (reply := tmp_path / "reply.txt").write_text(f'{{"description": "{SHORT}"}}', encoding="utf-8")
    assert (fix("--answers", reply).json["staged"], proposed(skill)) == (None, GOOD)
    assert (fix("--answers", reply, "--replace").json["verdict"], proposed(skill)) == ("unproven", SHORT)
    assert (fix("--pick", 1).json["verdict"], proposed(skill)) == ("confirmed", GOOD)


def test_a_dropped_candidate_can_be_staged_and_is_labelled(serve, fix, skill):
    serve(agent(GREEDY))
    fix("--max-iters", 1)
    result = fix("--pick", 1).json
    assert (result["verdict"], result["calls"], proposed(skill)) == ("unproven", 0, GREEDY)
    assert "near misses" in result["summary"]
    assert fix("--pick", 2).code == 2


def test_a_product_name_that_a_proposal_drops_is_pointed_out(serve, fix, skill):
    write_skill(skill.parent, "bread", f"{OLD} Reads BakeCalc sheets.", body="Open the BakeCalc sheet.")
    serve(agent(GOOD))
    assert "It drops the name BakeCalc" in " ".join(fix().json["notes"])


def test_held_out_prompts_wear_out_and_then_confirm_nothing(serve, fix):
    texts = [f"{SHORT} Take {number}." for number in range(4)]

    def script(request):
        better = not request.schema and request.listing["bread"] in texts and request.prompt in WANTED
        return agent(old=WANTED)(request) if better else writer(request)

    writer = agent(*texts)
    serve(script)
    results = [fix("--guide", f"Try {number}", "--replace").json for number in range(4)]
    assert [result["verdict"] for result in results] == ["confirmed"] * 3 + ["unproven"]
    assert ["worn out" in " ".join(result["notes"]) for result in results] == [False, False, True, True]


def test_a_held_out_prompt_that_the_guide_quotes_is_held_out_no_longer(serve, fix):
    serve(agent(GOOD, SHORT))
    quoted = fix().json["held_out"][0]["prompt"]
    assert quoted not in [row["prompt"] for row in fix("--guide", f'Mind "{quoted}"').json["held_out"]]


def test_steering_toward_an_equally_good_text_seldom_confirms_it(tmp_path):
    assert simulate(tmp_path, (0.5, 0.05), (0.5, 0.05), 12, steerings=3).confirmed <= 0.1


@pytest.mark.parametrize("stop", ["cap", "error", "write"])
def test_a_stopped_run_shows_its_best_and_its_cost_and_the_next_goes_on(stop, serve, fix, cli, skill, monkeypatch):
    script, failing = agent(GOOD), stop == "error"
    server = serve(lambda request: http_error(401) if failing and len(server.requests) > 55 else script(request))
    with monkeypatch.context() as patch:
        if stop == "write":
            patch.setattr("os.replace", refuse)
        ran = cli("fix", skill, "--yes", *(("--max-calls", 55) if stop == "cap" else ()))
    assert (ran.code, "more loaves" in ran.out, "$0." in ran.out) == (2, True, True)
    failing = False
    result = fix().json
    assert (result["verdict"], len(proposals(server))) == ("confirmed", 1)
    assert result["calls"] <= 48


def refuse(*_):
    raise PermissionError(13, "Permission denied")
