"""Saving a drafted spec where it will be found."""

import os
from pathlib import Path

from skilldoctor.atomic import save_text
from skilldoctor.checks.security.redact import redact
from skilldoctor.errors import UserError
from skilldoctor.evals.specs import Spec, render_spec, writable_spec
from skilldoctor.skill.snapshot import Skill


def draft_path(skill: Skill) -> Path:
    return writable_spec(skill.path, None)


def draft_text(spec: Spec, model: str | None) -> str:
    source = f"written by {model}" if model else "made from the skill's own words, which flatter it"
    note = f"A draft, {source}.\nPut in requests as your users type them, then remove `draft: true`."
    return redact(render_spec(spec, note))


def save_draft(path: Path, text: str) -> None:
    if os.path.lexists(path):
        raise UserError("this file exists, and a draft never replaces one", path)
    save_text(path, text)
