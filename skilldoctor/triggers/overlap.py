"""The pairs of a library's skills that a model could confuse, and the requests that they contest."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.clauses import split_clauses
from skilldoctor.matching.estimator import CREDIBLE_RIVAL, estimate
from skilldoctor.matching.pairs import LibraryWords
from skilldoctor.matching.similarity import cosine, vector
from skilldoctor.matching.tokens import stems
from skilldoctor.triggers.drafting.offline_drafter import quoted_prompts
from skilldoctor.triggers.routing import Request, Routing
from skilldoctor.triggers.target import EvalTarget

PAIRS_A_SKILL = 3
# Below this, with no contested request, two skills only happen to share some words.
NOTABLE = 0.3
_MOST_REQUESTS = 12
_RIVALS_TRIED = 2
# A rival that has less than this share of the owner's words in a request cannot draw it.
_FAIR_SHARE = 0.5
_CONTEST_WEIGHT, _MOST_CONTESTS = 0.08, 4
_MENTION_WEIGHT = 0.3
_NAME = re.compile(r"[\w-]+")
_MOST_CHARACTERS = 30_000


@dataclass(frozen=True)
class Contest:
    """A request that belongs to one skill of a pair, and that the other draws too."""

    prompt: str
    owner: str
    rival: str
    to_owner: float
    to_rival: float
    """Estimated chances, or the shares of runs."""
    runs: int = 0
    """Zero for an estimate."""


@dataclass(frozen=True)
class Pair:
    """Two skills that overlap."""

    first: EvalTarget
    second: EvalTarget
    likeness: float
    """Of the two descriptions alone, so it is the same in any library, and the same as `check` reports."""
    shared: frozenset[str]
    """The stems that both descriptions claim."""
    contests: tuple[Contest, ...] = ()
    taken_in_usage: int = 0
    """How often the user's transcripts show one taking a request that was meant for the other."""
    mentioned: bool = False
    """One's text names the other."""
    is_close: bool = False
    """They share many words that the rest of the library does not."""
    routes: Mapping[str, Mapping[str, int]] | None = None
    """Once measured: for each owner, how many runs of its requests went to each skill, or under "" to none."""

    @property
    def names(self) -> tuple[str, str]:
        return self.first.skill.name, self.second.skill.name

    @property
    def is_notable(self) -> bool:
        if self.routes is not None:
            return bool(self.contests)
        return bool(self.contests or self.taken_in_usage) or self.is_close


def listed_once(targets: Sequence[EvalTarget]) -> list[EvalTarget]:
    """The skills that a model would be offered. Of a skill's copies for several hosts, the first stands for all."""
    return list({target.skill.name: target for target in reversed(targets) if target.entry}.values())[::-1]


def find_overlaps(targets: Sequence[EvalTarget], taken: Mapping[tuple[str, str], int] | None = None) -> list[Pair]:
    """Each skill's closest pairs, in the order of what is shown of them: lost requests, a mention, likeness.

    `taken` counts real thefts, by thief and victim.
    """
    targets = listed_once(targets)
    entries = [target.entry for target in targets if target.entry]
    words, number = LibraryWords(entries), {entry.name: index for index, entry in enumerate(entries)}
    contests: defaultdict[tuple[int, int], list[Contest]] = defaultdict(list)
    for index, target in enumerate(targets):
        for rival, contest in _contests(index, _requests(target), entries, words):
            contests[_key(index, rival)].append(contest)
    thefts: defaultdict[tuple[int, int], int] = defaultdict(int)
    for (thief, victim), count in (taken or {}).items():
        if thief != victim and thief in number and victim in number:
            thefts[_key(number[thief], number[victim])] += count
    mentions = _mentions(targets, number)
    keys = {_key(index, other) for index, near in enumerate(words.nearest) for other in near} | mentions
    if len(targets) <= PAIRS_A_SKILL + 1:
        keys |= set(combinations(range(len(targets)), 2))
    likeness = {key: words.likeness(*key) for key in sorted(keys | contests.keys() | thefts.keys())}
    rank, partners = {}, defaultdict(list)
    for key, alike in likeness.items():
        evidence = len(contests.get(key, ())) + 2 * thefts.get(key, 0)
        rank[key] = alike.rank + _CONTEST_WEIGHT * min(evidence, _MOST_CONTESTS) + _MENTION_WEIGHT * (key in mentions)
        for index in key:
            partners[index].append(key)
    kept = {key for each in partners.values() for key in heapq.nlargest(PAIRS_A_SKILL, each, key=rank.__getitem__)}
    pitches = [vector(stems(split_clauses(entry.description).purpose)) for entry in entries]
    pairs = [
        Pair(
            targets[key[0]],
            targets[key[1]],
            cosine(pitches[key[0]], pitches[key[1]]),
            words.shared_stems(*key),
            tuple(sorted(contests.get(key, ()), key=lambda each: each.to_owner - each.to_rival)),
            thefts.get(key, 0),
            key in mentions,
            likeness[key].words >= NOTABLE,
        )
        for key in sorted(kept | contests.keys() | thefts.keys())
    ]
    return sorted(
        pairs, key=lambda p: (-len(p.contests) - p.taken_in_usage, not p.is_notable, not p.mentioned, -p.likeness)
    )


def measured(pair: Pair, routing: Routing, requests: Sequence[Request]) -> Pair:
    """The pair with what a model did with these requests of its two skills, in place of the estimate."""
    routes: dict[str, dict[str, int]] = {name: defaultdict(int) for name in pair.names}
    contests = []
    for request in requests:
        runs, takers = routing.runs[request], routing.takers(request)
        [rival] = [name for name in pair.names if name != request.skill]
        for run in runs:
            routes[request.skill][run.loaded[0] if run.loaded else ""] += 1
        if takers[rival]:
            shares = takers[request.skill] / len(runs), takers[rival] / len(runs)
            contests.append(Contest(request.prompt.text, request.skill, rival, *shares, len(runs)))
    return replace(pair, contests=tuple(sorted(contests, key=lambda each: -each.to_rival)), routes=routes)


def _key(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


def _mentions(targets: Sequence[EvalTarget], number: Mapping[str, int]) -> set[tuple[int, int]]:
    """The pairs in which one skill's text names the other. A name that most of them use is just a word."""
    users = defaultdict(list)
    for index, target in enumerate(targets):
        for name in number.keys() & set(_NAME.findall(target.skill.main.text[:_MOST_CHARACTERS])):
            if number[name] != index:
                users[name].append(index)
    few = max(PAIRS_A_SKILL, len(targets) // 4)
    return {_key(index, number[name]) for name, each in users.items() if len(each) <= few for index in each}


def _requests(target: EvalTarget) -> list[str]:
    """What should fire a skill, by its spec, or else by its own trigger statements and examples."""
    own = [prompt.text for prompt in target.spec.prompts if prompt.should_trigger]
    return (own or [text for text in quoted_prompts(target.skill) if " " in text or not text.isascii()])[
        :_MOST_REQUESTS
    ]


def _contests(
    owner: int, requests: Sequence[str], entries: Sequence[ListingEntry], words: LibraryWords
) -> Iterator[tuple[int, Contest]]:
    for request in requests:
        close = words.closest_to(request, _RIVALS_TRIED + 1)
        for rival in (each for each in close if each != owner and close[each] >= _FAIR_SHARE * close.get(owner, 0)):
            [theirs] = estimate([request], entries[rival], [entries[owner]])
            if theirs.probability >= CREDIBLE_RIVAL:
                [own] = estimate([request], entries[owner], [entries[rival]])
                if theirs.probability > own.probability - 0.05:
                    names = entries[owner].name, entries[rival].name
                    yield rival, Contest(request, *names, own.probability, theirs.probability)
