"""Estimate, with no model call, whether a skill would fire for a prompt, and explain which words decided it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache, partial

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.features import (
    NO_COMMON_GROUND,
    SkillMatch,
    ceiling,
    closest_rivals,
    crowding,
    excluded,
    features,
    match_skill,
    word_features,
)
from skilldoctor.matching.languages import differ_in_language, word_around
from skilldoctor.matching.model import EstimatorModel, shipped_model
from skilldoctor.matching.preprocess import PromptFeatures, SkillFeatures, excerpt, preprocess_prompt, preprocess_skill
from skilldoctor.matching.tokens import is_unspaced, terms
from skilldoctor.util.cancellation import stop_if_cancelled

# A rival is named only if the prompt would probably fire it: one shared word is seldom enough.
CREDIBLE_RIVAL = 0.65
# A repair goes through the prompts a dozen times, and a cache smaller than the spec never has the next one.
_PROMPTS_KEPT = 4096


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
class RivalFeatures:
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
        self._prompt = lru_cache(_PROMPTS_KEPT)(partial(preprocess_prompt, rarity=model.rarity))
        self._rival_set = lru_cache(maxsize=32)(self._read_rivals)
        self._closest = lru_cache(_PROMPTS_KEPT)(lambda text, rivals: closest_rivals(self._prompt(text), rivals.skills))

    def estimate(self, prompts: Sequence[str], entry: ListingEntry, rivals: Sequence[ListingEntry]) -> list[Estimate]:
        return [self.decide(matchup) for matchup in self.matchups(prompts, entry, rivals)]

    def matchups(self, prompts: Sequence[str], entry: ListingEntry, rivals: Sequence[ListingEntry]) -> list[Matchup]:
        skill = self._skill(entry)
        # The listing has one entry for a name, so a skill never competes with its namesake.
        among = self._rival_set(frozenset(rival for rival in rivals if rival.name != entry.name))
        return [self._matchup(prompt, skill, among) for prompt in prompts]

    def decide(self, matchup: Matchup) -> Estimate:
        stop_if_cancelled()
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

    def _matchup(self, prompt: str, skill: SkillFeatures, among: RivalFeatures) -> Matchup:
        stop_if_cancelled()
        read = self._prompt(excerpt(prompt))
        return Matchup(read, match_skill(read, skill), self._closest(read.text, among), among.crowding)

    def _likelier_rival(self, matchup: Matchup) -> str | None:
        """The closest rival, if it is closer than the target and the prompt is credible as one of its own."""
        best = max(matchup.rivals, key=lambda rival: rival.closeness, default=matchup.own)
        if best.closeness <= matchup.own.closeness:
            return None
        theirs = Matchup(matchup.prompt, best, [matchup.own], 0.0)
        return best.skill.label if self.probability(theirs) >= CREDIBLE_RIVAL else None

    def _read_rivals(self, rivals: frozenset[ListingEntry]) -> RivalFeatures:
        return RivalFeatures(tuple(map(self._skill, sorted(rivals, key=lambda rival: rival.line))), crowding(rivals))


@cache
def shipped_estimator() -> Estimator:
    return Estimator(shipped_model())


def estimate(prompts: Sequence[str], entry: ListingEntry, rivals: Sequence[ListingEntry]) -> list[Estimate]:
    """One estimate a prompt. None depends on the other prompts, or on the order of the rivals."""
    return shipped_estimator().estimate(prompts, entry, rivals)


_MOST_WORDS = 12
# In log-odds. Less than this moves an estimate by about one point.
_LEAST_EFFECT = 0.05


@dataclass(frozen=True)
class Explanation:
    """The words of a prompt that decided an estimate, as typed, strongest first.

    Leaving out one of `words_for` lowers the skill's score, one of `words_against` raises it, and one of `rival_words`
    lowers the named rival's. `missing` are the weightiest words of which the skill says nothing.
    """

    estimate: Estimate
    winner: str | None
    words_for: tuple[str, ...]
    words_against: tuple[str, ...]
    rival_words: tuple[str, ...]
    missing: tuple[str, ...]
    cannot_tell: str | None = None
    """Why comparing words says nothing here, though a model may well see that the two mean the same."""


def explain(prompt: str, entry: ListingEntry, rivals: Sequence[ListingEntry]) -> Explanation:
    """Estimate one prompt, and find the words that mattered by estimating it again without each."""
    estimator = shipped_estimator()
    [matchup] = estimator.matchups([prompt], entry, rivals)
    result = estimator.decide(matchup)
    met, barred = matchup.own.met, excluded(matchup.own)
    helping = _helping(matchup) if ceiling(matchup.prompt, matchup.own) > NO_COMMON_GROUND else []
    hurting = [stem for stem in met if barred[stem] or (met[stem] and stem in matchup.prompt.declined)]
    missing = [stem for stem in met if not met[stem] and not barred[stem]]
    theirs = []
    if rival := next((rival for rival in rivals if rival.name == result.rival), None):
        [their_matchup] = estimator.matchups([prompt], rival, [])
        theirs = _deciding(their_matchup, _helping(their_matchup), rival, [], 1)
    shared = set(_as_typed(matchup, [stem for stem in met if met[stem] or barred[stem]]))
    cannot_tell = None if hurting or result.answer is Prediction.FIRES else _why_blind(matchup, entry)
    return Explanation(
        estimate=result,
        winner=entry.name if result.probability >= 0.5 and not cannot_tell else result.rival,
        words_for=_as_typed(matchup, _deciding(matchup, helping, entry, rivals, 1)),
        words_against=_as_typed(matchup, _deciding(matchup, hurting, entry, rivals, -1)),
        rival_words=_as_typed(matchup, theirs),
        missing=tuple(word for word in _as_typed(matchup, _weightiest(matchup, missing)) if word not in shared),
        cannot_tell=cannot_tell,
    )


def _why_blind(matchup: Matchup, entry: ListingEntry) -> str | None:
    shown = "description" if entry.description else "name"
    if differ_in_language(matchup.prompt.text, entry.description or entry.name):
        return f"the prompt and the {shown} are in different languages"
    if ceiling(matchup.prompt, matchup.own) <= NO_COMMON_GROUND:
        return f"the prompt and the {shown} share no word"
    return None


def _helping(matchup: Matchup) -> list[str]:
    return [stem for stem, met in matchup.own.met.items() if met]


def _weightiest(matchup: Matchup, stems: Iterable[str]) -> list[str]:
    return sorted(stems, key=lambda stem: -matchup.prompt.weights[stem])[:_MOST_WORDS]


def _deciding(
    matchup: Matchup, stems: Iterable[str], entry: ListingEntry, rivals: Sequence[ListingEntry], sign: int
) -> list[str]:
    """Those of the stems that push the estimate up (sign 1) or down (-1), strongest first."""
    estimator, tried = shipped_estimator(), _weightiest(matchup, stems)
    whole = estimator.log_odds(matchup)
    shorter = estimator.matchups([_without(matchup.prompt.text, stem) for stem in tried], entry, rivals)
    effect = {stem: sign * (whole - estimator.log_odds(one)) for stem, one in zip(tried, shorter, strict=True)}
    return sorted((stem for stem in tried if effect[stem] >= _LEAST_EFFECT), key=lambda stem: -effect[stem])


def _without(text: str, stem: str) -> str:
    for token in reversed(terms(text)):
        if token.stem == stem:
            text = text[: token.start] + text[token.end :]
    return text


def _as_typed(matchup: Matchup, stems: Iterable[str]) -> tuple[str, ...]:
    """The whole words that the stems come from. A pair of characters whose word has no clear ends is left out."""
    text = matchup.prompt.text
    places = {token.stem: (token.start, token.end) for token in reversed(terms(text))}
    words = (word_around(text, *places[stem]) if is_unspaced(stem) else text[slice(*places[stem])] for stem in stems)
    return tuple(dict.fromkeys(filter(None, words)))
