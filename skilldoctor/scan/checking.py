"""Scoring one skill by its settings."""

from dataclasses import dataclass

from skilldoctor.checks.engine import Selection
from skilldoctor.checks.registry import all_rules
from skilldoctor.config import Settings
from skilldoctor.hosts.catalogue import host
from skilldoctor.scan.facts import facts_for
from skilldoctor.scoring.facts import Facts
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.schema import Rubric
from skilldoctor.scoring.scorecard import score
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class Scoring:
    """All that decides a scorecard."""

    skill: Skill
    settings: Settings
    rubric: Rubric
    facts: Facts

    def card(self) -> Scorecard:
        selection, kind = selection_of(self.settings), self.settings.skill_type
        return score(self.skill, self.rubric, selection, self.settings.only, skill_type=kind, facts=self.facts)


def selection_of(settings: Settings) -> Selection:
    if unknown := [name for name in settings.ignore if name not in all_rules()]:
        raise UserError(f"there is no rule named {unknown[0]} to ignore. `skilldoctor rules` lists them")
    return Selection(tuple(host(name).id for name in settings.hosts), frozenset(settings.ignore))


def scoring_of(skill: Skill, settings: Settings) -> Scoring:
    rubric = load_rubric(settings.rubric)
    return Scoring(skill, settings, rubric, facts_for(skill, rubric))


def check_skill(skill: Skill, settings: Settings) -> Scorecard:
    return scoring_of(skill, settings).card()
