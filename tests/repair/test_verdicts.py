"""The verdict on a candidate, from a model whose every run is scripted."""

import itertools

import pytest

from skilldoctor.backends.base import CallError, TrialResult
from skilldoctor.backends.context import RunContext
from skilldoctor.repair import model_search
from skilldoctor.repair.model_search import WORN_OUT, ModelSearch
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.split import split
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers.runner import TooManyErrors
from skilldoctor.triggers.target import EvalTarget
from tests.simulation import OLD, NoisyAgent
from tests.support import write_skill

PROMPTS = tuple(Prompt(f"request {n}", n < 7) for n in range(11))
PARTS = split(PROMPTS, {})
HELD_A, HELD_B, HELD_C = (prompt for prompt in PARTS.held_out if prompt.should_trigger)
HELD_NEAR_MISS = next(prompt for prompt in PARTS.held_out if not prompt.should_trigger)
WORKING = next(prompt for prompt in PARTS.working if prompt.should_trigger)
NEIGHBOURS_PROMPT = Prompt("bake a cake", True)
PINNED = Prompt("my own request", True, pinned=True)
FIXED, BROKEN = ("-", "+"), ("+", "-")


class ScriptedAgent(NoisyAgent):
    """Gives a prompt's runs with the old text and with the new, in a cycle: + fires, - does not, and ! fails.

    A prompt that is not in the script is always right.
    """

    def __init__(self, script):
        super().__init__(None, None, 0)
        script = {prompt: ("++" if prompt.should_trigger else "--") for prompt in PROMPTS} | script
        self.script = {prompt.text: [itertools.cycle(runs) for runs in both] for prompt, both in script.items()}

    async def trial(self, trial):
        [shown] = [entry.description for entry in trial.listing if entry.name == trial.skill_name]
        if (run := next(self.script[trial.prompt][shown != OLD])) == "!":
            raise CallError("scripted failure")
        return TrialResult((trial.skill_name,) if run == "+" else ())


@pytest.fixture
def search(tmp_path):
    skill, cakes = load(write_skill(tmp_path, "bread", OLD)), load(write_skill(tmp_path, "cakes", "Bakes cakes."))

    def start(script, prompts=PROMPTS, runs=3):
        """A scripted prompt that is not among `prompts` is the neighbour's."""
        others = tuple(prompt for prompt in script if prompt not in prompts)
        target = EvalTarget(skill, Spec(prompts=prompts), (cakes,), lambda _: Spec(prompts=others))
        context = RunContext(ScriptedAgent(script), runs, cache=False, control_passed=True)
        return ModelSearch(target, context, RepairOptions())

    return start


@pytest.fixture
def assess(search):
    def run(*args, **kwargs):
        started = search(*args, **kwargs)
        return started.assess(started.with_description(f"{OLD} Also for rolls."))

    return run


@pytest.mark.parametrize(
    ("script", "runs", "verdict", "p"),
    [
        ({HELD_A: ("-", "++-")}, 3, "confirmed", 1 / 33),
        ({HELD_A: ("-", "+-")}, 3, "unproven", 1 / 11),
        ({HELD_A: FIXED}, 1, "no_gain", 1 / 2),
        ({HELD_A: ("-", "++----")}, 3, "no_gain", 5 / 22),
    ],
)
async def test_the_verdict_follows_the_p_value_and_only_a_close_one_buys_more_runs(assess, script, runs, verdict, p):
    outcome = await assess(script, runs=runs)
    assert (outcome.verdict, outcome.p_value, outcome.notes) == (verdict, pytest.approx(p), ())


async def test_a_held_out_gain_cannot_pay_for_a_held_out_loss(assess):
    outcome = await assess({HELD_A: FIXED, HELD_B: FIXED, HELD_C: FIXED, HELD_NEAR_MISS: ("-", "+")})
    assert outcome.p_value < 0.04
    assert outcome.verdict == "no_gain"
    assert "failed on the held-out prompts: it fires on more near misses" in outcome.summary


async def test_a_loss_on_the_working_prompts_spends_no_held_out_test(assess):
    outcome = await assess({HELD_A: FIXED} | {p: BROKEN for p in PARTS.working if p.should_trigger})
    assert (outcome.verdict, outcome.held_out) == ("no_gain", None)


async def test_later_tests_of_the_same_prompts_ask_for_more_and_the_fourth_confirms_nothing(assess):
    slight, clear = {HELD_A: ("-", "++-")}, {HELD_A: FIXED, HELD_B: FIXED, HELD_C: FIXED}
    outcomes = [await assess(script) for script in (clear, slight, clear, clear)]
    assert [outcome.verdict for outcome in outcomes] == ["confirmed", "unproven", "confirmed", "unproven"]
    assert "confirming takes p ≤ 0.005" in outcomes[1].notes[0]
    assert outcomes[2].notes == (WORN_OUT,)


async def test_failed_calls_are_counted_apart(assess):
    outcome = await assess({HELD_A: FIXED, HELD_B: FIXED, HELD_C: ("+!+", "+!!")})
    assert "13 of 13 runs were right on 5 held-out prompts, against 8 of 14 before (p = 0.0025)" in outcome.summary
    assert outcome.notes[0].startswith("3 calls failed")


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ({WORKING: ("-", "++++-++-")}, "unproven"),
        ({WORKING: ("-", "++------")}, "no_gain"),
        ({WORKING: FIXED, HELD_A: ("+", "+--")}, "no_gain"),
        ({WORKING: FIXED, HELD_A: "--"}, "no_gain"),
    ],
    ids=["repeats", "was luck", "loses a held-out prompt", "leaves a held-out prompt wrong"],
)
async def test_a_gain_that_the_held_out_prompts_cannot_show_is_tried_on_fresh_runs(assess, script, verdict):
    outcome = await assess(script)
    assert outcome.verdict == verdict
    assert (f'It mends "{WORKING.text}"' in outcome.summary) == (verdict == "unproven")


@pytest.mark.parametrize(("new", "verdict"), [("+", "unproven"), ("-", "no_gain")])
async def test_with_nothing_held_out_a_gain_is_at_best_unproven(assess, new, verdict):
    assert (await assess({WORKING: ("-", new)}, (WORKING, HELD_NEAR_MISS))).verdict == verdict


async def test_a_pin_is_checked_again_on_fresh_runs(assess):
    gain, prompts = {HELD_A: FIXED}, (*PROMPTS, PINNED)
    broken = await assess(gain | {PINNED: ("+", "++---")}, prompts)
    assert (broken.verdict, "breaks the pinned prompt" in broken.summary) == ("no_gain", True)
    unmet = await assess(gain | {PINNED: "--"}, prompts)
    assert (unmet.verdict, unmet.notes) == ("confirmed", (f'It is still wrong on the pinned prompt "{PINNED.text}".',))


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [(("-", "+++-"), "no_gain"), (("+--", "+++-"), "confirmed"), (("++-", "+"), "confirmed"), ("--", "confirmed")],
)
async def test_taking_a_neighbours_prompt_takes_two_more_runs_than_the_old_text(assess, runs, verdict):
    outcome = await assess({HELD_A: FIXED, NEIGHBOURS_PROMPT: runs})
    assert outcome.verdict == verdict
    assert any("specs, of 1 tried" in note for note in outcome.notes) == (verdict == "confirmed")


async def test_the_neighbours_prompt_that_is_most_like_the_text_is_tried_first(search, monkeypatch):
    monkeypatch.setattr(model_search, "MAX_NEIGHBOUR_PROMPTS", 1)
    alike = Prompt("scale my bread recipe by weight for more loaves", True)
    started = search({HELD_A: FIXED, NEIGHBOURS_PROMPT: "--", alike: FIXED})
    outcome = await started.assess(started.with_description(f"{OLD} Also for rolls."))
    assert f'it would take "{alike.text}" from cakes' in outcome.summary


async def test_errors_on_most_near_misses_leave_no_verdict(search):
    lost = [next(prompt for prompt in PARTS.working if not prompt.should_trigger), HELD_NEAR_MISS]
    pin = Prompt("a near miss of my own", False, pinned=True)
    with pytest.raises(TooManyErrors, match="every call failed for 3 of its 12 prompts"):
        await search(dict.fromkeys([*lost, pin], "!!"), (*PROMPTS, pin)).run()


async def test_a_candidate_that_only_ties_is_dropped_before_the_held_out_prompts(search):
    outcome, proposed = await search({WORKING: "--"}).run()
    assert (proposed, outcome.held_out) == (None, None)
    assert {each.reason for each in outcome.rounds} == {"it did no better than noise would"}


async def test_a_healthy_skill_is_one_whose_prompts_were_mostly_measured(search):
    outcome, _ = await search({WORKING: "!!"}).run()
    assert (outcome.verdict, outcome.notes) == ("healthy", ("Every call failed for 1 more prompt.",))
    assert "all 10 prompts" in outcome.summary


async def test_errors_on_most_positives_leave_no_verdict(search):
    working = [prompt for prompt in PARTS.working if prompt.should_trigger]
    with pytest.raises(TooManyErrors, match="every call failed for 4 of its 11 prompts"):
        await search(dict.fromkeys([*working[:2], HELD_A, HELD_B], "!!")).run()
