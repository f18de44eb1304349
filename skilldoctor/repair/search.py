"""What the measured loop and the estimated one share: trying texts, and keeping the record of the rounds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from skilldoctor.errors import UserError
from skilldoctor.evals.measurement import Measurement
from skilldoctor.evals.meter import Meter, Request
from skilldoctor.evals.specs import Prompt
from skilldoctor.evals.subject import Subject
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.progress import Progress
from skilldoctor.repair import gates
from skilldoctor.repair.editing import with_description
from skilldoctor.repair.evidence import Candidate, Evidence, Observation
from skilldoctor.repair.outcome import Comparison, Outcome, Round, Verdict
from skilldoctor.repair.split import split_for
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import shorten

Found = tuple[Outcome, Skill | None]
"""The verdict, and the skill to stage."""

TOO_FEW = "There are too few prompts to hold any out, so it was tried only on those that it was written for."


class Search(ABC):
    def __init__(self, subject: Subject, meter: Meter, max_rounds: int) -> None:
        self.subject = subject
        self.skill = subject.skill
        self.meter = meter
        self.max_rounds = max_rounds
        self.rivals = subject.rivals(meter.model)
        self.split = split_for(subject.skill, subject.spec.prompts)
        self.rounds: list[Round] = []

    @abstractmethod
    async def run(self) -> Found:
        """Look for a better description."""

    @abstractmethod
    async def assess(self, candidate: Skill) -> Outcome:
        """Judge a text that came from elsewhere, such as a proposal that the author has edited."""

    @cached_property
    def theirs(self) -> dict[Prompt, str]:
        """Only the neighbours in the listing can keep their prompts, so only they can be robbed."""
        listed = {entry.name for entry in self.rivals.entries}
        return self.subject.prompts_of_neighbours(listed)

    def request(self, skill: Skill, prompts: Sequence[Prompt], repeats: range) -> Request:
        return Request(claude_code.entry(skill) or Entry(skill.name, ""), self.rivals, prompts, repeats)

    def evidence(self, skill: Skill, working: Measurement) -> Evidence:
        seen = tuple(
            Observation(tally.prompt.text, tally.prompt.should_trigger, tally.probability, tally.wrong, tally.taken_by)
            for tally in working.tallies
            if tally.probability is not None
        )
        dropped = tuple((done.description, done.reason) for done in self.rounds if not done.kept)
        return Evidence(skill, self.rivals.everyone, seen, dropped)

    def written(self, candidate: Candidate, best: Skill) -> Skill | None:
        """The candidate as it would be staged, or None when it fails before any measuring."""
        skill = None
        if not candidate.description:
            fault: str | None = "it is empty"
        elif candidate.description in (self.skill.description, *(done.description for done in self.rounds)):
            fault = "it is a text that was already tried"
        else:
            try:
                skill = with_description(self.skill, candidate.description)
                fault = gates.flaw(skill, best)
            except UserError as error:
                fault = error.cause
        if fault:
            self.record(candidate, fault)
        return None if fault else skill

    def record(self, candidate: Candidate, fault: str | None) -> None:
        self.rounds.append(Round(candidate.description, fault is None, fault or candidate.reason))
        said = f"dropped, because {fault}" if fault else "kept"
        self.tell(f'Candidate {len(self.rounds)}, "{shorten(candidate.description, 50)}": {said}')

    def tell(self, news: str) -> None:
        self.meter.listen(Progress(news, milestone=True))

    def outcome(self, verdict: Verdict, summary: str, held_out: Comparison | None = None) -> Outcome:
        estimated = self.meter.backend is None
        return Outcome(
            verdict,
            summary,
            estimated,
            rounds=tuple(self.rounds),
            held_out=held_out,
            rivals=tuple(rival.name for rival in self.rivals.everyone),
            steps=None if estimated else self.meter.steps,
        )

    def ending(self, outcome: Outcome, best: Skill, working: Comparison) -> Found:
        return replace(outcome, working=working), None if outcome.verdict == Verdict.NO_GAIN else best


def theft(prompt: Prompt, owner: str) -> str:
    return f'it would take "{shorten(prompt.text, 60)}" from {owner}'
