"""All that can be known of a skill without calling a model."""

from dataclasses import dataclass

from skilldoctor.errors import UserError
from skilldoctor.evals.specs import Spec
from skilldoctor.evals.subject import Subject
from skilldoctor.evals.trigger import Evaluation, estimate_triggers, obstacle
from skilldoctor.repair import backups
from skilldoctor.repair.accepting import Preview, preview
from skilldoctor.repair.mechanical import mend
from skilldoctor.repair.staging import pending
from skilldoctor.skill.snapshot import Skill
from skilldoctor.workspace.subjects import Opener


@dataclass(frozen=True)
class Examination:
    subject: Subject
    estimate: Evaluation | None
    mendable: bool
    preview: Preview | None = None
    can_undo: bool = False
    spec_problem: UserError | None = None
    proposal_problem: UserError | None = None


def examine(skill: Skill, opener: Opener) -> Examination:
    """A broken spec or proposal costs only the part that needs it."""
    spec, spec_problem, seen, proposal_problem = Spec(), None, None, None
    try:
        spec = opener.spec_of(skill)
    except UserError as error:
        spec_problem = error
    try:
        seen = preview(skill, proposal) if (proposal := pending(skill)) else None
    except UserError as error:
        proposal_problem = error
    subject = opener.subject(skill, spec)
    estimate = None if obstacle(subject) else estimate_triggers(subject)
    can_undo = backups.latest(skill) is not None
    return Examination(subject, estimate, mend(skill) is not None, seen, can_undo, spec_problem, proposal_problem)
