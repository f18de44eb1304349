"""The skills of a joint repair and their requests, parted into those that a proposer may see and those held out."""

from collections.abc import Collection, Iterator, Sequence

from skilldoctor.repair import split
from skilldoctor.specs.model import Prompt, PromptOrigin, origin_notes
from skilldoctor.triggers.drafting.common import prompt_key
from skilldoctor.triggers.overlap import Pair
from skilldoctor.triggers.routing import Request
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.text import plural

# With fewer requests than these, a skill has too few to hold any out.
ENOUGH_REQUESTS = 5
_PAIRS_DRAFTED = 5


def pairs_to_draft(pairs: Sequence[Pair]) -> list[Pair]:
    """The closest pairs in which a skill lacks requests of its own."""

    def lacks(target: EvalTarget) -> bool:
        return sum(prompt.should_trigger for prompt in target.spec.prompts) < ENOUGH_REQUESTS

    return [pair for pair in pairs[:_PAIRS_DRAFTED] if lacks(pair.first) or lacks(pair.second)]


class SetMembers:
    """Some skills, of which each one's positives are the others' near misses."""

    def __init__(self, targets: Sequence[EvalTarget], pairs: Sequence[Pair], drafted: Sequence[Request] = ()) -> None:
        self.targets, self._pairs = targets, pairs
        given = [Request(target.skill.name, prompt) for target in targets for prompt in target.spec.prompts]
        claims: dict[str, dict[str, Request]] = {}
        for request in (each for each in (*given, *drafted) if each.prompt.should_trigger):
            claims.setdefault(prompt_key(request.prompt.text), {}).setdefault(request.skill, request)
        positives = [next(iter(owners.values())) for owners in claims.values() if len(owners) == 1]
        negatives = [each for each in given if prompt_key(each.prompt.text) not in claims]
        self.requests = [*positives, *negatives]
        self._splits = {target.skill.name: self._split(target, positives) for target in targets}
        self.held_out = {Request(name, prompt) for name, parts in self._splits.items() for prompt in parts.held_out}
        self.has_draft = any(request.prompt.origin.is_draft for request in self.requests)
        shared = len(claims) - len(positives)
        self.notes = [f"Left out {plural(shared, 'request')} that two specs both claim."] * bool(shared)
        self.notes += origin_notes([request.prompt for request in self.requests])

    def working(self, names: Collection[str], rewritten: Collection[str] = ()) -> list[Request]:
        """These skills' requests that a proposer may see. Near misses matter only for a skill that is rewritten."""
        return [each for each in self._of(names, rewritten) if each not in self.held_out]

    def testing(self, names: Collection[str], rewritten: Collection[str]) -> list[Request]:
        """The held-out and the pinned requests, or all of them when none could be held out."""
        requests = list(self._of(names, rewritten))
        if not any(each in self.held_out for each in requests):
            return requests
        return [each for each in requests if each in self.held_out or each.prompt.pinned]

    def near_misses(self, name: str) -> list[Request]:
        return [each for each in self.requests if each.skill == name and not each.prompt.should_trigger]

    def near(self, names: Collection[str]) -> list[str]:
        """These skills and those that they overlap with, which a new text could hurt. A small set is taken whole."""
        everyone = [target.skill.name for target in self.targets]
        close = {name for pair in self._pairs if set(pair.names) & set(names) for name in pair.names}
        return [name for name in everyone if len(everyone) <= 6 or name in names or name in close]

    def remember(self) -> None:
        """Keep the splits, so that no request that has shaped a description later counts as a test of it."""
        for target in self.targets:
            split.remember(target.skill, self._splits[target.skill.name])

    def count_test(self, held_out: Sequence[Request], series: str) -> int:
        """Which test of these requests this is, from 1."""
        counts = [1]
        for target in self.targets:
            if prompts := [each.prompt for each in held_out if each.skill == target.skill.name]:
                counts.append(split.count_test(target.skill, prompts, series))
        return max(counts)

    def _of(self, names: Collection[str], rewritten: Collection[str]) -> Iterator[Request]:
        return (each for each in self.requests if each.skill in (names if each.prompt.should_trigger else rewritten))

    def _split(self, target: EvalTarget, positives: Sequence[Request]) -> split.Split:
        """Its own prompts are split as for a repair by itself. The others' requests fill out its near misses."""
        own = [each.prompt for each in self.requests if each.skill == target.skill.name]
        # An author's few prompts are their complaints, and are never held out. Enough of them are a spec, and can be.
        written = sum(prompt.should_trigger and not prompt.origin.is_draft for prompt in own)
        origin = PromptOrigin.AUTHOR if written >= ENOUGH_REQUESTS else PromptOrigin.MODEL
        borrowed = [
            Prompt(each.prompt.text, False, origin=origin) for each in positives if each.skill != target.skill.name
        ]
        lacking = max(0, split.FEWEST_PROMPTS - sum(not prompt.should_trigger for prompt in own))
        parts = split.split_for(target.skill, [*own, *borrowed[:lacking]])
        return split.Split(*(tuple(p for p in part if p in own) for part in (parts.working, parts.held_out)))
