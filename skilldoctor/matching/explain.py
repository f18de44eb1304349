"""Which words of a prompt decided the judge's estimate. Each is checked by judging the prompt again without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.estimator import Case, Estimate, shipped_estimator
from skilldoctor.matching.features import NO_COMMON_GROUND, ceiling, excluded
from skilldoctor.matching.glossary import terms

_MOST_WORDS = 12
# In log-odds. Less than this moves an estimate by about one point.
_LEAST_EFFECT = 0.05


@dataclass(frozen=True)
class Explanation:
    """Words are the prompt's own, as typed, strongest first.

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
    judge = shipped_estimator()
    [case] = judge.cases([prompt], entry, rivals)
    result = judge.decide(case)
    met, barred = case.own.met, excluded(case.own)
    helping = _helping(case) if ceiling(case.request, case.own) > NO_COMMON_GROUND else []
    hurting = [stem for stem in met if barred[stem] or (met[stem] and stem in case.request.declined)]
    missing = [stem for stem in met if not met[stem] and not barred[stem]]
    theirs = []
    if rival := next((rival for rival in rivals if rival.name == result.rival), None):
        [their_case] = judge.cases([prompt], rival, [])
        theirs = _deciding(their_case, _helping(their_case), rival, [], 1)
    return Explanation(
        estimate=result,
        winner=entry.name if result.probability >= 0.5 else result.rival,
        words_for=_as_typed(case, _deciding(case, helping, entry, rivals, 1)),
        words_against=_as_typed(case, _deciding(case, hurting, entry, rivals, -1)),
        rival_words=_as_typed(case, theirs),
        missing=_as_typed(case, _weightiest(case, missing)),
    )


def _helping(case: Case) -> list[str]:
    return [stem for stem, met in case.own.met.items() if met]


def _weightiest(case: Case, stems: Iterable[str]) -> list[str]:
    return sorted(stems, key=lambda stem: -case.request.weights[stem])[:_MOST_WORDS]


def _deciding(case: Case, stems: Iterable[str], entry: Entry, rivals: Sequence[Entry], direction: int) -> list[str]:
    """Those of the stems that push the estimate up (direction 1) or down (-1), strongest first."""
    judge, tried = shipped_estimator(), _weightiest(case, stems)
    whole = judge.log_odds(case)
    shorter = judge.cases([_without(case.request.text, stem) for stem in tried], entry, rivals)
    effect = {stem: direction * (whole - judge.log_odds(one)) for stem, one in zip(tried, shorter, strict=True)}
    return sorted((stem for stem in tried if effect[stem] >= _LEAST_EFFECT), key=lambda stem: -effect[stem])


def _without(text: str, stem: str) -> str:
    for token in reversed(terms(text)):
        if token.stem == stem:
            text = text[: token.start] + text[token.end :]
    return text


def _as_typed(case: Case, stems: Iterable[str]) -> tuple[str, ...]:
    text = case.request.text
    typed = {token.stem: text[token.start : token.end] for token in reversed(terms(text))}
    return tuple(typed[stem] for stem in stems)
