"""All that can be known of a skill without calling a model."""

from dataclasses import dataclass
from functools import cached_property

from skilldoctor.bench.saved_results import last_bench
from skilldoctor.checks.autofix import autofix
from skilldoctor.proposals import sets
from skilldoctor.proposals.accepting import AcceptPreview
from skilldoctor.proposals.staging import pending
from skilldoctor.repair import candidates, decisions
from skilldoctor.repair.candidates import SavedCandidate
from skilldoctor.repair.split import are_enough
from skilldoctor.scan.evidence import overall_of, saved_review
from skilldoctor.scoring.overall import Overall, TriggerCounts
from skilldoctor.scoring.results import Scorecard
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Spec
from skilldoctor.store.database import optional_state
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.evaluation import Evaluation, estimate_triggers, saved_evaluation, why_not_evaluable
from skilldoctor.triggers.results import PromptStats
from skilldoctor.triggers.saved_runs import last_setup
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class SkillStatus:
    """A skill's prompts, their results, its proposal and its candidates, as they are now."""

    target: EvalTarget
    """The skill, its rivals and its spec, with any saved draft."""
    estimate: Evaluation | None
    autofixable: bool
    measured: Evaluation | None = None
    """What a model has shown about this very text. It may cover only some of the prompts."""
    preview: AcceptPreview | None = None
    rest_of_set: tuple[sets.StagedSkill, ...] = ()
    """The other skills' proposals that are accepted with this one."""
    candidates: tuple[SavedCandidate, ...] = ()
    was_measured: bool = False
    """A model has been run on this skill, if perhaps on another text."""
    can_undo: bool = False
    can_undo_rejection: bool = False
    spec_problem: UserError | None = None
    proposal_problem: UserError | None = None

    @property
    def has_enough_prompts(self) -> bool:
        return are_enough(self.target.spec.prompts)

    @cached_property
    def proposed_description(self) -> str | None:
        return self.target.skill.with_source(self.preview.data).description if self.preview else None

    @cached_property
    def per_prompt(self) -> list[PromptStats]:
        """For each prompt its measured result, or else its estimate. The wrong ones come first, and then the unsure."""
        results = (each.results.per_prompt for each in (self.estimate, self.measured) if each)
        best = {stats.prompt: stats for per_prompt in results for stats in per_prompt}
        return sorted(
            best.values(), key=lambda stats: (not stats.wrong, bool(stats.right), not stats.prompt.should_trigger)
        )


def read_status(skill: Skill, loader: TargetLoader) -> SkillStatus:
    """Gather a skill's status. A broken spec, proposal or state folder costs only the part that needs it."""
    target, spec_problem, proposal_problem = loader.target(skill, Spec()), None, None
    staged: list[sets.StagedSkill] = []
    try:
        target = saved_drafts.with_draft(loader.target(skill, loader.spec_of(skill)))
    except UserError as error:
        spec_problem = error
    try:
        staged = sets.set_of(skill) if pending(skill) else []
    except UserError as error:
        proposal_problem = error
    measured, tried, rejected = None, [], False
    with optional_state():
        measured, tried = saved_evaluation(target), candidates.current(skill)
        rejected = decisions.can_undo_rejection(skill)
    return SkillStatus(
        target,
        estimate=None if why_not_evaluable(target) else estimate_triggers(target),
        autofixable=autofix(skill) is not None,
        measured=measured,
        preview=staged[0].preview if staged else None,
        rest_of_set=tuple(staged[1:]),
        candidates=tuple(tried),
        was_measured=last_setup(skill) is not None,
        can_undo=sets.can_undo(skill),
        can_undo_rejection=rejected,
        spec_problem=spec_problem,
        proposal_problem=proposal_problem,
    )


def trigger_counts(result: Evaluation | None) -> TriggerCounts | None:
    if result is None:
        return None
    known = (stats for stats in result.results.per_prompt if stats.probability is not None)
    return TriggerCounts.of(((s.prompt.should_trigger, s.wrong) for s in known), estimated=result.results.estimated)


def read_overall(card: Scorecard, rubric: str, triggers: Evaluation | None) -> Overall:
    """The grade by the files, this result on the prompts, and any saved bench or review of these very files."""
    bench = review = None
    with optional_state():
        bench, review = last_bench(card.skill), saved_review(card.skill, rubric)
    return overall_of(card, rubric, trigger_counts(triggers), bench, review)
