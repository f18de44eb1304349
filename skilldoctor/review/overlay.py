"""A domain's own score, beside the rubric's."""

from collections.abc import Mapping
from dataclasses import dataclass

from skilldoctor.scoring.results import PillarScore, Scorecard, Suggestion, Verdict
from skilldoctor.scoring.schema import Risk, Rubric, Scenario, band


@dataclass(frozen=True)
class Overlay:
    """With too few answers, its figures are None: not judged, which is not the same as unsafe."""

    domain: str
    title: str
    scenario: Scenario | None
    score: int | None = None
    grade: str | None = None
    readiness: str | None = None
    risk: str | None = None
    pillars: tuple[PillarScore, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


def has_enough(asked: Mapping[str, float], verdicts: Mapping[str, Verdict]) -> bool:
    """Half of the questions, by weight. One kind answer must not make a skill ready for experts."""
    return 2 * sum(weight for id, weight in asked.items() if verdicts[id].share is not None) >= sum(asked.values())


def overlay(domain: Rubric, card: Scorecard | None) -> Overlay:
    named = (domain.id, domain.title, next(iter(domain.scenarios), None))
    if card is None:
        return Overlay(*named)
    readiness = band(domain.readiness, card.score) if domain.readiness else None
    risk = _level(domain.risk, card) if domain.risk else None
    return Overlay(*named, card.score, card.grade, readiness, risk, card.pillars, card.suggestions)


def _level(risk: Risk, card: Scorecard) -> str | None:
    """The limits are shares of the pillar, so every level can be reached whatever it weighs."""
    pillar = next((pillar for pillar in card.pillars if pillar.id == risk.pillar), None)
    if pillar is None or pillar.score is None:
        return None
    share = pillar.score / pillar.max + 1e-9
    reached = [name for name, limit in risk.levels.items() if share < limit.share or card.score < limit.total]
    return min(reached, key=lambda name: (risk.levels[name].share, risk.levels[name].total), default=risk.otherwise)
