"""Skills of known effect, put through the real paired run. The tests and the benchmark share them."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, stdev

from skilldoctor.backends.base import Backend, TaskResult
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.context import RunContext
from skilldoctor.bench.paired_run import PairedRunner, Pairing
from skilldoctor.bench.result import Arm, BenchResult, BenchVerdict
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.graders import Assertion, Contains
from skilldoctor.specs.model import EvalCase

SKILL = Skill.from_texts("simulated", {"SKILL.md": "Answer well."})
T_95 = {5: 2.776, 30: 2.045}


@dataclass(frozen=True)
class World:
    draw: Callable
    """A new case's chances of passing: without the skill, and with it."""
    lift: float
    """The mean difference over all cases that could be drawn."""


def even(without, with_skill):
    return World(lambda rng: (without, with_skill), with_skill - without)


def uneven(without, with_skill):
    """Most cases are very easy or very hard, and each arm finds its own ones hard."""
    return World(lambda rng: tuple(rng.betavariate(p, 1 - p) for p in (without, with_skill)), with_skill - without)


def helps_some(share, elsewhere):
    """The skill decides some cases outright, and does nothing for the rest."""
    return World(lambda rng: (0, 1) if rng.random() < share else (elsewhere, elsewhere), share)


VERDICT_WORLDS = {
    "no effect, at 0.5": even(0.5, 0.5),
    "no effect, at 0.8": even(0.8, 0.8),
    "no effect, uneven cases": World(lambda rng: (rng.betavariate(1.4, 0.6),) * 2, 0),
    "helps as many cases as it hurts": uneven(0.7, 0.7),
    "0.4 to 0.9": even(0.4, 0.9),
    "0.4 to 0.9, uneven cases": World(lambda rng: (p := rng.betavariate(2, 3), 1 - (1 - p) / 6), 0.5),
}
COVERAGE_WORLDS = {
    "no effect, at 0.5": even(0.5, 0.5),
    "0.4 to 0.9": even(0.4, 0.9),
    "near the ceiling, 0.9 to 0.98": even(0.9, 0.98),
    "floor to ceiling, 0.05 to 0.95": even(0.05, 0.95),
    "uneven cases, 0.4 to 0.9": uneven(0.4, 0.9),
    "uneven cases near the ceiling, 0.85 to 0.97": uneven(0.85, 0.97),
    "decides one case in twelve": helps_some(1 / 12, 1),
    "decides two cases in five": helps_some(0.4, 1),
}


class Simulated(Backend):
    name, model, concurrency, identity = "simulated", "simulated", 1, "simulated"

    def __init__(self, chances, rng):
        super().__init__(Budget())
        self.chances, self.rng = chances, rng

    async def run_task(self, task):
        chance = self.chances[int(task.turns[0])][task.skill is not None]
        return TaskResult(("right" if self.rng.random() < chance else "wrong",))

    expected_cost = trial = complete = close = None


async def simulate(world, count, rng):
    backend = Simulated([world.draw(rng) for _ in range(count)], rng)
    cases = [EvalCase(str(index), str(index), (Assertion("is right", Contains("right")),)) for index in range(count)]
    runner = PairedRunner(Pairing(cases, SKILL, None, runs=3), RunContext(backend, cache=False))
    marked = await runner.mark(await runner.answer())
    return BenchResult(SKILL.name, SKILL.hash, datetime.datetime.now(datetime.UTC), "simulation", marked)


async def recommended(world, trials, rng):
    return fmean([(await simulate(world, 10, rng)).verdict is BenchVerdict.RECOMMENDED for _ in range(trials)])


async def coverage(world, count, trials, rng):
    """Of our interval, and of a plain t-interval on the same runs."""
    ours, plain = [], []
    for _ in range(trials):
        result = await simulate(world, count, rng)
        lift = result.rates.lift
        differences = [fmean(case.shares(Arm.WITH_SKILL)) - fmean(case.shares(Arm.BASELINE)) for case in result.cases]
        ours.append(lift.low <= world.lift <= lift.high)
        plain.append(abs(lift.value - world.lift) <= T_95[count] * stdev(differences) / count**0.5)
    return fmean(ours), fmean(plain)
