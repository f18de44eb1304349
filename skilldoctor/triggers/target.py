"""A skill under test, with its prompts and the skills that it competes with."""

import contextlib
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from skilldoctor.backends.base import Trial
from skilldoctor.checks.security.redact import redact
from skilldoctor.config import Settings, TrialTools
from skilldoctor.hosts.claude_code import CLAUDE_CODE
from skilldoctor.hosts.installed import installation_around
from skilldoctor.hosts.listing import ListingEntry, TrialHost
from skilldoctor.matching.similarity import similarity
from skilldoctor.skill.discovery import find_skills, skills_in
from skilldoctor.skill.load import load, load_main, main_file_in
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.loading import find_spec, is_spec_file, load_spec
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers import saved_runs
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import work_tree

# An older model's budget is nearly filled by the built-ins, and a trial without rivals would flatter the skill.
_FEWEST_NEIGHBOURS = 8


@dataclass(frozen=True)
class RivalSet:
    """The other skills in a trial's listing."""

    entries: tuple[ListingEntry, ...]
    """The spec's decoys and the skills beside the target."""
    built_ins: tuple[ListingEntry, ...]
    left_out: tuple[str, ...] = ()
    """Distant neighbours for which the host's listing has no room."""
    bodies: tuple[tuple[str, str], ...] = ()
    host: str = CLAUDE_CODE.id
    files: tuple[tuple[str, str], ...] = ()
    """What the spec adds to the scratch project."""

    @property
    def all_entries(self) -> tuple[ListingEntry, ...]:
        return (*self.entries, *self.built_ins)

    def trial(self, prompt: str, entry: ListingEntry, steps: int = 1, tools: TrialTools = "skill") -> Trial:
        listing = tuple(sorted((*self.entries, entry), key=lambda entry: entry.name))
        bodies, files = self.bodies if steps > 1 else (), self.files if tools == "session" else ()
        return Trial(prompt, entry.name, listing, self.built_ins, steps, bodies, self.host, tools, files)


@dataclass(frozen=True, eq=False)
class EvalTarget:
    """A skill to evaluate, with its spec and its neighbours, as one host would list them."""

    skill: Skill
    spec: Spec = field(default_factory=Spec)
    """Empty when the skill has none."""
    neighbours: tuple[Skill, ...] = ()
    spec_of: Callable[[Skill], Spec] = lambda _: Spec()
    """Finds a neighbour's spec. Only a repair needs those, so they are not read before."""
    spec_was_named: bool = False
    """The user chose this spec for this run."""
    host: TrialHost = CLAUDE_CODE
    rivals_from: str = "siblings"
    """`siblings`, `library`, `repo` or `installed`."""
    _rivals: dict[str | None, RivalSet] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def entry(self) -> ListingEntry | None:
        return self.host.entry(self.skill)

    def rivals(self, model: str | None = None) -> RivalSet:
        """The rivals on this model. They are the same for every text, so two texts meet the same competition."""
        if model not in self._rivals:
            self._rivals[model] = self._choose_rivals(model)
        return self._rivals[model]

    def _choose_rivals(self, model: str | None) -> RivalSet:
        own = {self.skill.name, self.spec.name}
        decoys = {decoy.name: decoy for decoy in self.spec.decoys if decoy.name not in own}
        listed = (entry for skill in self.neighbours if (entry := self.host.entry(skill)))
        beside = {entry.name: entry for entry in listed if entry.name not in own and entry.name not in decoys}
        room = self.host.room_for_rivals(model) - _length(list(decoys.values()))
        entries = (*decoys.values(), *self._closest(list(beside.values()), room))
        names = {entry.name for entry in entries}
        built_ins = tuple(entry for entry in self.host.built_ins if entry.name not in names | own)
        bodies = tuple({skill.name: skill.main.body for skill in self.neighbours if skill.name in names}.items())
        files = tuple((file.path, "" if file.is_binary else redact(file.text)) for file in self.spec.files)
        return RivalSet(entries, built_ins, tuple(sorted(beside.keys() - names)), bodies, self.host.id, files)

    def prompts_of_neighbours(self, names: Collection[str]) -> dict[Prompt, str]:
        """Requests that belong to another skill, as near misses for this one, each with its owner's name."""
        own = {prompt.text for prompt in self.spec.prompts if prompt.should_trigger}
        return {
            Prompt(prompt.text, should_trigger=False): skill.name
            for skill in self.neighbours
            if skill.name in names
            for prompt in self.spec_of(skill).prompts
            if prompt.should_trigger and prompt.text not in own
        }

    def _closest(self, entries: list[ListingEntry], room: int) -> list[ListingEntry]:
        if _length(entries) <= room:
            return entries
        # Editing the prompts must not change the rivals, or every result that was paid for would be lost.
        if setup := saved_runs.last_setup(self.skill):
            entries = [entry for entry in entries if entry.name not in setup.left_out] or entries
        topic = " ".join([self.skill.name.replace("-", " "), *(prompt.text for prompt in self.spec.prompts)])
        kept: list[ListingEntry] = []
        for entry in sorted(entries, key=lambda entry: -similarity(topic, entry.line)):
            room -= _length([entry])
            if room < 0 and len(kept) >= _FEWEST_NEIGHBOURS:
                break
            kept.append(entry)
        return kept


def _length(entries: Sequence[ListingEntry]) -> int:
    return sum(len(entry.name) + len(entry.description) + 5 for entry in entries)


class TargetLoader:
    """Opens eval targets. It reads each neighbour once, however many skills it stands beside."""

    def __init__(self, settings: Settings | None = None, library: Sequence[Path] = ()) -> None:
        """The skills of `library` are each other's rivals, unless the settings choose others."""
        settings = settings or Settings()
        self.spec_folders = [Path(folder) for folder in settings.specs]
        self.library = () if settings.rivals or len(library) < 2 else library
        self.rivals = settings.rivals or ("library" if self.library else "siblings")
        self._skills_by_folder: dict[Path, Sequence[Path]] = {}
        self._repositories: dict[Path, list[Path]] = {}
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
        return EvalTarget(skill, spec, self.neighbours(skill), self.spec_if_sound, rivals_from=self.rivals)

    def spec_of(self, skill: Skill) -> Spec:
        return find_spec(skill.path, skill.name, self.spec_folders) or Spec()

    def spec_if_sound(self, skill: Skill) -> Spec:
        try:
            return self.spec_of(skill)
        except UserError:
            return Spec()  # A broken spec is reported when its skill is opened.

    def neighbours(self, skill: Skill) -> tuple[Skill, ...]:
        """The skill's rivals. A listing has one entry for a name, so of several copies the nearest stands for all."""
        folder = skill.path.parent
        if (paths := self._skills_by_folder.get(folder)) is None:
            nearest = {path.name: path for path in sorted(self._rival_paths(folder), key=lambda p: p.parent == folder)}
            paths = self._skills_by_folder[folder] = sorted(nearest.values())
        return tuple(found for path in paths if path.name != skill.path.name and (found := self._neighbour(path)))

    def _rival_paths(self, folder: Path) -> Sequence[Path]:
        if self.rivals == "installed":
            installation = installation_around(folder / "skill")
            return [*installation.plugin_skills(), *reversed(installation.skills())]
        if self.rivals == "repo":
            if (root := work_tree(folder)) is None:
                raise UserError("`--rivals repo` needs a git repository, and this folder is in none", folder)
            if root not in self._repositories:
                self._repositories[root] = find_skills(root)
            return self._repositories[root]
        return self.library or skills_in(folder)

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
    from skilldoctor.specs.loading import case_set_path

    if path := case_set_path(name):
        return path
    raise UserError("no such spec file, and no ready-made library of that name", name)
