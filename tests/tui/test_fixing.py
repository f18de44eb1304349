"""From a skill with no spec to a fix that its author steered, by keys."""

import json

import pytest

from skilldoctor.skill.load import load
from tests.bakery import COMPLAINT, GOOD, GREEDY, OLD, SHORT, UNWANTED, WANTED, agent, drafts, proposals
from tests.support import tree, write_skill, write_spec


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, "bread", OLD)


async def test_one_key_goes_from_the_complaint_through_a_reviewed_draft_to_an_accepted_fix(using, serve, skill):
    server = serve(agent(GOOD))
    async with using(skill, (80, 24)) as user:
        await user.press("f")
        await user.until("One real request")
        await user.type(COMPLAINT.replace(" for", "\n  for"))
        await user.press("enter")
        await user.until("Run it")
        assert server.requests == []
        await user.press("y")
        await user.until("once you have read the draft")
        await user.until(WANTED[0])
        assert (len(server.requests), COMPLAINT in drafts(server)[0].text) == (1, True)
        await user.press("down", "delete")
        await user.until(lambda: not user.sees(WANTED[0]))
        await user.press("f")
        await user.until("a accepts it")
        assert user.sees("confirmed")
        assert WANTED[0] not in {request.prompt for request in server.requests}
        paid = len(server.requests)
        await user.press("a")
        await user.until("Accepted")
        await user.press("2")
        await user.until("Measured on")
        assert (load(skill).description, len(server.requests)) == (GOOD, paid)
        assert not user.sees("not measured")


async def test_candidates_are_steered_rejected_restored_and_chosen(using, serve, skill):
    write_spec(skill, WANTED, UNWANTED)
    server = serve(agent(GREEDY, GOOD, SHORT))
    async with using(skill) as user:
        await user.press("f")
        await user.until("Run it")
        await user.press("y")
        await user.until("a accepts it")
        await user.until(f"1 fires 6/6 false 6/6 {len(GREEDY)} chars dropped")
        await user.press("s")
        await user.until("What should change?")
        await user.type("Shorter")
        await user.press("tab")
        await user.type("loaves")
        await user.press("enter")
        await user.until("Run it")
        await user.press("y")
        await user.until("You asked: Shorter")
        assert all(words in proposals(server)[-1].system for words in ("Shorter", "loaves"))
        await user.press("w")
        await user.type("Too curt")
        await user.press("enter")
        await user.until("rejected: Too curt")
        assert "SKILL.md.proposed" not in tree(skill)
        await user.press("u")
        await user.until("a accepts it")
        await user.press("up")
        await user.until("enter stages this one")
        await user.press("enter")
        await user.until("a accepts it")
        await user.press("a")
        await user.until("Accepted")
        assert load(skill).description == GOOD


async def test_a_chat_model_writes_by_copy_and_paste_and_a_bad_paste_is_not_lost(using, skill):
    async with using(skill) as user:
        await user.press("c")
        await user.until("One real request")
        await user.press("enter")
        await user.until("Paste the reply")
        assert OLD in user.app.clipboard
        await user.type("Sorry, no.")
        await user.press("enter")
        await user.until("no answer in this reply")
        assert user.sees("Sorry, no.")
        await user.type(json.dumps({"positive": WANTED, "negative": UNWANTED, "description": GOOD}))
        await user.press("enter")
        await user.until("unproven: not measured")
        await user.press("2")
        await user.until(WANTED[0])
        assert sorted(tree(skill)) == ["SKILL.md", "SKILL.md.proposed"]


async def test_a_proposal_that_no_longer_fits_is_carried_over_to_the_edited_file(using, skill):
    write_skill(skill.parent, "bread", OLD, body=f"## When to use\n\n- The user wants {COMPLAINT}\n")
    async with using(skill) as user:
        await user.press("f")
        await user.until("One real request")
        await user.press("enter")
        await user.until("a accepts it")
        write_skill(skill.parent, "bread", SHORT, body="A new body.\n")
        await user.until("d carries its description over")
        await user.press("d", "enter")
        await user.until("a accepts it")
        await user.press("a")
        await user.until("Accepted")
        assert (COMPLAINT in load(skill).description, load(skill).main.body.strip()) == (True, "A new body.")
