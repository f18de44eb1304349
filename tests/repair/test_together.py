import json
import re
import shutil

import pytest

from skilldoctor.proposals import transactions
from skilldoctor.skill.load import load_main
from skilldoctor.sources.demo import copy_samples
from tests.library import CURED, TEXTS, simulate, thieving_agent, write_library
from tests.loopback import skill_call, structured, text
from tests.support import tree, write_skill, write_spec

JSON = ("--format", "json")
QUICK = ("--yes", "--tools", "skill", *JSON)


def descriptions(folder):
    return {path.name: load_main(path).description for path in sorted(folder.iterdir())}


@pytest.mark.parametrize(("start", "specs"), [("", True), ("bread", False)])
def test_only_the_thief_is_rewritten_and_its_proposer_sees_no_held_out_request(cli, serve, tmp_path, start, specs):
    server, skills = serve(thieving_agent), write_library(tmp_path / "skills", specs)
    plan = cli("fix", skills / start, "--together", "--plan", *QUICK).json
    found = cli("fix", skills / start, "--together", *QUICK).json
    changed = [each for each in found["skills"] if each["staged"]]
    assert (found["verdict"], [each["after"]["description"] for each in changed]) == ("confirmed", [CURED])
    assert found["calls"] == len(server.requests) <= plan["calls"]
    [asked] = [
        request.prompt
        for request in server.requests
        if request.schema and "description" in request.schema["properties"]
    ]
    assert [each for each in changed[0]["held_out"] if f'"{each["prompt"]}"' in asked] == []
    assert descriptions(skills) == TEXTS


def test_a_text_that_costs_its_own_skill_its_requests_is_not_staged(cli, serve, tmp_path):
    def agent(request):
        silent = not request.schema and request.listing["cakes"] == CURED and request.prompt.startswith("need cakes")
        return text("Gladly.") if silent else thieving_agent(request)

    serve(agent)
    found = cli("fix", write_library(tmp_path), "--together", "--max-iters", 1, *QUICK).json
    assert (found["verdict"], found["staged"]) == ("no_gain", [])
    assert "for cakes, it misses more" in found["skills"][1]["candidates"][0]["reason"]


@pytest.mark.parametrize("curable", [True, False])
def test_a_second_thief_behind_the_first_is_cured_too_or_else_named(cli, serve, tmp_path, curable):
    def agent(request):
        if not request.schema and request.prompt.startswith("need bread") and len(request.messages) <= 2:
            still_greedy = request.listing["tides"] == TEXTS["tides"] or not curable
            if request.listing["cakes"] == CURED and still_greedy:
                return skill_call("tides")
        return thieving_agent(request)

    serve(agent)
    found = cli("fix", write_library(tmp_path), "--together", "--max-iters", 2, "--runs", 2, *QUICK).json
    changed = [each["name"] for each in found["skills"] if each["staged"]]
    assert (found["verdict"], changed) == (("confirmed", ["cakes", "tides"]) if curable else ("no_gain", []))
    assert curable or re.search("With cakes rewritten, tides still takes .* --guide", found["summary"])
    assert found["skills"][1]["candidates"][0]["kept"] == curable


def test_a_text_that_showed_no_gain_behind_a_thief_is_tried_again_once_it_lets_go(cli, serve, tmp_path):
    asked = []

    def agent(request):
        if request.schema:
            asked.append(json.loads(request.prompt)["skill"]["name"])
            if asked == ["cakes"]:
                return structured({"description": f"{TEXTS['cakes']} And pies.", "reason": ""})
        elif request.prompt.startswith("need bread") and request.listing["cakes"] == CURED:
            return text("Gladly.") if request.listing["bread"] == TEXTS["bread"] else thieving_agent(request)
        return thieving_agent(request)

    serve(agent)
    found = cli("fix", write_library(tmp_path), "--together", "--max-iters", 4, "--runs", 2, *QUICK).json
    assert (found["verdict"], len(found["staged"]), asked) == ("confirmed", 2, ["cakes", "bread", "cakes"])


def test_an_edit_of_the_victim_outdates_the_thiefs_proposal(cli, serve, tmp_path):
    serve(thieving_agent)
    cli("fix", write_library(tmp_path), "--together", "--runs", 2, *QUICK)
    write_skill(tmp_path, "bread", TEXTS["bread"], body="Another body.\n")
    assert cli("diff", tmp_path / "cakes", *JSON).json["verdict"] == "confirmed"
    write_skill(tmp_path, "bread", "Bakes anything.")
    assert cli("diff", tmp_path / "cakes", *JSON).json["verdict"] == "unproven"
    assert "the description of bread has changed" in cli("accept", tmp_path / "cakes").err


def test_noise_is_seldom_confirmed_and_a_theft_is_cured(tmp_path):
    assert [verdict for verdict, _, _ in simulate(tmp_path, 0.6, 0.6, 4)].count("confirmed") == 0
    assert {(verdict, *changed) for verdict, changed, _ in simulate(tmp_path, 0.7, 0.05, 4)} == {("confirmed", "cakes")}


def test_a_victims_repair_names_the_thief_and_the_estimate_can_drop_its_catch_all(cli, tmp_path):
    victim = copy_samples(tmp_path / "skills") / "sheet-builder"
    assert "To repair it together with sql-tuner" in cli("fix", victim).out
    found = cli("fix", victim, "--together", *JSON).json
    assert (found["verdict"], [each["name"] for each in found["skills"] if each["staged"]]) == (
        "unproven",
        ["sql-tuner"],
    )


@pytest.fixture
def crowded(tmp_path, serve, monkeypatch):
    """Three long descriptions and a short one, over the budget by about two halves."""

    def agent(request):
        if request.schema:
            return structured(
                {
                    "description": f"Does {json.loads(request.prompt)['skill']['name']} work. Use when asked.",
                    "reason": "",
                }
            )
        return skill_call(request.prompt.removeprefix("Load ").split()[1])

    serve(agent)
    for name, length in {"aa": 900, "bb": 800, "cc": 500, "dd": 100}.items():
        write_spec(
            write_skill(tmp_path / "skills", name, f"Use when {name}. " + "word " * (length // 5)), [f"need {name}"], []
        )
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", str(6448 + 1300))
    return tmp_path / "skills"


def test_without_a_model_a_fit_says_what_to_shorten(cli, crowded):
    found = cli("fix", crowded, "--fit", "--backend", "local", *JSON).json
    assert sum(each["characters"] - each["limit"] for each in found["shorten"]) >= found["needed"] - found["budget"] > 0
    assert ([each["name"] for each in found["shorten"]], found["staged"]) == (["aa", "bb", "cc"], [])


def test_a_fit_asks_for_nothing_while_every_skill_is_listed_in_full(cli, crowded, monkeypatch):
    assert "no_gain" not in cli("fix", crowded, "--fit", "--backend", "local").out
    needed = cli("fix", crowded, "--fit", "--backend", "local", *JSON).json["needed"]
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", str(needed - 5))
    found = cli("fix", crowded, "--fit", *QUICK).json
    assert (found["verdict"], found["shorten"], found["calls"]) == ("healthy", [], 0)


def test_a_fit_stages_no_text_that_never_fires(cli, crowded):
    for name in ("aa", "bb", "cc"):
        write_spec(crowded / name, ["need dd"], [])
    found = cli("fix", crowded, "--fit", *QUICK).json
    assert (found["verdict"], found["staged"]) == ("no_gain", [])


def test_a_fit_says_that_a_cap_is_too_low_and_keeps_what_it_has_paid_for(cli, crowded):
    for cap, warned in ((("--max-cost", 0.001), True), (("--max-calls", 3), True), (("--max-cost", 500), False)):
        assert ("not be enough" in cli("fix", crowded, "--fit", "--plan", *cap).out) == warned
    found = cli("fix", crowded, "--fit", "--max-calls", 8, *QUICK).json
    assert found["summary"].startswith("1 shorter description saves") and "--max-calls" in found["notes"][0]


@pytest.fixture
def staged(cli, crowded):
    found = cli("fix", crowded, "--fit", *QUICK).json
    assert (len(found["staged"]), found["recall_change"]["value"]) == (2, 0)
    assert found["recall_change"]["low"] < 0 and found["saved"] >= found["needed"] - found["budget"]
    return crowded


@pytest.mark.parametrize("named", ["", "bb"])
def test_a_set_is_shown_accepted_and_undone_as_a_whole(cli, staged, named):
    before = {path: data for path, data in tree(staged).items() if not path.endswith(".proposed")}
    assert cli("diff", staged / named).out.count("+description") == 2
    assert cli("accept", staged / named).code == 0
    assert cli("fix", staged, "--fit", *JSON).json["verdict"] == "healthy"
    with (staged / "aa" / "SKILL.md").open("ab") as file:
        file.write(b"A later edit.\n")
    assert cli("undo", staged / named).code == 0
    assert tree(staged) == before | {"aa/SKILL.md": before["aa/SKILL.md"] + b"A later edit.\n"}
    assert cli("undo", staged / named).code == 2


def test_one_conflict_or_one_missing_proposal_stops_the_whole_set(cli, staged):
    cli("reject", staged / "aa")
    assert list(staged.rglob("*.proposed")) == []
    cli("reject", staged / "bb", "--undo")
    write_skill(staged, "bb", "Rewritten by its author.")
    before = tree(staged)
    assert (cli("accept", staged / "aa").code, tree(staged)) == (2, before)
    (staged / "bb" / "SKILL.md.proposed").unlink()
    assert "which is gone" in cli("accept", staged / "aa").err
    assert cli("accept", staged / "aa", "--force").code == 0


def edit(file):
    file.write_bytes(file.read_bytes().replace(b"Use when", b"Use it when", 1))


@pytest.mark.parametrize("file", ["SKILL.md", "SKILL.md.proposed"])
def test_an_edit_of_one_member_takes_the_evidence_from_the_others(cli, staged, file):
    assert "The proposals for aa and bb are one set" in cli("diff", staged).out
    edit(staged / "bb" / file)
    assert "the description of bb has changed" in cli("diff", staged / "aa", *JSON).json["summary"]
    ran = cli("accept", staged)
    assert ran.code == 2 if file == "SKILL.md" else "warning: Not tested as it now stands" in ran.err


@pytest.mark.parametrize("edited", [False, True])
def test_a_member_that_is_accepted_alone_names_the_rest_which_can_follow(cli, staged, edited):
    if edited:
        edit(staged / "aa" / "SKILL.md.proposed")
    assert "only together with bb" in cli("accept", staged / "aa", "--force").err
    ran = cli("accept", staged)
    assert (ran.code, "Not tested" in ran.err, list(staged.rglob("*.proposed"))) == (0, edited, [])


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_an_undo_that_meets_an_edit_gives_a_way_that_works(cli, staged, flags):
    before, file = descriptions(staged), staged / "aa" / "SKILL.md"
    cli("accept", staged / "aa", *flags)
    edit(file)
    shutil.copy(re.search("copy (.+) over this file", cli("undo", staged / "aa").err)[1], file)
    assert "The proposal is not staged again" in cli("undo", staged / "aa").out
    assert descriptions(staged) == before


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("command", "writes"), [("accept", 1), ("accept", 3), ("undo", 1)])
def test_a_kill_halfway_is_taken_back_by_the_next_command(cli, staged, monkeypatch, command, writes):
    if command == "undo":
        cli("accept", staged)
    before, write, left = tree(staged), transactions._write, iter(range(writes))

    def dying(change):
        if next(left, None) is None:
            raise Killed
        write(change)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(transactions, "_write", dying)
        cli(command, staged)
    assert tree(staged) != before
    assert "was taken back" in cli("rules").err
    assert (tree(staged), cli(command, staged).code) == (before, 0)
