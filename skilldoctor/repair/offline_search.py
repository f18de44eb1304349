"""The repair loop without a model. An estimate is easy to game, so the bar is high and nothing is ever confirmed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skilldoctor.proposals.outcome import Comparison, FireCounts, RepairOutcome, RepairVerdict
from skilldoctor.repair import criteria, offline_proposer
from skilldoctor.repair.result import SearchResult
from skilldoctor.repair.search import TOO_FEW, CandidateSearch, stolen_prompt
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.drafting.common import prompt_key
from skilldoctor.triggers.drafting.offline_drafter import PROMPTS_A_SIDE, quoted_prompts
from skilldoctor.triggers.results import TriggerResults
from skilldoctor.util.text import plural, shorten

# A rewrite has to mend this many sure mistakes, or all if there are fewer. One may be the estimate's own.
FEWEST_MENDED = 2
# A longer or later candidate has to be this much better than an earlier one.
CLEARLY_BETTER = 0.03
# With fewer of the prompts surely right, the estimate has not seen enough to call a skill healthy.
SURE_ENOUGH = 0.3
_NEEDS_A_MODEL = "Writing a description to your wishes takes a model."


class OfflineSearch(CandidateSearch):
    """Tries the offline proposer's candidates by the local estimate."""

    async def run(self) -> SearchResult:
        baseline = self.estimate(self.skill, self.split.working)
        everything = baseline + self.estimate(self.skill, self.split.held_out)
        own = TriggerResults(tuple(t for t in everything.per_prompt if not t.prompt.origin.is_draft), estimated=True)
        doubt = _doubt(own, everything)
        if not (everything.shows_a_fault or doubt or self.steered):
            allowance = ", which is within the estimate's own error" if own.wrong else ""
            summary = f"Nothing to fix by the local estimate: {_figures(own)}{allowance}."
            return self.outcome(RepairVerdict.HEALTHY, summary), None
        best, results = (self.skill, baseline) if self.steering.guide else self._screen(baseline)
        if best is self.skill:
            summary = _NEEDS_A_MODEL if self.steered else _why_nothing(everything, doubt)
            return self.outcome(RepairVerdict.NO_GAIN, summary), None
        if not everything.per_prompt:
            summary = "Made of your own words from the skill, and not tested: there are no prompts to test it on."
            return self.outcome(RepairVerdict.UNPROVEN, summary).noting(*self._warnings(best)), best
        working = Comparison(baseline, results)
        return self.conclude(self._judge(best, working), best, working)

    async def assess(self, candidate: Skill) -> RepairOutcome:
        working = self._compare(candidate, self.split.working)
        if fault := criteria.regression(working) or self._stolen_prompt(candidate):
            return replace(self.outcome(RepairVerdict.NO_GAIN, f"By the estimate, {fault}."), working=working)
        return replace(self._judge(candidate, working), working=working)

    def _screen(self, baseline: TriggerResults) -> tuple[Skill, TriggerResults]:
        """Try each candidate once. This proposer has nothing new to say in a second round."""
        best, best_results = self.skill, baseline
        self.counts_before = FireCounts.of(baseline)
        for candidate in offline_proposer.propose(self.proposer_input(self.skill, baseline)):
            if (skill := self.admit(candidate, self.skill)) is None:
                continue
            results = self.estimate(skill, self.split.working)
            fault = (_fault(Comparison(baseline, results)) if results.per_prompt else None) or self._stolen_prompt(
                skill
            )
            lead = criteria.separation(results.per_prompt) - criteria.separation(best_results.per_prompt)
            if not fault and best is not self.skill and lead < CLEARLY_BETTER:
                fault = "it is no better than an earlier one"
            self.record(candidate, fault, results)
            if not fault:
                best, best_results = skill, results
        return best, best_results

    def _judge(self, candidate: Skill, working: Comparison) -> RepairOutcome:
        held_out = self._compare(candidate, self.split.held_out) if self.split.held_out else None
        if held_out and (fault := criteria.regression(held_out)):
            summary = f"The best candidate failed on the held-out prompts: {fault}."
            return self.outcome(RepairVerdict.NO_GAIN, summary, held_out)
        both = Comparison(working.before + held_out.before, working.after + held_out.after) if held_out else working
        figures = f"{len(both.gained)} of {plural(len(both.pairs), 'prompt')} got better and {len(both.lost)} worse"
        if not _is_better(both):
            return self.outcome(RepairVerdict.NO_GAIN, f"No clear gain by the estimate: {figures}.", held_out)
        summary = f"Probably better, by the local estimate alone: {figures}."
        outcome = self.outcome(RepairVerdict.UNPROVEN, summary if held_out else f"{summary} {TOO_FEW}", held_out)
        return outcome.noting(*self._warnings(candidate))

    def _stolen_prompt(self, candidate: Skill) -> str | None:
        pairs = self._compare(candidate, list(self.neighbour_prompts)).pairs
        stolen = [new.prompt for old, new in pairs if new.wrong and not old.leans_to_fire]
        return stolen_prompt(stolen[0], self.neighbour_prompts[stolen[0]]) if stolen else None

    @cached_property
    def _at_risk(self) -> dict[Prompt, str]:
        """The neighbours' prompts, from their specs and from their own text, each with its owner's name."""
        listed = {entry.name for entry in self.rivals.entries}
        own = {prompt_key(prompt.text) for prompt in self.target.spec.prompts if prompt.should_trigger}
        quoted = {
            Prompt(text, should_trigger=False): neighbour.name
            for neighbour in self.target.neighbours
            if neighbour.name in listed
            for text in quoted_prompts(neighbour)[:PROMPTS_A_SIDE]
            if prompt_key(text) not in own
        }
        return quoted | self.neighbour_prompts

    def _warnings(self, candidate: Skill) -> Iterator[str]:
        """A warning for each neighbour whose prompts the candidate would newly draw."""
        taken: dict[str, list[str]] = {}
        for old, new in self._compare(candidate, list(self._at_risk)).pairs:
            if (new.leans_to_fire and not old.leans_to_fire) or (new.wrong and not old.wrong):
                taken.setdefault(self._at_risk[new.prompt], []).append(new.prompt.text)
        for owner, (first, *rest) in taken.items():
            more = f" and {plural(len(rest), 'more prompt')}" if rest else ""
            yield f'By the estimate, the new description may take "{shorten(first, 60)}"{more} from {owner}.'

    def _compare(self, candidate: Skill, prompts: Sequence[Prompt]) -> Comparison:
        return Comparison(self.estimate(self.skill, prompts), self.estimate(candidate, prompts))


def _doubt(own: TriggerResults, results: TriggerResults) -> str | None:
    """Why the author's `own` prompts, of all that were `seen`, do not show that a description is healthy."""
    whose = "prompts" if own == results else "prompts that you wrote or approved"
    if not own.per_prompt:
        return "drafted prompts can show a fault, but not that a description works"
    if any(stats.prompt.pinned and not stats.passes for stats in results.per_prompt):
        return "a pinned prompt leans the wrong way"
    if not own.side(False):
        return f"the {whose} include no near miss, so a description that fires on everything would pass"
    if not own.side(True):
        return f"the {whose} include none that should fire, so a description that never fires would pass"
    if own.shows_a_fault:
        return f"it is wrong on {own.wrong} of the {whose}"
    if (own.recall.rate or 0) < 0.5 or sum(stats.right for stats in own.per_prompt) < SURE_ENOUGH * len(own.per_prompt):
        return "it is too unsure to go by"
    return None


def _figures(results: TriggerResults) -> str:
    count, wrong = len(results.per_prompt), results.wrong
    right = sum(stats.right for stats in results.per_prompt)
    unsure = count - right - wrong
    return f"wrong on {wrong} of {plural(count, 'prompt')}" + f" ({unsure} unsure)" * bool(unsure)


def _why_nothing(results: TriggerResults, doubt: str | None) -> str:
    if not results.per_prompt:
        return "Nothing can be concluded: there are no prompts to test the description on."
    figures = f"By the estimate, the description is {_figures(results)}"
    if results.shows_a_fault:
        return f"{figures}, and nothing in the skill's own words does better."
    return f"{figures}. Nothing can be concluded: {doubt}."


def _fault(working: Comparison) -> str | None:
    enough = criteria.net_fixed(working) >= min(FEWEST_MENDED, working.before.wrong) and _is_better(working)
    return criteria.regression(working) or (None if enough else "it mends too little to trust an estimate")


def _is_better(comparison: Comparison) -> bool:
    apart = criteria.separation(comparison.after.per_prompt) > criteria.separation(comparison.before.per_prompt)
    return apart and len(comparison.gained) > len(comparison.lost)
