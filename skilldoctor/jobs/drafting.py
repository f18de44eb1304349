"""`prompts`: drafting prompts for a skill, and saving the draft where it will be found."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, plan
from skilldoctor.jobs.job import Job, Skipped, in_turn
from skilldoctor.repair import drafted_prompts
from skilldoctor.specs.editing import writable_spec
from skilldoctor.specs.model import PromptOrigin, Spec
from skilldoctor.specs.specfile import require_folder
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.drafting.offline_drafter import draft_offline
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


@dataclass(frozen=True)
class DraftResult:
    """Drafted prompts, and the skill that they are for."""

    target: EvalTarget
    spec: Spec
    reused: bool = False
    """It was kept from an earlier run."""

    @property
    def text(self) -> str:
        by_model = any(prompt.origin is PromptOrigin.MODEL for prompt in self.spec.prompts)
        return saved_drafts.as_yaml(self.spec, "a model" if by_model else None)


def draft_job(target: EvalTarget, context: RunContext, *, fresh: bool = False) -> Job[DraftResult]:
    """The job of drafting prompts. It gives the saved draft if there is one, unless `fresh`."""
    return Job(context, lambda: _plan([target], context, fresh), lambda: _draft(target, context, fresh))


def draft_many_job(
    targets: Sequence[EvalTarget], context: RunContext, *, fresh: bool = False
) -> Job[list[DraftResult | Skipped]]:
    # Those that cost nothing go first, so that a cap does not stop them.
    targets = sorted(targets, key=lambda target: _saved_draft(target, fresh) is None)
    return Job(
        context,
        lambda: _plan(targets, context, fresh),
        lambda: in_turn(targets, context, "Drafting for", lambda target: _draft(target, context, fresh)),
    )


def first_draft_job(target: EvalTarget, context: RunContext) -> Job[None]:
    """The first step of a repair by itself, so that the author can read the draft before the rest runs."""

    async def work() -> None:
        context.listen(Progress("Drafting prompts"))
        await drafted_prompts.draft_missing(saved_drafts.with_draft(target), context.writer)

    return Job(context, lambda: _plan([target], context, fresh=True), work)


def require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise UserError("this file exists, and a draft never replaces one. Choose another with --output", path)


def save_as(draft: DraftResult, path: Path) -> None:
    require_free(path)
    save_text(path, draft.text)


def save_in_skill(draft: DraftResult) -> tuple[Path, int]:
    """Write the prompts that the spec lacks to a new file in evals/. Returns the file, and how many it holds."""
    own = draft.target.spec
    new = saved_drafts.new_prompts(draft.spec, own)
    if not new:
        raise UserError("the spec has every prompt of this draft already. --fresh drafts others", own.path)
    require_folder(path := free_path(draft.target))
    save_as(replace(draft, spec=replace(draft.spec, prompts=new, cases=() if own.cases else draft.spec.cases)), path)
    return path, len(new)


def free_path(target: EvalTarget) -> Path:
    """A new file in the skill's evals/ folder."""
    first = writable_spec(target.skill.path, None)
    names = [first.name, *(f"triggers-{number}.yaml" for number in range(2, 1000))]
    return next(path for name in names if not os.path.lexists(path := first.with_name(name)))


def _saved_draft(target: EvalTarget, fresh: bool) -> Spec | None:
    spec = saved_drafts.load_draft(target.skill)
    return spec if not fresh and any(prompt.origin is PromptOrigin.MODEL for prompt in spec.prompts) else None


def _plan(targets: Sequence[EvalTarget], context: RunContext, fresh: bool) -> Plan:
    wanting = [
        saved_drafts.with_draft(target) for target in targets if context.has_model and not _saved_draft(target, fresh)
    ]
    return plan(context.writer, [drafted_prompts.drafting_step(target, context.writer) for target in wanting])


async def _draft(target: EvalTarget, context: RunContext, fresh: bool) -> DraftResult:
    if spec := _saved_draft(target, fresh):
        return DraftResult(target, spec, reused=True)
    if not context.has_model:
        if fresh:
            saved_drafts.set_aside(target.skill)
        return DraftResult(target, draft_offline(target.skill, target.neighbours))
    context.listen(Progress("Drafting prompts"))
    known = saved_drafts.with_draft(target)
    drafted = await drafted_prompts.draft(known, context.writer)
    if len(drafted.spec.prompts) > len(known.spec.prompts):
        saved_drafts.set_aside(target.skill, keep_last=True)
    notes = tuple(note for note in drafted.spec.notes if note not in target.spec.notes)
    return DraftResult(target, replace(saved_drafts.load_draft(target.skill), notes=notes))
