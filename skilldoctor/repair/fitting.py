"""`fix --fit`: shortening the longest descriptions until a listing fits the host's budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldoctor.backends.budget import OverBudget
from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, PlanStep, plan, step
from skilldoctor.bench.lift import Lift, lift
from skilldoctor.hosts import claude_code
from skilldoctor.proposals import staging
from skilldoctor.proposals.outcome import Comparison, FireCounts, RepairOutcome, RepairVerdict
from skilldoctor.repair import criteria, drafted_prompts, model_proposer
from skilldoctor.repair.model_search import ModelSearch
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.set_result import SetResult, stage_together
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.results import TriggerResults
from skilldoctor.triggers.runner import TrialRunner
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.progress import Progress
from skilldoctor.util.text import in_words, plural

# A description of this length still says what and when, so none is cut below it while a longer one can give way.
COMFORTABLE = 250
SHORTEST = 60
TRIES = 2
_POSITIVES, _NEGATIVES = 6, 3
_GUIDE = (
    "Shorten it, because the listing has no room. Put the most important words first, since a host may cut the end. "
    "Keep what sets it apart from the competing skills, and add nothing."
)


@dataclass(frozen=True)
class Cut:
    """A description that has to give way."""

    target: EvalTarget
    limit: int
    """In characters."""
    saves: int
    """As the budget counts, where a wide character is two."""


@dataclass(frozen=True)
class FitResult:
    """What fitting a listing came to."""

    needed: int
    budget: int
    cuts: Sequence[Cut]
    result: SetResult
    saved: int = 0
    recall_change: Lift | None = None


def cuts_for(targets: Sequence[EvalTarget], excess: int) -> list[Cut]:
    """The fewest descriptions to halve, longest first. If that cannot be enough, all are cut to one length."""
    widths = {target: claude_code.width(target.skill.description) for target in targets}
    longest = sorted(widths, key=lambda target: -widths[target])

    def cut(target: EvalTarget, width: int) -> Cut:
        return Cut(target, len(target.skill.description) * width // widths[target], widths[target] - width)

    cuts, left = [], excess
    for target in (each for each in longest if widths[each] > COMFORTABLE * 1.2):
        if left > 0:
            cuts.append(cut(target, max(COMFORTABLE, widths[target] // 2)))
            left -= cuts[-1].saves
    if left <= 0:
        return cuts
    lengths = range(max(widths.values(), default=0), SHORTEST, -5)
    level = next((n for n in lengths if sum(max(0, width - n) for width in widths.values()) >= excess), SHORTEST)
    return [cut(target, level) for target in longest if widths[target] > level]


class Fitter:
    """Shortens descriptions, tries each beside its old text, and stages those that held up as one set."""

    def __init__(self, targets: Sequence[EvalTarget], budget: int, context: RunContext, options: RepairOptions) -> None:
        self.context, self.options, self.runner = context, options, TrialRunner(context)
        self.listing = claude_code.fit([target.entry for target in targets if target.entry], budget)
        # Just above the budget only built-in skills give way, and nothing of the author's has to.
        self.excess = self.listing.needed - budget if self.listing.dropped else 0
        self.cuts = cuts_for(targets, self.excess) if self.excess > 0 else []
        self.has_model = context.has_model and not options.offline
        self.repeats = range(context.runs or 2)

    def plan(self) -> Plan:
        steps: list[PlanStep] = []
        for cut in self.cuts if self.has_model else ():
            staging.require_stageable(cut.target.skill, replace=self.options.replace)
            target, writer = drafted_prompts.with_saved_draft(cut.target), self.context.writer
            if not _prompts(target):
                steps.append(drafted_prompts.drafting_step(target, writer))
                target = drafted_prompts.with_stand_ins(target)
            search = self._search(target, cut)
            asking = [model_proposer.proposal_request(search.proposer_input(target.skill, TriggerResults((), False)))]
            trials = [
                trial for trial, _ in self.runner.trials(search.request(target.skill, _prompts(target), self.repeats))
            ]
            steps += [search.plan_control()] * (cut is self.cuts[0])
            steps += [
                step("shorter descriptions", writer, asking * TRIES, optional=True, likely=0.6),
                step(
                    "the old and the new texts", self.context.backend, trials * (1 + TRIES), optional=True, likely=0.7
                ),
            ]
        return plan(self.context.backend, steps)

    async def run(self) -> FitResult:
        listing = self.listing
        sizes = f"The listing needs {listing.needed:,} characters of a budget of {listing.budget:,}"
        if self.excess <= 0:
            tight = ", but built-in skills give way, so all of yours are listed in full"
            return self._result(
                RepairVerdict.HEALTHY, f"Nothing to shorten. {sizes}{tight * (listing.needed > listing.budget)}."
            )
        over = f"{sizes}, so {plural(len(listing.dropped), 'skill')} would be listed by name alone."
        if sum(cut.saves for cut in self.cuts) < self.excess:
            over += " Shortening alone cannot make it fit: remove some skills, or raise skillListingBudgetFraction."
        if not (self.has_model and self.cuts):
            return self._result(RepairVerdict.NO_GAIN, f"{over} Writing shorter descriptions takes a model, or you.")
        shortened: list[tuple[Cut, Skill, Comparison, RepairOutcome]] = []
        saved, failed, notes = 0, [], []
        for number, cut in enumerate(self.cuts):
            if saved >= self.excess:
                break
            self.context.listen(Progress(f"Shortening {cut.target.skill.name}", number, len(self.cuts)))
            try:
                found = await self._shorten(cut)
            except OverBudget as error:
                if not shortened:
                    raise
                notes.append(f"The run {error.cause}.")
                break
            if found:
                shortened.append((cut, *found))
                saved += claude_code.width(cut.target.skill.description) - claude_code.width(found[0].description)
            else:
                failed.append(cut.target.skill.name)
        notes += [f"No shorter text held up for {in_words(failed)}. Shorten by hand, or run `fix` on each."] * bool(
            failed
        )
        if not shortened:
            return self._result(RepairVerdict.NO_GAIN, over, notes=notes)
        pairs = [
            pair for _, _, compared, _ in shortened for pair in compared.side(True) if pair[0].runs and pair[1].runs
        ]
        change = lift([(new.probability or 0) - (old.probability or 0) for old, new in pairs])
        fits = "It now fits" if saved >= self.excess else f"It is still {self.excess - saved:,} over"
        summary = plural(len(shortened), "shorter description saves", "shorter descriptions save")
        summary += f" {plural(saved, 'character')}. {fits}. "
        summary += f"Recall changes by {change.in_points}, against the old texts shown in full."
        outcomes = [(cut.target.skill, new, replace(outcome, summary=summary)) for cut, new, _, outcome in shortened]
        result = self._result(RepairVerdict.UNPROVEN, summary, outcomes, notes)
        return replace(result, saved=saved, recall_change=change)

    async def _shorten(self, cut: Cut) -> tuple[Skill, Comparison, RepairOutcome] | None:
        target = drafted_prompts.with_saved_draft(cut.target)
        if not _prompts(target):
            target = await drafted_prompts.draft(target, self.context.writer)
        search, prompts = self._search(target, cut), _prompts(target)
        for _ in range(TRIES):
            given = search.proposer_input(target.skill, TriggerResults((), estimated=False))
            candidate = await model_proposer.propose(self.context.writer, given, target.spec.prompts)
            if skill := search.admit(candidate, target.skill):
                requests = [search.request(each, prompts, self.repeats) for each in (target.skill, skill)]
                compared = Comparison(*await self.runner.measure(requests, f"Trying {skill.name}"))
                fault = criteria.broken_pin(compared) or criteria.harm(compared, criteria.HARM)
                if not fault and not FireCounts.of(compared.after).fires:
                    fault = "it fires for none of its prompts, so nothing shows that it works"
                search.record(candidate, fault, compared.after)
                if not fault:
                    return skill, compared, replace(search.outcome(RepairVerdict.UNPROVEN, ""), working=compared)
        return None

    def _search(self, target: EvalTarget, cut: Cut) -> ModelSearch:
        given = self.options.steering
        steering = replace(given, guide=f"{_GUIDE} {given.guide}".strip(), max_length=min(cut.limit, given.max_length))
        return ModelSearch(target, self.context, replace(self.options, steering=steering))

    def _result(
        self,
        verdict: RepairVerdict,
        summary: str,
        outcomes: Sequence[tuple[Skill, Skill | None, RepairOutcome]] = (),
        notes: Sequence[str] = (),
    ) -> FitResult:
        repairs = stage_together(outcomes, self.context.cost(), replace_own=self.options.replace)
        result = SetResult(verdict, summary, not self.has_model, repairs, self.context.cost(), tuple(notes))
        return FitResult(self.listing.needed, self.listing.budget, self.cuts, result)


def _prompts(target: EvalTarget) -> list[Prompt]:
    """A few of each kind, with every pinned one. None at all if no prompt should fire."""
    ordered = sorted(target.spec.prompts, key=lambda prompt: not prompt.pinned)
    wanted, unwanted = ([prompt for prompt in ordered if prompt.should_trigger == side] for side in (True, False))
    chosen = [*wanted[:_POSITIVES], *unwanted[:_NEGATIVES], *(prompt for prompt in ordered if prompt.pinned)]
    return list(dict.fromkeys(chosen)) if wanted else []
