"""Which words of a prompt decided an estimate. Each is checked by estimating the prompt again without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.estimator import Estimate, Matchup, shipped_estimator
from skilldoctor.matching.features import NO_COMMON_GROUND, ceiling, excluded
from skilldoctor.matching.tokens import terms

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


def explain(prompt: str, entry: Entry, rivals: Sequence[Entry]) -> Explanation:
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
    return Explanation(
        estimate=result,
        winner=entry.name if result.probability >= 0.5 else result.rival,
        words_for=_as_typed(matchup, _deciding(matchup, helping, entry, rivals, 1)),
        words_against=_as_typed(matchup, _deciding(matchup, hurting, entry, rivals, -1)),
        rival_words=_as_typed(matchup, theirs),
        missing=_as_typed(matchup, _weightiest(matchup, missing)),
    )


def _helping(matchup: Matchup) -> list[str]:
    return [stem for stem, met in matchup.own.met.items() if met]


def _weightiest(matchup: Matchup, stems: Iterable[str]) -> list[str]:
    return sorted(stems, key=lambda stem: -matchup.prompt.weights[stem])[:_MOST_WORDS]


def _deciding(matchup: Matchup, stems: Iterable[str], entry: Entry, rivals: Sequence[Entry], sign: int) -> list[str]:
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
    text = matchup.prompt.text
    typed = {token.stem: text[token.start : token.end] for token in reversed(terms(text))}
    return tuple(typed[stem] for stem in stems)
