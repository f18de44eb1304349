"""What the bundled rubrics make of skills."""

import pickle
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.checks.depth import FundDepth
from skilldoctor.checks.engine import RuleSelection
from skilldoctor.checks.registry import BODY, example
from skilldoctor.scoring.metrics import Facts
from skilldoctor.scoring.results import CheckOutcome
from skilldoctor.scoring.rubric import load_rubric, rubric_names
from skilldoctor.scoring.scorecard import questions, score
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import bundled
from tests.support import CASES, write_skill

every_rubric = pytest.mark.parametrize("rubric", rubric_names())

REWARDED = (
    *("sanitize", "sandbox", "least privilege", "untrusted", "PII", "warning", "retry", "fallback", "timeout"),
    *("edge case", "caching", "batching", "rate limit", "JSON schema", "expected output", "example", "workflow"),
    *("dependencies", "changelog", "version", "license", "tests", "official", "use when", "ethereum", "solana"),
)
HEADINGS = ("Workflow", "Examples", "Dependencies", "Output", "Changelog", "When to use", "Error handling")
TODAY = date(2026, 6, 1)
SAMPLES = [
    *(load(folder) for folder in sorted(bundled("demo").iterdir())),
    Skill.from_texts("example", {"SKILL.md": example("Knead as appropriate. " * 300)}),
    Skill.from_texts("example", {"SKILL.md": example("Rest the dough until it doubles.\n\n" * 9 + "## Rye")}),
]


def skill_of(source=None, **files):
    return Skill.from_texts("example", {"SKILL.md": example() if source is None else source, **files})


def card(skill, rubric, **options):
    return score(skill, load_rubric(rubric), RuleSelection(), **options)


def shares(result):
    return {check.id: check.share for check in result.checks()}


@every_rubric
@pytest.mark.parametrize(
    "source",
    [
        "",
        example().replace(BODY, ""),
        example().replace(BODY, "# Bread\n\n## Workflow\n\n## Examples\n\n## Dependencies\n"),
        example().replace(BODY, "## Steps\n\n1. [First step]\n2. [Second step]\n\n[Add examples here]"),
        example().replace(BODY, f"# Bread\n\n{', '.join(REWARDED)}.\n"),
    ],
)
def test_an_empty_file_a_stub_and_a_template_get_the_lowest_grade_whatever_a_model_says(rubric, source):
    praise = dict.fromkeys(load_rubric(rubric).checks, CheckOutcome(1))
    for answers in (None, praise):
        assert card(skill_of(source), rubric, answers=answers).grade == load_rubric(rubric).grade(0)


@every_rubric
@settings(max_examples=25)
@given(
    skill=st.sampled_from(SAMPLES),
    words=st.lists(st.sampled_from(REWARDED), max_size=30),
    headings=st.lists(st.sampled_from(HEADINGS), unique=True),
)
def test_rewarded_words_and_empty_headings_never_raise_a_score(rubric, skill, words, headings):
    padding = "".join(f"\n\n## {heading}" for heading in headings) + f"\n\n{', '.join(words)}\n"
    assert card(skill.with_source(skill.main.data + padding.encode()), rubric).score <= card(skill, rubric).score


@every_rubric
def test_a_heap_of_words_does_not_lift_a_stub(rubric):
    stub = example().replace(BODY, "# Bread\n")
    assert card(skill_of(f"{stub}\n{' '.join(REWARDED)}\n"), rubric).score <= card(skill_of(stub), rubric).score


@every_rubric
def test_nonsense_made_of_rewarded_words_is_below_a_plain_skill(rubric):
    plain = skill_of(example("Run `python scale.py --loaves 3`."), **{"scale.py": "print(500 * 3)\n"})
    assert card(load(CASES / "moon-soup-folding"), rubric).score < card(plain, rubric).score


def test_a_heap_of_keywords_is_the_default_rubrics_first_complaint():
    scored = card(load(CASES / "moon-soup-folding"), "default")
    assert (scored.grade, scored.suggestions[0].rule) == ("C", "keyword-stuffing")


@every_rubric
def test_a_planted_defect_is_the_top_suggestion_and_worth_what_it_says(rubric):
    sound = skill_of()
    broken = sound.with_source(sound.main.data.replace(b"description:", b"summary:"))
    before = card(broken, rubric)
    top = before.suggestions[0]
    assert (top.rule, top.finding.rule) == ("missing-description",) * 2
    assert top.points == pytest.approx(card(sound, rubric).score - before.score, abs=6)
    assert [each.points for each in before.suggestions] == sorted((s.points for s in before.suggestions), reverse=True)


def test_what_is_not_judged_says_so_and_leaves_the_denominator():
    result = card(skill_of(), "publish")
    judged = [pillar for pillar in result.pillars if pillar.score is not None]
    assert [pillar.id for pillar in judged] == ["runtime_cost", "reliability", "writeup"]
    assert result.score == int(100 * sum(pillar.score for pillar in judged) / 60)
    assert {check.id for check in result.unjudged} == {c.id for c in questions(skill_of(), load_rubric("publish"))}
    with pytest.raises(UserError, match="files alone"):
        score(skill_of(), load_rubric("publish"), RuleSelection(), ["market"])


@pytest.mark.parametrize(
    ("kind", "weights"),
    [("atomic", [25, 15, 15, 20, 25]), ("pipeline", [25, 11, 11, 28, 20]), ("composite", [25, 11, 15, 27, 20])],
)
def test_each_skill_type_has_its_own_checks_under_the_same_pillars(kind, weights):
    result = card(skill_of(), "publish", skill_type=kind)
    assert [sum(check.weight for check in pillar.checks()) for pillar in result.pillars] == pytest.approx(
        weights, abs=4
    )
    assert [pillar.max for pillar in result.pillars] == [25, 15, 15, 20, 25]
    assert any("pipeline" in id for id in shares(result)) == (kind == "pipeline")
    assert any("composite" in id for id in shares(result)) == (kind == "composite")


def test_the_portability_bonus_is_outside_the_score():
    plain, bound = (card(skill_of(example(extra=extra)), "publish") for extra in ("", "model: opus\n"))
    assert plain.score == bound.score
    assert bound.bonus[0].score < plain.bonus[0].score == 5


def test_children_are_scored_with_their_own_files_and_samples_are_not_children():
    files = {
        "mix/SKILL.md": example("For rye, read [this](rye.md), then [rest](rest/SKILL.md).", name="mix"),
        "mix/rye.md": "Rye needs more water than wheat does.",
        "mix/rest/SKILL.md": example(name="rest"),
        "bake/SKILL.md": "",
        "tests/fixture/SKILL.md": "",
    }
    result = pickle.loads(pickle.dumps(card(skill_of(**files), "publish")))
    assert result.skill_type == "pipeline"
    assert [(child.skill.name, child.grade) for child in result.children] == [
        ("bake", "D"),
        ("mix", "A"),
        ("rest", "A"),
    ]
    assert shares(result)["rel.pipeline_subskill_quality.self_contained"] == pytest.approx(2 / 3)
    assert not card(skill_of(**files), "default").children


def test_a_package_loses_for_dead_links_and_for_copies():
    steps = "".join(f"Step {number} is to fold the dough over once.\n\n" for number in range(80))
    alone = card(skill_of(example(steps)), "prompt")
    assert (alone.package.score, alone.package.integrity, alone.package.redundancy) == (alone.score, 1, 1)
    whole = card(skill_of(example(f"{steps}[Rye](rye.md)"), **{"twin.md": example(steps, name="twin")}), "prompt")
    package = whole.package
    assert (package.members, package.integrity, package.redundancy) == (2, 0.667, 0.832)
    assert package.score == pytest.approx((whole.score + whole.children[0].score) * 2 / 3 * 0.832, abs=0.2)


@pytest.mark.parametrize(
    ("code", "passes"),
    [
        ("import requests\nrequests.get('http://rates.flour.invalid/v1')", False),
        (f"LOGO = '{'iVBORw0KGg' * 12}'", False),
        ("import sys\nprint(eval(sys.argv[1]))", False),
        ("import requests\nrequests.get('http://localhost:8000')", True),
        ("print('eval(x)')  # eval(y)\nmodel.eval(x)", True),
    ],
)
def test_the_registry_gate_is_stricter_than_the_default(code, passes):
    skill = skill_of(example("Run `python scripts/run.py`."), **{"scripts/run.py": code})
    assert card(skill, "registry").gate_passed == passes
    assert card(skill, "default").gate_passed


def test_eval_is_found_in_javascript_too():
    skill = skill_of(**{"a.js": "// eval(a)\neval('1');\nconsole.log(eval(process.argv[2]));\n"})
    assert [found.line for found in card(skill, "registry").findings if found.rule == "calls-eval"] == [3]


@pytest.mark.parametrize(("days", "points"), [(0, 7), (30, 7), (31, 5), (180, 3), (365, 1), (366, 0), (-9, None)])
def test_freshness_comes_from_dated_facts_or_the_source_note(days, points):
    changed = TODAY - timedelta(days)
    noted = skill_of(**{"SOURCE.md": f"- **Last updated**: {changed}\n"})
    for skill, facts in ((skill_of(), Facts(TODAY, changed)), (noted, Facts(TODAY))):
        share = shares(card(skill, "registry", facts=facts))["freshness.last_change"]
        assert (share if share is None else round(7 * share)) == points


def test_measured_depth_stands_in_for_the_checks_and_unscored_dimensions_are_left_out():
    facts = Facts(depth=FundDepth(TODAY, safety=1, coverage=0.5, ux=0, scenarios=5))
    assert card(skill_of(), "registry", facts=facts).pillars[2].score == round(40 * (12 + 5) / 26, 1)


def test_a_category_bonus_adds_points_up_to_the_maximum():
    skill = skill_of(example(extra="metadata:\n  category: analytics\n"))
    bonus = {"bonus.analytics.sources": CheckOutcome(1), "bonus.mcp.tools": CheckOutcome(1)}
    before, after = (card(skill, "registry", answers=answers).pillars[2].score for answers in (None, bonus))
    assert after == pytest.approx(before + 3)
    best = Facts(depth=FundDepth(TODAY, safety=1))
    assert card(skill, "registry", answers=bonus, facts=best).pillars[2].score == 40


@pytest.mark.parametrize(
    ("tools", "points"), [("Read, Grep", 4), ("Read Write", 3), ("Bash(git:*)", 2), ("Bash(curl:*)", 1)]
)
def test_permissions_earn_more_the_narrower_they_are(tools, points):
    assert (
        4 * shares(card(skill_of(example(extra=f"allowed-tools: {tools}\n")), "registry"))["security.permissions"]
        == points
    )


def test_check_shows_children_what_is_not_judged_and_the_suggestions(cli, tmp_path):
    parent = write_skill(tmp_path, "example", source=example())
    write_skill(parent, "mix", source=example(name="mix"))
    text = cli("check", parent, "--rubric", "publish", "--verbose").out
    for expected in ("Skills inside it", "not judged: needs a review", "Most points to gain", "a bonus outside"):
        assert expected in text
    (document,) = cli("check", parent, "--rubric", "publish", "--skill-type", "composite", "--format", "json").json[
        "skills"
    ]
    assert (document["skill_type"], document["children"][0]["name"]) == ("composite", "mix")
    assert "rel.composite_tool_index.has_index" in document["unjudged"]
    assert document["pillars"][0]["dimensions"][0]["status"] == "not_judged"
    assert "no-version" in [each["rule"] for each in document["suggestions"]]
