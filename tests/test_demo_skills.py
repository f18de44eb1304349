"""Each demo skill is ill in the way that it is meant to show, and the local estimate can see it."""

from pathlib import Path

import pytest

from skilldoctor.backends.context import RunContext
from skilldoctor.hosts import claude_code
from skilldoctor.proposals.outcome import RepairVerdict
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.repairer import Repairer
from skilldoctor.skill.load import load
from skilldoctor.specs.loading import load_spec
from skilldoctor.triggers.results import estimate
from skilldoctor.triggers.target import EvalTarget
from tests.support import write_skill

ROOT = Path(__file__).parent.parent
VERDICTS = {
    "alt-text": RepairVerdict.UNPROVEN,
    "invoice-chaser": RepairVerdict.REPAIRED,
    "laptop-setup": RepairVerdict.HEALTHY,
    "meeting-minutes": RepairVerdict.UNPROVEN,
    "release-writer": RepairVerdict.HEALTHY,
    "sql-tuner": RepairVerdict.UNPROVEN,
}


def spec_of(skill):
    return load_spec(ROOT / "eval_specs" / f"{skill.name}.yaml")


def subject_for(skill):
    neighbours = tuple(load(ROOT / "demo" / name) for name in VERDICTS if name != skill.name)
    return EvalTarget(skill, spec_of(skill), neighbours, spec_of)


def right(skill):
    target = subject_for(skill)
    seen = estimate(target.spec.prompts, claude_code.entry(skill), target.rivals().all_entries)
    return sum((stats.probability >= 0.5) == stats.prompt.should_trigger for stats in seen.per_prompt)


@pytest.mark.parametrize("name", VERDICTS)
def test_the_spec_is_complete(name):
    spec = spec_of(load(ROOT / "demo" / name))
    assert spec.skill_path.resolve() == (ROOT / "demo" / name).resolve()
    assert sorted(prompt.should_trigger for prompt in spec.prompts) == [False] * 10 + [True] * 10
    assert len(spec.cases) >= 2


@pytest.mark.parametrize(("name", "verdict"), VERDICTS.items())
async def test_one_fix_makes_it_healthy(tmp_path, name, verdict):
    skill = load(write_skill(tmp_path / "before", name, source=(ROOT / "demo" / name / "SKILL.md").read_bytes()))
    done = await Repairer(subject_for(skill), RunContext(), RepairOptions()).run()
    assert done.outcome.verdict == verdict
    if done.proposed:
        assert right(done.proposed) >= right(skill) + 5
        fixed = load(write_skill(tmp_path / "after", name, source=done.proposed.main.data))
        assert (
            await Repairer(subject_for(fixed), RunContext(), RepairOptions()).run()
        ).outcome.verdict == RepairVerdict.HEALTHY
