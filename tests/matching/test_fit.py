"""The fit script, on a made-up data set. These need the `fit` extra."""

import gzip
import json

import pytest

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Estimator
from skilldoctor.util.errors import UserError

pytest.importorskip("scipy")
from scripts import fit_judge

TOPICS = ["kayak paddle", "violin bow", "pottery glaze", "beehive frame", "telescope mirror", "saddle strap"]


def record(number):
    topic, other = TOPICS[number % 6], TOPICS[(number + 1) % 6]
    verbs = ["Mend", "Polish", "Measure", "Replace"]
    return {
        "repo": f"owner{number % 6}/skills",
        "name": topic.replace(" ", "-"),
        "description": f"Looks after a {topic}. Codeword private{number % 6}x.",
        "body": "",
        "siblings": [{"name": other.replace(" ", "-"), "description": f"Looks after a {other}."}],
        "prompts": [
            {"query": f"{verb} my {thing}", "should_trigger": thing == topic}
            for verb in verbs
            for thing in (topic, other)
        ],
    }


@pytest.fixture
def skills(tmp_path):
    path = tmp_path / "data.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(json.dumps(record(number)) for number in range(12)).encode()))
    return fit_judge.read_skills(path)


def test_a_fit_repeats_carries_over_to_a_new_skill_and_keeps_nobodys_own_words(skills):
    model, again = fit_judge.fit_model(skills), fit_judge.fit_model(skills)
    assert repr(model) == repr(again)
    assert "kayak" in model.rarity
    assert "private" not in repr(model)
    tents = ListingEntry("tent-pole", "Looks after a tent pole.")
    yes, no = Estimator(model).estimate(["Mend my tent pole", "Mend my oven door"], tents, BUILT_INS)
    assert yes.probability > 0.5 > no.probability


@pytest.mark.parametrize("seed", [None, 1])
def test_every_fold_has_an_owner(skills, seed):
    assert set(fit_judge.folds_by_owner(skills, seed).values()) == set(range(5))


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [(json.dumps(record(0)) + '\n\n{"repo": 1}', "Expected `str`", 3), (json.dumps(record(0)), "5 owners", None)],
    ids=["a bad line", "too few owners"],
)
def test_bad_data_is_explained(tmp_path, content, cause, line):
    path = tmp_path / "data.jsonl"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=cause) as raised:
        fit_judge.read_skills(path)
    assert raised.value.line == line
