"""Adding, changing and removing prompts in the author's own files, and the reasons to refuse."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.skill.spans import Span
from skilldoctor.specs import words
from skilldoctor.specs.builder import PromptRow, distinct_rows
from skilldoctor.specs.inputs import is_inside, real_path
from skilldoctor.specs.loading import case_set_folder, read_folder
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.specs.nodes import SpecNode
from skilldoctor.specs.places import EVALS
from skilldoctor.specs.plugin_cases import plugin_case_of, read_plugin_case
from skilldoctor.specs.reader import owning_skill
from skilldoctor.specs.rows import serves_another_skill
from skilldoctor.specs.source import FORMATS
from skilldoctor.specs.specfile import SpecChange, SpecFile, require_folder, save
from skilldoctor.util.errors import UserError

NEW_FILE = "triggers.yaml"

_ANCHOR_OR_ALIAS = re.compile(r"(!\S*\s+)?[&*]")
_BUNDLED = "this library comes with skilldoctor. Copy it, and edit it there"


def writable_spec(skill_folder: Path, spec: Spec | None) -> Path:
    """Where a new prompt goes: the file that has the prompts, or else one in the skill's evals/ folder."""
    path = spec.path if spec else None
    # Another tool's JSON file of output cases is not the place for a first trigger prompt.
    suits = spec and path and (spec.prompts or not spec.cases or FORMATS.get(path.suffix.lower()) == "yaml")
    if path and suits and os.path.isfile(path) and not _is_bundled(path):
        return path
    path = skill_folder / EVALS / NEW_FILE
    if not is_inside(path, skill_folder):
        raise UserError("a link leads from here to outside the skill's folder, so nothing is saved", path)
    return path


def add_prompts(path: Path, prompts: Sequence[Prompt], skill_name: str | None = None) -> list[SpecChange]:
    """Add all of the prompts or none. A routing file outside its skill's folder needs `skill_name`."""
    if _is_bundled(path):
        raise UserError(_BUNDLED, path)
    file = SpecFile.open(path, skill_name)
    distinct_rows(file.content.rows)  # A file that contradicts itself has to be fixed first.
    known = [*file.content.rows, *_rows_beside(file)]
    for position, prompt in enumerate(prompts):
        _reject_known(prompt, known, path)
        if any(other.text.strip() == prompt.text.strip() for other in prompts[:position]):
            raise UserError("the same prompt is given twice", path)
        file = file.added(prompt)
    return save([file.change] if prompts else [])


def change_prompt(spec: Spec, old: Prompt, new: Prompt, skill_name: str | None = None) -> list[SpecChange]:
    """Give the prompt the text, the label, the pin and the origin of `new`, wherever it is written."""
    files = _open(spec, old, skill_name)
    holders = _holders(files, old, loses_text=new.text != old.text)
    if new.text.strip() != old.text.strip():
        known = [row for file in files for row in file.content.rows]
        known += [row for file in holders for row in _rows_beside(file)]
        _reject_known(new, known, holders[0].source.path)
    # The caller's `old` need not carry the pin and the origin that the files give.
    now = distinct_rows([row for file in holders for row in file.rows_of(old)])[0].prompt
    old = replace(now, text=old.text)
    return save([file.changed(old, new).change for file in holders])


def remove_prompt(spec: Spec, prompt: Prompt, skill_name: str | None = None) -> list[SpecChange]:
    """Remove the prompt wherever it is written."""
    holders = _holders(_open(spec, prompt, skill_name), prompt, loses_text=True)
    return save([file.removed(prompt).change for file in holders])


def _open(spec: Spec, prompt: Prompt, skill_name: str | None) -> list[SpecFile]:
    """The spec's files as they are now. A plugin's cases are never edited, so the prompt must be in none."""
    for path in spec.sources:
        require_folder(path)
    for folder in dict.fromkeys(filter(None, map(plugin_case_of, spec.sources))):
        skill = owning_skill(folder)
        case = read_plugin_case(folder, skill_name or (skill.name if skill else None), skill, skill or folder.parent)
        for row in case.rows:
            if row.prompt.text.strip() == prompt.text.strip():
                raise row.at.error("this prompt is a case of `claude plugin eval`. Edit it there")
    # Two names may lead to one file.
    paths = {
        real_path(path): path for path in reversed(spec.sources) if os.path.lexists(path) and not plugin_case_of(path)
    }
    return [SpecFile.open(path, skill_name) for path in reversed(paths.values())]


def _holders(files: list[SpecFile], prompt: Prompt, *, loses_text: bool) -> list[SpecFile]:
    """The files that have the prompt, if it can be edited in all of them."""
    holders = [file for file in files if file.rows_of(prompt)]
    if not holders:
        path = files[0].source.path if files else None
        raise UserError("this prompt is no longer in the spec, which has changed since it was read", path)
    for file in holders:
        root = file.source.root
        shared = list(_anchored(root)) if root and file.source.format == "yaml" else []
        for row in file.rows_of(prompt):
            if _is_bundled(file.source.path):
                raise row.at.error(_BUNDLED)
            if loses_text and row.at.get(*words.CHECKS):
                raise row.at.error("this prompt is also a case for `bench`, with assertions. Edit it there")
            if serves_another_skill(row, file.content.skill_name):
                raise row.at.error("this row belongs to another skill. Edit it there")
            start, end = row.at.span
            if row.at.written.startswith("*") or any(start < span.end and span.start < end for span in shared):
                raise row.at.error("a YAML anchor shares this row with another place. Edit it there")
    return holders


def _anchored(value: SpecNode) -> Iterator[Span]:
    if not _ANCHOR_OR_ALIAS.match(value.written):
        for member in value.items if value.is_list else value.fields:
            yield from _anchored(member)
    elif not value.written.startswith("*"):
        yield value.span


def _rows_beside(file: SpecFile) -> list[PromptRow]:
    """The files beside this one count too: the same prompt on their other side would break the whole spec."""
    skill = owning_skill(file.source.path)
    if skill and is_inside(file.source.path, skill / EVALS):
        with contextlib.suppress(UserError):
            return read_folder(skill / EVALS, file.content.skill_name or skill.name, skill, skill).rows
    return []


def _reject_known(prompt: Prompt, known: Iterable[PromptRow], path: Path) -> None:
    if not prompt.text.strip():
        raise UserError("the prompt is empty", path)
    for row in known:
        if row.prompt.text.strip() == prompt.text.strip():
            side = "should" if row.prompt.should_trigger else "should not"
            raise row.at.error(f"this prompt is already in the spec, as one that {side} fire")


def _is_bundled(path: Path) -> bool:
    return is_inside(path, case_set_folder())
