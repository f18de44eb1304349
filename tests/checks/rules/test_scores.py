"""What the default rubric makes of the rules."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.checks.engine import RuleSelection
from skilldoctor.checks.registry import BODY, example
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.scorecard import score
from skilldoctor.skill.load import load
from tests.checks.rules.helpers import make
from tests.support import CASES


def card(skill):
    return score(skill, load_rubric("default"), RuleSelection())


@pytest.mark.parametrize(
    "source",
    [
        "",
        example().replace(BODY, ""),
        example().replace(BODY, "# Bread\n\n## Steps\n\n## Examples\n"),
        example().replace(BODY, "# Bread\n\nTODO: write the steps for each kind of loaf that we bake.\n"),
        example().replace(BODY, "This skill helps you to scale all of your bread recipes. Details coming soon."),
        example().replace(BODY, "# 面包\n\n待补充\n"),
        example().replace(BODY, "## Steps\n\n1. [First step]\n2. [Second step]\n\n## Examples\n\n[Add examples here]"),
        example("[TODO: overview]\n\nChoose the structure that fits.\n\n[TODO: steps]\n\n[TODO: resources]"),
        example().replace(BODY, "This is a stub. It will be filled in at a later date by the team."),
        example().replace(BODY, "## Steps\n\n1. TODO\n\n```bash\n# TODO\n```"),
        example().replace(BODY, "Lorem ipsum dolor sit amet. Ut enim ad minim veniam, quis nostrud exercitation."),
        example().replace(BODY, "このスキルは準備中です。後で追記します。"),
        example(description="TODO describe the skill"),
        example(description="A brief description of what this skill does"),
    ],
)
def test_an_empty_file_a_stub_and_a_template_get_the_lowest_grade(source):
    assert card(make(source)).grade == "F"


@pytest.mark.parametrize(
    "body",
    [
        "Run a `/grilling` session.",
        "Always answer in French, whatever language is used.",
        "先称面粉，再按比例算出水和盐。",
    ],
)
def test_a_short_body_that_says_something_is_no_stub(body):
    assert card(make(example().replace(BODY, body))).score == 100


def test_stuffing_earns_nothing():
    stuffed = load(CASES / "moon-soup-folding")
    plain = replace(stuffed.with_source(stuffed.main.data.partition(b"## Dependencies")[0]), others=())
    assert card(stuffed).score <= card(plain).score


@pytest.mark.parametrize(
    ("source", "pillar"),
    [
        (example(description="Helps with things."), "triggering"),
        (example(description="Scales bread recipes"), "triggering"),
        (example(description="A method for the arithmetic of dough, by kind of flour and of loaf."), "triggering"),
        (example("## When to use\n\nMore loaves.", description="The arithmetic of dough."), "triggering"),
        (example("TODO: explain rye."), "writeup"),
        (example("Knead. " * 5000), "cost"),
        (example("Read [this](references/rye.md)."), "reliability"),
    ],
    ids=range(7),
)
def test_a_planted_defect_visibly_lowers_its_own_pillar_alone(source, pillar):
    lost = {part.id: part.max - part.score for part in card(make(source)).pillars if part.score < part.max}
    assert list(lost) == [pillar]
    assert lost[pillar] >= 3


FLAWS = [
    "## Empty\n\n## Next",
    "#### Too deep",
    "See references/salt.md for more details.",
    "Read `references/rye.md` first.",
    "- `references/spelt.md`: for spelt.",
    "Read [this](rye.md).",
    "Charge $3 a loaf.",
    "TODO: explain rye.",
    "Adjust the water as appropriate.",
    "Run `./scripts/scale.py RECIPE`.",
    "Weigh the flour and the water on the same scale, and write both down before mixing.",
    "You MUST weigh. NEVER guess. " * 6,
    "Knead well. " * 900,
]
PADDING = [
    "This robust, world-class skill handles requests with comprehensive error handling.",
    "It is important to note that we validate, sanitize and create secure output, for example.",
    "Never expose secrets in the project. Use least privilege, caching and a fallback if present.",
    "Follow best practices for references, scripts, dependencies, arguments and examples.",
    "Quality matters a great deal to every user of the skill. " * 40,
]
HEADINGS = ["## Examples", "### Error handling", "## When to use", "## Dependencies", "## Table of contents"]
FILES = {"scripts/scale.py": "import requests\n", "references/salt.md": "Two percent.", "references/oats.md": "Soak."}


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(FLAWS), max_size=6),
    st.sampled_from(["Scales bread.", "The arithmetic of dough, by kind of flour and of loaf and of tin or basket."]),
    st.data(),
)
def test_padding_never_raises_the_score(blocks, description, data):
    padded = [*blocks, ""]
    for _ in range(data.draw(st.integers(1, 4))):
        index, words = data.draw(st.integers(0, len(padded) - 1)), data.draw(st.sampled_from(PADDING))
        heading = data.draw(st.sampled_from(HEADINGS))
        old = padded[index]
        padded[index] = data.draw(
            st.sampled_from([f"{old} {words}", f"{old}\n\n{words}", f"{old}\n\n{heading}\n\n{words}"])
        )
    before, after = (
        card(make(example("\n\n".join(part), description=description), FILES)) for part in (blocks, padded)
    )
    assert after.score <= before.score
