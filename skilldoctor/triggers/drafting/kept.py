"""Drafts that are kept in the state folder, so that each is paid for once and nothing is written into the skill.

Each set of prompts is an ordinary spec file, which can be opened and edited like the author's own.
"""

import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs import Prompt, Spec, load_spec, render_spec
from skilldoctor.store.keys import folder_name
from skilldoctor.triggers.drafting.common import identity
from skilldoctor.triggers.target import Subject
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import state_folder

_LAYOUT = "v1"


class Kind(StrEnum):
    """How a set was made. It ends the name of its file."""

    DRAFTED = "drafted"
    HARDER = "harder"
    LIFTED = "lifted"


def keep(subject: Subject, draft: Spec, kind: Kind, writer: str | None) -> Subject:
    """Keep the prompts of this draft that the subject lacks, and return the subject with them."""
    folder = _folder(subject.skill)
    number = 1 + max((int(path.name[:3]) for path in folder.rglob("[0-9][0-9][0-9]-*.yaml")), default=0)
    path = folder / f"{number:03}-{kind}.yaml"
    save_text(path, as_yaml(replace(draft, prompts=new_prompts(draft, subject.spec)), writer))
    return _merged(subject, load_spec(path, subject.skill.name))


def as_yaml(draft: Spec, writer: str | None) -> str:
    source = f"written by {writer}" if writer else "made from the skill's own words, which flatter it"
    note = f"A draft, {source}.\nPut in requests as your users type them, then remove `draft: true`."
    return redact(render_spec(replace(draft, path=None, skill_path=None), note))


def kept_draft(skill: Skill) -> Spec:
    """All that is kept for this skill, as one spec."""
    subject = Subject(skill)
    for path in _files(skill):
        draft = load_spec(path, skill.name)
        subject = _merged(subject, draft)
        subject = replace(subject, spec=replace(subject.spec, cases=subject.spec.cases or draft.cases))
    return subject.spec


def with_draft(subject: Subject) -> Subject:
    """The subject with the kept prompts after its own.

    A set that the author has copied into the spec is passed over, or the rows that they delete there would come back.
    """
    own = subject.spec
    for path in _files(subject.skill):
        draft = load_spec(path, subject.skill.name)
        if len(draft.prompts) - len(new_prompts(draft, own)) <= 1:
            subject = _merged(subject, draft)
    return subject


def new_prompts(draft: Spec, known: Spec) -> tuple[Prompt, ...]:
    taken = {identity(prompt.text) for prompt in known.prompts}
    return tuple(prompt for prompt in draft.prompts if identity(prompt.text) not in taken)


def has_set(skill: Skill, *kinds: Kind) -> bool:
    return any(path.stem[4:] in kinds for path in _files(skill))


def is_kept(subject: Subject, prompt: Prompt) -> bool:
    """Whether this prompt stands in a kept draft, and not in the skill's spec."""
    location = subject.spec.locations.get(prompt)
    return location is not None and location[0].parent == _folder(subject.skill)


def set_aside(skill: Skill, *, keep_last: bool = False) -> None:
    """Retire the sets that a fresh one replaces. The author may have edited them, so they are moved and not deleted."""
    for path in _files(skill)[: -1 if keep_last else None]:
        try:
            os.renames(path, path.parent / "replaced" / path.name)
        except OSError as error:
            raise UserError(f"cannot move this draft aside: {describe(error)}", path) from error


def _merged(subject: Subject, draft: Spec) -> Subject:
    spec, added = subject.spec, new_prompts(draft, subject.spec)
    if not added:
        return subject
    merged = replace(
        spec,
        prompts=spec.prompts + added,
        draft=spec.draft or draft.draft,
        sources=spec.sources + draft.sources,
        locations={**draft.locations, **spec.locations},
    )
    return replace(subject, spec=merged)


def _files(skill: Skill) -> list[Path]:
    return sorted(_folder(skill).glob("[0-9][0-9][0-9]-*.yaml"))


def _folder(skill: Skill) -> Path:
    return state_folder() / "drafts" / _LAYOUT / folder_name(skill.file)
