"""The record of a set-up, or of some skills in it: counts, the inbox, and what the listing costs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from skilldoctor.skill.snapshot import Skill
from skilldoctor.usage import decisions
from skilldoctor.usage.causes import MissCause, cause_of, is_cut
from skilldoctor.usage.decisions import Decision
from skilldoctor.usage.events import Outcome, UsageEvent, events_of
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.on_disk import SkillFinder, is_named
from skilldoctor.usage.periods import Period, periods_of
from skilldoctor.usage.suspects import suspects_of
from skilldoctor.usage.transcript import Turn
from skilldoctor.util.text import estimate_tokens

TREND_STEPS, TREND_STEP = 10, timedelta(days=3)
_INBOX_ORDER = (Outcome.MISSED, Outcome.UNWANTED, Outcome.SUSPECT, Outcome.FIRED, Outcome.BY_HAND)


@dataclass
class SkillUsage:
    """One skill on one client."""

    name: str
    client: str
    events: list[UsageEvent] = field(default_factory=list)
    """Oldest first, without the guesses that the author has turned down."""
    sessions: int = 0
    """Those whose listing had it."""
    lost_description: int = 0
    """Those in which the budget dropped or cut its description."""
    tokens: int | None = None
    """What its line adds to every request. None if the latest listing of no project has it."""

    def count(self, outcome: Outcome) -> int:
        return sum(event.outcome is outcome for event in self.events)

    @cached_property
    def use_times(self) -> list[str]:
        return [event.turn.time for event in self.events if event.outcome in (Outcome.FIRED, Outcome.BY_HAND)]

    @property
    def last_used(self) -> str | None:
        return max(self.use_times, default=None)

    @property
    def never_used(self) -> bool:
        return self.tokens is not None and not self.events

    def trend(self, now: datetime) -> list[int]:
        """The uses in each three days of the last thirty."""
        edges = [timestamp(now - TREND_STEP * back) for back in range(TREND_STEPS, 0, -1)] + ["~"]
        return [sum(edges[at] <= time < edges[at + 1] for time in self.use_times) for at in range(TREND_STEPS)]


@dataclass
class UsageReport:
    """What some transcripts show."""

    skills: list[SkillUsage]
    events: list[UsageEvent]
    suspects: list[UsageEvent]
    dismissed: list[UsageEvent]
    """The guesses that the author has turned down. They count nowhere."""
    decided: Mapping[str, Decision]
    sessions: int
    requests: int
    first: str | None
    """The time of the earliest request."""
    notes: list[str]
    finder: SkillFinder

    def about(self, skills: Sequence[Skill]) -> "UsageReport":
        """The part that is about these skills. They stand in for the installed copies of the same names."""
        names = {each.name for each in self.skills} | {each.skill for each in (*self.suspects, *self.dismissed)}
        wanted = {name for name in names if any(is_named(skill, name) for skill in skills)}
        events, suspects, dismissed = (
            [event for event in each if event.skill in wanted] for each in (self.events, self.suspects, self.dismissed)
        )
        rows, finder = [each for each in self.skills if each.name in wanted], self.finder.preferring(skills)
        counts = self.sessions, self.requests, self.first
        return UsageReport(rows, events, suspects, dismissed, self.decided, *counts, self.notes, finder)

    @cached_property
    def inbox(self) -> list[UsageEvent]:
        """The events that could become prompts and await a decision. Misses come first, and the newest of them."""
        waiting = (
            event
            for event in (*self.events, *self.suspects)
            if event.outcome is not Outcome.BY_HAND
            and not (event.in_subagent or event.turn.command or (self.decided and event.id in self.decided))
        )
        newest = sorted(waiting, key=lambda event: event.turn.time, reverse=True)
        return sorted(newest, key=lambda event: _INBOX_ORDER.index(event.outcome))

    @property
    def unreviewed_misses(self) -> list[UsageEvent]:
        return [event for event in self.inbox if event.outcome is Outcome.MISSED]

    @property
    def thefts(self) -> Counter[tuple[str, str]]:
        """By thief and victim, the misses at which the model took another skill. Plugins' names are left off."""
        misses = (event for event in self.events if event.outcome is Outcome.MISSED)
        names = ((load.skill, event.skill) for event in misses for load in event.turn.loads)
        return Counter((thief.rpartition(":")[2], victim.rpartition(":")[2]) for thief, victim in names)

    def cause(self, event: UsageEvent) -> MissCause:
        return cause_of(event, self.finder.description(event.client, event.skill))

    def periods(self, skill: SkillUsage) -> list[Period]:
        return periods_of(skill.events, self.finder.description(skill.client, skill.name)) if skill.events else []


def timestamp(moment: datetime) -> str:
    """A time as transcripts write it, less the end, so that it compares with theirs as text."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")


def report_of(
    index: TranscriptIndex, given: Sequence[Skill] = (), since: datetime | None = None, client: str | None = None
) -> UsageReport:
    """The report of an index as it stands. `given` are skills that stand in for the installed ones of their names."""
    finder, decided, start = SkillFinder(index, given), decisions.all_decisions(), timestamp(since) if since else ""
    found = events_of(index, finder.is_manual)
    found += suspects_of(index, {event.turn.id for event in found})
    events, suspects, dismissed = [], [], []
    for event in (each for each in found if each.turn.time >= start and client in (None, each.client)):
        if decided and _is_turned_down(event, decided.get(event.id)):
            dismissed.append(event)
        elif event.outcome is not Outcome.SUSPECT:
            events.append(event)
        elif not finder.is_built_in(event.client, event.skill):
            suspects.append(event)
    turns = {
        turn.id: (each.client, turn)
        for each in index.transcripts
        if client in (None, each.client)
        for turn in each.turns
        if turn.time >= start and (turn.answered or turn.loads)
    }
    skills = _listed(list(turns.values()), index, finder)
    for event in events:
        if (usage := skills.get((event.skill, event.client))) is None:
            usage = skills[event.skill, event.client] = SkillUsage(event.skill, event.client)
        usage.events.append(event)
    sessions = len({turn.session for _, turn in turns.values()})
    first = min((turn.time for _, turn in turns.values()), default=None)
    rows = [skills[key] for key in sorted(skills)]
    return UsageReport(rows, events, suspects, dismissed, decided, sessions, len(turns), first, index.notes(), finder)


def _is_turned_down(event: UsageEvent, decision: Decision | None) -> bool:
    """Whether the author has said that a guess was wrong. That a skill fired is no guess."""
    if event.outcome is Outcome.UNWANTED:
        return decision in (Decision.DISMISSED, Decision.SHOULD_FIRE)
    is_guess = event.outcome in (Outcome.MISSED, Outcome.SUSPECT)
    return is_guess and decision in (Decision.DISMISSED, Decision.SHOULD_NOT_FIRE)


def _listed(
    turns: Sequence[tuple[str, Turn]], index: TranscriptIndex, finder: SkillFinder
) -> dict[tuple[str, str], SkillUsage]:
    """A row for each of the user's own skills that a listing had, with what the listings say of it."""
    sessions: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    latest: dict[tuple[str, str], Turn] = {}
    for client, turn in turns:
        if turn.listing in index.listings:
            sessions[client, turn.listing].add(turn.session)
            if turn.time >= latest.get((client, turn.cwd), turn).time:
                latest[client, turn.cwd] = turn
    seen: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    lost: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for (client, key), ids in sessions.items():
        listing = index.listings[key]
        describes = any(listing.values())
        for name, shown in listing.items():
            seen[name, client] |= ids
            # Only a description that stops in mid-sentence is worth a look at the skill's files.
            may_be_cut = shown and shown[-1] not in ".!?。…)\"'"
            if (describes and not shown) or (may_be_cut and is_cut(shown, finder.description(client, name))):
                lost[name, client] |= ids
    rows = {
        (name, client): SkillUsage(name, client, sessions=len(ids), lost_description=len(lost[name, client]))
        for (name, client), ids in seen.items()
        if not (finder.is_built_in(client, name) or finder.is_command(client, name))
    }
    for (client, _), turn in sorted(latest.items(), key=lambda item: item[1].time):
        for name, shown in index.listings[turn.listing].items():
            if row := rows.get((name, client)):
                row.tokens = estimate_tokens(f"- {name}: {shown}\n")
    return rows
