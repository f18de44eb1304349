"""The prompts that a repair works with: the author's, and drafts where those are too few or too easy."""

from dataclasses import replace

from skilldoctor.backends.base import Backend
from skilldoctor.backends.plan import Step, step
from skilldoctor.repair.split import are_enough, split_for
from skilldoctor.specs import Origin, Prompt
from skilldoctor.triggers.drafting import kept
from skilldoctor.triggers.drafting.modelled import PROMPTS_A_SIDE, NoDraft, draft_with_model, drafting_question
from skilldoctor.triggers.target import Subject
from skilldoctor.util.errors import UserError

_ONLY_ONE_SIDE = {
    True: "there are no near misses, so a description that fires on everything would win. Add some",
    False: "there are no prompts that should fire, so a description that never fires would win. Add some",
}
# About as long as a drafted prompt, for pricing the trials of a draft that is yet to be written.
_STAND_IN = "a request of about the length that people type, with a detail or two, number"


def with_kept_draft(subject: Subject) -> Subject:
    """The subject with its kept draft, unless the user named a spec that is enough by itself."""
    spec = subject.spec
    return (
        subject if subject.spec_was_named and not spec.draft and are_enough(spec.prompts) else kept.with_draft(subject)
    )


def are_missing(subject: Subject) -> bool:
    """Whether there are too few prompts to hold any out, so that no gain could be confirmed."""
    return not split_for(subject.skill, subject.spec.prompts).held_out


def may_be_too_easy(subject: Subject) -> bool:
    """Whether passing these prompts calls for one harder set before the skill is called healthy."""
    drafted = any(prompt.origin is not Origin.AUTHOR for prompt in subject.spec.prompts)
    return drafted and not kept.has_set(subject.skill, kept.Kind.HARDER)


def drafting_step(subject: Subject, backend: Backend, *, harder: bool = False) -> Step:
    question = drafting_question(subject.skill, subject.neighbours, subject.spec.prompts, harder=harder)
    what = "drafting harder prompts, if every one passes" if harder else "drafting prompts"
    return step(what, backend, [question], optional=harder)


def with_stand_ins(subject: Subject) -> Subject:
    """The subject as it would be after one more draft, for a plan."""
    start = len(subject.spec.prompts)
    numbers = range(start, start + 2 * PROMPTS_A_SIDE)
    added = tuple(Prompt(f"{_STAND_IN} {number}", number % 2 == 0, origin=Origin.MODEL) for number in numbers)
    return replace(subject, spec=replace(subject.spec, prompts=subject.spec.prompts + added))


async def draft(subject: Subject, backend: Backend, *, harder: bool = False) -> Subject:
    """Have a set drafted and kept. Returns the subject with it, and with notes on what was left out."""
    drafted = await draft_with_model(subject.skill, subject.neighbours, backend, subject.spec.prompts, harder=harder)
    subject = kept.keep(subject, drafted, kept.Kind.HARDER if harder else kept.Kind.DRAFTED, backend.model)
    return _noting(subject, *drafted.notes)


async def draft_missing(subject: Subject, backend: Backend) -> Subject:
    """Fill out the prompts. If the model drafts none, the author's own can still be measured."""
    try:
        return await draft(subject, backend)
    except NoDraft as error:
        if len({prompt.should_trigger for prompt in subject.spec.prompts}) < 2:
            raise
        return _noting(subject, f"Only your own prompts were used: {error.cause}.")


def require_both_sides(subject: Subject) -> None:
    sides = {prompt.should_trigger for prompt in subject.spec.prompts}
    if not sides:
        raise UserError("there are no prompts to measure on. Add a request that you have typed", subject.skill.path)
    if len(sides) == 1:
        raise UserError(_ONLY_ONE_SIDE[sides.pop()], subject.spec.path or subject.skill.path)


def _noting(subject: Subject, *notes: str) -> Subject:
    return replace(subject, spec=replace(subject.spec, notes=(*subject.spec.notes, *notes)))
