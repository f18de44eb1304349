"""What a change of descriptions did to triggering: to the changed skills, and to their neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, plan, step
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.results import PromptStats, TriggerResults, estimate
from skilldoctor.triggers.runner import TrialRequest, TrialRunner
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.statistics import fisher_p_value
from skilldoctor.util.text import plural, shorten

# A move of this much in the mean estimate is more than rewording brings about.
ESTIMATED_FALL = 0.1
_FEWEST_STOLEN = 2
_LEVEL = 0.05
_MOST_NEIGHBOUR_PROMPTS = 60
_SERIES = "base/"


@dataclass(frozen=True)
class TriggerChange:
    """One skill's prompts under the old listing and under the new."""

    name: str
    before: TriggerResults
    after: TriggerResults
    is_own: bool
    """Its own entry changed. Otherwise only a neighbour's did."""
    worse: str | None = None

    @property
    def flipped(self) -> list[tuple[PromptStats, PromptStats]]:
        """The prompts that now go the other way, with those that got worse first."""
        pairs = zip(self.before.per_prompt, self.after.per_prompt, strict=True)
        moved = [(old, new) for old, new in pairs if _flipped(old, new)]
        return sorted(moved, key=lambda pair: pair[1].passes)


@dataclass(frozen=True)
class _Subject:
    """A skill that the change can affect, as it was and as it is."""

    then: TrialRequest
    now: TrialRequest
    culprits: frozenset[str]
    """The rivals that are new, or whose entries changed."""

    def asking(self, prompts: Sequence[Prompt], repeats: range) -> list[TrialRequest]:
        return [replace(each, prompts=prompts, repeats=repeats) for each in (self.then, self.now)]

    @property
    def is_own(self) -> bool:
        return self.then.entry.description != self.now.entry.description or self.then.entry.name != self.now.entry.name


class RegressionTest:
    """Compares skills with their earlier selves. `earlier` gives, by today's path, the line that each had then."""

    def __init__(
        self, targets: Sequence[EvalTarget], earlier: Mapping[str, ListingEntry | None], context: RunContext
    ) -> None:
        self.context, self.runner = context, TrialRunner(context)
        self.subjects = [subject for target in targets if (subject := self._subject(target, earlier))]

    def plan(self) -> Plan:
        if not (self.context.has_model and self.subjects):
            return Plan()
        own = [each for s in self.subjects if s.is_own for each in s.asking(s.now.prompts, s.now.repeats)]
        trials, cached = self.runner.unpaid(own, _SERIES)
        first = self._first_look()
        looks, more = self.runner.unpaid(first)
        again = [
            trial for each in first for trial, _ in self.runner.trials(replace(each, repeats=range(2 * self._runs)))
        ]
        backend = self.context.backend
        steps = [
            step("the changed skills' prompts, before and after", backend, trials),
            step("one run of the neighbours' prompts", backend, looks),
            step("those that then fail, before and after", backend, again, optional=True, likely=0.1),
        ]
        control = [self.runner.control_step(self.subjects[0].now)] if any(each.calls for each in steps) else []
        return plan(backend, [*control, *steps], cached + more)

    async def run(self) -> list[TriggerChange]:
        """A result for each skill that the change can affect."""
        if not self.context.has_model:
            return self.estimated()
        first = self._first_look()
        looks = {
            each.entry.name: found
            for each, found in zip(
                first, await self.runner.measure(first, "Trying the neighbours' prompts"), strict=True
            )
        }
        changes = []
        for subject in self.subjects:
            prompts, repeats = list(subject.now.prompts), subject.now.repeats
            if not subject.is_own:
                seen = looks[subject.now.entry.name].per_prompt if subject.now.entry.name in looks else ()
                prompts, repeats = [stats.prompt for stats in seen if stats.runs and not stats.right], range(self._runs)
            if prompts:
                before, after = await self.runner.measure(subject.asking(prompts, repeats), "Comparing", series=_SERIES)
                changes.append(TriggerChange(subject.now.entry.name, before, after, subject.is_own))
        # Each side of each skill is one more chance for noise to fail the build.
        level = _LEVEL / max(1, sum(1 + change.is_own for change in changes))
        return [replace(change, worse=_measured_harm(change, level)) for change in changes]

    def estimated(self) -> list[TriggerChange]:
        changes = []
        for subject in self.subjects:
            before, after = (estimate(r.prompts, r.entry, r.rivals.all_entries) for r in (subject.then, subject.now))
            change = TriggerChange(subject.now.entry.name, before, after, subject.is_own)
            changes.append(replace(change, worse=_estimated_harm(change, subject.culprits)))
        return changes

    @property
    def _runs(self) -> int:
        return max(3, self.context.runs_for(None))

    def _first_look(self) -> list[TrialRequest]:
        """The neighbours' prompts that a changed skill is likeliest to draw."""
        risks = []
        for subject in (each for each in self.subjects if not each.is_own):
            rivals = subject.now.rivals.entries
            drawn = [
                estimate(subject.now.prompts, each, [subject.now.entry])
                for each in rivals
                if each.name in subject.culprits
            ]
            for at, prompt in enumerate(subject.now.prompts):
                risks.append((max(each.per_prompt[at].probability or 0 for each in drawn), subject, prompt))
        likeliest = sorted(risks, key=lambda risk: -risk[0])[:_MOST_NEIGHBOUR_PROMPTS]
        chosen = ([prompt for _, owner, prompt in likeliest if owner is subject] for subject in self.subjects)
        return [
            replace(s.now, prompts=prompts, repeats=range(1))
            for s, prompts in zip(self.subjects, chosen, strict=True)
            if prompts
        ]

    def _subject(self, target: EvalTarget, earlier: Mapping[str, ListingEntry | None]) -> _Subject | None:
        if not (target.entry and target.spec.prompts and (old := earlier.get(str(target.skill.path)))):
            return None
        rivals = target.rivals(self.context.model)
        was = {skill.name: earlier[str(skill.path)] for skill in target.neighbours if str(skill.path) in earlier}
        then = tuple(found for entry in rivals.entries if (found := was.get(entry.name, entry)))
        culprits = frozenset(entry.name for entry in rivals.entries if was.get(entry.name, entry) != entry)
        prompts = [prompt for prompt in target.spec.prompts if prompt.should_trigger or old != target.entry]
        if not prompts or (old == target.entry and not culprits):
            return None
        repeats = range(self.context.runs_for(target.spec.runs))
        before = TrialRequest(old, replace(rivals, entries=then), prompts, repeats)
        return _Subject(before, TrialRequest(target.entry, rivals, prompts, repeats), culprits)


def _flipped(old: PromptStats, new: PromptStats) -> bool:
    if old.probability is None or new.probability is None or old.passes == new.passes:
        return False
    return bool(old.runs) or abs(old.probability - new.probability) >= ESTIMATED_FALL


def _estimated_harm(change: TriggerChange, culprits: frozenset[str]) -> str | None:
    lost = [new for _, new in change.flipped if not new.passes]
    if pinned := next((stats for stats in lost if stats.prompt.pinned), None):
        return f'the pinned prompt "{shorten(pinned.prompt.text, 60)}" now goes wrong (estimated)'
    if (fall := -_mean_move(change, True)) >= ESTIMATED_FALL:
        return (
            f"{_recall(change)}, and the mean chance that it takes one of its prompts fell by {fall * 100:.0f} points"
        )
    if change.is_own and _mean_move(change, False) >= ESTIMATED_FALL and any(stats.wrong for stats in lost):
        old, new = change.before.false_fire.rate, change.after.false_fire.rate
        return f"its estimated false fires rose from {old:.0%} to {new:.0%}"
    stolen = [stats.taken_by for stats in lost if stats.taken_by in culprits]
    if len(stolen) >= _FEWEST_STOLEN:
        return f"it loses {plural(len(stolen), 'prompt')} to {stolen[0]} (estimated)"
    return None


def _recall(change: TriggerChange) -> str:
    old, new = (f"{each.recall.rate:.0%}" for each in (change.before, change.after))
    return f"its estimated recall {f'stayed at {new}' if old == new else f'went from {old} to {new}'}"


def _mean_move(change: TriggerChange, side: bool) -> float:
    pairs = zip(change.before.side(side), change.after.side(side), strict=True)
    return fmean([(new.probability or 0) - (old.probability or 0) for old, new in pairs] or [0])


def _measured_harm(change: TriggerChange, level: float) -> str | None:
    for old, new in change.flipped:
        if new.prompt.pinned and old.right_runs.hits == old.runs and not new.right_runs.hits:
            return f'the pinned prompt "{shorten(new.prompt.text, 60)}" now goes wrong'
    for side, words in ((True, "it fires for fewer of its prompts"), (False, "it fires on more near misses")):
        pairs = list(zip(change.before.side(side), change.after.side(side), strict=True))
        if (p := fisher_p_value((new.right_runs, old.right_runs) for old, new in pairs)) <= level:
            old_fires, new_fires = (sum(stats.fired for stats in each) for each in zip(*pairs, strict=True))
            takers = [new.taken_by for _, new in pairs if new.taken_by and side]
            taken = f", and {max(takers, key=takers.count)} takes them" if takers else ""
            return f"{words}{taken}: {new_fires} runs against {old_fires} before (p = {p:.2g})"
    return None
