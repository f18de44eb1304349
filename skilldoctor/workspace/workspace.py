"""An open skill or library. It follows the disk on threads of its own, and reports through events."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.backends.choice import backend_name
from skilldoctor.config import SETTINGS_FILE, Flags, Settings, load_settings
from skilldoctor.scan import history
from skilldoctor.scan.checking import check_skill
from skilldoctor.skill.discovery import require_skills, whole_skill
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.store.database import optional_state
from skilldoctor.util.errors import UserError
from skilldoctor.workspace.background_scan import BackgroundScan
from skilldoctor.workspace.events import SkillDiagnosed, SkillFailed, SkillScored, SkillsListed, WorkspaceEvent
from skilldoctor.workspace.usage_watch import UsageWatch
from skilldoctor.workspace.watcher import WatchedPaths, watch_changes, watched_paths

if TYPE_CHECKING:  # The first scores are drawn before these have loaded.
    from skilldoctor.triggers.target import TargetLoader


class Workspace:
    """The skills under some roots, of which one is selected and is read again after every save."""

    def __init__(self, roots: Sequence[Path], flags: Flags | None = None, made_up_history: Path | None = None) -> None:
        self.roots = [whole_skill(Path(os.path.abspath(root))) for root in roots]
        self.flags = dict(flags or {})
        self._paths: tuple[Path, ...] = ()
        self._selected: Path | None = None
        self._emit: Callable[[WorkspaceEvent], None] = lambda _: None
        self._stop, self._stale, self._moved, self._idle, self._drawn = (threading.Event() for _ in range(5))
        self._scan = BackgroundScan(self.flags, self.loader, self._idle, self._stop)
        self.usage = UsageWatch(self._stop, made_up_history)
        self._loaders: dict[object, TargetLoader] = {}
        self._library = WatchedPaths(frozenset())
        self._own_files: frozenset[Path] = frozenset()
        self._threads: list[threading.Thread] = []

    def start(self, emit: Callable[[WorkspaceEvent], None]) -> None:
        """Begin to follow the disk, after a first `discover`. `emit` is called on other threads."""
        self._emit = emit
        self._stale.set()
        saves = watch_changes(lambda: replace(self._library, files=self._library.files | self._own_files), self._stop)
        for work in (
            lambda: self._watch(saves),
            self._read_when_stale,
            lambda: self._scan.run(emit, self.roots),
            lambda: self.usage.run(emit, self._idle),
        ):
            self._threads.append(threading.Thread(target=work, daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        for event in (self._stop, self._stale, self._idle, self._drawn):
            event.set()
        self._scan.wake()
        self.usage.refresh()
        for thread in self._threads:
            thread.join(timeout=2)

    def scores_drawn(self) -> None:
        """Say that the last `SkillScored` is on the screen. Other work waits for this, or it would slow the drawing."""
        self._drawn.set()

    def select(self, path: Path) -> None:
        self._selected = path
        self._stale.set()

    def refresh(self, *paths: Path) -> None:
        """Read the selected skill again, and these others too."""
        for loader in list(self._loaders.values()):
            for path in paths:
                loader.forget(path)
        self._scan.enqueue(paths)
        self._stale.set()

    def take_in(self, folder: Path) -> SkillsListed:
        """Open a new skill too, even if it lies beside the roots."""
        if not any(folder.is_relative_to(root) for root in self.roots):
            self.roots.append(folder)
        return self.discover()

    def override_settings(self, **flags: object) -> None:
        """Change settings for as long as the workspace is open."""
        self.flags.update(flags)
        self.refresh(*self._paths)

    def settings(self, path: Path) -> Settings:
        return load_settings(path, self.flags)

    def loader(self, settings: Settings) -> TargetLoader:
        from skilldoctor.triggers.target import TargetLoader

        return self._loaders.setdefault((settings.specs, settings.rivals), TargetLoader(settings, self._paths))

    def _read_when_stale(self) -> None:
        while self._stale.wait() and not self._stop.is_set():
            self._idle.clear()
            self._stale.clear()
            if self._moved.is_set():
                self._moved.clear()
                self._emit(self.discover())
            if path := self._selected:
                try:
                    self._read_selected(path)
                except UserError as error:
                    self._emit(SkillFailed(path, error))
                except Exception as error:  # The app has to outlive a fault of ours on one strange file.
                    fault = UserError(f"skilldoctor itself failed on this skill: {error!r}", path)
                    self._emit(SkillFailed(path, fault))
            self._idle.set()

    def discover(self) -> SkillsListed:
        """Find the skills under the roots, and queue the new ones for the background scan."""
        found: list[Path] = []
        problem = None
        for root in self.roots:
            try:
                found += require_skills(root)
            except UserError as error:
                problem = error
        # A skill whose folder has gone stays open, so that it recovers when the folder is back.
        paths = tuple(found) or (self._paths if len(self._paths) == 1 else ())
        new = [path for path in paths if path not in self._paths]
        self._paths, self._loaders = paths, {}
        if self._selected not in paths:
            self._selected = paths[0] if paths else None
        self._library = watched_paths(self.roots, found)
        self._scan.set_library(paths)
        self._scan.enqueue(new)
        return SkillsListed(paths, self._selected, None if paths else problem)

    def _read_selected(self, path: Path) -> None:
        read_at = time.perf_counter()
        skill, settings = load(path), self.settings(path)
        card = check_skill(skill, settings)
        if not self._own_files:  # At launch the status takes a moment, so the scores go ahead of it.
            self._show(SkillScored(path, card, settings, read_at))
        # These take a fifth of a second to load, which is why the first scores do not wait for them.
        from skilldoctor.diagnose.why import diagnose
        from skilldoctor.specs.loading import spec_locations
        from skilldoctor.workspace.status import read_overall, read_status

        loader = self.loader(settings)
        status = read_status(skill, loader)
        graded = read_overall(card, settings.rubric, status.measured or status.estimate)
        self._show(SkillScored(path, card, settings, read_at, status, graded))
        specs = spec_locations(skill.path, skill.name, loader.spec_folders)
        beside = [path.parent, *(neighbour.file for neighbour in status.target.neighbours[:100])]
        self._own_files = frozenset(
            [skill.file, *specs, *_packaging_files(skill), *(beside if len(self._paths) == 1 else ())]
        )
        if self._stale.is_set():
            return
        past = history.History()
        history.record([(card, settings)])
        with optional_state():
            past = history.history_of(path, settings)
        self._emit(SkillDiagnosed(path, diagnose(status.target, model=settings.model), past, backend_name(settings)))

    def _show(self, scores: SkillScored) -> None:
        self._drawn.clear()
        self._emit(scores)
        if not self._stop.is_set():
            self._drawn.wait()

    def _watch(self, saves: Iterable[set[Path]]) -> None:
        """Mark the skills that each batch of changes touches, and whether skills may have come or gone."""
        for changed in saves:
            known = set(self._paths)
            owners = {path: next((up for up in (path, *path.parents) if up in known), None) for path in changed}
            touched = {owner for owner in owners.values() if owner}
            outside = [path for path, owner in owners.items() if owner is None]
            gone = [path for path in touched if not os.path.lexists(path / SKILL_FILE) and not os.path.isfile(path)]
            if gone or outside:
                self._moved.set()
            if any(path.name == SETTINGS_FILE or path in self._library.folders for path in outside):
                touched = known
            self.refresh(*touched)


def _packaging_files(skill: Skill) -> list[Path]:
    """The files around a skill that decide whether it loads: its plugin's manifest, and any that has a fault."""
    names = [problem.file for problem in skill.packaging.problems]
    names += [f"{top}/.claude-plugin/plugin.json"] if (top := skill.surroundings.plugin) else []
    return [Path(os.path.normpath(skill.folder / name)) for name in names]
