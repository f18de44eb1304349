"""Requests that loaded nothing, though the estimate is sure that a skill is for them. Nobody complained of these."""

import heapq
from collections.abc import Collection, Iterator

from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.transcript import Listing
from skilldoctor.usage.wording import needs_conversation

LAST_REQUESTS = 300
_CLOSEST_SKILLS = 3
# A long prompt shares words with some description by chance.
_LONGEST_REQUEST = 200


def suspects_of(index: TranscriptIndex, known: Collection[str]) -> list[UsageEvent]:
    """The suspects among the last requests, by the descriptions of their day. `known` has the turns with events."""
    found = []
    requests = {event.turn.id: (event, loaded) for event, loaded in _requests(index) if event.turn.id not in known}
    for event, loaded in heapq.nlargest(LAST_REQUESTS, requests.values(), key=lambda each: each[0].turn.time):
        key = f"suspect {event.turn.id} {event.turn.listing}"
        if (skill := index.memo.get(key)) is None:
            skill = index.remember(key, _sure_skill(event.turn.prompt, event.listing or {}))
        # A skill that is already in the conversation needs no second load.
        if skill and skill not in loaded:
            event.skill = skill
            found.append(event)
    return found[::-1]


def _requests(index: TranscriptIndex) -> Iterator[tuple[UsageEvent, frozenset[str]]]:
    """Each request that loaded nothing, with the skills that its session had loaded before."""
    for transcript in index.transcripts:
        loaded = frozenset[str]()
        for position, turn in enumerate(transcript.turns):
            if turn.loads:
                loaded |= {load.skill for load in turn.loads}
            elif turn.listing and turn.answered and not (turn.failed or turn.command):
                listing = index.listings.get(turn.listing)
                yield UsageEvent(transcript.client, turn, "", Outcome.SUSPECT, listing, position == 0), loaded


def _sure_skill(prompt: str, listing: Listing) -> str:
    if len(prompt) > _LONGEST_REQUEST or "SKILL.md" in prompt or needs_conversation(prompt):
        return ""
    # These load the fitted model, which a run with no new request is spared.
    from skilldoctor.hosts.listing import ListingEntry
    from skilldoctor.matching.estimator import Prediction, estimate
    from skilldoctor.matching.similarity import similarity

    entries = [ListingEntry(name, description) for name, description in listing.items() if description]
    closeness = {entry: similarity(prompt, entry.line) for entry in entries}
    for entry in heapq.nlargest(_CLOSEST_SKILLS, entries, key=closeness.__getitem__):
        if closeness[entry] and estimate([prompt], entry, entries)[0].answer is Prediction.FIRES:
            return entry.name
    return ""
