"""Did the fix hold? A skill's record, split by the description that was in force."""

from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.usage.causes import is_cut, is_same
from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.util.statistics import HitCount, fisher_p_value

# Misses are guesses, and one person's requests are alike, so a bare p-value is not enough.
FEWEST_REQUESTS = 8
_SIGNIFICANT = 0.025


@dataclass
class Period:
    """The requests that a skill met under one description."""

    description: str
    since: str | None = None
    """The time of its first event. None for today's description when it has none yet."""
    fired: int = 0
    missed: int = 0
    unwanted: int = 0

    @property
    def wanted(self) -> HitCount:
        return HitCount(self.fired, self.fired + self.missed)


def periods_of(events: Sequence[UsageEvent], now: str | None) -> list[Period]:
    """Oldest first, ending with today's description. Events at which the model saw no description are left out."""
    periods: dict[str, Period] = {}
    for event in events:
        if (shown := event.shown) and event.outcome is not Outcome.BY_HAND:
            if shown not in periods:
                text = now if now and (is_same(shown, now) or is_cut(shown, now)) else shown
                periods[shown] = periods.setdefault(text, Period(text, event.turn.time))
            period = periods[shown]
            period.fired += event.outcome is Outcome.FIRED
            period.missed += event.outcome is Outcome.MISSED
            period.unwanted += event.outcome is Outcome.UNWANTED
    older = [period for text, period in periods.items() if text == period.description != now]
    return [*older, periods.get(now) or Period(now)] if now and periods else older


def verdict(periods: Sequence[Period]) -> str | None:
    """What the last change of description did, in a sentence. None if there was no change."""
    if len(periods) < 2:
        return None
    before, after = periods[-2].wanted, periods[-1].wanted
    if not (after.runs or periods[-1].unwanted):
        return "No request has met the new description yet."
    if min(before.runs, after.runs) < FEWEST_REQUESTS:
        return f"Too few requests to tell: that takes {FEWEST_REQUESTS} under each description."
    if fisher_p_value([(before, after)]) < _SIGNIFICANT:
        return "The change held: it fires more often now, beyond chance."
    if fisher_p_value([(after, before)]) < _SIGNIFICANT:
        return "It fires less often since the change, beyond chance."
    return "No difference beyond chance."
