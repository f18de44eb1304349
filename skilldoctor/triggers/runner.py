"""Runs trigger trials on one backend: the control, the cache, and the rule that an error is never a miss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilldoctor.backends.base import CallError, Outcome, Trial
from skilldoctor.backends.context import Meter
from skilldoctor.backends.keys import trial_key
from skilldoctor.backends.plan import Step, step
from skilldoctor.hosts.listing import Entry
from skilldoctor.specs import Prompt
from skilldoctor.triggers import saved_runs
from skilldoctor.triggers.results import Measurement, estimate, tally
from skilldoctor.triggers.saved_runs import TRIALS, cached_trials
from skilldoctor.triggers.target import Rivals, Subject
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress

CONTROL_TRIES = 3


class TooManyErrors(UserError):
    """For one skill's prompts. Another skill's may well run."""


@dataclass(frozen=True)
class Request:
    """One text of a skill, to be tried on some prompts."""

    target: Entry
    rivals: Rivals
    prompts: Sequence[Prompt]
    repeats: range


@dataclass(frozen=True)
class TrialRunner:
    """Runs the trials of some requests, or without a model estimates them."""

    meter: Meter

    def note_setup(self, subject: Subject) -> None:
        """Remember how this skill is being measured, so that its runs can be found again without a backend."""
        if self.meter.has_model:
            backend, left_out = self.meter.backend, subject.rivals(self.meter.model).left_out
            saved_runs.save_setup(
                subject.skill, saved_runs.Setup(backend.name, backend.model, self.meter.steps, left_out)
            )

    def trials(self, request: Request) -> Iterator[tuple[Trial, int]]:
        """Repeat by repeat, so that a bad minute does not fall on one prompt alone."""
        trials = [request.rivals.trial(prompt.text, request.target, self.meter.steps) for prompt in request.prompts]
        return ((trial, repeat) for repeat in request.repeats for trial in trials)

    def unpaid(self, requests: Sequence[Request]) -> tuple[list[Trial], int]:
        """The trials that would have to run, and how many more are in the cache."""
        wanted = self._keyed(requests)
        known = TRIALS.get_many(wanted) if self.meter.cache else {}
        return [trial for key, trial in wanted.items() if key not in known], len(known)

    def control_step(self, request: Request) -> Step:
        return step("a control that must fire", self.meter.backend, [_control_trial(request)])

    async def measure(self, requests: Sequence[Request], doing: str, *, series: str = "") -> list[Measurement]:
        """Each `series` has runs of its own in the cache, which no other measurement shares."""
        measurements = []
        for result in await self.measure_each(requests, doing, series=series):
            if isinstance(result, TooManyErrors):
                raise result
            measurements.append(result)
        return measurements

    async def measure_each(
        self, requests: Sequence[Request], doing: str, *, series: str = ""
    ) -> list[Measurement | TooManyErrors]:
        """A request that cannot be measured does not cost the others their results."""
        backend = self.meter.backend
        if not self.meter.has_model:
            return [estimate(r.prompts, r.target, r.rivals.everyone) for r in requests]
        wanted = self._keyed(requests, series)
        outcomes: dict[str, Outcome] = dict(cached_trials(wanted)) if self.meter.cache else {}

        def deliver(key: str, outcome: Outcome) -> None:
            outcomes[key] = outcome
            if self.meter.cache and not isinstance(outcome, CallError):
                TRIALS.put(key, outcome)
            self.meter.listen(Progress(doing, len(outcomes), len(wanted)))

        try:
            if missing := {key: trial for key, trial in wanted.items() if key not in outcomes}:
                await self._control(requests[0])
                self.meter.listen(Progress(doing, len(outcomes), len(wanted)))
                await backend.trials(missing, deliver)
        finally:
            saved_runs.save(backend, wanted, outcomes)
        return [self._gather(request, series, outcomes) for request in requests]

    def _keyed(self, requests: Sequence[Request], series: str = "") -> dict[str, Trial]:
        """Two texts take turns, so that a model that drifts during the run favours neither."""
        trials = sorted((pair for request in requests for pair in self.trials(request)), key=lambda pair: pair[1])
        return {trial_key(self.meter.backend, trial, f"{series}{repeat}"): trial for trial, repeat in trials}

    def _gather(self, request: Request, series: str, outcomes: dict[str, Outcome]) -> Measurement | TooManyErrors:
        by_prompt: dict[str, list[Outcome]] = {prompt.text: [] for prompt in request.prompts}
        for key, trial in self._keyed([request], series).items():
            by_prompt[trial.prompt].append(outcomes[key])
        tallies = tuple(tally(prompt, request.target.name, by_prompt[prompt.text]) for prompt in request.prompts)
        result = Measurement(tallies, estimated=False)
        errors = [outcome for each in by_prompt.values() for outcome in each if isinstance(outcome, CallError)]
        runs = sum(tally.runs for tally in tallies)
        blind = any(side and not any(tally.runs for tally in side) for side in map(result.side, (True, False)))
        if blind or len(errors) > runs:
            return TooManyErrors(
                f"cannot measure {request.target.name}: {len(errors)} of {len(errors) + runs} calls failed. "
                f"The last one: {errors[-1]}"
            )
        return result

    async def _control(self, request: Request) -> None:
        """If the skill does not load when asked for by name, a miss would say nothing about its description."""
        if self.meter.control_passed:
            return
        self.meter.listen(Progress("Running the control"))
        backend, failure = self.meter.backend, ""
        if request.rivals.host not in backend.capabilities.hosts:
            raise UserError(f"the {backend.name} backend cannot run trials for {request.rivals.host}")
        for _ in range(CONTROL_TRIES):
            try:
                loaded = (await backend.trial(_control_trial(request))).loaded
            except CallError as error:
                raise UserError(f"cannot measure: the control call failed: {error}") from error
            if request.target.name in loaded:
                self.meter.control_passed = True
                return
            failure = f"it loaded {loaded[0]}" if loaded else "it loaded no skill"
        raise UserError(
            f"cannot measure: the control did not fire. {backend.model} was asked {CONTROL_TRIES} times to use "
            f"{request.target.name} by name, and {failure}. Check that this model and endpoint can call tools"
        )


def _control_trial(request: Request) -> Trial:
    return request.rivals.trial(f"Load the {request.target.name} skill now, with the Skill tool.", request.target)
