"""Agents with known chances of loading a skill and habits that could hide that, read by the real trial."""

import asyncio
import random

from skilldoctor.backends.base import ToolCall, Turn
from skilldoctor.backends.context import DEFAULT_STEPS
from skilldoctor.backends.local import LocalBackend
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.results import TriggerResults, count_runs
from skilldoctor.triggers.target import RivalSet

LOOKS = [
    ToolCall("Glob", {"pattern": "**/*"}),
    ToolCall("Read", {"file_path": "README.md"}),
    ToolCall("Bash", {"command": "ls -la"}),
]
WORK = [
    ToolCall("Write", {"file_path": "a.py"}),
    ToolCall("Bash", {"command": "python a.py"}),
    ToolCall("WebSearch", {}),
]
# The chance of each further look, of doing the work in place of answering, of a long answer, and of only thinking.
HABITS = {
    "looks first": (0.26, 0, 0, 0),
    "does the work itself": (0, 0.9, 0, 0),
    "answers at length": (0, 0, 0.7, 0.2),
    "all three": (0.26, 0.5, 0.7, 0.2),
}


class Agent(LocalBackend):
    """A prompt is its own chance of loading the skill."""

    def __init__(self, habits, chance):
        super().__init__()
        self.habits, self.chance = habits, chance

    async def trial(self, trial):
        tracker = TrialTracker(trial, {trial.skill_name: trial.skill_name})
        fires = self.chance.random() < float(trial.prompt)
        while not tracker.is_over_after(self._turn(trial, fires)):
            pass
        return tracker.result

    def _turn(self, trial, fires):
        looks, works, rambles, only_thinks = (self.chance.random() < habit for habit in self.habits)
        if only_thinks and trial.room == 1:
            return Turn("", unfinished="cut off", cut_off=True)
        if looks:
            return Turn("Let me look.", [self.chance.choice(LOOKS)])
        if fires:
            return Turn("", [ToolCall("Skill", {"skill": trial.skill_name})])
        if works:
            return Turn("", [self.chance.choice(WORK)])
        return Turn("Here is how", unfinished="cut off", cut_off=True) if rambles else Turn("Here is how.")


def coverage(habit, rate, evals):
    """The share of evals whose interval holds the true recall. Each has ten prompts of varied ease, run three times."""
    chance = random.Random(f"{habit} {rate}")
    agent = Agent(HABITS[habit], chance)

    async def recall():
        per_prompt = []
        for _ in range(10):
            prompt = Prompt(str(chance.betavariate(2 * rate, 2 * (1 - rate))), True)
            trial = RivalSet((), ()).trial(prompt.text, ListingEntry("bread", ""), DEFAULT_STEPS["session"], "session")
            runs = [await agent.trial_with_room(trial) for _ in range(3)]
            per_prompt.append(count_runs(prompt, "bread", runs))
        return TriggerResults(tuple(per_prompt), estimated=False).recall

    async def all_evals():
        return [await recall() for _ in range(evals)]

    return sum(found.low <= rate <= found.high for found in asyncio.run(all_evals())) / evals
