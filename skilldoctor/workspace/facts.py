"""Gathering what a rubric needs to know from outside a skill's files."""

from skilldoctor.scoring.facts import NO_FACTS, Facts
from skilldoctor.scoring.rubric import Rubric
from skilldoctor.skill.snapshot import Skill


def facts_for(skill: Skill, rubric: Rubric) -> Facts:
    return NO_FACTS
