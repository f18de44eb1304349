"""`fix --together`: repairing skills that take each other's requests, with as few new descriptions as will do."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, PlanStep, plan, step
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.proposals import staging
from skilldoctor.proposals.outcome import Comparison, FireCounts, RepairOutcome, RepairVerdict
from skilldoctor.repair import criteria, model_proposer, split
from skilldoctor.repair.model_search import SCREENING_RUNS, WORN_OUT, ModelSearch
from skilldoctor.repair.proposer_input import Candidate, RepairOptions
from skilldoctor.repair.search import TOO_FEW
from skilldoctor.repair.set_criteria import harm, lets_go, still_taken, thefts_in
from skilldoctor.repair.set_members import SetMembers
from skilldoctor.repair.set_result import SetResult, stage_together
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.routing import Request, Router, Routing
from skilldoctor.triggers.runner import TrialRunner
from skilldoctor.util.progress import Progress
from skilldoctor.util.statistics import fisher_p_value
from skilldoctor.util.text import in_words, plural

Texts = Mapping[str, Skill]
"""By name, the skills that have a new description."""

_NOISE = "it did no better than noise would"
_NEXT_STEP = (
    "Run it again with --guide to say where the line between them lies, or with a higher --max-iters. "
    'Or add a "Not for" sentence to the skill that takes too much.'
)


@dataclass(frozen=True)
class _Rewrite:
    """A new description, and the working requests without it and with it."""

    candidate: Candidate
    skill: Skill
    among: Texts
    before: Routing
    after: Routing


class JointSearch:
    """Rewrites one skill a round, the worst thief first, and then tests the whole set once on held-out requests."""

    def __init__(self, members: SetMembers, context: RunContext, options: RepairOptions) -> None:
        self.members, self.context, self.options = members, context, options
        self.router = Router(members.targets, TrialRunner(context))
        self.names = list(self.router.targets)
        self.runs = context.runs_for(None)
        self.screening = range(min(self.runs, SCREENING_RUNS))
        self.rounds = options.max_rounds + (len(self.names) > 3) * options.max_rounds
        self._searches: dict[str, ModelSearch] = {}
        self._victims: set[str] = set()
        self._shelved: dict[str, _Rewrite] = {}
        """Harmless texts that showed no gain. Each gets another try once a neighbour has been rewritten."""
        self._nonce = "" if context.cache else secrets.token_hex(8)

    def plan(self, drafting: Sequence[PlanStep]) -> Plan:
        members, runner, writer = self.members, self.router.runner, self.context.writer
        first = self.router.trial_requests(members.working(self.names), self.screening)
        if not first:
            return plan(self.context.backend, drafting)
        baseline, cached = runner.unpaid(first)
        search = self._search(self.names[0])
        proposal = model_proposer.proposal_request(search.proposer_input(search.skill, Routing({}).of_skill("")))
        # Near misses are run only for a skill that is rewritten.
        most = sorted(self.names, key=lambda name: -len(members.near_misses(name)))[: self.rounds]
        rounds, likely = plural(self.rounds, "round"), 1.5 / self.rounds
        steps = [
            *drafting,
            runner.control_step(first[0]),
            step("the current texts on the working requests", self.context.backend, baseline),
            step(f"proposals, {rounds}", writer, [proposal] * self.rounds, optional=True, likely=likely),
            self._step(
                f"screening, {rounds}",
                members.working(self.names, most),
                len(self.screening) * (self.rounds + 1),
                likely,
            ),
            self._step(
                "confirming the set, twice if it is close", members.testing(self.names, most), 4 * self.runs, 0.45
            ),
        ]
        return plan(self.context.backend, steps, cached)

    async def run(self) -> SetResult:
        members = self.members
        [baseline] = await self.router.route(members.working(self.names), self.screening, "Measuring the current texts")
        thefts = thefts_in(baseline, self.names)
        if not thefts:
            return self._without_theft(baseline)
        for (thief, victim), count in thefts.most_common():
            self._announce(f"{thief} takes {plural(count, 'request')} of {victim}")
        self._victims = {victim for _, victim in thefts}
        involved = {name for pair in thefts for name in pair}
        watched = members.near(involved)
        texts: dict[str, Skill] = {}
        best, failures = baseline.only(members.working(watched)), Counter[str]()
        # A second thief may hide behind the first, so a rewrite can be kept on trial. Only `settled` is tested.
        settled, on_trial = dict(texts), list[_Rewrite]()
        for number in range(1, self.rounds + 1):
            if (name := self._next_to_rewrite(best, involved, texts, failures)) is None:
                break
            if (rewrite := await self._try_rewriting(name, texts, watched, number)) is None:
                failures[name] += 1
                continue
            texts[name], best = rewrite.skill, rewrite.after
            on_trial.append(rewrite)
            start = on_trial[0].before
            if not self._screening_fault(start, best.only(start.runs), watched):
                settled, on_trial = dict(texts), []
            involved |= {thief for thief, victim in thefts_in(best, self.names) if victim in self._victims}
            watched = members.near(involved)
        for rewrite in on_trial:
            self._record(rewrite, "what it gave up still did not reach the right skill")
        if not settled:
            hidden = Counter({pair: n for pair, n in thefts_in(best, self.names).items() if pair not in thefts})
            behind = f" With {in_words(list(texts))} rewritten, {still_taken(hidden)}" if hidden else ""
            summary = f"No candidate did better. {still_taken(thefts)}{behind} {_NEXT_STEP}"
            return self._result(RepairVerdict.NO_GAIN, summary)
        return await self._confirm(settled, watched)

    def _next_to_rewrite(
        self, routing: Routing, involved: Collection[str], texts: Texts, failures: Counter[str]
    ) -> str | None:
        """The skill with the most runs to its blame. A failed try halves that, so that a victim gets its turn."""
        blame = Counter[str]()
        for request in (request for request in routing.runs if request.prompt.should_trigger):
            right = routing.right(request, self.names)
            # One stray run is noise once a rewrite has been kept, and not worth another new description.
            if 2 * right.hits < right.runs or (not texts and right.hits < right.runs):
                takers = routing.takers(request)
                blame[request.skill] += right.runs - takers.pop(request.skill, 0)
                blame.update({name: 2 * count for name, count in takers.items()})
        scores = {name: blame[name] / 2 ** failures[name] for name in self.names if name in involved}
        enough = 2 * len(self.screening) if texts else 1
        return max((name for name in scores if blame[name] >= enough), key=scores.__getitem__, default=None)

    async def _try_rewriting(self, name: str, texts: Texts, watched: Sequence[str], number: int) -> _Rewrite | None:
        """Have one description rewritten, and screen it among the others' new texts."""
        search, requests = self._search(name), self.members.working(watched, [*texts, name])
        start, doing = texts.get(name, search.skill), f"Round {number}"
        [before] = await self.router.route(requests, self.screening, f"{doing}: measuring", [self._entries(texts)])
        seen = before.of_skill(name)
        search.counts_before = search.counts_before or FireCounts.of(seen)
        shelved = self._shelved.pop(name, None)
        if shelved and shelved.among != texts:
            candidate, skill = shelved.candidate, shelved.skill
        else:
            self.context.listen(Progress(f"{doing}: asking for a description of {name}"))
            given = search.proposer_input(start, seen)
            rivals = tuple(self._entries(texts).get(entry.name, entry) for entry in given.rivals)
            hidden = [request.prompt for request in self.members.held_out]
            candidate = await model_proposer.propose(self.context.writer, replace(given, rivals=rivals), hidden)
            self.members.remember()
            if (admitted := search.admit(candidate, start)) is None:
                return None
            skill = admitted
        listing = self._entries({**texts, name: skill})
        [after] = await self.router.route(requests, self.screening, f"{doing}: screening", [listing])
        rewrite, fault = (
            _Rewrite(candidate, skill, dict(texts), before, after),
            self._screening_fault(before, after, watched),
        )
        if fault and lets_go(name, before, after, watched):
            fault = None
        elif fault == _NOISE:
            self._shelved[name] = rewrite
        self._record(rewrite, fault)
        return None if fault else rewrite

    def _screening_fault(self, before: Routing, after: Routing, watched: Sequence[str]) -> str | None:
        return harm(before, after, watched) or (_NOISE if self._p_of_gain(before, after) > criteria.SCREEN else None)

    def _record(self, rewrite: _Rewrite, fault: str | None) -> None:
        """Record how a text did, in place of what was recorded of it before."""
        search, text = self._search(rewrite.skill.name), rewrite.candidate.description
        search.rounds = [each for each in search.rounds if each.description != text]
        search.record(rewrite.candidate, fault, rewrite.after.of_skill(rewrite.skill.name))

    async def _confirm(self, texts: Texts, watched: Sequence[str]) -> SetResult:
        members, listings = self.members, [{}, self._entries(texts)]
        requests, series = members.testing(watched, list(texts)), self._series(texts)
        held_out = [request for request in requests if request in members.held_out]
        if not any(map(self._is_victims, held_out)):
            requests, held_out = list({*requests, *members.working(self._victims)}), []
            requests.sort(key=lambda each: (each.skill, each.prompt.text))
        test = members.count_test(held_out, series)
        level, doing = criteria.CONFIRMED[min(test, split.MOST_TESTS) - 1], "Confirming the set"
        before, after = await self.router.route(requests, range(self.runs), doing, listings, series)

        tested = [each for each in held_out or requests if self._is_victims(each)]
        if level / 2 < self._p_of_gain(before.only(tested), after.only(tested)) < criteria.HOPELESS_ABOVE:
            more = await self.router.route(
                tested, range(self.runs, 2 * self.runs), f"{doing}: it is close", listings, series
            )
            before, after = before + more[0], after + more[1]
        p, kind = (
            self._p_of_gain(before.only(tested), after.only(tested)),
            "held-out request" if held_out else "request",
        )
        old, new = (self._right(each.only(tested)) for each in (before, after))
        figures = f"{new} runs went right on {plural(len(tested), kind)} of {in_words(sorted(self._victims))}, "
        figures += f"against {old} before ({'p < 0.001' if p < 0.001 else f'p = {p:.2g}'})"
        if fault := harm(before, after, watched):
            return self._result(RepairVerdict.NO_GAIN, f"The new texts failed their test: {fault}. {_NEXT_STEP}")
        if p > criteria.UNPROVEN:
            return self._result(
                RepairVerdict.NO_GAIN, f"The new texts showed no gain beyond noise: {figures}. {_NEXT_STEP}"
            )
        if held_out and p <= level and test <= split.MOST_TESTS:
            verdict, summary = RepairVerdict.CONFIRMED, f"Better, beyond noise, and no skill is worse: {figures}."
        else:
            verdict, summary = RepairVerdict.UNPROVEN, f"Probably better, but it could be noise: {figures}."
        notes = [TOO_FEW] * (not held_out) + [WORN_OUT] * (test >= split.MOST_TESTS)
        shown = held_out or requests
        return self._result(verdict, summary, texts, (before.only(shown), after.only(shown), bool(held_out), p), notes)

    def _p_of_gain(self, before: Routing, after: Routing) -> float:
        """The one-sided p-value that the victims' requests go right more often. The others' would only add noise."""
        theirs = (each for each in before.runs if self._is_victims(each))
        return fisher_p_value((before.right(each, self.names), after.right(each, self.names)) for each in theirs)

    def _is_victims(self, request: Request) -> bool:
        return request.skill in self._victims and request.prompt.should_trigger

    def _right(self, routing: Routing) -> str:
        counts = [routing.right(request, self.names) for request in routing.runs]
        return f"{sum(each.hits for each in counts)} of {sum(each.runs for each in counts)}"

    def _without_theft(self, baseline: Routing) -> SetResult:
        missing = [name for name in self.names if any(stats.wrong for stats in baseline.of_skill(name).side(True))]
        summary = f"No skill took another's request, of the {len(baseline.runs)} that were tried."
        if not missing:
            return self._result(RepairVerdict.HEALTHY, f"Nothing to fix. {summary}")
        return self._result(
            RepairVerdict.NO_GAIN, f"{summary} Repair by itself what still misses some: {in_words(missing)}."
        )

    def _result(
        self,
        verdict: RepairVerdict,
        summary: str,
        texts: Texts | None = None,
        test: tuple[Routing, Routing, bool, float] | None = None,
        notes: Sequence[str] = (),
    ) -> SetResult:
        notes, outcomes = (*notes, *self.members.notes), []
        for name, target in self.router.targets.items():
            new, search = (texts or {}).get(name), self._searches.get(name)
            outcome = RepairOutcome(verdict, summary, notes=notes, steps=self.context.steps, tools=self.context.tools)
            outcome = replace(outcome, rounds=tuple(search.rounds) if search else (), draft=self.members.has_draft)
            if test:
                compared = Comparison(test[0].of_skill(name), test[1].of_skill(name))
                held_out, working = (compared, None) if test[2] else (None, compared)
                outcome = replace(outcome, held_out=held_out, working=working, p_value=test[3])
            outcomes.append((target.skill, new, outcome))
        watched = {request.skill for request in test[0].runs} if test else ()
        repairs = stage_together(outcomes, self.context.cost(), replace_own=self.options.replace, watched=watched)
        return SetResult(verdict, summary, False, repairs, self.context.cost(), notes)

    def _search(self, name: str) -> ModelSearch:
        """A single skill's search lends its checks of a candidate, and its record of them."""
        if name not in self._searches:
            target = self.router.targets[name]
            staging.require_stageable(target.skill, replace=self.options.replace)
            # The set keeps its own split, so this search gets no prompts.
            bare = replace(target, spec=replace(target.spec, prompts=()))
            self._searches[name] = ModelSearch(bare, self.context, self.options)
        return self._searches[name]

    def _entries(self, texts: Texts) -> dict[str, ListingEntry]:
        return {name: entry for name, skill in texts.items() if (entry := self.router.targets[name].host.entry(skill))}

    def _series(self, texts: Texts) -> str:
        """Names the runs that compare these two listings. Asking again gives the same runs, and no luckier draw."""
        lines = sorted(entry.line for each in (self.router.entries, self._entries(texts)) for entry in each.values())
        parts = (self.context.backend.identity, self.context.steps, self.context.tools, self.runs, self._nonce, lines)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16] + "/"

    def _step(self, what: str, requests: Sequence[Request], runs: int, likely: float) -> PlanStep:
        wanted = self.router.trial_requests(requests, range(runs))
        trials = (trial for each in wanted for trial, _ in self.router.runner.trials(each))
        return step(what, self.context.backend, trials, optional=True, likely=likely)

    def _announce(self, news: str) -> None:
        self.context.listen(Progress(news, milestone=True))
