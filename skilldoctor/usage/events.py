"""Turns become events: for one prompt and one skill, what happened."""

import hashlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum

import msgspec

from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.misses import MadeUpFor, request_behind
from skilldoctor.usage.transcript import Listing, Load, Transcript, Turn
from skilldoctor.usage.wording import names_skill

# An interruption after more tool calls than these is about the work, and no longer about the choice of skill.
_STEPS_TO_OBJECT = 2
_CALLS_OF_A_HABIT = 3
_MADE_UP_FOR = msgspec.json.Decoder(MadeUpFor | None)


class Outcome(StrEnum):
    """What happened between a prompt and a skill."""

    FIRED = "fired"
    BY_HAND = "by_hand"
    MISSED = "missed"
    UNWANTED = "unwanted"
    SUSPECT = "suspect"
    """Nothing loaded and the user did not mind, but the estimate is sure. It is never counted."""


class UsageEvent(msgspec.Struct, gc=False):
    """One prompt and one skill."""

    client: str
    turn: Turn
    skill: str
    outcome: Outcome
    listing: Listing | None
    """What the model saw, if the client recorded it."""
    opens_session: bool = False
    in_subagent: bool = False
    made_up_by: str = ""
    """For a miss, what the user then typed."""
    by_words: bool = True

    @property
    def id(self) -> str:
        """A short name that is the same on every run."""
        return hashlib.sha256(f"{self.turn.id}\0{self.skill}".encode()).hexdigest()[:8]

    @property
    def shown(self) -> str | None:
        """The description that the model saw. None if the skill was not listed, or the listing is not known."""
        return self.listing.get(self.skill) if self.listing else None


def events_of(index: TranscriptIndex, is_manual: Callable[[str, str], bool | None]) -> list[UsageEvent]:
    """Every event once, oldest first.

    `is_manual` says, for a client and a name, whether the skill's files keep it from the model. None is not known.
    """
    transcripts = index.transcripts
    sessions = {(each.client, each.session): each for each in reversed(transcripts) if each.turns}
    folders = {load.skill for each in transcripts for turn in each.turns for load in turn.loads if load.folder}
    unique: dict[tuple[str, str], UsageEvent] = {}
    # A fork's copy of a turn may have stopped short of its end, so the original goes last and wins.
    for transcript in sorted(transcripts, key=lambda each: bool(each.turns) and each.turns[0].session == each.session):
        for event in _of_transcript(transcript, index, _inherited(transcript, sessions), folders):
            unique[event.turn.id, event.skill] = event
    parents = {(each.client, each.session): each.parent for each in transcripts if not each.turns}
    for transcript in (each for each in transcripts if each.delegated):
        for event in _of_subagent(transcript, sessions, parents, index.listings):
            unique.setdefault((event.turn.id, event.skill), event)
    return sorted(_without_habits(list(unique.values()), is_manual), key=lambda event: event.turn.time)


def _inherited(transcript: Transcript, sessions: Mapping[tuple[str, str], Transcript]) -> str:
    """The listing that a fork takes over, and does not write again."""
    for _ in range(20):
        if (parent := sessions.get((transcript.client, transcript.parent))) is None:
            break
        if parent.listing:
            return parent.listing
        transcript = parent
    return ""


def _of_transcript(
    transcript: Transcript, index: TranscriptIndex, inherited: str, skills: set[str]
) -> Iterator[UsageEvent]:
    turns = transcript.turns

    def event(position: int, skill: str, outcome: Outcome) -> UsageEvent:
        listing = index.listings.get(turns[position].listing or inherited)
        return UsageEvent(transcript.client, turns[position], skill, outcome, listing, position == 0)

    for position, turn in enumerate(turns):
        # A repeated /name comes without the skill's folder.
        repeat = [Load(turn.command, by_command=True)] if turn.command in skills and turn.answered else []
        for load in {each.skill: each for each in reversed([*repeat, *turn.loads])}.values():
            found = event(position, load.skill, _outcome(turn, load))
            yield found
            if found.outcome is Outcome.BY_HAND and (request := _request_behind(found, turns, position, index)):
                miss = event(position - request.turns_back, load.skill, Outcome.MISSED)
                miss.made_up_by, miss.by_words = turn.prompt, request.by_words
                yield miss


def _request_behind(call: UsageEvent, turns: Sequence[Turn], position: int, index: TranscriptIndex) -> MadeUpFor | None:
    key = f"call {call.turn.id} {call.skill}"
    if (known := index.memo.get(key)) is None:
        found = request_behind(turns, position, call.skill, call.shown or "")
        known = index.remember(key, msgspec.json.encode(found).decode())
    request = _MADE_UP_FOR.decode(known)
    return request if request and request.turns_back <= position else None


def _outcome(turn: Turn, load: Load) -> Outcome:
    if load.by_command or load.skill == turn.command or names_skill(turn.prompt, load.skill):
        return Outcome.BY_HAND
    stopped = turn.interrupted and turn.steps - load.step <= _STEPS_TO_OBJECT
    return Outcome.UNWANTED if load.refused or stopped else Outcome.FIRED


def _of_subagent(
    transcript: Transcript,
    sessions: Mapping[tuple[str, str], Transcript],
    parents: Mapping[tuple[str, str], str],
    listings: Mapping[str, Listing],
) -> Iterator[UsageEvent]:
    """A subagent's loads belong to the prompt that was being worked on when it got its task."""
    key = transcript.client, transcript.session
    for _ in range(20):
        key = key if key in sessions else (transcript.client, parents.get(key, ""))
    turns = sessions[key].turns if key in sessions else []
    for started, load in transcript.delegated:
        if position := bisect_right(turns, started, key=lambda turn: turn.time):
            turn = turns[position - 1]
            outcome = Outcome.BY_HAND if names_skill(turn.prompt, load.skill) else Outcome.FIRED
            yield UsageEvent(transcript.client, turn, load.skill, outcome, listings.get(turn.listing), in_subagent=True)


def _without_habits(events: Sequence[UsageEvent], is_manual: Callable[[str, str], bool | None]) -> Iterator[UsageEvent]:
    """Drop the misses of skills that the user calls by hand on purpose."""
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for event in events:
        count = counts[event.client, event.skill]
        count[event.outcome] += 1
        count["by_words"] += event.outcome is Outcome.MISSED and event.by_words
        count["offered"] += event.listing is None or event.skill in event.listing
    for event in events:
        if event.outcome is Outcome.MISSED:
            count = counts[event.client, event.skill]
            manual = is_manual(event.client, event.skill)
            if manual or (manual is None and not count["offered"]):
                continue
            seldom = 2 * count[Outcome.MISSED] < count[Outcome.BY_HAND]
            never_fires = not count[Outcome.FIRED]
            by_habit = seldom and never_fires if event.by_words else seldom or (never_fires and not count["by_words"])
            if by_habit and count[Outcome.BY_HAND] >= _CALLS_OF_A_HABIT:
                continue
        yield event
