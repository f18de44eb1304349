"""Prompts are edited where they are shown."""

import pytest

from tests.bakery import GOOD, OLD, UNWANTED, WANTED, agent
from tests.support import tree, write_skill, write_spec


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, "bread", OLD)


def prompts(user):
    spec = user.app.session.view.status.target.spec
    return [(prompt.text, prompt.should_trigger, prompt.pinned, prompt.origin) for prompt in spec.prompts]


async def test_a_row_is_reworded_relabelled_pinned_and_deleted_and_each_is_undone(using, skill):
    (skill / "evals").mkdir()
    spec = "# Mine.\ntrigger:\n  positive:\n    - more bread  # typed on Monday\n  negative:\n    - a guitar\n"
    (skill / "evals" / "triggers.yaml").write_text(spec, encoding="utf-8")
    before = tree(skill)
    async with using(skill) as user:
        await user.press("2", "enter")
        await user.until("Reword the prompt")
        await user.type(", please")
        await user.press("enter")
        await user.until(lambda: prompts(user)[0][0] == "more bread, please")
        await user.press("space")
        await user.until(lambda: ("more bread, please", False, False, "author") in prompts(user))
        await user.press("asterisk")
        await user.until("It is pinned")
        await user.press("delete")
        await user.until(lambda: len(prompts(user)) == 1)
        await user.press("u", "u", "u", "u")
        await user.until(lambda: tree(skill) == before)


async def test_a_draft_enters_the_skill_only_row_by_row_as_it_is_approved(using, serve, skill):
    serve(agent(GOOD))
    async with using(skill) as user:
        await user.press("p")
        await user.until("Run it")
        await user.press("y")
        await user.until("Drafted by a model, and not yet approved")
        assert list(tree(skill)) == ["SKILL.md"]
        await user.press("y")
        await user.until(lambda: (WANTED[0], True, False, "author") in prompts(user))
        saved = (skill / "evals" / "triggers.yaml").read_text(encoding="utf-8")
        assert [prompt in saved for prompt in WANTED[:2]] == [True, False]
        await user.press("Y")
        await user.until(lambda: [origin for *_, origin in prompts(user)] == ["author"] * 20)


async def test_without_a_model_a_draft_holds_the_requests_that_the_skill_quotes(using, tmp_path):
    folder = write_skill(tmp_path, "bread", f'{OLD} Triggers on "scale this bread recipe".')
    async with using(folder) as user:
        await user.press("p")
        await user.until("Lifted from a skill's own words")
        assert (prompts(user), list(tree(folder))) == (
            [("scale this bread recipe", True, False, "skill")],
            ["SKILL.md"],
        )


async def test_deleting_a_prompt_keeps_the_runs_of_the_others_and_a_miss_says_what_happened(using, serve, skill):
    write_spec(skill, WANTED[:2], UNWANTED[:1])
    serve(agent(GOOD, old=UNWANTED))
    async with using(skill) as user:
        await user.press("e")
        await user.until("Run it")
        await user.press("y")
        await user.until('answered without a skill: "Gladly."')
        await user.press("delete")
        await user.until(lambda: len(prompts(user)) == 2)
        assert user.sees("✖ not 3/3")


async def test_the_editor_opens_at_the_selected_rows_line(using, skill, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("EDITOR", "vim")
    monkeypatch.setattr("skilldoctor.tui.actions.editing.run_editor", opened.append)
    (skill / "evals").mkdir()
    (spec := skill / "evals" / "triggers.yaml").write_text("trigger:\n  positive:\n    - one\n    - two\n", "utf-8")
    async with using(skill) as user:
        await user.press("2", "down", "o")
        await user.until(lambda: opened)
        assert opened[0][1:] == ["+4", str(spec)]
