"""The repair loop without a model. An estimate is easy to game, so the bar is high and nothing is ever confirmed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skilldoctor.proposals.outcome import Comparison, FireCounts, Outcome, Verdict
from skilldoctor.repair import gates, offline
from skilldoctor.repair.search import TOO_FEW, Found, Search, theft
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Origin, Prompt
from skilldoctor.triggers.drafting.common import identity
from skilldoctor.triggers.drafting.offline import PROMPTS_A_SIDE, quoted_prompts
from skilldoctor.triggers.results import Measurement
from skilldoctor.util.text import plural, shorten

# A rewrite has to mend this many sure mistakes, or all if there are fewer. One may be the judge's own.
FEWEST_MENDED = 2
# A longer or later candidate has to be this much better than an earlier one.
CLEARLY_BETTER = 0.03
# With fewer of the prompts surely right, the judge has not seen enough to call a skill healthy.
SURE_ENOUGH = 0.3
_NEEDS_A_MODEL = "Writing a description to your wishes takes a model."


class EstimatedSearch(Search):
    """Tries the offline proposer's candidates by the local estimate."""

    async def run(self) -> Found:
        baseline = self.estimate(self.skill, self.split.working)
        everything = baseline + self.estimate(self.skill, self.split.held_out)
        own = Measurement(tuple(t for t in everything.tallies if t.prompt.origin is Origin.AUTHOR), estimated=True)
        doubt = _doubt(own, everything)
        if not (everything.shows_a_fault or doubt or self.steered):
            allowance = ", which is within the judge's own error" if own.wrong else ""
            summary = f"Nothing to fix by the local estimate: {_figures(own)}{allowance}."
            return self.outcome(Verdict.HEALTHY, summary), None
        best, seen = (self.skill, baseline) if self.steering.guide else self._screen(baseline)
        if best is self.skill:
            summary = _NEEDS_A_MODEL if self.steered else _why_nothing(everything, doubt)
            return self.outcome(Verdict.NO_GAIN, summary), None
        if not everything.tallies:
            summary = "Made of your own words from the skill, and not tested: there are no prompts to test it on."
            return self.outcome(Verdict.UNPROVEN, summary).noting(*self._warnings(best)), best
        working = Comparison(baseline, seen)
        return self.ending(self._judge(best, working), best, working)

    async def assess(self, candidate: Skill) -> Outcome:
        working = self._compare(candidate, self.split.working)
        if fault := gates.harm(working) or self._theft(candidate):
            return replace(self.outcome(Verdict.NO_GAIN, f"By the estimate, {fault}."), working=working)
        return replace(self._judge(candidate, working), working=working)

    def _screen(self, baseline: Measurement) -> tuple[Skill, Measurement]:
        """One round is enough, since this proposer has nothing new to say the second time."""
        best, best_seen = self.skill, baseline
        self.counts_before = FireCounts.of(baseline)
        for candidate in offline.propose(self.evidence(self.skill, baseline)):
            if (skill := self.written(candidate, self.skill)) is None:
                continue
            seen = self.estimate(skill, self.split.working)
            fault = (_fault(Comparison(baseline, seen)) if seen.tallies else None) or self._theft(skill)
            lead = gates.separation(seen.tallies) - gates.separation(best_seen.tallies)
            if not fault and best is not self.skill and lead < CLEARLY_BETTER:
                fault = "it is no better than an earlier one"
            self.record(candidate, fault, seen)
            if not fault:
                best, best_seen = skill, seen
        return best, best_seen

    def _judge(self, candidate: Skill, working: Comparison) -> Outcome:
        held_out = self._compare(candidate, self.split.held_out) if self.split.held_out else None
        if held_out and (fault := gates.harm(held_out)):
            summary = f"The best candidate failed on the held-out prompts: {fault}."
            return self.outcome(Verdict.NO_GAIN, summary, held_out)
        both = Comparison(working.before + held_out.before, working.after + held_out.after) if held_out else working
        figures = f"{len(both.gained)} of {plural(len(both.pairs), 'prompt')} got better and {len(both.lost)} worse"
        if not _is_better(both):
            return self.outcome(Verdict.NO_GAIN, f"No clear gain by the estimate: {figures}.", held_out)
        summary = f"Probably better, by the local estimate alone: {figures}."
        outcome = self.outcome(Verdict.UNPROVEN, summary if held_out else f"{summary} {TOO_FEW}", held_out)
        return outcome.noting(*self._warnings(candidate))

    def _theft(self, candidate: Skill) -> str | None:
        pairs = self._compare(candidate, list(self.theirs)).pairs
        stolen = [new.prompt for old, new in pairs if new.wrong and not old.leans_to_fire]
        return theft(stolen[0], self.theirs[stolen[0]]) if stolen else None

    @cached_property
    def _at_risk(self) -> dict[Prompt, str]:
        """The neighbours' prompts, from their specs and from their own text, each with its owner's name."""
        listed = {entry.name for entry in self.rivals.entries}
        own = {identity(prompt.text) for prompt in self.subject.spec.prompts if prompt.should_trigger}
        quoted = {
            Prompt(text, should_trigger=False): neighbour.name
            for neighbour in self.subject.neighbours
            if neighbour.name in listed
            for text in quoted_prompts(neighbour)[:PROMPTS_A_SIDE]
            if identity(text) not in own
        }
        return quoted | self.theirs

    def _warnings(self, candidate: Skill) -> Iterator[str]:
        """One for each neighbour whose prompts the candidate would newly draw."""
        taken: dict[str, list[str]] = {}
        for old, new in self._compare(candidate, list(self._at_risk)).pairs:
            if (new.leans_to_fire and not old.leans_to_fire) or (new.wrong and not old.wrong):
                taken.setdefault(self._at_risk[new.prompt], []).append(new.prompt.text)
        for owner, (first, *rest) in taken.items():
            more = f" and {plural(len(rest), 'more prompt')}" if rest else ""
            yield f'By the estimate, the new description may take "{shorten(first, 60)}"{more} from {owner}.'

    def _compare(self, candidate: Skill, prompts: Sequence[Prompt]) -> Comparison:
        return Comparison(self.estimate(self.skill, prompts), self.estimate(candidate, prompts))


def _doubt(own: Measurement, seen: Measurement) -> str | None:
    """Why the author's `own` prompts, of all that were `seen`, do not show that a description is healthy."""
    whose = "prompts" if own == seen else "prompts that you wrote or approved"
    if not own.tallies:
        return "drafted prompts can show a fault, but not that a description works"
    if any(tally.prompt.pinned and not tally.passes for tally in seen.tallies):
        return "a pinned prompt leans the wrong way"
    if not own.side(False):
        return f"the {whose} include no near miss, so a description that fires on everything would pass"
    if not own.side(True):
        return f"the {whose} include none that should fire, so a description that never fires would pass"
    if own.shows_a_fault:
        return f"it is wrong on {own.wrong} of the {whose}"
    if (own.recall.rate or 0) < 0.5 or sum(tally.right for tally in own.tallies) < SURE_ENOUGH * len(own.tallies):
        return "it is too unsure to go by"
    return None


def _figures(seen: Measurement) -> str:
    count, right = len(seen.tallies), sum(tally.right for tally in seen.tallies)
    return (
        f"right on {right} of {plural(count, 'prompt')}, unsure of {count - right - seen.wrong}, wrong on {seen.wrong}"
    )


def _why_nothing(seen: Measurement, doubt: str | None) -> str:
    if not seen.tallies:
        return "Nothing can be concluded: there are no prompts to test the description on."
    if seen.shows_a_fault:
        return (
            f"By the estimate, the description is {_figures(seen)}, and nothing in the skill's own words does better."
        )
    return f"By the estimate, the description is {_figures(seen)}. Nothing can be concluded: {doubt}."


def _fault(working: Comparison) -> str | None:
    enough = gates.mended(working) >= min(FEWEST_MENDED, working.before.wrong) and _is_better(working)
    return gates.harm(working) or (None if enough else "it mends too little to trust an estimate")


def _is_better(comparison: Comparison) -> bool:
    apart = gates.separation(comparison.after.tallies) > gates.separation(comparison.before.tallies)
    return apart and len(comparison.gained) > len(comparison.lost)
