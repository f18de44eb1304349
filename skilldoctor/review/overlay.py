"""A domain's own score, beside the rubric's."""

from collections.abc import Mapping
from dataclasses import dataclass

from skilldoctor.scoring.results import PillarScore, Suggestion, Verdict
from skilldoctor.scoring.rubric import Rubric
from skilldoctor.scoring.schema import Risk, Scenario, band
from skilldoctor.scoring.scorecard import Scorecard


@dataclass(frozen=True)
class Overlay:
    """A domain's own score. With too few answers its figures are None: not judged, which is not unsafe."""

    domain: str
    title: str
    scenario: Scenario | None
    score: int | None = None
    grade: str | None = None
    readiness: str | None = None
    risk: str | None = None
    pillars: tuple[PillarScore, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


def _has_enough_answers(asked: Mapping[str, float], verdicts: Mapping[str, Verdict]) -> bool:
    """Whether half of the questions count, by weight. One kind answer must not make a skill ready for experts."""
    return 2 * sum(weight for id, weight in asked.items() if verdicts[id].share is not None) >= sum(asked.values())


def _domain_score(domain: Rubric, card: Scorecard | None) -> Overlay:
    named = (domain.id, domain.title, next(iter(domain.scenarios), None))
    if card is None:
        return Overlay(*named)
    readiness = band(domain.readiness, card.score) if domain.readiness else None
    risk = _risk_level(domain.risk, card) if domain.risk else None
    return Overlay(*named, card.score, card.grade, readiness, risk, card.pillars, card.suggestions)


def _risk_level(risk: Risk, card: Scorecard) -> str | None:
    """The limits are shares of the pillar, so every level can be reached whatever it weighs."""
    pillar = next((pillar for pillar in card.pillars if pillar.id == risk.pillar), None)
    if pillar is None or pillar.score is None:
        return None
    share = pillar.score / pillar.max + 1e-9
    reached = [name for name, limit in risk.levels.items() if share < limit.share or card.score < limit.total]
    return min(reached, key=lambda name: (risk.levels[name].share, risk.levels[name].total), default=risk.otherwise)
