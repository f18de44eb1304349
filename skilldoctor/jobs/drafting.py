"""`prompts`: drafting prompts for a skill, and saving the draft where it will be found."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.context import Meter
from skilldoctor.backends.plan import Plan, plan
from skilldoctor.jobs.job import Job, Skipped, in_turn
from skilldoctor.repair import prompts
from skilldoctor.specs import Origin, Spec, writable_spec
from skilldoctor.specs.changes import require_folder
from skilldoctor.triggers.drafting import kept
from skilldoctor.triggers.drafting.offline import draft_offline
from skilldoctor.triggers.target import Subject
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


@dataclass(frozen=True)
class Draft:
    """Drafted prompts, and the skill that they are for."""

    subject: Subject
    spec: Spec
    reused: bool = False
    """It was kept from an earlier run."""

    @property
    def text(self) -> str:
        by_model = any(prompt.origin is Origin.MODEL for prompt in self.spec.prompts)
        return kept.as_yaml(self.spec, "a model" if by_model else None)


def draft_job(subject: Subject, meter: Meter, *, fresh: bool = False) -> Job[Draft]:
    """Gives the kept draft if there is one. `fresh` has a new one written in its place."""
    return Job(meter, lambda: _plan([subject], meter, fresh), lambda: _draft(subject, meter, fresh))


def draft_many_job(subjects: Sequence[Subject], meter: Meter, *, fresh: bool = False) -> Job[list[Draft | Skipped]]:
    # Those that cost nothing go first, so that a cap does not stop them.
    subjects = sorted(subjects, key=lambda subject: _kept(subject, fresh) is None)
    return Job(
        meter,
        lambda: _plan(subjects, meter, fresh),
        lambda: in_turn(subjects, meter, "Drafting for", lambda subject: _draft(subject, meter, fresh)),
    )


def missing_job(subject: Subject, meter: Meter) -> Job[None]:
    """The first step of a repair by itself, so that the author can read the draft before the rest runs."""

    async def work() -> None:
        meter.listen(Progress("Drafting prompts"))
        await prompts.draft_missing(kept.with_draft(subject), meter.backend)

    return Job(meter, lambda: _plan([subject], meter, fresh=True), work)


def require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise UserError("this file exists, and a draft never replaces one. Choose another with --output", path)


def save_as(draft: Draft, path: Path) -> None:
    require_free(path)
    save_text(path, draft.text)


def save_in_skill(draft: Draft) -> tuple[Path, int]:
    """Write the prompts that the spec lacks to a new file in evals/. Returns the file, and how many it holds."""
    own = draft.subject.spec
    new = kept.new_prompts(draft.spec, own)
    if not new:
        raise UserError("the spec has every prompt of this draft already. --fresh drafts others", own.path)
    require_folder(path := free_path(draft.subject))
    save_as(replace(draft, spec=replace(draft.spec, prompts=new, cases=() if own.cases else draft.spec.cases)), path)
    return path, len(new)


def free_path(subject: Subject) -> Path:
    """A new file in the skill's evals/ folder."""
    first = writable_spec(subject.skill.path, None)
    names = [first.name, *(f"triggers-{number}.yaml" for number in range(2, 1000))]
    return next(path for name in names if not os.path.lexists(path := first.with_name(name)))


def _kept(subject: Subject, fresh: bool) -> Spec | None:
    spec = kept.kept_draft(subject.skill)
    return spec if not fresh and any(prompt.origin is Origin.MODEL for prompt in spec.prompts) else None


def _plan(subjects: Sequence[Subject], meter: Meter, fresh: bool) -> Plan:
    wanting = [kept.with_draft(subject) for subject in subjects if meter.has_model and not _kept(subject, fresh)]
    return plan(meter.backend, [prompts.drafting_step(subject, meter.backend) for subject in wanting])


async def _draft(subject: Subject, meter: Meter, fresh: bool) -> Draft:
    if spec := _kept(subject, fresh):
        return Draft(subject, spec, reused=True)
    if not meter.has_model:
        if fresh:
            kept.set_aside(subject.skill)
        return Draft(subject, draft_offline(subject.skill, subject.neighbours))
    meter.listen(Progress("Drafting prompts"))
    known = kept.with_draft(subject)
    drafted = await prompts.draft(known, meter.backend)
    if len(drafted.spec.prompts) > len(known.spec.prompts):
        kept.set_aside(subject.skill, keep_last=True)
    notes = tuple(note for note in drafted.spec.notes if note not in subject.spec.notes)
    return Draft(subject, replace(kept.kept_draft(subject.skill), notes=notes))
