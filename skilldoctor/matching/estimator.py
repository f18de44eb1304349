"""Estimate, with no model call, whether a skill would fire for a prompt, and explain which words decided it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache, partial

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.features import (
    NO_COMMON_GROUND,
    SkillMatch,
    ceiling,
    closest_rivals,
    crowding,
    features,
    match_skill,
    word_features,
)
from skilldoctor.matching.model import EstimatorModel, shipped_model
from skilldoctor.matching.preprocess import PromptFeatures, SkillFeatures, excerpt, preprocess_prompt, preprocess_skill

# A rival is named only if the prompt would probably fire it: one shared word is seldom enough.
_CREDIBLE_RIVAL = 0.65


class Prediction(StrEnum):
    """Whether a skill fires for a prompt."""

    FIRES = "fires"
    QUIET = "quiet"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Estimate:
    """The chance that a skill fires for a prompt. `rival` is a skill that the evidence says would take it instead."""

    probability: float
    answer: Prediction
    rival: str | None


@dataclass(frozen=True, eq=False)
class RivalSet:
    """A set of rivals, read once. It is compared by identity, which keeps it a cheap cache key."""

    skills: tuple[SkillFeatures, ...]
    crowding: float


@dataclass(frozen=True)
class Matchup:
    """One prompt put to one skill, with the rivals that come closest."""

    prompt: PromptFeatures
    own: SkillMatch
    rivals: Sequence[SkillMatch]
    crowding: float


class Estimator:
    """A fitted model with caches. A save changes only the target, so prompts and rivals are not read again."""

    def __init__(self, model: EstimatorModel) -> None:
        self.model = model
        self._skill = lru_cache(maxsize=2048)(partial(preprocess_skill, rarity=model.rarity))
        self._prompt = lru_cache(maxsize=1024)(partial(preprocess_prompt, rarity=model.rarity))
        self._rival_set = lru_cache(maxsize=32)(self._read_rivals)
        self._closest = lru_cache(maxsize=1024)(lambda text, rivals: closest_rivals(self._prompt(text), rivals.skills))

    def estimate(self, prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Estimate]:
        return [self.decide(matchup) for matchup in self.matchups(prompts, entry, rivals)]

    def matchups(self, prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Matchup]:
        skill = self._skill(entry)
        # The listing has one entry for a name, so a skill never competes with its namesake.
        among = self._rival_set(frozenset(rival for rival in rivals if rival.name != entry.name))
        read = [self._prompt(excerpt(prompt)) for prompt in prompts]
        return [Matchup(one, match_skill(one, skill), self._closest(one.text, among), among.crowding) for one in read]

    def decide(self, matchup: Matchup) -> Estimate:
        chance, sure = self.probability(matchup), self.model.sure(matchup.crowding)
        if chance >= sure:
            return Estimate(chance, Prediction.FIRES, None)
        answer = Prediction.QUIET if chance <= max(1 - sure, NO_COMMON_GROUND) else Prediction.UNSURE
        return Estimate(chance, answer, self._likelier_rival(matchup) if chance < 0.5 else None)

    def log_odds(self, matchup: Matchup) -> float:
        values = features(matchup.prompt, matchup.own, matchup.rivals)
        return self.model.log_odds(values, word_features(matchup.prompt), matchup.crowding)

    def probability(self, matchup: Matchup) -> float:
        return min(0.5 + math.tanh(self.log_odds(matchup) / 2) / 2, ceiling(matchup.prompt, matchup.own))

    def _likelier_rival(self, matchup: Matchup) -> str | None:
        """The closest rival, if it is closer than the target and the prompt is credible as one of its own."""
        best = max(matchup.rivals, key=lambda rival: rival.closeness, default=matchup.own)
        if best.closeness <= matchup.own.closeness:
            return None
        theirs = Matchup(matchup.prompt, best, [matchup.own], 0.0)
        return best.skill.label if self.probability(theirs) >= _CREDIBLE_RIVAL else None

    def _read_rivals(self, rivals: frozenset[Entry]) -> RivalSet:
        return RivalSet(tuple(map(self._skill, sorted(rivals, key=lambda rival: rival.line))), crowding(rivals))


@cache
def shipped_estimator() -> Estimator:
    return Estimator(shipped_model())


def estimate(prompts: Sequence[str], entry: Entry, rivals: Sequence[Entry]) -> list[Estimate]:
    """One estimate a prompt. None depends on the other prompts, or on the order of the rivals."""
    return shipped_estimator().estimate(prompts, entry, rivals)
