"""A rubric is data: pillars, checks, weights and grades. Error messages use these classes' names."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from skilldoctor.checks.finding import Severity

SKILL_TYPES = ("atomic", "pipeline", "composite")

Id = Annotated[
    str, msgspec.Meta(pattern=r"\A\w[\w.-]{0,99}\Z", description="one word of letters, digits, `.`, `-` or `_`")
]
Share = Annotated[float, msgspec.Meta(ge=0, le=1, description="a number from 0 to 1")]
Points = Annotated[float, msgspec.Meta(ge=0, le=100, description="a number from 0 to 100")]
Weight = Annotated[float, msgspec.Meta(ge=0, le=1000, description="a number from 0 to 1000")]


class Part(msgspec.Struct, frozen=True, kw_only=True):
    """Anything in a rubric that has an id and a title."""

    id: Id
    title: str = ""
    """The id, if none is given."""
    title_zh: str = ""


class Check(Part, frozen=True, kw_only=True):
    """One scored item, decided by rules, by a metric or by a question to a model."""

    weight: Weight = 1
    rules: tuple[str, ...] | dict[str, Share] = ()
    """Each rule that finds something takes a share of the check: the one given, or else that of its severity."""
    themes: tuple[str, ...] = ()
    measure: str = ""
    ask: str = ""
    """A question for a model. Until it is answered, the check is not judged."""
    absence: bool = False
    """The question asks that something be missing, so a good answer may have nothing to quote."""
    help: str = ""
    applies_to: tuple[str, ...] = ()
    """Skill types or categories. Empty is all."""
    bonus: bool = False
    """Adds its weight in points, up to the pillar's maximum."""


class Dimension(Part, frozen=True, kw_only=True):
    """A group of checks within a pillar. It weighs the sum of its checks."""

    checks: tuple[Check, ...] = ()


class Pillar(Part, frozen=True, kw_only=True):
    """A top-level part of the score, worth `max` points."""

    max: Weight
    themes: tuple[str, ...] = ()
    """With these the pillar starts full, and findings and failed checks deduct from it."""
    dimensions: tuple[Dimension, ...] = ()
    checks: tuple[Check, ...] = ()
    measure: str = ""
    """Where this has been measured, it stands in for the checks."""
    help: str = ""
    bonus: bool = False
    """Shown beside the total, and no part of it."""

    def groups(self) -> tuple[Dimension, ...]:
        """Its dimensions, with its own checks as one more."""
        own = Dimension(id=self.id, title=self.title, title_zh=self.title_zh, checks=self.checks)
        return (*self.dimensions, own) if self.checks else self.dimensions

    def all_checks(self) -> Iterator[Check]:
        for dimension in self.dimensions:
            yield from dimension.checks
        yield from self.checks

    def with_checks(self) -> "tuple[Pillar | Check, ...]":
        return (self, *self.all_checks())


class Caps(msgspec.Struct, frozen=True):
    """The highest score for a skill that does not load, and for one that fails the security gate."""

    fatal: Points = 49
    gate: Points = 39


class RiskLimit(msgspec.Struct, frozen=True):
    """The figures below either of which a risk level applies."""

    share: Share
    total: Points


class Risk(msgspec.Struct, frozen=True):
    """How a domain turns one pillar's share and the total into a risk level."""

    pillar: str
    levels: dict[str, RiskLimit]
    otherwise: str = "low"


class Scenario(Part, frozen=True, kw_only=True):
    """One use of a domain's rubric, with weights and checks of its own."""

    about: str = ""
    weights: dict[str, Weight] = {}
    checks: dict[str, tuple[Check, ...]] = {}
    """More checks, by pillar."""


class Rubric(Part, frozen=True, kw_only=True, dict=True):
    """A way to score skills, as read from a YAML file."""

    schema: Literal[1] = 1
    extends: str = ""
    about: str = ""
    grades: dict[str, Points] = msgspec.field(default_factory=lambda: {"A": 90, "B": 80, "C": 65, "D": 50, "F": 0})
    deductions: dict[Severity, Share] = {}
    severities: dict[str, Severity] = {}
    """Rules whose findings count as graver or lighter here."""
    opt_in: tuple[str, ...] = ()
    """Opt-in rules to run, besides those that checks name."""
    caps: Caps = Caps()
    pillars: tuple[Pillar, ...]
    weights: dict[str, Weight] = {}
    """New weights for pillars, dimensions or checks, by id. They are applied as the file is read."""
    children: bool = False
    """Score nested skills too."""
    package: bool = False
    categories: tuple[str, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    """For a domain. The first is the default."""
    readiness: dict[str, Points] = {}
    risk: Risk | None = None

    def grade(self, score: float) -> str:
        return band(self.grades, score)

    @cached_property
    def checks(self) -> dict[str, Check]:
        return {check.id: check for pillar in self.pillars for check in pillar.all_checks()}

    @cached_property
    def measures(self) -> frozenset[str]:
        return frozenset(part.measure for pillar in self.pillars for part in pillar.with_checks() if part.measure)

    @cached_property
    def hash(self) -> str:
        """A digest of what the rubric says, with whatever it extends. Comments and layout are no part of it."""
        return hashlib.sha256(msgspec.json.encode(_set_fields(self), order="deterministic")).hexdigest()


def _set_fields(value: object) -> object:
    """Certificates and boards keep the hash, so a key that a later release adds must not change it while unset."""
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value).items()
        return {
            name: _set_fields(item) for name, item in fields if item is not False and item not in (None, "", (), {})
        }
    if isinstance(value, dict):
        return {name: _set_fields(item) for name, item in value.items()}
    return list(map(_set_fields, value)) if isinstance(value, tuple) else value


def band(floors: dict[str, float], score: float) -> str:
    """The name of the highest floor that the score reaches."""
    return max((floor, name) for name, floor in floors.items() if floor <= score)[1]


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
