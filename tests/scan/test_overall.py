import json

import pytest

from skilldoctor.checks.registry import example
from skilldoctor.config import Settings
from skilldoctor.scan.checking import check_skill
from skilldoctor.scoring.overall import BenchMark, TriggerCounts, overall
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.demo import copy_samples
from tests.loopback import skill_call, text
from tests.support import write_skill, write_spec

JSON = ("--format", "json")


@pytest.mark.parametrize(
    ("counts", "bench", "grade", "evidence"),
    [
        (None, None, "A", ()),
        ((False, 10, 0, 10, 0), None, "A", ("measured",)),
        ((False, 12, 10, 10, 0), None, "F", ("measured",)),
        ((False, 9, 5, 10, 0), None, "D", ("measured",)),
        ((False, 10, 0, 10, 7), None, "D", ("measured",)),
        ((False, 0, 0, 10, 0), None, "A", ()),
        ((True, 10, 3, 10, 5), None, "A", ()),
        ((True, 2, 2, 0, 0), None, "A", ()),
        ((True, 10, 4, 10, 0), None, "C", ("estimate",)),
        (None, BenchMark(80, "needs_improvement"), "D", ("bench",)),
    ],
)
def test_the_grade_follows_the_evidence(counts, bench, grade, evidence):
    card = check_skill(Skill.from_texts("example", {"SKILL.md": example()}), Settings())
    found = overall(card, load_rubric("default"), counts and TriggerCounts(*counts), bench)
    assert (found.card.grade, found.evidence, found.files.grade) == (grade, ("files", *evidence), "A")


def test_a_sure_estimate_lowers_the_headline_and_never_the_score_or_its_gate(cli, tmp_path):
    skill = copy_samples(tmp_path / "skills") / "alt-text"
    ran = cli("check", skill, "--fail-under", "B", *JSON)
    [found] = ran.json["skills"]
    assert (ran.code, found["grade"], found["overall"]["grade"]) == (0, "B", "F")
    assert (found["overall"]["evidence"], found["overall"]["pillars"][0]["source"]) == (
        ["files", "estimate"],
        "estimate",
    )
    for format in ("text", "markdown", "html"):
        assert "By the estimate, it misses" in cli("check", skill, "--format", format).out


def test_a_measurement_overrides_the_estimate_until_the_text_changes(cli, serve, tmp_path):
    serve(lambda request: text("No.") if "guitar" in request.prompt else skill_call("bread"))
    skill = write_skill(tmp_path, "bread", "Works out the arithmetic of dough. Use when a bakery asks.")
    assert "Untested" in cli("check", skill).out
    write_spec(skill, ["twice the rolls", "nine baguettes", "more brioche"], ["a guitar"], runs=1)

    def graded():
        found = cli("check", skill, *JSON).json["skills"][0]["overall"]
        return found["evidence"][-1], found["grade"] in "DF"

    assert graded() == ("estimate", True)
    cli("eval", skill, "--yes", "--tools", "skill")
    assert graded() == ("measured", False)
    write_skill(tmp_path, "bread", "Works out the sums of dough. Use when a bakery asks.")
    assert graded() == ("estimate", True)


def test_prompts_in_another_language_are_no_sure_misses(cli, tmp_path):
    folder = write_skill(tmp_path, "bread", "Scales bread recipes by weight. Use when the user wants more loaves.")
    write_spec(folder, ["把这个面包配方加倍", "我想做三个面包", "帮我换算面团的重量"], [])
    [skill] = json.loads(cli("check", folder, "--format", "json").out)["skills"]
    assert skill["overall"]["evidence"] == ["files"]
