"""The repair loop on a model: propose, screen on the working prompts, and confirm once on the held-out ones."""

from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.backends.base import Backend
from skilldoctor.evals.measurement import Measurement, estimate
from skilldoctor.evals.meter import DEFAULT_RUNS, Meter, TooManyErrors
from skilldoctor.evals.plan import Step, step
from skilldoctor.evals.specs import Prompt
from skilldoctor.evals.subject import Subject
from skilldoctor.matching.judge import Answer
from skilldoctor.progress import Progress
from skilldoctor.repair import gates, model_proposer
from skilldoctor.repair.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import TOO_FEW, Found, Search, theft
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import plural

SCREENING_RUNS = 2
MAX_NEIGHBOUR_PROMPTS = 24
THEFT_RUNS = 3


class MeasuredSearch(Search):
    def __init__(self, subject: Subject, meter: Meter, max_rounds: int, backend: Backend) -> None:
        super().__init__(subject, meter, max_rounds)
        self.backend = backend
        runs = meter.runs or subject.spec.runs or DEFAULT_RUNS
        self.confirming = range(runs)
        self.screening = range(min(runs, SCREENING_RUNS))

    def plan_control(self) -> Step:
        return self.meter.control_step(self.backend, self.request(self.skill, (), self.screening))

    def plan(self) -> tuple[list[Step], int]:
        """The most after the control, and how many trials are cached. The current text stands in for the others."""
        working, held_out = self.split.working, self.split.held_out
        baseline, cached = self.meter.unpaid(self.backend, [self.request(self.skill, working, self.screening)])
        proposal = model_proposer.question(self.evidence(self.skill, Measurement((), estimated=False)))
        rounds = plural(self.max_rounds, "round")
        return [
            step("the current text on the working prompts", self.backend, baseline),
            self._maybe("the current text on the held-out prompts", held_out, len(self.screening)),
            self._maybe("runs that break ties", self.subject.spec.prompts, len(self.screening) - 1),
            step(f"proposals, {rounds}", self.backend, [proposal] * self.max_rounds, optional=True),
            self._maybe(f"screening, {rounds}", working, len(self.screening) * self.max_rounds),
            *self.plan_assessment(),
        ], cached

    def plan_assessment(self) -> list[Step]:
        prompts = self.split.held_out or self.split.working
        return [
            self._maybe("confirming with both texts, twice if it is close", prompts, 4 * len(self.confirming)),
            self._maybe("the neighbours' prompts", list(self.theirs)[:MAX_NEIGHBOUR_PROMPTS], 1 + 2 * THEFT_RUNS),
        ]

    async def run(self) -> Found:
        baseline = await self._baseline(self.split.working, "Measuring the current text")
        faults = sum(not tally.right for tally in baseline.tallies if tally.runs)
        self.tell(f"The current text gets {faults} of {plural(len(baseline.tallies), 'working prompt')} wrong")
        if not faults:
            rest = await self._baseline(self.split.held_out, "Measuring the held-out prompts")
            if all(tally.right for tally in rest.tallies if tally.runs):
                return self._healthy(baseline + rest), None
        best, seen = await self._screen(baseline, blind=not faults)
        if best is self.skill:
            summary = f"No candidate did better than the current text in {plural(len(self.rounds), 'round')}."
            return self.outcome(Verdict.NO_GAIN, summary), None
        working = Comparison(baseline, seen)
        outcome = await self._confirm(best) if self.split.held_out else self._unconfirmed(working)
        return self.ending(await self._spare_neighbours(best, outcome), best, working)

    async def assess(self, candidate: Skill) -> Outcome:
        if self.split.held_out:
            return await self._spare_neighbours(candidate, await self._confirm(candidate))
        working = await self._compare(candidate, self.split.working, self.confirming, "Measuring both texts")
        return replace(await self._spare_neighbours(candidate, self._unconfirmed(working)), working=working)

    async def _baseline(self, prompts: Sequence[Prompt], doing: str) -> Measurement:
        [seen] = await self.meter.measure([self.request(self.skill, prompts, self.screening)], doing)
        tied = [tally.prompt for tally in seen.tallies if tally.answer is Answer.UNSURE and tally.runs]
        one_more = range(len(self.screening), len(self.screening) + 1)
        [more] = await self.meter.measure([self.request(self.skill, tied, one_more)], "Breaking ties")
        return seen + more

    async def _screen(self, baseline: Measurement, *, blind: bool) -> tuple[Skill, Measurement]:
        """`blind` means that only held-out prompts fail, so a candidate can show here just that it does no harm."""
        best, best_seen = self.skill, baseline
        for number in range(1, self.max_rounds + 1):
            self.meter.listen(Progress(f"Round {number}: asking for a description"))
            candidate = await model_proposer.propose(self.backend, self.evidence(best, best_seen), self.split.held_out)
            if (skill := self.written(candidate, best)) is None:
                continue
            request = self.request(skill, self.split.working, self.screening)
            [seen] = await self.meter.measure([request], f"Round {number}: screening")
            against_best = Comparison(best_seen, seen)
            fault = gates.harm(Comparison(baseline, seen)) or gates.harm(against_best)
            if not (
                fault
                or blind
                or gates.p_of_gain(against_best) <= gates.SCREEN
                or self._neater(skill, best, against_best)
            ):
                fault = "it did no better than noise would"
            self.record(candidate, fault)
            if fault is None:
                best, best_seen = skill, seen
                if not any(tally.wrong for tally in seen.tallies):
                    break
        return best, best_seen

    def _neater(self, skill: Skill, best: Skill, comparison: Comparison) -> bool:
        """Of two candidates that do equally well, the shorter."""
        equal = gates.separation(comparison.after.tallies) >= gates.separation(comparison.before.tallies)
        return best is not self.skill and equal and len(skill.description) < len(best.description)

    async def _confirm(self, candidate: Skill) -> Outcome:
        held_out = self.split.held_out
        result = await self._compare(candidate, held_out, self.confirming, "Confirming on the held-out prompts")
        if gates.SETTLED_BELOW < gates.p_of_gain(result) < gates.HOPELESS_ABOVE:
            more = await self._compare(candidate, held_out, self.confirming, "It is close: confirming with more runs")
            result = Comparison(result.before + more.before, result.after + more.after)
        p = gates.p_of_gain(result)
        figures = f"{_right(result.after)} runs were right on {plural(len(held_out), 'held-out prompt')}, "
        figures += f"against {_right(result.before)} before ({'p < 0.001' if p < 0.001 else f'p = {p:.2g}'})"
        if fault := gates.harm(result):
            verdict, summary = Verdict.NO_GAIN, f"The best candidate failed on the held-out prompts: {fault}."
        elif p <= gates.CONFIRMED:
            verdict, summary = Verdict.CONFIRMED, f"Better, beyond noise: {figures}."
        elif p <= gates.UNPROVEN:
            verdict, summary = Verdict.UNPROVEN, f"Probably better, but it could be noise: {figures}."
        else:
            verdict, summary = Verdict.NO_GAIN, f"The best candidate showed no gain beyond noise: {figures}."
        errors = result.before.errors + result.after.errors
        notes = [f"{plural(errors, 'call')} failed in the confirmation. Errors are in no figure."] if errors else []
        return replace(self.outcome(verdict, summary, result), p_value=p).noting(*notes)

    def _unconfirmed(self, working: Comparison) -> Outcome:
        if fault := gates.harm(working):
            return self.outcome(Verdict.NO_GAIN, f"The candidate failed: {fault}.")
        figures = f"{_right(working.after)} runs were right, against {_right(working.before)} before"
        if gates.p_of_gain(working) > gates.UNPROVEN:
            return self.outcome(Verdict.NO_GAIN, f"The best candidate showed no gain beyond noise: {figures}.")
        return self.outcome(Verdict.UNPROVEN, f"Probably better: {figures}. {TOO_FEW}")

    async def _spare_neighbours(self, candidate: Skill, outcome: Outcome) -> Outcome:
        """One run on the prompts most at risk, then both texts on any that fired."""
        if outcome.verdict == Verdict.NO_GAIN or not self.theirs:
            return outcome
        request = self.request(candidate, list(self.theirs), range(1))
        likely = estimate(request.prompts, request.target, self.rivals.everyone).tallies
        at_risk = [tally.prompt for tally in sorted(likely, key=lambda tally: -(tally.probability or 0))]
        doing = "Trying the neighbours' prompts"
        [seen] = await self.meter.measure([replace(request, prompts=at_risk[:MAX_NEIGHBOUR_PROMPTS])], doing)
        suspects = [tally.prompt for tally in seen.tallies if tally.fired]
        for old, new in (await self._compare(candidate, suspects, range(THEFT_RUNS), doing)).pairs:
            if new.wrong and old.right and new.fired - old.fired > 1:
                summary = f"The best candidate was dropped: {theft(new.prompt, self.theirs[new.prompt])}."
                return replace(outcome, verdict=Verdict.NO_GAIN, summary=summary)
        tried = plural(sum(tally.runs > 0 for tally in seen.tallies), "prompt")
        return outcome.noting(f"It took none of the {tried} tried from its neighbours' specs.")

    async def _compare(self, candidate: Skill, prompts: Sequence[Prompt], repeats: range, doing: str) -> Comparison:
        requests = [self.request(skill, prompts, repeats) for skill in (self.skill, candidate)]
        return Comparison(*await self.meter.measure(requests, doing, fresh=True))

    def _healthy(self, seen: Measurement) -> Outcome:
        measured = sum(tally.runs > 0 for tally in seen.tallies)
        failed = len(seen.tallies) - measured
        if seen.is_patchy(True) or seen.is_patchy(False):
            cause = f"every call failed for {failed} of its {len(seen.tallies)} prompts. Run it again to retry those"
            raise TooManyErrors(f"cannot measure {self.skill.name}: {cause}")
        summary = f"Nothing to fix: all {measured} prompts were right on most of their runs."
        notes = [f"Every call failed for {plural(failed, 'more prompt')}."] if failed else []
        return self.outcome(Verdict.HEALTHY, summary).noting(*notes)

    def _maybe(self, what: str, prompts: Sequence[Prompt], runs: int) -> Step:
        trials = self.meter.trials(self.request(self.skill, prompts, range(runs)))
        return step(what, self.backend, (trial for trial, _ in trials), optional=True)


def _right(measurement: Measurement) -> str:
    counts = [tally.right_runs for tally in measurement.tallies]
    return f"{sum(count.hits for count in counts)} of {sum(count.runs for count in counts)}"
