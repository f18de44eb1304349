"""Checks that give a share, or may be unable to tell, where a rule can only find a defect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skilldoctor.scoring.facts import Facts
from skilldoctor.scoring.results import Scorecard, Verdict
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Known:
    skill: Skill
    facts: Facts
    children: Sequence[Scorecard]
    category: str | None


MEASURES: dict[str, Callable[[Known], Verdict]] = {}
