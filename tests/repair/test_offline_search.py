"""The verdicts and warnings of the repair loop without a model."""

from dataclasses import replace

import pytest

from skilldoctor.backends.context import RunContext
from skilldoctor.repair.offline_search import OfflineSearch
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt, PromptOrigin, Spec
from skilldoctor.triggers.target import EvalTarget
from tests.support import write_skill

GOOD = "Scales sourdough bread recipes. Use when the user wants to scale a sourdough recipe to more loaves."
VAGUE = "Applies the house method."
USES = "## When to use\n\n- Scaling a sourdough recipe to more loaves\n- Converting a cake recipe to another tin size\n"
WANTED = (Prompt("Scale my sourdough recipe to six loaves", True), Prompt("Scale this sourdough bread recipe", True))
UNWANTED = (Prompt("Why does my Kubernetes pod crash?", False), Prompt("Book a flight to Oslo", False))
CAKE = "Convert a cake recipe to another tin size"


@pytest.fixture
def search(tmp_path):
    def run(description, prompts=(), *, draft=False, neighbours=(), theirs=()):
        skill = load(write_skill(tmp_path, "kitchen", description, body=USES))
        target = EvalTarget(skill, Spec(prompts=prompts, draft=draft), neighbours, lambda _: Spec(prompts=theirs))
        return OfflineSearch(target, RunContext(), RepairOptions()).run()

    return run


def drafted(prompts, origin=PromptOrigin.SKILL):
    return tuple(replace(prompt, origin=origin) for prompt in prompts)


async def test_the_authors_prompts_of_both_sides_can_show_health(search):
    outcome, proposed = await search(GOOD, WANTED + UNWANTED)
    assert (outcome.verdict, proposed) == ("healthy", None)


@pytest.mark.parametrize(
    ("prompts", "draft", "why"),
    [
        ((), False, "no prompts"),
        (WANTED[:1], False, "no near miss"),
        (UNWANTED[:1], False, "none that should fire"),
        (drafted(WANTED + UNWANTED), False, "drafted prompts"),
        (drafted(WANTED + UNWANTED, PromptOrigin.MODEL), False, "drafted prompts"),
        (WANTED + drafted(UNWANTED), True, "no near miss"),
    ],
)
async def test_other_prompts_cannot(search, prompts, draft, why):
    outcome, proposed = await search(GOOD, prompts, draft=draft)
    assert (outcome.verdict, proposed) == ("no_gain", None)
    assert "Nothing can be concluded" in outcome.summary
    assert why in outcome.summary


async def test_one_missed_prompt_is_enough_for_a_proposal(search):
    outcome, proposed = await search(VAGUE, WANTED[:1])
    assert outcome.verdict == "unproven"
    assert proposed.description.startswith(f"{VAGUE} When to use: Scaling")


@pytest.mark.parametrize("prompts", [(), WANTED])
async def test_taking_the_quoted_trigger_of_a_neighbour_is_warned_of(search, tmp_path, prompts):
    cake = load(write_skill(tmp_path, "tins", "Helps a baker.", body=f'## Triggers\n\n- "{CAKE}"\n'))
    outcome, _ = await search(VAGUE, prompts, neighbours=(cake,))
    assert outcome.verdict == "unproven"
    assert outcome.notes == (f'By the estimate, the new description may take "{CAKE}" from tins.',)


async def test_surely_taking_a_prompt_from_a_neighbours_spec_drops_the_candidate(search, tmp_path):
    cake = load(write_skill(tmp_path, "tins", "Helps a baker."))
    outcome, proposed = await search(VAGUE, WANTED, neighbours=(cake,), theirs=(Prompt(CAKE, True),))
    assert (outcome.verdict, proposed) == ("no_gain", None)
    assert "from tins" in outcome.rounds[0].reason
