"""Opening a skill for an eval or a repair: its snapshot, its spec and its neighbours."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.skill.discovery import skills_in
from skilldoctor.skill.load import load, load_main, main_file_in
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs import Spec, find_spec, load_spec
from skilldoctor.specs.finding import is_spec_file
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError


class TargetLoader:
    """Opens eval targets. It reads each neighbour once, however many skills it stands beside."""

    def __init__(self, spec_folders: Sequence[str] = ()) -> None:
        self.spec_folders = [Path(folder) for folder in spec_folders]
        self._skills_by_folder: dict[Path, list[Path]] = {}
        self._neighbours: dict[Path, Skill | None] = {}

    def open(self, path: Path, spec: str | None = None) -> EvalTarget:
        """Open a skill, or a spec that names its skill. `spec` is a file, or the name of a bundled case set."""
        if spec is None and is_spec_file(path):
            path, spec = _skill_of(path), str(path)
        skill = load(path)
        if not spec:
            return self.target(skill, self.spec_of(skill))
        named = load_spec(_spec_path(spec), skill.name, skill_folder=skill.path)
        return replace(self.target(skill, named), spec_was_named=True)

    def target(self, skill: Skill, spec: Spec) -> EvalTarget:
        return EvalTarget(skill, spec, self.neighbours(skill), self.spec_if_sound)

    def spec_of(self, skill: Skill) -> Spec:
        return find_spec(skill.path, skill.name, self.spec_folders) or Spec()

    def spec_if_sound(self, skill: Skill) -> Spec:
        try:
            return self.spec_of(skill)
        except UserError:
            return Spec()  # A broken spec is reported when its skill is opened.

    def neighbours(self, skill: Skill) -> tuple[Skill, ...]:
        folder = skill.path.parent
        if (paths := self._skills_by_folder.get(folder)) is None:
            paths = self._skills_by_folder[folder] = skills_in(folder)
        return tuple(found for path in paths if path != skill.path and (found := self._neighbour(path)))

    def forget(self, path: Path) -> None:
        """Drop what was read of a skill that has changed."""
        self._neighbours.pop(path, None)

    def _neighbour(self, path: Path) -> Skill | None:
        try:
            return self._neighbours[path]
        except KeyError:
            found = None
            with contextlib.suppress(UserError):  # A host would not list it either.
                found = load_main(path)
            self._neighbours[path] = found
            return found


def _skill_of(spec: Path) -> Path:
    if named := load_spec(spec).skill_path:
        if not os.path.exists(named):
            raise UserError(f"its `skill_path` leads to {named}, which does not exist", spec)
        return named
    folder = spec.absolute().parent
    if folder.name == "evals" and main_file_in(folder.parent):
        return folder.parent
    raise UserError("this spec does not name its skill. Add `skill_path`, or name the skill and pass --spec", spec)


def _spec_path(name: str) -> Path:
    if os.path.lexists(name):
        return Path(name)
    from skilldoctor.specs.case_sets import library_path

    if path := library_path(name):
        return path
    raise UserError("no such spec file, and no ready-made library of that name", name)
