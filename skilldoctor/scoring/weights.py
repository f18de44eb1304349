"""Giving a rubric's parts new weights."""

from collections.abc import Mapping

from msgspec.structs import replace

from skilldoctor.scoring.schema import Check, Dimension, Pillar, Rubric, Scenario


def reweighted(rubric: Rubric, weights: Mapping[str, float]) -> Rubric:
    """The rubric with new weights, and its pillars scaled to add up to 100. A part that weighs nothing is dropped."""
    pillars = [_pillar(pillar, weights) for pillar in rubric.pillars]
    weighted = [
        pillar for pillar in pillars if pillar.max and (pillar.themes or pillar.measure or any(pillar.all_checks()))
    ]
    total = sum(pillar.max for pillar in weighted if not pillar.bonus)
    scaled = (p if p.bonus else replace(p, max=max(0.1, round(100 * p.max / total, 1))) for p in weighted)
    return replace(rubric, pillars=tuple(scaled), weights={})


def in_scenario(domain: Rubric, scenario: Scenario) -> Rubric:
    """The domain's rubric with the scenario's checks and weights."""
    pillars = tuple(replace(p, checks=(*p.checks, *scenario.checks.get(p.id, ()))) for p in domain.pillars)
    return reweighted(replace(domain, pillars=pillars, scenarios=(scenario,)), scenario.weights)


def _pillar(pillar: Pillar, weights: Mapping[str, float]) -> Pillar:
    dimensions = (_dimension(dimension, weights) for dimension in pillar.dimensions)
    return replace(
        pillar,
        max=weights.get(pillar.id, pillar.max),
        dimensions=tuple(dimension for dimension in dimensions if dimension.checks),
        checks=_checks(pillar.checks, weights),
    )


def _dimension(dimension: Dimension, weights: Mapping[str, float]) -> Dimension:
    checks = _checks(dimension.checks, weights)
    if dimension.id in weights:
        total = sum(check.weight for check in checks)
        checks = _checks(checks, {check.id: weights[dimension.id] * check.weight / total for check in checks})
    return replace(dimension, checks=checks)


def _checks(checks: tuple[Check, ...], weights: Mapping[str, float]) -> tuple[Check, ...]:
    changed = (replace(check, weight=weights.get(check.id, check.weight)) for check in checks)
    return tuple(check for check in changed if check.weight)
