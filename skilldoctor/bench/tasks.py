"""What an arm is given: the case without its assertions, and the skill without its answer key."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.backends.base import Task
from skilldoctor.bench.funds import FundScenario
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.answer_key import without_answer_key
from skilldoctor.specs.loading import frontmatter_cases
from skilldoctor.specs.model import EvalCase, Spec
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words

_OWN_REPORT = re.compile(rb'"always_passed": ?\[|<p class="eyebrow">With the skill against without<')


def spec_with_cases(skill: Skill, spec: Spec) -> Spec:
    """The spec, with the `tests` of the frontmatter as its cases if it has none."""
    if not spec.cases and (embedded := frontmatter_cases(skill)):
        return replace(spec, path=skill.file, cases=embedded)
    return spec


def require_cases(skill: Skill, spec: Spec) -> tuple[EvalCase, ...]:
    if spec.case_fault:
        raise spec.case_fault
    spec = spec_with_cases(skill, spec)
    if cases := runnable(spec):
        return cases
    if spec.cases:
        raise UserError(
            " ".join(["there are no cases to measure on, since each lacks an input file.", *spec.notes]), spec.path
        )
    lack = "this skill has no eval spec" if spec.path is None else "this spec has none that can run"
    cause = (
        f"there are no cases to measure on: {lack}. Write cases under `pass:` in evals/, each with a `prompt` and "
        "what to `assert`, or name a ready-made library with --spec. `skilldoctor libraries` lists them."
    )
    raise UserError(" ".join([cause, *spec.notes]), spec.path or skill.path)


def runnable(spec: Spec) -> tuple[EvalCase, ...]:
    """The cases that have their input files. Any other would fail in both arms for no fault of either."""
    return tuple(case for case in spec.cases if not case.missing)


def notes_on(spec: Spec) -> tuple[str, ...]:
    """The spec's notes, and one on the cases that cannot run."""
    lacking = [case.id for case in spec.cases if case.missing]
    return (*spec.notes, *([f"Not run, for lack of input files: {in_words(lacking)}."] if lacking else []))


def skill_for_arm(skill: Skill, spec: Spec) -> Skill:
    """The skill without its answer key, or any earlier report in its folder, which gives the answers away too."""
    kept = without_answer_key(skill, spec)
    return replace(kept, others=tuple(file for file in kept.others if not _OWN_REPORT.search(file.data)))


def turns_of(case: EvalCase) -> tuple[str, ...]:
    return (case.prompt, *case.later) if isinstance(case, FundScenario) else (case.prompt,)


def task_of(case: EvalCase, skill: Skill | None, tools: Sequence[str] = ()) -> Task:
    """The task for one arm. A scenario gets no tools, whatever the user allowed: nothing in it may be executed."""
    if isinstance(case, FundScenario):
        return Task(turns_of(case), skill, system=case.system)
    return Task(turns_of(case), skill, case.files, tuple(tools))


def case_fingerprint(case: EvalCase) -> str:
    """A digest of the prompts and inputs alone. Rounds keep it, so it has to be the same in every release."""
    inputs = [(file.path, hashlib.sha256(file.data).hexdigest()) for file in case.files]
    return hashlib.sha256(json.dumps([turns_of(case), sorted(inputs)]).encode()).hexdigest()
