"""Rubrics that users extend, reweight or write."""

import pytest

from skilldoctor.checks.engine import RuleSelection
from skilldoctor.checks.registry import example
from skilldoctor.scoring.rubric import load_domain, load_rubric
from skilldoctor.scoring.schema import in_scenario
from skilldoctor.scoring.scorecard import score
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

SOUND = Skill.from_texts("example", {"SKILL.md": example()})
OWN = """\
grades: {Ship: 70, Hold: 0}
pillars:
  - id: house
    max: 3
    checks:
      - {id: versioned, weight: 1, rules: {no-version: 1}}
      - {id: loads, weight: 3, themes: loading}
      - {id: tone, ask: "Is it polite?"}
"""


@pytest.fixture
def written(tmp_path):
    def write(text, name="ours.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rubric_of_ones_own(written, encoding):
    card = score(SOUND, load_rubric(written(OWN.replace("\n", "\r\n"), encoding=encoding)), RuleSelection())
    assert (card.rubric, card.score, card.grade) == ("ours", 75, "Ship")
    assert [check.id for check in card.unjudged] == ["tone"]


def test_weights_rescale_the_pillars_and_zero_drops_a_part(written):
    rubric = load_rubric(written("extends: publish\nweights: {writeup: 65, market: 0, maint: 8, disc.length_ok: 0}"))
    assert [(p.id, p.max) for p in rubric.pillars if not p.bonus] == [
        *(("business_value", 20), ("runtime_cost", 12), ("reliability", 16), ("writeup", 52))
    ]
    assert rubric.checks["maint.declares_deps"].weight == 3
    assert "disc.length_ok" not in rubric.checks


def test_a_sound_skill_keeps_full_marks_under_weights_that_do_not_divide(written):
    rubric = load_rubric(written("extends: default\nweights: {cost: 25, reliability: 0, safety: 0}"))
    assert score(SOUND, rubric, RuleSelection()).score == 100


def test_extending_merges_by_id_and_an_edit_to_either_file_is_seen(written):
    written(OWN, "base.yaml")
    path = written("extends: base.yaml\npillars:\n- id: house\n  checks:\n  - {id: versioned, weight: 3}\n")
    first = load_rubric(path)
    assert score(SOUND, first, RuleSelection()).score == 50
    written("# A comment.\n" + OWN, "base.yaml")
    assert load_rubric(path).hash == first.hash
    written(OWN.replace("weight: 3", "weight: 9"), "base.yaml")
    assert score(SOUND, load_rubric(path), RuleSelection()).score == 75


def test_an_edited_copy_does_not_pass_for_the_bundled_rubric(written):
    assert load_rubric(written("extends: publish", "publish.yaml")).id == "publish-custom"


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("", 1, "expected a rubric"),
        ("title: x\npillars: [\n", 3, "not valid YAML"),
        ("title: x\nextends: pubish\n", 2, "no rubric named pubish"),
        ("title: x\nextends: ours.yaml\n", 2, "extend itself"),
        ("extends: default\nschema: 2\n", 2, "`schema` has to be 1"),
        ("extends: default\n\nwieghts: {}\n", 3, "Did you mean `weights`?"),
        ("extends: default\nweights:\n  cost: 1\n  saftey: 3\n", 4, "Did you mean `safety`?"),
        ("extends: default\nweights:\n  cost: 1\n  safety: -3\n", 4, "`safety` has to be a number"),
        ("extends: default\nweights:\n  cost: nan\n", 3, "`cost` has to be a number"),
        ("extends: default\nweights:\n  cost: 1\n  cost: 2\n", 4, "given twice"),
        ("extends: default\ngrades:\n  A: 50\n", 3, "start at 0"),
        ("extends: default\ngrades:\n  A: 0\n  B: 0\n", 4, "same score"),
        ("extends: default\nseverities:\n  filler: fatal\n", 3, "error or warning or note"),
        ("extends: default\npillars:\n- id: new\n  themes: [size]\n", 3, "has no `max`"),
        ("extends: default\npillars:\n- id: triggering\n  checks:\n  - {id: cost, ask: Why}\n", 5, "used twice"),
        (OWN + "weights: {house: 0}\n", 9, "no pillar weighs anything"),
        (OWN.replace("no-version", "no-verison"), 6, "Did you mean `no-version`?"),
        (OWN.replace("loading", "lading"), 7, "no theme named"),
        (OWN.replace('ask: "Is it polite?"', "measure: charm"), 8, "no measure named"),
        (OWN.replace('ask: "Is it polite?"', "weight: 2"), 8, "needs `rules`"),
        (OWN.replace("id: tone", "id: tone, applies_to: [atom]"), 8, "Did you mean `atomic`?"),
        (OWN + "scenarios:\n- id: a\n  checks:\n    home: []\n", 12, "no pillar named"),
    ],
)
def test_a_mistake_is_told_with_its_line(written, text, line, said):
    path = written(text)
    with pytest.raises(UserError) as caught:
        load_rubric(path)
    assert (str(caught.value.file), caught.value.line) == (path, line)
    assert said in caught.value.cause


def test_each_finance_scenario_weighs_a_hundred_and_adds_its_checks():
    finance = load_domain("finance")
    assert all(sum(scenario.weights.values()) == 100 for scenario in finance.scenarios[1:])
    extra = [len(in_scenario(finance, scenario).checks) - len(finance.checks) for scenario in finance.scenarios]
    assert extra == [0, 5, 5, 5, 5, 4, 3, 4]


def test_the_command_lists_shows_and_checks(cli, written):
    assert "stock_trading" in cli("rubrics").out
    assert "Is it polite?" in cli("rubrics", written(OWN)).out
    assert len(cli("rubrics", "finance", "--format", "json").json["scenarios"]) == 8
    ran = cli("rubrics", written(OWN + "colour: red\n"))
    assert ran.code == 2
    assert "ours.yaml:9:" in ran.err
