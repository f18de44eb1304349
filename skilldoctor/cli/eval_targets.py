"""The SKILL argument of `eval`, `fix` and `prompts`: one skill, a spec that names one, or a folder of skills."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.backends.context import RunContext
from skilldoctor.cli import output
from skilldoctor.cli.spending import Spending
from skilldoctor.jobs.job import Skipped
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.specs.model import Spec
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class OpenedTargets:
    """The skills that a SKILL argument names, those whose spec could not be read, and the context to run them in."""

    targets: list[EvalTarget]
    broken: list[Skipped]
    is_library: bool
    context: RunContext
    loader: TargetLoader


def open_eval_targets(
    path: Path, spending: Spending, *, spec_optional: bool = False, as_one_listing: bool = False
) -> OpenedTargets:
    """Open the SKILL argument.

    With `spec_optional`, one skill whose spec cannot be read is opened without it. With `as_one_listing`, all the
    skills of a folder are each other's rivals, wherever below it they lie.
    """
    found = require_skills(path)
    loader = TargetLoader(spending.settings(path), found if as_one_listing else ())
    if found == [Path(os.path.abspath(path))]:
        if spec_optional:
            target = loader.target(skill := load(path), loader.spec_if_sound(skill))
        else:
            target = loader.open(path, spending.spec)
        return OpenedTargets([target], [], False, spending.context(target.skill.path, target.spec.model), loader)
    targets, broken = [], []
    for each in found:
        try:
            targets.append(loader.open(each, spending.spec))
        except UserError as error:
            with contextlib.suppress(UserError):
                if spec_optional and as_one_listing:  # It is in the listing, whatever its spec says.
                    targets.append(loader.target(load(each), Spec()))
                    continue
            broken.append(Skipped(Skill(each, File(SKILL_FILE)), error))
    if broken and not targets and as_one_listing:
        raise broken[0].error
    return OpenedTargets(targets, broken, True, spending.context(path), loader)


def tell_skipped(prefix: str, skipped: Sequence[Skipped]) -> None:
    for each in skipped:
        output.tell(f"{prefix} {each.skill.name}: {each.error}")
