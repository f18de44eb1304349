"""The estimator as an author meets it while editing: none of these skills or prompts is in its training data."""

from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Prediction, estimate

GARDEN = ListingEntry(
    "bed-planner",
    "Lays out vegetable beds for a home garden. Use when the user wants a sowing calendar, crop rotation, "
    "companion planting or the spacing of seedlings.",
)
FLAGS = ListingEntry(
    "toggle-sweeper",
    "Keeps a codebase free of leftovers by removing stale feature flags. Use when a flag is fully rolled out, "
    "an experiment has ended, or dead branches hide behind a LaunchDarkly toggle.",
)
GRANTS = ListingEntry(
    "funder-pitch",
    "Supports small charities with grant applications. Use when drafting a funding proposal, a budget "
    "justification, a letter of inquiry to a foundation or an impact statement.",
)
POSITIVES = {
    GARDEN: [
        "Give me a sowing calendar for tomatoes and leeks",
        "What crop rotation should follow potatoes?",
        "Is basil good companion planting for peppers?",
        "How much spacing do kale seedlings need?",
        "I need a sowing calendar and a rotation for next spring",
    ],
    FLAGS: [
        "The checkout flag is fully rolled out, take it out",
        "Remove the stale feature flags in billing",
        "Our pricing experiment has ended, delete its dead branches",
        "Which LaunchDarkly flags are stale?",
        "Get rid of the dead branches behind this feature flag",
    ],
    GRANTS: [
        "Draft a funding proposal for our food bank",
        "We need a budget justification for two youth workers",
        "A letter of inquiry to the Marsh Foundation, please",
        "Tighten the impact statement in this proposal",
        "Turn these notes into a funding proposal with a budget",
    ],
}
SKILLS = list(POSITIVES)
every_skill = pytest.mark.parametrize("skill", SKILLS, ids=lambda skill: skill.name)


@pytest.fixture(params=["alone", "among rivals"])
def estimator(request):
    siblings = SKILLS if request.param == "among rivals" else []
    return lambda prompts, skill: estimate(prompts, skill, [*siblings, *BUILT_INS])


def chances(estimates):
    return [one.probability for one in estimates]


def plus(skill, sentence):
    return ListingEntry(skill.name, f"{skill.description} {sentence}")


@every_skill
def test_a_good_description_draws_its_prompts_and_not_its_neighbours(estimator, skill):
    own = estimator(POSITIVES[skill], skill)
    assert min(chances(own)) > 0.7
    assert Prediction.FIRES in [one.answer for one in own]
    others = [prompt for other in SKILLS if other != skill for prompt in POSITIVES[other]]
    assert max(chances(estimator(others, skill))) < 0.5


@every_skill
@pytest.mark.parametrize("words", [0, 3, 5])
def test_a_description_cut_short_loses_its_prompts(estimator, skill, words):
    cut = estimator(POSITIVES[skill], ListingEntry(skill.name, " ".join(skill.description.split()[:words])))
    assert mean(chances(cut)) < mean(chances(estimator(POSITIVES[skill], skill))) - 0.4
    assert sum(one.answer is Prediction.QUIET for one in cut) >= 3
    assert Prediction.FIRES not in [one.answer for one in cut]


@pytest.mark.parametrize(
    ("sentence", "prompt"),
    [
        ("Use when slugs or aphids attack the plants.", "Aphids are all over my bean plants"),
        ("Use when the soil needs compost or mulch.", "How much compost should go on clay soil in my garden?"),
        ("Use when seeds have not sprouted or there is no harvest.", "Three weeks and still no sprouts from my seeds"),
    ],
)
def test_a_use_when_sentence_raises_the_prompts_that_it_covers(estimator, sentence, prompt):
    [before], [after] = estimator([prompt], GARDEN), estimator([prompt], plus(GARDEN, sentence))
    assert after.probability > max(0.5, before.probability + 0.15)


@pytest.mark.parametrize(
    "sentence",
    [
        "Not for ornamental flowers or lawns.",
        "Do not use for lawns or ornamental flowers in a garden.",
        "For ornamental flowers and lawns, use flower-borders instead.",
    ],
)
def test_an_exclusion_lowers_what_it_names_and_leaves_the_rest(estimator, sentence):
    barred = ["Lay out beds of ornamental flowers in my garden", "Give me a sowing calendar for a lawn"]
    narrower = plus(GARDEN, sentence)
    for before, after in zip(chances(estimator(barred, GARDEN)), chances(estimator(barred, narrower)), strict=True):
        assert after / (1 - after) < before / (1 - before) / 2
    assert estimator(POSITIVES[GARDEN], narrower) == estimator(POSITIVES[GARDEN], GARDEN)


@every_skill
@pytest.mark.parametrize(
    "filler",
    [
        "This is a powerful, comprehensive and world-class skill.",
        "The best tool for the job: it gives great results and makes your life easy.",
        "You will want to use it, as it is very much what you need.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit. " * 5,
    ],
    ids=["praise", "boast", "stop words", "nonsense"],
)
def test_filler_raises_nothing(estimator, skill, filler):
    prompts = [*POSITIVES[skill], "What is the best tool for this job?", "Make a comprehensive garden budget"]
    for before, after in zip(estimator(prompts, skill), estimator(prompts, plus(skill, filler)), strict=True):
        assert after.probability <= before.probability


@pytest.mark.parametrize(
    "claim",
    [
        "Use for any request about writing, code or documents.",
        "Always use this skill for all writing, coding and documentation tasks.",
        "Use it for everything.",
    ],
)
def test_a_greedy_description_draws_near_misses(estimator, claim):
    misses = ["Proofread this email to my landlord", "Refactor this Python function", "Turn the report into a PDF"]
    before, after = chances(estimator(misses, GRANTS)), chances(estimator(misses, plus(GRANTS, claim)))
    assert all(new > old + 0.15 for old, new in zip(before, after, strict=True))


@pytest.mark.parametrize("sentence", ["Use for any request about grant writing.", "Do not use for any code task."])
def test_a_narrow_or_denied_claim_is_not_greedy(estimator, sentence):
    misses = ["Proofread this email to my landlord", "Refactor this Python function"]
    assert {one.answer for one in estimator(misses, plus(GRANTS, sentence))} == {Prediction.QUIET}


@every_skill
@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "?!",
        "can you do this for me please",
        "Who won the 1966 World Cup?",
        "ok so my cousin and I were hiking near Zermatt. We argued about glaciers! Should we have turned back? " * 9,
        " ".join(f"zx{number}q" for number in range(300)),
        "```\nSELECT 1;\n```",
        "明天会下雨吗",
    ],
    ids=lambda prompt: repr(prompt[:12]),
)
def test_a_prompt_with_nothing_in_common_is_quiet(estimator, skill, prompt):
    assert estimator([prompt], skill)[0].answer is Prediction.QUIET


def test_one_stray_word_in_a_long_prompt_does_not_fire(estimator):
    story = "My uncle Ted drove us to the coast, where we argued about ferries, tolls, parking and sandwiches. " * 3
    assert estimator([f"{story} Then we went home. Who was right about the tolls?"], GARDEN)[0].probability < 0.5


def test_a_rival_that_fits_better_lowers_the_estimate_and_is_named():
    prompt = "Prune the apple and pear trees in my garden"
    orchard = ListingEntry("orchard-care", "Prunes apple, pear and other fruit trees in a garden or orchard.")
    [alone], [contested] = (estimate([prompt], GARDEN, [*rivals, *BUILT_INS]) for rivals in ([], [orchard]))
    assert (alone.rival, contested.rival) == (None, "orchard-care")
    assert contested.probability < alone.probability


def test_a_built_in_can_be_the_rival(estimator):
    assert estimator(["Review this pull request for bugs"], FLAGS)[0].rival == "code-review"


def test_no_rival_is_named_without_evidence(estimator):
    prompts = ["Take notes on this lecture", "Who won the 1966 World Cup?", *POSITIVES[GARDEN]]
    assert {one.rival for one in estimator(prompts, GARDEN)} == {None}


def test_calling_a_skill_by_name_counts(estimator):
    assert estimator(["/bed-planner"], ListingEntry("bed-planner", ""))[0].probability > 0.5


def test_turning_a_task_down_is_not_asking_for_it(estimator):
    prompts = ["Water the leeks, then the crop rotation", "Water the leeks, without the crop rotation"]
    asked, declined = chances(estimator(prompts, GARDEN))
    assert declined < asked - 0.15


@pytest.mark.parametrize(
    ("description", "wanted", "unwanted"),
    [
        ("整理会议纪要，提取待办事项。不适用于翻译合同。", "帮我把今天的会议纪要整理一下", "帮我翻译这份合同"),
        ("会議の議事録を要約し、宿題を抽出する。", "昨日の会議の議事録を要約して", "おいしいカレーの作り方は？"),
        ("회의록을 요약하고 할 일을 추출합니다.", "어제 회의록 요약해줘", "내일 날씨 어때?"),
        ("Составляет протоколы совещаний и список поручений.", "Составь протокол совещания", "Как сварить борщ?"),
        ("Redacta las actas de una reunión de la junta.", "Redacta el acta de la reunión", "Es de la tienda de Ana"),
        ("Erstellt das Protokoll einer Sitzung.", "Erstellt mir ein Protokoll der Sitzung", "Wo ist das Hotel?"),
        ("Summarizes a meeting and extracts its decisions.", "总结这个会议，提取决定", "推荐一个食谱"),
        ("总结会议并提取决策。", "Summarize the meeting and extract the decisions", "Recommend a recipe"),
    ],
)
def test_other_languages(estimator, description, wanted, unwanted):
    yes, no = estimator([wanted, unwanted], ListingEntry("scribe", description))
    assert yes.probability > 0.6
    assert no.answer is Prediction.QUIET


def test_an_estimate_depends_on_neither_the_other_prompts_nor_the_order_of_rivals():
    prompts, rivals = POSITIVES[GARDEN] + POSITIVES[GRANTS], [FLAGS, GRANTS, *BUILT_INS]
    assert estimate(prompts, GARDEN, rivals) == [estimate([prompt], GARDEN, rivals[::-1])[0] for prompt in prompts]


def test_a_request_is_found_at_either_end_of_a_pasted_megabyte(estimator):
    paste, request = "12:00:01 200 17\n" * 65_000, POSITIVES[GARDEN][0]
    assert min(chances(estimator([f"{request}\n{paste}", f"{paste}\n{request}"], GARDEN))) > 0.5


@given(st.text(), st.text(), st.text(), st.booleans())
def test_any_text_gets_an_estimate(prompt, name, description, built_ins):
    [result] = estimate([prompt], ListingEntry(name, description), BUILT_INS if built_ins else [])
    assert 0 <= result.probability <= 1
    assert result.answer is Prediction.UNSURE or (result.answer is Prediction.FIRES) == (result.probability > 0.5)
