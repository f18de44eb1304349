"""The overall grade of a skill that is not the selected one."""

from dataclasses import replace

from skilldoctor.config import Settings
from skilldoctor.store.database import optional_state
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.evaluation import estimate_triggers, saved_evaluation, why_not_evaluable
from skilldoctor.triggers.target import TargetLoader
from skilldoctor.workspace.events import SkillSummary
from skilldoctor.workspace.status import read_overall, trigger_counts


def graded_summary(row: SkillSummary, settings: Settings, loader: TargetLoader) -> SkillSummary:
    """A library's row with its overall grade, and the prompts that it loses to rivals."""
    if row.card is None:
        return row
    result = None
    target = saved_drafts.with_draft(loader.target(row.card.skill, loader.spec_if_sound(row.card.skill)))
    if not why_not_evaluable(target):
        with optional_state():
            result = saved_evaluation(target)
        result = result or estimate_triggers(target)
    missed = (stats for stats in result.results.side(True) if stats.wrong) if result else ()
    return replace(
        row,
        overall=read_overall(row.card, settings.rubric, result),
        triggers=trigger_counts(result),
        taken=tuple((stats.taken_by, stats.prompt.text) for stats in missed if stats.taken_by),
    )
