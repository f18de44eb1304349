"""`fix` on a skill with few prompts or none: the draft, the complaint and the pins."""

import pytest

from tests.bakery import COMPLAINT, GOOD, HARDER, OLD, UNWANTED, WANTED, agent, drafts, proposals
from tests.support import tree, write_skill, write_spec


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path / "skills", "bread", OLD)


@pytest.fixture
def fix(cli, skill):
    return lambda *more: cli("fix", skill, "--format", "json", "--yes", *more)


def test_one_command_drafts_measures_and_stages_under_one_plan(serve, fix, skill):
    server = serve(agent(GOOD))
    planned, result = fix("--plan").json, fix().json
    assert (result["verdict"], result["draft"], result["after"]) == ("confirmed", True, {"description": GOOD})
    assert [(each["description"], each["kept"]) for each in result["candidates"]] == [(GOOD, True)]
    assert result["calls"] == len(server.requests) <= planned["calls"]
    assert sorted(tree(skill)) == ["SKILL.md", "SKILL.md.proposed"]


def test_a_draft_is_paid_for_once_and_that_same_one_is_saved(serve, fix, cli, skill):
    server = serve(agent(GOOD))
    fix()
    saved = cli("prompts", skill, "--save", "--format", "json").json
    assert (saved["trigger"], saved["calls"]) == ({"positive": WANTED, "negative": UNWANTED}, 0)
    assert (fix().json["calls"], len(drafts(server))) == (0, 1)
    assert WANTED[0] in (skill / "evals" / "triggers.yaml").read_text(encoding="utf-8")


def test_the_authors_prompts_stay_and_the_proposer_works_on_them(serve, fix, cli, skill):
    assert cli("prompts", skill, "--add", COMPLAINT).code == 0
    spec, server = tree(skill / "evals"), serve(agent(GOOD))
    result = fix().json
    assert (result["verdict"], tree(skill / "evals")) == ("confirmed", spec)
    assert COMPLAINT in drafts(server)[0].text
    assert COMPLAINT in proposals(server)[0].text
    assert COMPLAINT not in [row["prompt"] for row in result["held_out"]]


def test_a_spec_with_enough_prompts_gets_no_draft(serve, fix, skill):
    write_spec(skill, WANTED, UNWANTED)
    server = serve(agent(GOOD))
    assert (fix().json["draft"], drafts(server)) == (False, [])


@pytest.mark.parametrize(("draws", "verdict"), [(WANTED, "confirmed"), (WANTED + HARDER, "healthy")])
def test_one_harder_set_is_tried_before_a_draft_shows_health(draws, verdict, serve, fix):
    server = serve(agent(GOOD, old=draws))
    planned = fix("--plan").json["calls"]
    assert fix().json["verdict"] == verdict
    assert len(server.requests) <= planned
    fix()
    assert len(drafts(server)) == 2


def test_with_no_terminal_and_no_consent_nothing_is_spent_and_the_note_says_what_would_be(serve, cli, skill):
    server = serve(agent(GOOD))
    ran = cli("fix", skill, "--format", "json")
    assert (ran.code, ran.json["estimated"], ran.json["verdict"], server.requests) == (0, True, "no_gain", [])
    assert "--yes" in ran.json["notes"][0]


def test_a_folder_gets_a_draft_for_each_skill_that_lacks_prompts(serve, cli, skill):
    write_spec(write_skill(skill.parent, "cake", "Bakes cake."), WANTED, UNWANTED)
    write_skill(skill.parent, "rolls", "Shapes rolls.")
    server = serve(agent(GOOD))
    listed = cli("prompts", skill.parent, "--yes", "--save", "--format", "json").json["skills"]
    assert ([each["name"] for each in listed], len(server.requests)) == (["bread", "rolls"], 2)
    assert (skill.parent / "rolls" / "evals" / "triggers.yaml").exists()


@pytest.mark.parametrize(
    ("flags", "prompt", "code"), [((), COMPLAINT, 1), (("--near-miss",), WANTED[0], 1), ((), WANTED[0], 0)]
)
def test_a_pinned_prompt_is_a_gate_of_its_own(flags, prompt, code, serve, cli, skill):
    serve(agent(GOOD))
    cli("prompts", skill, "--add", prompt, *flags)
    assert cli("eval", skill, "--yes").code == 0
    cli("prompts", skill, "--add", prompt, *flags, "--pin")
    assert cli("eval", skill, "--yes").code == code


def test_no_proposal_may_break_a_pin_and_it_cannot_be_picked_either(serve, fix, cli, skill):
    cli("prompts", skill, "--add", COMPLAINT, "--pin")
    serve(agent(GOOD, old=[COMPLAINT], good=WANTED))
    result = fix().json
    assert (result["verdict"], result["staged"]) == ("no_gain", None)
    assert "pinned" in result["candidates"][0]["reason"]
    assert (fix("--pick", "1").code, "SKILL.md.proposed" in tree(skill)) == (2, False)


def test_why_names_the_command_that_starts_from_its_prompt(cli, skill):
    assert "--add" in cli("why", skill, "--prompt", COMPLAINT).out
