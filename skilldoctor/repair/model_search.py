"""The repair loop on a model: propose, screen on the working prompts, and confirm once on the held-out ones."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import PlanStep, step
from skilldoctor.matching.estimator import Prediction
from skilldoctor.proposals.outcome import Comparison, FireCounts, RepairOutcome, RepairVerdict
from skilldoctor.repair import criteria, model_proposer, split
from skilldoctor.repair.proposer_input import Candidate, RepairOptions
from skilldoctor.repair.result import SearchResult
from skilldoctor.repair.search import TOO_FEW, CandidateSearch, stolen_prompt
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.results import TriggerResults
from skilldoctor.triggers.runner import TooManyErrors, TrialRunner
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.progress import Progress
from skilldoctor.util.text import plural, shorten

SCREENING_RUNS = 2
MAX_NEIGHBOUR_PROMPTS = 24
THEFT_RUNS = 3
TYPICAL_ROUNDS = 2
MAX_RETRIED_PROMPTS = 4
WORN_OUT = (
    f"The held-out prompts are worn out: they have tested {split.MOST_TESTS} texts, and can confirm no more. "
    "That takes fresh prompts."
)


class ModelSearch(CandidateSearch):
    """A search in which a model writes the candidates and trials judge them."""

    def __init__(self, target: EvalTarget, context: RunContext, options: RepairOptions) -> None:
        super().__init__(target, context, options)
        self.backend, self.runner = context.backend, TrialRunner(context)
        self.runs = context.runs_for(target.spec.runs)
        self.screening = range(min(self.runs, SCREENING_RUNS))
        self.pinned = [prompt for prompt in target.spec.prompts if prompt.pinned]
        # Without the cache every run is new, so the same two texts make a new test.
        self._nonce = "" if context.cache else secrets.token_hex(8)

    def plan_control(self) -> PlanStep:
        return self.runner.control_step(self.request(self.skill, (), self.screening))

    def plan(self) -> tuple[list[PlanStep], int]:
        """The most that follows the control, and how many trials are cached. This text stands in for the others."""
        working, held_out = self.split.working, self.split.held_out
        baseline, cached = self.runner.unpaid([self.request(self.skill, working, self.screening)])
        proposal = model_proposer.proposal_request(self.proposer_input(self.skill, TriggerResults((), estimated=False)))
        rounds, texts = plural(self.max_rounds, "round"), self.max_rounds + (self.revising != self.skill.description)
        writer, likely = self.context.writer, min(1, TYPICAL_ROUNDS / self.max_rounds)
        by = "" if writer is self.backend else f", by {writer.model}"
        return [
            step("the current text on the working prompts", self.backend, baseline),
            self._optional_step("the current text on the held-out prompts", held_out, len(self.screening)),
            self._optional_step(
                "runs that break ties", [*working, *held_out, *self.pinned * texts], len(self.screening) - 1
            ),
            step(f"proposals, {rounds}{by}", writer, [proposal] * self.max_rounds, optional=True, likely=likely),
            self._optional_step(f"screening, {rounds}", working, len(self.screening) * texts, likely),
            *self._plan_verdict(),
        ], cached

    def plan_assessment(self) -> list[PlanStep]:
        runs = 2 * (len(self.screening) + 1)
        return [
            self._optional_step("both texts on the working prompts", self.split.working, runs, 2 / 3),
            *self._plan_verdict(),
        ]

    async def run(self) -> SearchResult:
        baseline = await self._baseline()
        faults = sum(not stats.right for stats in baseline.per_prompt if stats.runs)
        self.announce(f"The current text gets {faults} of {plural(len(baseline.per_prompt), 'working prompt')} wrong")
        if not faults and not self.steered:
            rest = await self._screen(self.skill, self.split.held_out, "Measuring the held-out prompts")
            if all(stats.right for stats in rest.per_prompt if stats.runs):
                return self._healthy(baseline + rest), None
        best, results = await self._search(baseline, blind=not faults)
        if best is self.skill:
            summary = f"No candidate did better than the current text in {plural(len(self.rounds), 'round')}."
            return self.outcome(RepairVerdict.NO_GAIN, summary), None
        working = Comparison(baseline, results)
        return self.conclude(await self._verdict(best, working), best, working)

    async def assess(self, candidate: Skill) -> RepairOutcome:
        baseline = await self._baseline()
        working = Comparison(baseline, await self._screen(candidate, self.split.working, "Measuring the new text"))
        if fault := criteria.regression(working):
            outcome = self.outcome(RepairVerdict.NO_GAIN, f"The candidate failed: {fault}.")
        else:
            outcome = await self._verdict(candidate, working)
        return replace(outcome, working=working)

    async def _baseline(self) -> TriggerResults:
        self.runner.note_setup(self.target)
        baseline = await self._screen(self.skill, self.split.working, "Measuring the current text")
        self.counts_before = FireCounts.of(baseline)
        return baseline

    async def _screen(self, skill: Skill, prompts: Sequence[Prompt], doing: str) -> TriggerResults:
        """Run each prompt a few times. A tie gets one more, if it is the current text's or is pinned."""
        [results] = await self.runner.measure([self.request(skill, prompts, self.screening)], doing)
        tied = [stats.prompt for stats in results.per_prompt if stats.answer is Prediction.UNSURE and stats.runs]
        tied = [prompt for prompt in tied if skill is self.skill or prompt.pinned]
        one_more = range(len(self.screening), len(self.screening) + 1)
        [more] = await self.runner.measure([self.request(skill, tied, one_more)], "Breaking ties")
        return results + more

    async def _search(self, baseline: TriggerResults, *, blind: bool) -> tuple[Skill, TriggerResults]:
        """Run the rounds, and return the best text with its results.

        `blind` means that only held-out prompts fail, so a candidate can show here just that it does no harm.
        """
        best, best_results = start, start_results = self.skill, baseline
        if self.steered and self.revising != self.skill.description:
            start = self.with_description(self.revising)
            start_results = await self._screen(start, self.split.working, "Measuring the text to revise")
        resumed = self._unfinished_candidates()
        for number in range(1, self.max_rounds + 1 + self._resumes_pending):
            if resumed:
                candidate = resumed.pop(0)
            else:
                self.context.listen(Progress(f"Round {number}: asking for a description"))
                given = self.proposer_input(*((start, start_results) if best is self.skill else (best, best_results)))
                candidate = await model_proposer.propose(self.context.writer, given, self.split.held_out)
            self.receive(candidate)
            if (skill := self.admit(candidate, best)) is None:
                continue
            results = await self._screen(skill, self.split.working, f"Round {number}: screening")
            against_best = Comparison(best_results, results)
            fault = criteria.regression(Comparison(baseline, results)) or criteria.regression(against_best)
            # The author who asks for a change wants to see it, whether or not it fires better.
            excused = (
                blind
                or (self.steered and best is self.skill)
                or self._is_shorter_and_as_good(skill, best, against_best)
            )
            if not (fault or excused or criteria.p_of_gain(against_best) <= criteria.SCREEN):
                fault = "it did no better than noise would"
            self.record(candidate, fault, results)
            if fault is None:
                best, best_results = skill, results
                if not resumed and results.wrong <= (start_results.wrong if self.steered else 0):
                    break
        return best, best_results

    @property
    def _resumes_pending(self) -> bool:
        """Whether the run starts from the waiting proposal, as it does unless it is steered."""
        return self.pending is not None and not self.steered

    def _unfinished_candidates(self) -> list[Candidate]:
        """The candidates that this run takes up. Their screening comes from the cache."""
        saved = {each.description: each for each in self.earlier if each.replaces == self.skill.description}
        texts = [self.pending] if self.pending and self._resumes_pending else []
        if self.context.cache:
            texts += [text for text, each in saved.items() if each.unfinished and each.guide == self.steering.guide]
        return [Candidate(text, saved[text].reason if text in saved else "") for text in dict.fromkeys(texts)]

    def _is_shorter_and_as_good(self, skill: Skill, best: Skill, comparison: Comparison) -> bool:
        """Whether a text does as well as the best and is shorter. The waiting proposal does not give way for that."""
        equal = criteria.separation(comparison.after.per_prompt) >= criteria.separation(comparison.before.per_prompt)
        replaceable = best is not self.skill and best.description != self.pending
        return replaceable and equal and len(skill.description) < len(best.description)

    async def _verdict(self, candidate: Skill, working: Comparison) -> RepairOutcome:
        pinned = await self._compare(candidate, self.pinned, range(self.runs), "Checking the pinned prompts")
        if fault := criteria.broken_pin(pinned):
            return self.outcome(RepairVerdict.NO_GAIN, f"The best candidate was dropped: {fault}.")
        outcome = await self._confirm(candidate, working) if self.split.held_out else self._unconfirmed(working)
        unmet = [shorten(stats.prompt.text, 60) for stats in pinned.after.per_prompt if stats.runs and not stats.passes]
        outcome = outcome.noting(*(f'It is still wrong on the pinned prompt "{text}".' for text in unmet))
        return await self._check_neighbours(candidate, outcome)

    async def _confirm(self, candidate: Skill, working: Comparison) -> RepairOutcome:
        held_out = self.split.held_out
        split.remember(self.skill, self.split)
        test = split.count_test(self.skill, held_out, self._series(candidate))
        level = criteria.CONFIRMED[min(test, split.MOST_TESTS) - 1]
        result = await self._test(candidate, held_out, level, "Confirming on the held-out prompts")
        p = criteria.p_of_gain(result)
        figures = f"{_right(result.after)} runs were right on {plural(len(held_out), 'held-out prompt')}, "
        figures += f"against {_right(result.before)} before ({'p < 0.001' if p < 0.001 else f'p = {p:.2g}'})"
        if fault := criteria.regression(result):
            verdict, summary = RepairVerdict.NO_GAIN, f"The best candidate failed on the held-out prompts: {fault}."
        elif p <= level and test <= split.MOST_TESTS:
            verdict, summary = RepairVerdict.CONFIRMED, f"Better, beyond noise: {figures}."
        elif p <= criteria.UNPROVEN:
            verdict, summary = RepairVerdict.UNPROVEN, f"Probably better, but it could be noise: {figures}."
        elif mended := await self._retry_failures(candidate, working, result):
            verdict, summary = RepairVerdict.UNPROVEN, f"{mended} The held-out prompts show no change: {figures}."
        else:
            verdict, summary = RepairVerdict.NO_GAIN, f"The best candidate showed no gain beyond noise: {figures}."
        errors = result.before.errors + result.after.errors
        notes = [f"{plural(errors, 'call')} failed in the confirmation. Errors are in no figure."] if errors else []
        if test >= split.MOST_TESTS:
            notes.append(WORN_OUT)
        elif test > 1:
            notes.append(f"These held-out prompts have tested a text before, so confirming takes p ≤ {level}.")
        return replace(self.outcome(verdict, summary, result), p_value=p).noting(*notes)

    async def _retry_failures(self, candidate: Skill, working: Comparison, held_out: Comparison) -> str | None:
        """Says so if fresh runs show that the candidate mends what the held-out prompts could not speak for.

        That is the author's own complaint, and any working prompt when no held-out one was wrong to begin with.
        """
        no_room = all(stats.right for stats in held_out.before.per_prompt)
        wanted = self.split.working if no_room else split.complaints(self.target.spec.prompts)
        mended = [new.prompt for old, new in working.pairs if old.wrong and new.right and new.prompt in wanted]
        if held_out.lost or not mended:
            return None
        level = criteria.CONFIRMED[0]
        result = await self._test(candidate, mended[:MAX_RETRIED_PROMPTS], level, "Trying the mended prompts again")
        if criteria.p_of_gain(result) > level:
            return None
        which = f'"{shorten(mended[0].text, 60)}"' if len(mended) == 1 else "the prompts that it was written for"
        return (
            f"It mends {which}: {_right(result.after)} fresh runs were right, against {_right(result.before)} before."
        )

    def _unconfirmed(self, working: Comparison) -> RepairOutcome:
        figures = f"{_right(working.after)} runs were right, against {_right(working.before)} before"
        if criteria.p_of_gain(working) > criteria.UNPROVEN:
            return self.outcome(RepairVerdict.NO_GAIN, f"The best candidate showed no gain beyond noise: {figures}.")
        return self.outcome(RepairVerdict.UNPROVEN, f"Probably better: {figures}. {TOO_FEW}")

    async def _check_neighbours(self, candidate: Skill, outcome: RepairOutcome) -> RepairOutcome:
        """Drop a text that takes a neighbour's prompt: one run of those most at risk, then both texts."""
        if outcome.verdict == RepairVerdict.NO_GAIN or not self.neighbour_prompts:
            return outcome
        likely = self.estimate(candidate, list(self.neighbour_prompts)).per_prompt
        at_risk = [stats.prompt for stats in sorted(likely, key=lambda stats: -(stats.probability or 0))]
        doing = "Trying the neighbours' prompts"
        [results] = await self.runner.measure(
            [self.request(candidate, at_risk[:MAX_NEIGHBOUR_PROMPTS], range(1))], doing
        )
        suspects = [stats.prompt for stats in results.per_prompt if stats.fired]
        for old, new in (await self._compare(candidate, suspects, range(THEFT_RUNS), doing)).pairs:
            if new.wrong and old.right and new.fired - old.fired > 1:
                summary = (
                    f"The best candidate was dropped: {stolen_prompt(new.prompt, self.neighbour_prompts[new.prompt])}."
                )
                return replace(outcome, verdict=RepairVerdict.NO_GAIN, summary=summary)
        tried = sum(stats.runs > 0 for stats in results.per_prompt)
        return outcome.noting(f"It took no prompt from its neighbours' specs, of {tried} tried.")

    async def _test(self, candidate: Skill, prompts: Sequence[Prompt], level: float, doing: str) -> Comparison:
        """Run both texts on these prompts, and as many times again if the result is close."""
        result = await self._compare(candidate, prompts, range(self.runs), doing)
        if level / 2 < criteria.p_of_gain(result) < criteria.HOPELESS_ABOVE:
            more = await self._compare(candidate, prompts, range(self.runs, 2 * self.runs), f"{doing}: it is close")
            return Comparison(result.before + more.before, result.after + more.after)
        return result

    async def _compare(self, candidate: Skill, prompts: Sequence[Prompt], repeats: range, doing: str) -> Comparison:
        """Run both texts, in runs that played no part in choosing the candidate."""
        requests = [self.request(skill, prompts, repeats) for skill in (self.skill, candidate)]
        return Comparison(*await self.runner.measure(requests, doing, series=self._series(candidate)))

    def _series(self, candidate: Skill) -> str:
        """Names the runs that compare these two texts. Asking again gives the same runs, and never a luckier draw."""
        lines = [self.request(skill, (), range(0)).entry.line for skill in (self.skill, candidate)]
        parts = (self.backend.identity, self.context.steps, self.context.tools, self.runs, self._nonce, *lines)
        rivals = sorted(entry.line for entry in self.rivals.entries)
        return hashlib.sha256(ascii((parts, rivals)).encode()).hexdigest()[:16] + "/"

    def _healthy(self, results: TriggerResults) -> RepairOutcome:
        measured = sum(stats.runs > 0 for stats in results.per_prompt)
        failed = len(results.per_prompt) - measured
        if results.is_patchy(True) or results.is_patchy(False):
            cause = (
                f"every call failed for {failed} of its {len(results.per_prompt)} prompts. Run it again to retry those"
            )
            raise TooManyErrors(f"cannot measure {self.skill.name}: {cause}")
        summary = f"Nothing to fix: all {measured} prompts were right on most of their runs."
        notes = [f"Every call failed for {plural(failed, 'more prompt')}."] if failed else []
        return self.outcome(RepairVerdict.HEALTHY, summary).noting(*notes)

    def _plan_verdict(self) -> list[PlanStep]:
        retried = self.split.working[:MAX_RETRIED_PROMPTS] if self.split.held_out else ()
        confirming = "confirming with both texts, twice if it is close"
        return [
            self._optional_step("both texts on the pinned prompts", self.pinned, 2 * self.runs, 1),
            self._optional_step(confirming, [*self.split.held_out, *retried], 4 * self.runs, 0.45),
            self._optional_step(
                "the neighbours' prompts",
                list(self.neighbour_prompts)[:MAX_NEIGHBOUR_PROMPTS],
                1 + 2 * THEFT_RUNS,
                1 / (1 + 2 * THEFT_RUNS),
            ),
        ]

    def _optional_step(self, what: str, prompts: Sequence[Prompt], runs: int, likely: float = 0.0) -> PlanStep:
        trials = self.runner.trials(self.request(self.skill, prompts, range(runs)))
        return step(what, self.backend, (trial for trial, _ in trials), optional=True, likely=likely)


def _right(results: TriggerResults) -> str:
    counts = [stats.right_runs for stats in results.per_prompt]
    return f"{sum(count.hits for count in counts)} of {sum(count.runs for count in counts)}"
