"""Where requests go when several skills are listed together. One run of a prompt serves every skill."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from skilldoctor.backends.base import TrialResult
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.results import TriggerResults, count_runs
from skilldoctor.triggers.runner import TrialRequest, TrialRunner
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.statistics import HitCount


@dataclass(frozen=True)
class Request:
    """A prompt from one skill's spec. If it should fire that skill, it is a near miss for all the others."""

    skill: str
    prompt: Prompt


@dataclass(frozen=True)
class Routing:
    """The runs of some requests on one listing. Calls that failed are left out."""

    runs: Mapping[Request, tuple[TrialResult, ...]]

    def __add__(self, more: "Routing") -> "Routing":
        return Routing({key: self.runs.get(key, ()) + more.runs.get(key, ()) for key in {**self.runs, **more.runs}})

    def only(self, requests: Collection[Request]) -> "Routing":
        return Routing({request: self.runs[request] for request in requests})

    def right(self, request: Request, members: Collection[str]) -> HitCount:
        """The runs in which a request went to its own skill and to no other of the set, or a near miss passed it by."""
        runs, own = self.runs[request], request.skill
        if not request.prompt.should_trigger:
            return HitCount(sum(own not in run.loaded for run in runs), len(runs))
        return HitCount(sum({name for name in run.loaded if name in members} == {own} for run in runs), len(runs))

    def takers(self, request: Request) -> Counter[str]:
        """In how many runs each skill was loaded."""
        return Counter(name for run in self.runs[request] for name in run.loaded)

    def of_skill(self, name: str) -> TriggerResults:
        """One skill's results: on its own prompts, and on the other skills' requests as near misses."""
        per_prompt = []
        for request, runs in self.runs.items():
            if request.skill == name:
                per_prompt.append(count_runs(request.prompt, name, runs))
            elif request.prompt.should_trigger:
                per_prompt.append(count_runs(Prompt(request.prompt.text, should_trigger=False), name, runs))
        return TriggerResults(tuple(per_prompt), estimated=False)


class Router:
    """Runs requests on a listing that has all of some skills."""

    def __init__(self, targets: Sequence[EvalTarget], runner: TrialRunner) -> None:
        self.targets = {target.skill.name: target for target in targets}
        self.runner = runner
        self.entries = {name: target.entry for name, target in self.targets.items() if target.entry}

    def trial_requests(
        self, requests: Sequence[Request], repeats: range, changed: Mapping[str, ListingEntry] | None = None
    ) -> list[TrialRequest]:
        """One for each skill that has requests. `changed` has the entries that differ from the files."""
        listed, made = self.entries | dict(changed or {}), []
        for name in dict.fromkeys(request.skill for request in requests):
            rivals = self.targets[name].rivals(self.runner.context.model)
            # The budget may have left out a distant member of the set, and a changed text must be seen.
            others = {entry.name: listed.get(entry.name, entry) for entry in rivals.entries} | dict(changed or {})
            others |= {key: entry for key, entry in listed.items() if key not in rivals.left_out}
            entries = tuple(entry for key, entry in others.items() if key != name)
            prompts = [request.prompt for request in requests if request.skill == name]
            made.append(TrialRequest(listed[name], replace(rivals, entries=entries), prompts, repeats))
        return made

    async def route(
        self,
        requests: Sequence[Request],
        repeats: range,
        doing: str,
        listings: Sequence[Mapping[str, ListingEntry]] = ({},),
        series: str = "",
    ) -> list[Routing]:
        """Run the requests on each of some listings, which are given by their changed entries."""
        groups = [self.trial_requests(requests, repeats, changed) for changed in listings]
        found = iter(await self.runner.runs_of([each for group in groups for each in group], doing, series=series))
        routings = []
        for group in groups:
            by_skill = {each.entry.name: next(found) for each in group}
            routings.append(Routing({each: by_skill[each.skill][each.prompt.text] for each in requests}))
        return routings
