"""What the searches with a model and without one share: trying texts, and recording the candidates."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from skilldoctor.backends.context import RunContext
from skilldoctor.checks.editing import with_description
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.proposals.outcome import Comparison, FireCounts, RepairOutcome, RepairRound, RepairVerdict
from skilldoctor.repair import candidates, criteria, split
from skilldoctor.repair.candidates import save_outcome
from skilldoctor.repair.decisions import pending_description
from skilldoctor.repair.proposer_input import Candidate, Observation, ProposerInput, RepairOptions
from skilldoctor.repair.result import SearchResult
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.drafting.common import prompt_key
from skilldoctor.triggers.results import TriggerResults, estimate
from skilldoctor.triggers.runner import TrialRequest
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress
from skilldoctor.util.text import shorten

TOO_FEW = "There are too few prompts to hold any out, so it was tried only on those that it was written for."
_EARLIER_SHOWN = 8


class CandidateSearch(ABC):
    """One run's search for a better description."""

    def __init__(self, target: EvalTarget, context: RunContext, options: RepairOptions) -> None:
        self.target = target
        self.skill = target.skill
        self.context = context
        self.max_rounds = options.max_rounds
        self.steering = options.steering
        self.rivals = target.rivals(context.model)
        self.earlier = candidates.everything(self.skill)
        self.pending = pending_description(self.skill)
        self.revising = self.steering.revise or self.pending or self.skill.description
        self.steered = self.steering.asks_to_change(self.revising)
        self.split = self._split()
        self.rounds: list[RepairRound] = []
        self.received: list[str] = []
        self.counts_before: FireCounts | None = None

    @abstractmethod
    async def run(self) -> SearchResult:
        """Look for a better description."""

    @abstractmethod
    async def assess(self, candidate: Skill) -> RepairOutcome:
        """Judge a text that came from elsewhere, such as a proposal that the author has edited."""

    @cached_property
    def neighbour_prompts(self) -> dict[Prompt, str]:
        """The prompts of the neighbours in the listing, each with its owner's name."""
        listed = {entry.name for entry in self.rivals.entries}
        return self.target.prompts_of_neighbours(listed)

    def request(self, skill: Skill, prompts: Sequence[Prompt], repeats: range) -> TrialRequest:
        return TrialRequest(
            self.target.host.entry(skill) or ListingEntry(skill.name, ""), self.rivals, prompts, repeats
        )

    def with_description(self, description: str) -> Skill:
        return self.skill if description == self.skill.description else with_description(self.skill, description)

    def estimate(self, skill: Skill, prompts: Sequence[Prompt]) -> TriggerResults:
        return estimate(prompts, self.request(skill, prompts, range(0)).entry, self.rivals.all_entries)

    def proposer_input(self, skill: Skill, working: TriggerResults) -> ProposerInput:
        results = tuple(
            Observation(
                t.prompt.text, t.prompt.should_trigger, t.probability, t.wrong, t.taken_by, t.prompt.pinned, t.instead
            )
            for t in working.per_prompt
            if t.probability is not None
        )
        relevant = [each for each in self.earlier if each.replaces == self.skill.description]
        # What the estimate made of a text would only mislead a writer.
        measured = [each for each in relevant if not (each.counts and each.counts.estimated)]
        failed = {each.description: each.fault for each in measured[-_EARLIER_SHOWN:] if each.fault}
        failed |= {done.description: done.reason for done in self.rounds if not done.kept}
        for each in [each for each in self.earlier if each.rejection is not None][-_EARLIER_SHOWN:]:
            failed[each.description] = f"the author rejected it: {each.rejection}".removesuffix(": ")
        guides = dict.fromkeys(each.guide for each in relevant if each.guide not in ("", self.steering.guide))
        told = tuple(failed.items()), self.steering, tuple(guides), self.skill.description
        return ProposerInput(skill, self.rivals.all_entries, results, *told, estimated=working.estimated)

    def admit(self, candidate: Candidate, best: Skill) -> Skill | None:
        """The candidate as it would be staged, or None when it fails before any measuring."""
        skill, text = None, candidate.description
        if not text:
            fault: str | None = "it is empty"
        elif prompt_key(text) in (prompt_key(each.description) for each in self.earlier if each.rejection is not None):
            fault = "you have rejected this text"
        elif text in (self.skill.description, *(done.description for done in self.rounds)):
            fault = "it is a text that was already tried"
        else:
            try:
                skill = self.with_description(text)
                fault = self.steering.breach(text) or criteria.lint_failure(skill, best)
            except UserError as error:
                fault = error.cause
        if fault:
            self.record(candidate, fault)
        return None if fault else skill

    def receive(self, candidate: Candidate) -> None:
        """Save a candidate before anything else is done with it, so that a run that stops has not lost it."""
        self.received.append(candidate.description)
        split.remember(self.skill, self.split)
        if candidate.description not in ("", self.skill.description):
            candidates.update(
                self.skill,
                candidate.description,
                lambda saved: replace(
                    saved,
                    reason=candidate.reason or saved.reason,
                    guide=saved.guide if saved.counts else self.steering.guide or saved.guide,
                    unfinished=True,
                ),
            )

    def record(self, candidate: Candidate, fault: str | None, results: TriggerResults | None = None) -> None:
        """End a round. `results` is how the candidate did on the working prompts."""
        text, counts = candidate.description, FireCounts.of(results) if results and results.per_prompt else None
        if text not in ("", self.skill.description, *(done.description for done in self.rounds)):
            split.remember(self.skill, self.split)
            candidates.update(
                self.skill,
                text,
                lambda saved: replace(
                    saved,
                    reason=saved.reason or candidate.reason,
                    fault=fault if saved.rejection is None else saved.fault,
                    counts=counts or saved.counts,
                    counts_before=self.counts_before if counts else saved.counts_before,
                ),
            )
        self.rounds.append(RepairRound(text, fault is None, fault or candidate.reason, counts))
        self.announce(f'Candidate "{shorten(text, 50)}": {f"dropped, because {fault}" if fault else "kept"}')

    def announce(self, news: str) -> None:
        self.context.listen(Progress(news, milestone=True))

    def outcome(self, verdict: RepairVerdict, summary: str, held_out: Comparison | None = None) -> RepairOutcome:
        estimated = not self.context.has_model
        return RepairOutcome(
            verdict,
            summary,
            estimated,
            rounds=tuple(self.rounds),
            held_out=held_out,
            rivals=tuple(rival.name for rival in self.rivals.all_entries),
            steps=None if estimated else self.context.steps,
            tools=self.context.tools,
        )

    def conclude(self, outcome: RepairOutcome, best: Skill, working: Comparison) -> SearchResult:
        """The search's result. A text that showed no gain keeps its verdict, and is not staged."""
        outcome = replace(outcome, working=working)
        if outcome.verdict != RepairVerdict.NO_GAIN:
            return outcome, best
        save_outcome(self.skill, best.description, outcome)
        return outcome, None

    def _split(self) -> split.Split:
        """Split the prompts. A held-out prompt that the author quotes to the proposer is held out no longer."""
        parts = split.split_for(self.skill, self.target.spec.prompts)
        told = prompt_key(
            " ".join([self.steering.guide, *self.steering.keep, *(e.rejection or "" for e in self.earlier)])
        )
        quoted = tuple(
            prompt for prompt in parts.held_out if prompt_key(prompt.text) and prompt_key(prompt.text) in told
        )
        held_out = tuple(prompt for prompt in parts.held_out if prompt not in quoted)
        if len({prompt.should_trigger for prompt in held_out}) < 2:
            return split.Split(self.target.spec.prompts)
        return replace(parts, working=parts.working + quoted, held_out=held_out)


def stolen_prompt(prompt: Prompt, owner: str) -> str:
    return f'it would take "{shorten(prompt.text, 60)}" from {owner}'
