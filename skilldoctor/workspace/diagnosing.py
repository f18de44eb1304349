"""Opening whatever `why` is pointed at."""

import logging
import os
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.evals.specs import Spec
from skilldoctor.repair.why import Diagnosis, diagnose, diagnose_folder
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.workspace.settings import Settings
from skilldoctor.workspace.subjects import Opener

_log = logging.getLogger(__name__)


def diagnose_path(path: Path, settings: Settings, host: str, prompts: tuple[str, ...]) -> Diagnosis:
    path = Path(os.path.abspath(path))
    if path not in (found := require_skills(path)):
        return diagnose_folder(path, found, host)
    skill, opener = load(path), Opener(settings.specs)
    try:
        spec = opener.spec_of(skill)
    except UserError as error:
        _log.warning("%s", error)
        spec = Spec()
    return diagnose(opener.subject(skill, spec), host, settings.model, prompts)
