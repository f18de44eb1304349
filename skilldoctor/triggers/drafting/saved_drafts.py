"""Drafts that are kept in the state folder, so that each is paid for once and nothing is written into the skill.

Each set of prompts is an ordinary spec file, which can be opened and edited like the author's own.
"""

import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.loading import load_spec
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.specs.render import render_spec
from skilldoctor.store.keys import folder_name
from skilldoctor.triggers.drafting.common import prompt_key
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import state_folder

_LAYOUT = "v1"


class DraftKind(StrEnum):
    """How a set was made. It ends the name of its file."""

    DRAFTED = "drafted"
    HARDER = "harder"
    LIFTED = "lifted"


def save_draft(target: EvalTarget, draft: Spec, kind: DraftKind, writer: str | None) -> EvalTarget:
    """Keep the prompts of this draft that the target lacks, and return the target with them."""
    folder = _folder(target.skill)
    number = 1 + max((int(path.name[:3]) for path in folder.rglob("[0-9][0-9][0-9]-*.yaml")), default=0)
    path = folder / f"{number:03}-{kind}.yaml"
    save_text(path, as_yaml(replace(draft, prompts=new_prompts(draft, target.spec)), writer))
    return _merged(target, load_spec(path, target.skill.name))


def as_yaml(draft: Spec, writer: str | None) -> str:
    source = f"written by {writer}" if writer else "made from the skill's own words, which flatter it"
    note = f"A draft, {source}.\nPut in requests as your users type them, then remove `draft: true`."
    return redact(render_spec(replace(draft, path=None, skill_path=None), note))


def load_draft(skill: Skill) -> Spec:
    """All that is kept for this skill, as one spec."""
    target = EvalTarget(skill)
    for path in _files(skill):
        draft = load_spec(path, skill.name)
        target = _merged(target, draft)
        target = replace(target, spec=replace(target.spec, cases=target.spec.cases or draft.cases))
    return target.spec


def with_draft(target: EvalTarget) -> EvalTarget:
    """The target with the saved draft's prompts after its own.

    A set that the author has copied into the spec is passed over, or the rows that they delete there would come back.
    """
    own = target.spec
    for path in _files(target.skill):
        draft = load_spec(path, target.skill.name)
        if len(draft.prompts) - len(new_prompts(draft, own)) <= 1:
            target = _merged(target, draft)
    return target


def new_prompts(draft: Spec, known: Spec) -> tuple[Prompt, ...]:
    taken = {prompt_key(prompt.text) for prompt in known.prompts}
    return tuple(prompt for prompt in draft.prompts if prompt_key(prompt.text) not in taken)


def has_set(skill: Skill, *kinds: DraftKind) -> bool:
    return any(path.stem[4:] in kinds for path in _files(skill))


def is_in_saved_draft(target: EvalTarget, prompt: Prompt) -> bool:
    """Whether this prompt stands in a kept draft, and not in the skill's spec."""
    location = target.spec.locations.get(prompt)
    return location is not None and location[0].parent == _folder(target.skill)


def set_aside(skill: Skill, *, keep_last: bool = False) -> None:
    """Retire the sets that a fresh one replaces. The author may have edited them, so they are moved and not deleted."""
    for path in _files(skill)[: -1 if keep_last else None]:
        try:
            os.renames(path, path.parent / "replaced" / path.name)
        except OSError as error:
            raise UserError(f"cannot move this draft aside: {describe(error)}", path) from error


def _merged(target: EvalTarget, draft: Spec) -> EvalTarget:
    spec, added = target.spec, new_prompts(draft, target.spec)
    if not added:
        return target
    merged = replace(
        spec,
        prompts=spec.prompts + added,
        draft=spec.draft or draft.draft,
        sources=spec.sources + draft.sources,
        locations={**draft.locations, **spec.locations},
    )
    return replace(target, spec=merged)


def _files(skill: Skill) -> list[Path]:
    return sorted(_folder(skill).glob("[0-9][0-9][0-9]-*.yaml"))


def _folder(skill: Skill) -> Path:
    return state_folder() / "drafts" / _LAYOUT / folder_name(skill.file)
