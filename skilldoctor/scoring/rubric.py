"""A rubric is data: pillars, weights and grades."""

from functools import cache

import msgspec

from skilldoctor.checks.finding import Severity
from skilldoctor.errors import UserError
from skilldoctor.paths import bundled
from skilldoctor.skill.yamlnodes import compose, to_python


class Pillar(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    title: str
    max: float
    themes: tuple[str, ...]


class Caps(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    fatal: float
    gate: float


class Rubric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    schema: int
    id: str
    title: str
    grades: dict[str, float]
    deductions: dict[Severity, float]
    caps: Caps
    pillars: tuple[Pillar, ...]

    def grade(self, score: float) -> str:
        return max((floor, grade) for grade, floor in self.grades.items() if floor <= score)[1]


@cache
def load_rubric(name: str) -> Rubric:
    known = {path.stem: path for path in sorted(bundled("rubrics").glob("*.yaml"))}
    if name not in known:
        raise UserError(f"there is no rubric named {name}. Choose from: {', '.join(known)}")
    return msgspec.convert(to_python(compose(known[name].read_text(encoding="utf-8"))), Rubric)
