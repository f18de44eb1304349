"""A noisy agent whose chances of firing are known, for running the real repair loop many times."""

import asyncio
import json
import os
import random
import shutil
from dataclasses import dataclass
from unittest import mock

from skilldoctor.backends.base import Backend, Completion, TrialResult
from skilldoctor.backends.budget import FREE, Budget
from skilldoctor.backends.context import RunContext
from skilldoctor.repair.proposer_input import RepairOptions, Steering
from skilldoctor.repair.repairer import Repairer
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers.target import EvalTarget
from tests.support import write_skill

OLD = "Scales bread recipes by weight. Use when the user wants more loaves."
PROMPTS = tuple(Prompt(f"{'wanted' if n < 10 else 'unwanted'} request {n}", n < 10) for n in range(20))


class NoisyAgent(Backend):
    """`old` and `new` are the chances of firing on a positive and on a negative. Every rewrite has the `new` ones."""

    name, model, concurrency, identity = "simulated", "simulated", 1, "simulated"

    def __init__(self, old, new, seed):
        super().__init__(Budget())
        self.old, self.new, self.chance = old, new, random.Random(seed)

    def expected_cost(self, request):
        return 0.0

    async def trial(self, trial):
        await self._count()
        [shown] = [entry.description for entry in trial.listing if entry.name == trial.skill_name]
        wanted, unwanted = self.old if shown == OLD else self.new
        chance = 1 if trial.skill_name in trial.prompt else wanted if trial.prompt.startswith("wanted") else unwanted
        return TrialResult((trial.skill_name,) if self.chance.random() < chance else ())

    async def complete(self, question):
        await self._count()
        return Completion(json.dumps({"description": f"{OLD} Also for batch {self.chance.randrange(10**6):06}."}))

    async def run_task(self, task):
        raise NotImplementedError

    async def close(self):
        pass

    async def _count(self):
        async with self.budget.spend(0) as receipt:
            receipt.usage = FREE


@dataclass
class Shares:
    confirmed: float
    staged: float
    mean_calls: float


def simulate(folder, old, new, trials, seed=0, steerings=0):
    """Each trial is one author with a state folder of their own: a plain repair, and then this many steered ones."""
    sessions = []
    for trial in range(trials):
        home = folder / "author"
        target = EvalTarget(load(write_skill(home, "loaf-scaler", OLD)), Spec(prompts=PROMPTS))
        runs = []
        with mock.patch.dict(os.environ, SKILLDOCTOR_HOME=str(home / "state")):
            for turn in range(1 + steerings):
                context = RunContext(
                    NoisyAgent(old, new, f"{seed} {old} {new} {trial}" + f" {turn}" * bool(turn)),
                    cache=False,
                    tools="session",
                    steps=4,
                )
                options = RepairOptions(steering=Steering(f"Try another way, number {turn}." if turn else ""))
                runs.append(asyncio.run(Repairer(target, context, options).run()))
        sessions.append(runs)
        shutil.rmtree(home)
    return Shares(
        sum(any(run.outcome.verdict == "confirmed" for run in runs) for runs in sessions) / trials,
        sum(any(run.staged for run in runs) for runs in sessions) / trials,
        sum(run.cost.calls for runs in sessions for run in runs) / trials,
    )
