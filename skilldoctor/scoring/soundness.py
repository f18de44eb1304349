"""Mistakes in a rubric that its types do not rule out."""

from collections.abc import Collection, Iterator

import yaml

from skilldoctor.checks.registry import skill_rules
from skilldoctor.scoring.metrics import METRICS
from skilldoctor.scoring.nodes import RubricError, child, entries, unknown_name, walk
from skilldoctor.scoring.schema import SKILL_TYPES, Check, Part, Rubric, in_scenario, reweighted
from skilldoctor.skill.yamlnodes import key_text


def mistakes(rubric: Rubric, root: yaml.Node) -> Iterator[RubricError]:
    """Find what is inconsistent in a rubric. `root` is what it was read from, so the two have the same shape."""
    yield from _bands("grades", rubric.grades, root)
    if rubric.readiness:
        yield from _bands("readiness", rubric.readiness, root)
    yield from _named("rule", rubric.severities, skill_rules(), child(root, "severities"))
    yield from _named("rule", rubric.opt_in, skill_rules(), child(root, "opt_in"))
    pillars = [pillar.id for pillar in rubric.pillars]
    parts: list[tuple[Part, yaml.Node]] = []
    for pillar, node in zip(rubric.pillars, _items(root, "pillars"), strict=True):
        parts += [(pillar, node), *zip(pillar.checks, _items(node, "checks"), strict=True)]
        for dimension, inner in zip(pillar.dimensions, _items(node, "dimensions"), strict=True):
            parts += [(dimension, inner), *zip(dimension.checks, _items(inner, "checks"), strict=True)]
        yield from _sources(pillar.themes, pillar.measure, node)
        if not (pillar.themes or pillar.measure or any(pillar.all_checks())):
            yield RubricError(f"the pillar `{pillar.id}` has no `themes`, `checks` or `dimensions`", node)
    yield from _parts(rubric, parts, rubric.weights, root)
    if all(pillar.bonus for pillar in reweighted(rubric, rubric.weights).pillars):
        yield RubricError("no pillar weighs anything", child(root, "weights") or child(root, "pillars"))
    for scenario, node in zip(rubric.scenarios, _items(root, "scenarios"), strict=True):
        yield from _named("pillar", scenario.checks, pillars, listed := child(node, "checks"))
        extra = [
            pair for id, checks in scenario.checks.items() for pair in zip(checks, _items(listed, id), strict=True)
        ]
        yield from _parts(rubric, [*parts, *extra], scenario.weights, node)
        if all(pillar.bonus for pillar in in_scenario(rubric, scenario).pillars):
            yield RubricError("no pillar weighs anything", node)
    if rubric.risk:
        yield from _named("pillar", [rubric.risk.pillar], pillars, child(root, "risk", "pillar"))


def _items(node: yaml.Node | None, key: str) -> list[yaml.Node]:
    listed = child(node, key)
    return listed.value if isinstance(listed, yaml.SequenceNode) else []


def _parts(
    rubric: Rubric, parts: list[tuple[Part, yaml.Node]], weighted: Collection[str], owner: yaml.Node
) -> Iterator[RubricError]:
    seen: dict[str, yaml.Node] = {}
    for part, node in parts:
        if seen.setdefault(part.id, node) is not node:
            cause = f"the id `{part.id}` is used twice. To change a part, put it where the original stands"
            yield RubricError(cause, node)
            yield RubricError(cause, seen[part.id])
        if isinstance(part, Check):
            yield from _check(rubric, part, node)
    yield from _named("pillar, dimension or check", weighted, seen, child(owner, "weights"))


def _check(rubric: Rubric, check: Check, node: yaml.Node) -> Iterator[RubricError]:
    yield from _named("rule", check.rules, skill_rules(), child(node, "rules"))
    yield from _sources(check.themes, check.measure, node)
    yield from _named(
        "skill type or category", check.applies_to, (*SKILL_TYPES, *rubric.categories), child(node, "applies_to")
    )
    static = check.rules or check.themes or check.measure
    if check.ask and static:
        yield RubricError(
            f"the check `{check.id}` has `ask`, so it cannot have `rules`, `themes` or `measure` too", node
        )
    if not check.ask and not static:
        yield RubricError(f"the check `{check.id}` needs `rules`, `themes`, `measure` or `ask`", node)


def _sources(themes: Collection[str], measure: str, node: yaml.Node) -> Iterator[RubricError]:
    if themes:
        yield from _named("theme", themes, sorted({r.theme for r in skill_rules().values()}), child(node, "themes"))
    yield from _named("measure", [measure] * bool(measure), METRICS, child(node, "measure"))


def _named(kind: str, names: Collection[str], known: Collection[str], node: yaml.Node | None) -> Iterator[RubricError]:
    for name in names:
        if name not in known:
            spelt = (each for each in walk(node) if each.value == name) if node else iter(())
            yield RubricError(unknown_name(kind, name, known), next(spelt, node))


def _bands(key: str, floors: dict[str, float], root: yaml.Node) -> Iterator[RubricError]:
    if 0 not in floors.values():
        yield RubricError(f"one of `{key}` has to start at 0", child(root, key))
    first: dict[float, str] = {}
    for name, _ in entries(child(root, key)).values():
        text = key_text(name).strip()
        if first.setdefault(floors[text], text) != text:
            yield RubricError(f"`{text}` starts at the same score as `{first[floors[text]]}`", name)
