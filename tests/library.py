"""Three skills of which one takes another's requests, and a noisy agent that chooses among them."""

import asyncio
import json
import os
import shutil
from unittest import mock

from skilldoctor.backends.base import Completion, TrialResult
from skilldoctor.backends.context import RunContext
from skilldoctor.jobs.fixing import fix_many_job
from skilldoctor.jobs.fixing_sets import together_job
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.triggers.target import TargetLoader
from tests.loopback import skill_call, structured, text
from tests.simulation import NoisyAgent
from tests.support import write_skill, write_spec

TEXTS = {
    "bread": "Scales bread recipes by weight. Use when the user wants more loaves.",
    "cakes": "Scales cake recipes and all other baking. Use when the user wants to bake.",
    "tides": "Plans a sailing trip around the tides. Use when the user asks when a boat can leave.",
}
CURED = "Scales cake recipes by tin size. Use when the user wants a larger cake."


def write_library(folder, specs=True):
    for name, description in TEXTS.items():
        skill = write_skill(folder, name, description)
        if specs:
            write_spec(skill, [f"need {name} {n}" for n in range(10)], [f"near {name} {n}" for n in range(10)])
    return folder


def thieving_agent(request):
    """A loopback script. `cakes` takes the requests for `bread` until its description is CURED."""
    if request.schema and "positive" in request.schema["properties"]:
        data = json.loads(request.prompt)
        sides = zip(("positive", "negative"), (data["skill"], data["other"]), strict=True)
        return structured({side: [f"need {skill['name']} {n}" for n in range(8)] for side, skill in sides})
    if request.schema:
        name = json.loads(request.prompt)["skill"]["name"]
        return structured(
            {"description": CURED if name == "cakes" else f"{TEXTS[name]} Also more.", "reason": "Narrower."}
        )
    kind, name = request.prompt.removeprefix("Load ").split()[:2]
    if kind == "near" or len(request.messages) > 2:
        return text("Gladly.")
    return skill_call("cakes" if (kind, name) == ("need", "bread") and request.listing["cakes"] != CURED else name)


class NoisyRouter(NoisyAgent):
    """`old` and `new` are the chances that `cakes` takes a request for `bread`, before it is rewritten and after."""

    async def trial(self, trial):
        await self._count()
        kind, name = trial.prompt.removeprefix("Load ").split()[:2]
        shown = {entry.name: entry.description for entry in trial.listing}
        theft = self.old if shown["cakes"] == TEXTS["cakes"] else self.new
        if (kind, name) == ("need", "bread") and self.chance.random() < theft:
            return TrialResult(("cakes",))
        return TrialResult((name,) if self.chance.random() < {"the": 1, "need": 0.9, "near": 0.05}[kind] else ())

    async def complete(self, question):
        await self._count()
        name = json.loads(question.prompt)["skill"]["name"]
        return Completion(json.dumps({"description": f"{TEXTS[name]} Also batch {self.chance.randrange(10**6):06}."}))


class TwoThieves(NoisyRouter):
    """What `cakes` leaves of the requests for `bread`, `tides` takes with the same chances."""

    async def trial(self, trial):
        result = await super().trial(trial)
        shown = {entry.name: entry.description for entry in trial.listing}
        theft = self.old if shown["tides"] == TEXTS["tides"] else self.new
        hidden = trial.prompt.startswith("need bread") and result.loaded != ("cakes",)
        return TrialResult(("tides",)) if hidden and self.chance.random() < theft else result


def simulate(folder, old, new, trials, *, together=True, agent=NoisyRouter):
    """For each trial, the verdict of a joint repair or else of the thief's own, the skills changed, and the calls."""
    found = []
    for trial in range(trials):
        home = folder / "author"
        loader = TargetLoader()
        with mock.patch.dict(os.environ, SKILLDOCTOR_HOME=str(home / "state")):
            targets = [loader.open(write_library(home / "skills") / name) for name in TEXTS]
            context = RunContext(agent(old, new, f"{old} {new} {trial}"))
            result = asyncio.run((together_job if together else fix_many_job)(targets, context, RepairOptions()).run())
        repairs = result.repairs if together else result
        found.append(
            (repairs[1].outcome.verdict, [each.skill.name for each in repairs if each.staged], context.cost().calls)
        )
        shutil.rmtree(home)
    return found
