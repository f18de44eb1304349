"""The repair loop without a model. An estimate is easy to game, so the bar is high and nothing is ever confirmed."""

from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.evals.measurement import Measurement, estimate
from skilldoctor.evals.specs import Prompt
from skilldoctor.matching.judge import Answer
from skilldoctor.repair import gates, keyless
from skilldoctor.repair.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import TOO_FEW, Found, Search, theft
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import plural

# A rewrite has to mend this many sure mistakes. One may be the judge's own.
FEWEST_MENDED = 2
# A longer or later candidate has to be this much better than an earlier one.
CLEARLY_BETTER = 0.03

_TRY_A_MODEL = "With a model (--backend anthropic or claude-code), `fix` can measure it and rewrite freely."


class EstimatedSearch(Search):
    async def run(self) -> Found:
        thin = keyless.is_thin(self.skill)
        baseline = self._estimate(self.skill, self.split.working)
        everything = baseline + self._estimate(self.skill, self.split.held_out)
        if everything.tallies and not thin and self._within_noise(everything):
            return self._left_alone(everything), None
        best, seen = self._screen(baseline, thin)
        if best is self.skill:
            return self._nothing_found(everything), None
        if not everything.tallies:
            summary = "Made of your own words from the skill, and not tested: there are no prompts to test it on."
            return self.outcome(Verdict.UNPROVEN, summary), best
        working = Comparison(baseline, seen)
        return self.ending(self._judge(best, working), best, working)

    async def assess(self, candidate: Skill) -> Outcome:
        working = self._compare(candidate, self.split.working)
        if fault := gates.harm(working) or self._theft(candidate):
            return replace(self.outcome(Verdict.NO_GAIN, f"By the estimate, {fault}."), working=working)
        return replace(self._judge(candidate, working), working=working)

    def _screen(self, baseline: Measurement, thin: bool) -> tuple[Skill, Measurement]:
        """One round is enough, since this proposer has nothing new to say the second time."""
        best, best_seen = self.skill, baseline
        for candidate in keyless.propose(self.evidence(self.skill, baseline)):
            if (skill := self.written(candidate, self.skill)) is None:
                continue
            seen = self._estimate(skill, self.split.working)
            fault = (self._fault(Comparison(baseline, seen), thin) if seen.tallies else None) or self._theft(skill)
            lead = gates.separation(seen.tallies) - gates.separation(best_seen.tallies)
            if not fault and best is not self.skill and lead < CLEARLY_BETTER:
                fault = "it is no better than an earlier one"
            self.record(candidate, fault)
            if not fault:
                best, best_seen = skill, seen
        return best, best_seen

    def _fault(self, working: Comparison, thin: bool) -> str | None:
        if fault := gates.harm(working):
            return fault
        # A description that says next to nothing needs no more proof than that the estimate improves.
        better = gates.separation(working.after.tallies) > gates.separation(working.before.tallies)
        if better and (thin or gates.mended(working) >= FEWEST_MENDED):
            return None
        return "it mends too little to trust an estimate"

    def _judge(self, candidate: Skill, working: Comparison) -> Outcome:
        held_out = self._compare(candidate, self.split.held_out) if self.split.held_out else None
        if held_out and (fault := gates.harm(held_out)):
            return self.outcome(
                Verdict.NO_GAIN, f"The best candidate failed on the held-out prompts: {fault}.", held_out
            )
        both = Comparison(working.before + held_out.before, working.after + held_out.after) if held_out else working
        figures = f"{plural(len(both.gained), 'prompt')} of {len(both.pairs)} got better and {len(both.lost)} worse"
        if gates.separation(both.after.tallies) <= gates.separation(both.before.tallies):
            return self.outcome(Verdict.NO_GAIN, f"No gain by the estimate: {figures}.", held_out)
        summary = f"Probably better, by the local estimate alone: {figures}."
        return self.outcome(Verdict.UNPROVEN, summary if held_out else f"{summary} {TOO_FEW}", held_out)

    def _theft(self, candidate: Skill) -> str | None:
        theirs = self.theirs
        pairs = self._compare(candidate, list(theirs)).pairs
        stolen = [new.prompt for old, new in pairs if new.wrong and (old.probability or 0) < 0.5]
        return theft(stolen[0], theirs[stolen[0]]) if stolen else None

    def _within_noise(self, seen: Measurement) -> bool:
        return sum(tally.wrong for tally in seen.tallies) <= gates.JUDGE_ERROR * len(seen.tallies)

    def _left_alone(self, seen: Measurement) -> Outcome:
        right, wrong = sum(t.right for t in seen.tallies), sum(t.wrong for t in seen.tallies)
        unsure = sum(tally.answer is Answer.UNSURE for tally in seen.tallies)
        figures = f"right on {right} of {plural(len(seen.tallies), 'prompt')}, unsure of {unsure}, wrong on {wrong}"
        if (seen.recall.rate or 0) < 0.5:
            return self.outcome(Verdict.NO_GAIN, f"The estimate is too unsure to go by: {figures}. {_TRY_A_MODEL}")
        allowance = ", which is within the judge's own error" if wrong else ""
        return self.outcome(Verdict.HEALTHY, f"Nothing to fix by the local estimate: {figures}{allowance}.")

    def _nothing_found(self, seen: Measurement) -> Outcome:
        if not seen.tallies:
            summary = "There are no prompts to test a description on. `skilldoctor prompts` drafts some."
            return self.outcome(Verdict.NO_GAIN, summary)
        wrong = f"The estimate gets {sum(t.wrong for t in seen.tallies)} of {plural(len(seen.tallies), 'prompt')} wrong"
        return self.outcome(
            Verdict.NO_GAIN, f"{wrong}, and nothing in the skill's own words does better. {_TRY_A_MODEL}"
        )

    def _estimate(self, skill: Skill, prompts: Sequence[Prompt]) -> Measurement:
        return estimate(prompts, self.request(skill, prompts, range(0)).target, self.rivals.everyone)

    def _compare(self, candidate: Skill, prompts: Sequence[Prompt]) -> Comparison:
        return Comparison(self._estimate(self.skill, prompts), self._estimate(candidate, prompts))
