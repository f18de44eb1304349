"""Estimate, with no model call, whether a skill would fire for a prompt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.features import NO_COMMON_GROUND, Fit, ceiling, closest, crowding, features, fit, habits
from skilldoctor.matching.model import Model, shipped_model
from skilldoctor.matching.reading import Offer, Request, excerpt, read_offer, read_request

# A rival is named only if the prompt would probably fire it: one shared word is seldom enough.
_CREDIBLE_RIVAL = 0.65


class Prediction(StrEnum):
    FIRES = "fires"
    QUIET = "quiet"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Estimate:
    """`rival` names the skill that would more likely take the prompt, when there is real evidence that it would."""

    probability: float
    answer: Prediction
    rival: str | None


@dataclass(frozen=True, eq=False)
class Field:
    """A set of rivals, read once. It is compared by identity, which keeps it a cheap cache key."""

    offers: tuple[Offer, ...]
    crowding: float


@dataclass(frozen=True)
class Case:
    """One prompt put to one skill, with the rivals that come closest."""

    request: Request
    own: Fit
    rivals: Sequence[Fit]
    crowding: float


class Estimator:
    """A model and what it has read. A save changes only the target, so prompts and rivals are not read again."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._offer = lru_cache(maxsize=2048)(self._read_offer)
        self._field = lru_cache(maxsize=32)(self._read_field)
        self._request = lru_cache(maxsize=1024)(self._read_request)
        self._closest = lru_cache(maxsize=1024)(self._find_closest)

    def estimate(self, prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Estimate]:
        return [self.decide(case) for case in self.cases(prompts, entry, rivals)]

    def cases(self, prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Case]:
        offer = self._offer(entry)
        # The listing has one entry for a name, so a skill never competes with its namesake.
        field = self._field(frozenset(rival for rival in rivals if rival.name != entry.name))
        requests = [self._request(excerpt(prompt)) for prompt in prompts]
        return [Case(one, fit(one, offer), self._closest(one.text, field), field.crowding) for one in requests]

    def decide(self, case: Case) -> Estimate:
        chance, sure = self.probability(case), self.model.sure(case.crowding)
        if chance >= sure:
            return Estimate(chance, Prediction.FIRES, None)
        answer = Prediction.QUIET if chance <= max(1 - sure, NO_COMMON_GROUND) else Prediction.UNSURE
        return Estimate(chance, answer, self._taker(case) if chance < 0.5 else None)

    def log_odds(self, case: Case) -> float:
        return self.model.log_odds(features(case.request, case.own, case.rivals), habits(case.request), case.crowding)

    def probability(self, case: Case) -> float:
        return min(0.5 + math.tanh(self.log_odds(case) / 2) / 2, ceiling(case.request, case.own))

    def _taker(self, case: Case) -> str | None:
        """The closest rival, if it is closer than the target and the prompt is credible as one of its own."""
        best = max(case.rivals, key=lambda rival: rival.closeness, default=case.own)
        if best.closeness <= case.own.closeness:
            return None
        theirs = Case(case.request, best, [case.own], 0.0)
        return best.offer.label if self.probability(theirs) >= _CREDIBLE_RIVAL else None

    def _read_offer(self, entry: Entry) -> Offer:
        return read_offer(entry, self.model.rarity)

    def _read_field(self, rivals: frozenset[Entry]) -> Field:
        return Field(tuple(map(self._offer, sorted(rivals, key=lambda rival: rival.line))), crowding(rivals))

    def _read_request(self, text: str) -> Request:
        return read_request(text, self.model.rarity)

    def _find_closest(self, text: str, field: Field) -> list[Fit]:
        return closest(self._request(text), field.offers)


@cache
def shipped_estimator() -> Estimator:
    return Estimator(shipped_model())


def estimate(prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Estimate]:
    """One estimate a prompt. None depends on the other prompts, or on the order of the rivals."""
    return shipped_estimator().estimate(prompts, entry, rivals)
