"""The prompts that a repair works with: the author's, and drafts where those are too few or too easy."""

from dataclasses import replace

from skilldoctor.backends.base import Backend
from skilldoctor.backends.plan import PlanStep, step
from skilldoctor.repair.split import are_enough, split_for
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.drafting.model_drafter import PROMPTS_A_SIDE, NoDraft, draft_with_model, drafting_request
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError

_ONLY_ONE_SIDE = {
    True: "there are no near misses, so a description that fires on everything would win. Add some",
    False: "there are no prompts that should fire, so a description that never fires would win. Add some",
}
# About as long as a drafted prompt, for pricing the trials of a draft that is yet to be written.
_STAND_IN = "a request of about the length that people type, with a detail or two, number"


def with_saved_draft(target: EvalTarget) -> EvalTarget:
    """The target with its saved draft, unless the user named a spec that is enough by itself."""
    spec = target.spec
    return (
        target
        if target.spec_was_named and not spec.draft and are_enough(spec.prompts)
        else saved_drafts.with_draft(target)
    )


def are_missing(target: EvalTarget) -> bool:
    """Whether there are too few prompts to hold any out, so that no gain could be confirmed."""
    return not split_for(target.skill, target.spec.prompts).held_out


def may_be_too_easy(target: EvalTarget) -> bool:
    """Whether passing these prompts calls for one harder set before the skill is called healthy."""
    drafted = any(prompt.origin.is_draft for prompt in target.spec.prompts)
    return drafted and not saved_drafts.has_set(target.skill, saved_drafts.DraftKind.HARDER)


def drafting_step(target: EvalTarget, backend: Backend, *, harder: bool = False) -> PlanStep:
    request = drafting_request(target.skill, target.neighbours, target.spec.prompts, harder=harder)
    what = "drafting harder prompts, if every one passes" if harder else "drafting prompts"
    return step(what, backend, [request], optional=harder)


def with_stand_ins(target: EvalTarget) -> EvalTarget:
    """The target as it would be after one more draft, for a plan."""
    start = len(target.spec.prompts)
    numbers = range(start, start + 2 * PROMPTS_A_SIDE)
    added = tuple(Prompt(f"{_STAND_IN} {number}", number % 2 == 0, origin=PromptOrigin.MODEL) for number in numbers)
    return replace(target, spec=replace(target.spec, prompts=target.spec.prompts + added))


async def draft(target: EvalTarget, backend: Backend, *, harder: bool = False) -> EvalTarget:
    """Have a set drafted and saved. Returns the target with it, and with notes on what was left out."""
    drafted = await draft_with_model(target.skill, target.neighbours, backend, target.spec.prompts, harder=harder)
    target = saved_drafts.save_draft(
        target, drafted, saved_drafts.DraftKind.HARDER if harder else saved_drafts.DraftKind.DRAFTED, backend.model
    )
    return _noting(target, *drafted.notes)


async def draft_missing(target: EvalTarget, backend: Backend) -> EvalTarget:
    """Fill out the prompts. If the model drafts none, the author's own can still be measured."""
    try:
        return await draft(target, backend)
    except NoDraft as error:
        if len({prompt.should_trigger for prompt in target.spec.prompts}) < 2:
            raise
        return _noting(target, f"Only your own prompts were used: {error.cause}.")


def require_both_sides(target: EvalTarget) -> None:
    sides = {prompt.should_trigger for prompt in target.spec.prompts}
    if not sides:
        raise UserError("there are no prompts to measure on. Add a request that you have typed", target.skill.path)
    if len(sides) == 1:
        raise UserError(_ONLY_ONE_SIDE[sides.pop()], target.spec.path or target.skill.path)


def _noting(target: EvalTarget, *notes: str) -> EvalTarget:
    return replace(target, spec=replace(target.spec, notes=(*target.spec.notes, *notes)))
