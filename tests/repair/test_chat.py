"""Any chat model does the writing, by an exported prompt and a reply in a file."""

import json

import pytest

from tests.bakery import COMPLAINT, GOOD, OLD, UNWANTED, WANTED, agent, drafts
from tests.support import tree, write_skill, write_spec
from tests.systems import WINDOWS

ANSWER = {"positive": WANTED, "negative": UNWANTED, "description": GOOD, "reason": "Says when."}


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path / "skills", "bread", OLD, body="Weigh the flour first.\n")


@pytest.fixture
def answer(cli, skill, tmp_path):
    def give(reply, command="fix", *more, encoding="utf-8"):
        (file := tmp_path / "reply.txt").write_text(
            reply if isinstance(reply, str) else json.dumps(reply), encoding, newline=""
        )
        return cli(command, skill, "--answers", file, "--format", "json", *more)

    return give


def test_the_prompt_holds_all_that_a_stranger_needs_and_costs_nothing(serve, cli, skill):
    server = serve(agent(GOOD))
    cli("prompts", skill, "--add", COMPLAINT)
    asked = cli("fix", skill, "--export-prompt", "--guide", "Be brief", "--keep", "dough").out
    assert all(part in asked for part in (OLD, "Weigh the flour", COMPLAINT, "Be brief", '"positive"', '"description"'))
    assert server.requests == []


def test_leaving_the_description_alone_is_offered_unless_the_author_has_a_complaint(cli, skill):
    assert "left alone" in cli("fix", skill, "--export-prompt").out
    cli("prompts", skill, "--add", COMPLAINT)
    assert "left alone" not in cli("fix", skill, "--export-prompt").out


def test_the_prompt_leaves_out_the_held_out_prompts_and_asks_for_no_more(cli, skill):
    write_spec(skill, WANTED, UNWANTED)
    asked = cli("fix", skill, "--export-prompt").out
    assert (sum(prompt in asked for prompt in WANTED + UNWANTED), '"positive"' in asked) == (12, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["{}", "Here you go: {}", "Sure!\n```json\n{}\n```\nAnything else?"])
def test_one_round_trip_gives_prompts_and_an_unproven_description(form, encoding, answer, cli, skill):
    result = answer(form.format(json.dumps(ANSWER)), encoding=encoding).json
    assert (result["verdict"], result["estimated"], result["after"]) == ("unproven", True, {"description": GOOD})
    assert sorted(tree(skill)) == ["SKILL.md", "SKILL.md.proposed"]
    assert cli("prompts", skill, "--format", "json").json["trigger"] == {"positive": WANTED, "negative": UNWANTED}


def test_a_reply_copied_from_a_web_page_may_have_no_break_spaces(answer):
    assert answer(json.dumps(ANSWER, indent=1).replace(" ", "\xa0")).json["after"] == {"description": GOOD}


def test_prompts_that_came_with_a_description_are_never_its_test(serve, answer, cli, skill):
    answer(ANSWER)
    server = serve(agent(GOOD))
    result = cli("fix", skill, "--yes", "--format", "json").json
    assert (result["verdict"], len(drafts(server))) == ("confirmed", 1)
    assert not {row["prompt"] for row in result["held_out"]} & {*WANTED, *UNWANTED}


def test_a_description_that_the_model_would_keep_is_left_alone(answer, skill):
    result = answer(ANSWER | {"description": None, "reason": "It is fine."}).json
    assert (result["verdict"], result["staged"], "It is fine." in result["summary"]) == ("no_gain", None, True)


def test_prompts_alone_make_the_draft(answer, cli, skill):
    assert '"description": "the new text"' not in cli("prompts", skill, "--export-prompt").out
    assert answer({"positive": WANTED, "negative": UNWANTED}, "prompts", "--save").json["saved"]
    assert len(cli("eval", skill, "--format", "json").json["prompts"]) == 20


@pytest.mark.parametrize("reply", ["", "I cannot help with that.", '{"verdict": 1}', "[1, 2]"])
def test_a_reply_without_an_answer_is_an_error_and_changes_nothing(reply, answer, skill):
    ran = answer(reply)
    assert (ran.code, "no answer" in ran.err, list(tree(skill))) == (2, True, ["SKILL.md"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_prompt_given_back_by_mistake_is_named(newline, answer, cli, skill):
    assert "not the reply" in answer(cli("fix", skill, "--export-prompt").out.replace("\n", newline)).err


def test_a_reply_for_another_skill_is_refused(answer, cli, skill):
    assert '"for_skill": "bread"' in cli("fix", skill, "--export-prompt").out
    ran = answer(ANSWER | {"for_skill": "cake"})
    assert (ran.code, "for the skill cake" in ran.err, list(tree(skill))) == (2, True, ["SKILL.md"])


def test_an_unwanted_draft_can_be_dropped_without_a_model(answer, cli, skill):
    answer(ANSWER)
    cli("prompts", skill, "--fresh")
    assert cli("prompts", skill, "--format", "json").json["trigger"]["positive"] == []


def test_the_next_command_repeats_the_steering_and_the_result_speaks_of_the_complaint(answer, cli, skill):
    cli("prompts", skill, "--add", COMPLAINT)
    told = cli("fix", skill, "--export-prompt", "--keep", "by weight", "--max-length", 99).err
    keep = '"--keep=by weight"' if WINDOWS else "'--keep=by weight'"
    assert keep + " --max-length=99 --answers" in told
    assert COMPLAINT in answer(ANSWER).json["notes"][0]
