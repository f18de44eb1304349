"""Scoring one skill by its settings."""

from skilldoctor.checks.engine import Selection, audit
from skilldoctor.checks.registry import all_rules
from skilldoctor.errors import UserError
from skilldoctor.hosts.catalogue import host
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.scorecard import Auditor, score
from skilldoctor.skill.snapshot import Skill
from skilldoctor.workspace.facts import facts_for
from skilldoctor.workspace.settings import Settings


def selection_of(settings: Settings) -> Selection:
    if unknown := [name for name in settings.ignore if name not in all_rules()]:
        raise UserError(f"there is no rule named {unknown[0]} to ignore. `skilldoctor rules` lists them")
    return Selection(tuple(host(name).id for name in settings.hosts), frozenset(settings.ignore))


def check_skill(skill: Skill, settings: Settings, auditor: Auditor = audit) -> Scorecard:
    rubric = load_rubric(settings.rubric)
    selection, facts = selection_of(settings), facts_for(skill, rubric)
    return score(skill, rubric, selection, settings.only, auditor, skill_type=settings.skill_type, facts=facts)
