"""The repair loop without a model. An estimate is easy to game, so the bar is high and nothing is ever confirmed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from skilldoctor.evals.measurement import Measurement, estimate
from skilldoctor.evals.specs import Prompt
from skilldoctor.matching.words import stems
from skilldoctor.repair import gates, keyless
from skilldoctor.repair.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import TOO_FEW, Found, Search, theft
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import plural

# A rewrite has to mend this many sure mistakes. One may be the judge's own.
FEWEST_MENDED = 2
# A longer or later candidate has to be this much better than an earlier one.
CLEARLY_BETTER = 0.03
# With fewer of the prompts surely right, the judge has not seen enough to call a skill healthy.
SURE_ENOUGH = 0.3

_TRY_A_MODEL = "With a model (--backend anthropic or claude-code), `fix` can measure it and rewrite freely."


class EstimatedSearch(Search):
    @cached_property
    def thin(self) -> bool:
        """A description of a few words is a fault that can be read from the file, whatever the estimate says."""
        return keyless.is_thin(self.skill)

    async def run(self) -> Found:
        baseline = self._estimate(self.skill, self.split.working)
        everything = baseline + self._estimate(self.skill, self.split.held_out)
        if everything.tallies and not self.thin and not everything.shows_a_fault:
            return self._left_alone(everything), None
        best, seen = self._screen(baseline)
        if best is self.skill:
            return self._left_alone(everything), None
        if not everything.tallies:
            summary = "Made of your own words from the skill, and not tested: there are no prompts to test it on."
            return self.outcome(Verdict.UNPROVEN, summary), best
        working = Comparison(baseline, seen)
        return self.ending(self._judge(best, working), best, working)

    async def assess(self, candidate: Skill) -> Outcome:
        working = self._compare(candidate, self.split.working)
        if fault := gates.harm(working, thin=self.thin) or self._theft(candidate):
            return replace(self.outcome(Verdict.NO_GAIN, f"By the estimate, {fault}."), working=working)
        return replace(self._judge(candidate, working), working=working)

    def _screen(self, baseline: Measurement) -> tuple[Skill, Measurement]:
        """One round is enough, since this proposer has nothing new to say the second time."""
        best, best_seen = self.skill, baseline
        for candidate in keyless.propose(self.evidence(self.skill, baseline)):
            if (skill := self.written(candidate, self.skill)) is None:
                continue
            seen = self._estimate(skill, self.split.working)
            fault = (self._fault(Comparison(baseline, seen)) if seen.tallies else None) or self._theft(skill)
            lead = gates.separation(seen.tallies) - gates.separation(best_seen.tallies)
            if not fault and best is not self.skill and lead < CLEARLY_BETTER:
                fault = "it is no better than an earlier one"
            self.record(candidate, fault)
            if not fault:
                best, best_seen = skill, seen
        return best, best_seen

    def _fault(self, working: Comparison) -> str | None:
        enough = self.thin or (gates.mended(working) >= FEWEST_MENDED and _is_better(working))
        return gates.harm(working, thin=self.thin) or (None if enough else "it mends too little to trust an estimate")

    def _judge(self, candidate: Skill, working: Comparison) -> Outcome:
        held_out = self._compare(candidate, self.split.held_out) if self.split.held_out else None
        if held_out and (fault := gates.harm(held_out, thin=self.thin)):
            summary = f"The best candidate failed on the held-out prompts: {fault}."
            return self.outcome(Verdict.NO_GAIN, summary, held_out)
        both = Comparison(working.before + held_out.before, working.after + held_out.after) if held_out else working
        figures = f"{len(both.gained)} of {plural(len(both.pairs), 'prompt')} got better and {len(both.lost)} worse"
        if _is_better(both):
            summary = f"Probably better, by the local estimate alone: {figures}."
        elif self.thin and set(stems(candidate.description)) - set(stems(self.skill.description)):
            summary = f"The description said too little, and this says more. The estimate shows no gain: {figures}."
        else:
            return self.outcome(Verdict.NO_GAIN, f"No clear gain by the estimate: {figures}.", held_out)
        return self.outcome(Verdict.UNPROVEN, summary if held_out else f"{summary} {TOO_FEW}", held_out)

    def _theft(self, candidate: Skill) -> str | None:
        pairs = self._compare(candidate, list(self.theirs)).pairs
        stolen = [new.prompt for old, new in pairs if new.wrong and not old.leans_to_fire]
        return theft(stolen[0], self.theirs[stolen[0]]) if stolen else None

    def _left_alone(self, seen: Measurement) -> Outcome:
        count = len(seen.tallies)
        right, wrong = sum(tally.right for tally in seen.tallies), seen.wrong
        figures = f"right on {right} of {plural(count, 'prompt')}, unsure of {count - right - wrong}, wrong on {wrong}"
        if not count:
            summary = "There are no prompts to test a description on. `skilldoctor prompts` drafts some."
        elif self.thin and right < count:
            lack = "every fuller text was dropped" if self.rounds else "the skill holds no words that would fill it out"
            summary = f"The description says too little, and {lack}. Add a sentence on when to use it. {_TRY_A_MODEL}"
        elif seen.shows_a_fault:
            summary = f"The estimate is {figures}, and nothing in the skill's own words does better. {_TRY_A_MODEL}"
        elif (seen.recall.rate or 0) < 0.5 or right < SURE_ENOUGH * count:
            summary = f"The estimate is too unsure to go by: {figures}. {_TRY_A_MODEL}"
        else:
            allowance = ", which is within the judge's own error" if wrong else ""
            return self.outcome(Verdict.HEALTHY, f"Nothing to fix by the local estimate: {figures}{allowance}.")
        return self.outcome(Verdict.NO_GAIN, summary)

    def _estimate(self, skill: Skill, prompts: Sequence[Prompt]) -> Measurement:
        return estimate(prompts, self.request(skill, prompts, range(0)).target, self.rivals.everyone)

    def _compare(self, candidate: Skill, prompts: Sequence[Prompt]) -> Comparison:
        return Comparison(self._estimate(self.skill, prompts), self._estimate(candidate, prompts))


def _is_better(comparison: Comparison) -> bool:
    apart = gates.separation(comparison.after.tallies) > gates.separation(comparison.before.tallies)
    return apart and len(comparison.gained) > len(comparison.lost)
