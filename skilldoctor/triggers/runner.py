"""Runs trigger trials on one backend: the control, the cache, and the rule that an error is never a miss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skilldoctor.backends.base import CallError, RequestError, Trial, TrialOutcome, TrialResult
from skilldoctor.backends.context import RunContext
from skilldoctor.backends.keys import trial_key
from skilldoctor.backends.plan import PlanStep, step
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers import saved_runs
from skilldoctor.triggers.results import TriggerResults, count_runs, estimate, instead
from skilldoctor.triggers.saved_runs import TRIALS, cached_trials
from skilldoctor.triggers.target import EvalTarget, RivalSet
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress

CONTROL_TRIES = 3


class TooManyErrors(UserError):
    """Too many calls failed for one skill's prompts. Another skill's may well run."""


@dataclass(frozen=True)
class TrialRequest:
    """One text of a skill, to be tried on some prompts."""

    entry: ListingEntry
    rivals: RivalSet
    prompts: Sequence[Prompt]
    repeats: range


@dataclass(frozen=True)
class TrialRunner:
    """Runs the trials of some requests, or without a model estimates them."""

    context: RunContext

    def note_setup(self, target: EvalTarget) -> None:
        """Remember how this skill is being measured, so that its runs can be found again without a backend."""
        if self.context.has_model:
            backend, left_out = self.context.backend, target.rivals(self.context.model).left_out
            saved_runs.save_setup(
                target.skill,
                saved_runs.TrialSetup(backend.name, backend.model, self.context.steps, left_out, self.context.tools),
            )

    def trials(self, request: TrialRequest) -> Iterator[tuple[Trial, int]]:
        """A request's trials, repeat by repeat, so that a bad minute does not fall on one prompt alone."""
        trials = [self._trial(prompt.text, request) for prompt in request.prompts]
        return ((trial, repeat) for repeat in request.repeats for trial in trials)

    def unpaid(self, requests: Sequence[TrialRequest], series: str = "") -> tuple[list[Trial], int]:
        """The trials that would have to run, and how many more are in the cache."""
        wanted = self._keyed(requests, series)
        known = TRIALS.get_many(wanted) if self.context.cache else {}
        return [trial for key, trial in wanted.items() if key not in known], len(known)

    def control_step(self, request: TrialRequest) -> PlanStep:
        return step("a control that must fire", self.context.backend, [self._control_trial(request)])

    async def measure(self, requests: Sequence[TrialRequest], doing: str, *, series: str = "") -> list[TriggerResults]:
        """Run the requests. Each `series` has runs of its own in the cache, which no other shares."""
        measurements = []
        for result in await self.measure_each(requests, doing, series=series):
            if isinstance(result, TooManyErrors):
                raise result
            measurements.append(result)
        return measurements

    async def measure_each(
        self, requests: Sequence[TrialRequest], doing: str, *, series: str = ""
    ) -> list[TriggerResults | TooManyErrors]:
        """Run the requests. One that cannot be measured does not cost the others their results."""
        if not self.context.has_model:
            return [estimate(r.prompts, r.entry, r.rivals.all_entries) for r in requests]
        outcomes = await self._run(requests, doing, series)
        return [self._gather(request, series, outcomes) for request in requests]

    async def runs_of(
        self, requests: Sequence[TrialRequest], doing: str, *, series: str = ""
    ) -> list[dict[str, tuple[TrialResult, ...]]]:
        """For each request, the runs of each prompt as they went, without the calls that failed."""
        outcomes, found = await self._run(requests, doing, series), []
        for request in requests:
            if isinstance(error := self._gather(request, series, outcomes), TooManyErrors):
                raise error
            by_prompt = self._by_prompt(request, series, outcomes).items()
            found.append({text: tuple(run for run in runs if isinstance(run, TrialResult)) for text, runs in by_prompt})
        return found

    async def _run(self, requests: Sequence[TrialRequest], doing: str, series: str) -> dict[str, TrialOutcome]:
        backend = self.context.backend
        wanted = self._keyed(requests, series)
        outcomes: dict[str, TrialOutcome] = dict(cached_trials(wanted)) if self.context.cache else {}

        def deliver(key: str, outcome: TrialOutcome) -> None:
            outcomes[key] = outcome
            if self.context.cache and not isinstance(outcome, CallError):
                TRIALS.put(key, outcome)
            self.context.listen(Progress(doing, len(outcomes), len(wanted)))

        try:
            if missing := {key: trial for key, trial in wanted.items() if key not in outcomes}:
                await self._control(requests[0])
                self.context.listen(Progress(doing, len(outcomes), len(wanted)))
                await backend.trials(missing, deliver)
        finally:
            saved_runs.save(backend, wanted, outcomes)
        return outcomes

    def _keyed(self, requests: Sequence[TrialRequest], series: str = "") -> dict[str, Trial]:
        """The trials by cache key. Two texts take turns, so that a model that drifts favours neither."""
        trials = sorted((pair for request in requests for pair in self.trials(request)), key=lambda pair: pair[1])
        return {trial_key(self.context.backend, trial, f"{series}{repeat}"): trial for trial, repeat in trials}

    def _by_prompt(
        self, request: TrialRequest, series: str, outcomes: dict[str, TrialOutcome]
    ) -> dict[str, list[TrialOutcome]]:
        by_prompt: dict[str, list[TrialOutcome]] = {prompt.text: [] for prompt in request.prompts}
        for key, trial in self._keyed([request], series).items():
            by_prompt[trial.prompt].append(outcomes[key])
        return by_prompt

    def _gather(
        self, request: TrialRequest, series: str, outcomes: dict[str, TrialOutcome]
    ) -> TriggerResults | TooManyErrors:
        by_prompt = self._by_prompt(request, series, outcomes)
        per_prompt = tuple(count_runs(prompt, request.entry.name, by_prompt[prompt.text]) for prompt in request.prompts)
        result = TriggerResults(per_prompt, estimated=False)
        errors = [outcome for each in by_prompt.values() for outcome in each if isinstance(outcome, CallError)]
        runs = sum(stats.runs for stats in per_prompt)
        blind = any(side and not any(stats.runs for stats in side) for side in map(result.side, (True, False)))
        if blind or len(errors) > runs:
            return TooManyErrors(
                f"cannot measure {request.entry.name}: {len(errors)} of {len(errors) + runs} calls failed. "
                f"The last one: {errors[-1]}"
            )
        return result

    async def _control(self, request: TrialRequest) -> None:
        """Check that the skill loads when asked for by name. Otherwise a miss would say nothing."""
        if self.context.control_passed:
            return
        self.context.listen(Progress("Running the control"))
        backend, failure = self.context.backend, ""
        if request.rivals.host not in backend.capabilities.hosts:
            raise UserError(f"the {backend.name} backend cannot run trials for {request.rivals.host}")
        for _ in range(CONTROL_TRIES):
            try:
                result = await backend.trial_with_room(self._control_trial(request))
            except RequestError as error:
                raise UserError(f"cannot measure: the control call failed: {error}") from error
            except CallError as error:
                failure = str(error)
                continue
            if request.entry.name in result.loaded:
                self.context.control_passed = True
                return
            said = f' and said "{result.said}"' if result.said else ""
            failure = f"it {instead(next(iter(result.loaded), None), result.ending)}{said}"
        fewer = "--tools skill, which offers it only one tool, or " * (self.context.tools == "session")
        raise UserError(
            f"cannot measure: the control did not fire. {backend.model} was asked {CONTROL_TRIES} times to use "
            f"{request.entry.name} by name. The last time, {failure}. Check that this model and server can call tools. "
            f"Try {fewer}a larger --model, or --backend local for an estimate"
        )

    def _trial(self, prompt: str, request: TrialRequest) -> Trial:
        return request.rivals.trial(prompt, request.entry, self.context.steps, self.context.tools)

    def _control_trial(self, request: TrialRequest) -> Trial:
        trial = self._trial(f"Load the {request.entry.name} skill now, with the Skill tool.", request)
        return trial if trial.tools == "session" else replace(trial, steps=1, bodies=())
