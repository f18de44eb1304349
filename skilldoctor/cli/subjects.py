"""The SKILL argument of `eval`, `fix` and `prompts`: one skill, a spec that names one, or a folder of skills."""

import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.backends.context import Meter
from skilldoctor.cli.spending import Spending
from skilldoctor.jobs.job import Skipped
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.triggers.loader import Opener
from skilldoctor.triggers.target import Subject
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class Opened:
    subjects: list[Subject]
    broken: list[Skipped]
    is_library: bool
    meter: Meter


def open_subjects(path: Path, spending: Spending, *, spec_optional: bool = False) -> Opened:
    """With `spec_optional`, one skill whose spec cannot be read is opened without it."""
    opener = Opener(spending.settings(path).specs)
    found = require_skills(path)
    if found == [Path(os.path.abspath(path))]:
        if spec_optional:
            subject = opener.subject(skill := load(path), opener.spec_if_sound(skill))
        else:
            subject = opener.open(path, spending.spec)
        return Opened([subject], [], False, spending.meter(subject.skill.path, subject.spec.model))
    subjects, broken = [], []
    for each in found:
        try:
            subjects.append(opener.open(each, spending.spec))
        except UserError as error:
            broken.append(Skipped(Skill(each, File(SKILL_FILE)), error))
    return Opened(subjects, broken, True, spending.meter(path))
