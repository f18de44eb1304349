"""An open skill or library. It follows the disk on threads of its own, and reports through events."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.config import SETTINGS_FILE, Flags, Settings, load_settings
from skilldoctor.skill.discovery import require_skills, whole_skill
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.store.database import optional_state
from skilldoctor.util.errors import UserError
from skilldoctor.workspace.background_scan import BackgroundScan
from skilldoctor.workspace.events import Explained, Failed, Listed, Scored, WorkspaceEvent
from skilldoctor.workspace.headstart import Headstart
from skilldoctor.workspace.watcher import Interest, changes, interest_in

if TYPE_CHECKING:
    from skilldoctor.scoring.results import Scorecard
    from skilldoctor.triggers.loader import TargetLoader
    from skilldoctor.workspace.status import SkillStatus

# An editor that deletes or empties a file before it writes gets this long to finish.
SETTLE_SECONDS = 0.2
# New scores get this long to be drawn, before other work competes with the screen.
DRAW_SECONDS = 0.08


class Workspace:
    def __init__(self, roots: Sequence[Path], flags: Flags | None = None, headstart: Headstart | None = None) -> None:
        self.roots = [whole_skill(Path(os.path.abspath(root))) for root in roots]
        self.flags = dict(flags or {})
        self._headstart = headstart
        self._paths: tuple[Path, ...] = ()
        self._selected: Path | None = None
        self._emit: Callable[[WorkspaceEvent], None] = lambda _: None
        self._stop, self._stale, self._moved, self._idle = (threading.Event() for _ in range(4))
        self._survey = BackgroundScan(self.flags, self.loader, self._idle, self._stop)
        self._loaders: dict[tuple[str, ...], TargetLoader] = {}
        self._library = Interest(frozenset())
        self._own_files: frozenset[Path] = frozenset()
        self._threads: list[threading.Thread] = []

    def first_look(self) -> list[WorkspaceEvent]:
        """What there is to show before any thread has started."""
        listed = self._discover()
        card = self._headstart.result() if self._headstart else None
        return [listed, Scored(card.skill.path, card)] if card else [listed]

    def start(self, emit: Callable[[WorkspaceEvent], None]) -> None:
        """Follows `first_look`. `emit` is called on other threads."""
        self._emit = emit
        self._stale.set()
        self._spawn(self._follow)

    def stop(self) -> None:
        for event in (self._stop, self._stale, self._idle):
            event.set()
        self._survey.wake()
        for thread in self._threads:
            thread.join(timeout=2)

    def select(self, path: Path) -> None:
        self._selected = path
        self._stale.set()

    def refresh(self, *paths: Path) -> None:
        """Read the selected skill again, and these others too."""
        for loader in list(self._loaders.values()):
            for path in paths:
                loader.forget(path)
        self._survey.add(paths)
        self._stale.set()

    def choose(self, **flags: object) -> None:
        """Change settings for as long as the workspace is open."""
        self.flags.update(flags)
        self.refresh(*self._paths)

    def settings(self, path: Path) -> Settings:
        return load_settings(path, self.flags)

    def loader(self, settings: Settings) -> "TargetLoader":
        from skilldoctor.triggers.loader import TargetLoader

        return self._loaders.setdefault(settings.specs, TargetLoader(settings.specs))

    def _spawn(self, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    def _follow(self) -> None:
        self._start_watching()
        first = True
        while self._stale.wait() and not self._stop.is_set():
            self._idle.clear()
            self._stale.clear()
            if self._moved.is_set():
                self._moved.clear()
                self._emit(self._discover())
            if path := self._selected:
                try:
                    self._examine(path, first)
                except UserError as error:
                    self._emit(Failed(path, error))
                except Exception as error:  # The app has to outlive a fault of ours on one strange file.
                    self._emit(Failed(path, UserError(f"skilldoctor itself failed on this skill: {error!r}", path)))
            if first:
                self._spawn(lambda: self._survey.run(self._emit, self.roots))
            first = False
            self._idle.set()

    def _discover(self) -> Listed:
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
        self._library = interest_in(self.roots, found)
        self._survey.cover(paths)
        self._survey.add(new)
        return Listed(paths, self._selected, None if paths else problem)

    def _examine(self, path: Path, first: bool) -> None:
        from skilldoctor.scan.checking import check_skill

        skill, settings = _settled(path), self.settings(path)
        card = check_skill(skill, settings)
        if first:
            self._emit(Scored(path, card))
        from skilldoctor.specs import spec_locations
        from skilldoctor.workspace.status import read_status

        loader = self.loader(settings)
        seen = read_status(skill, loader)
        self._emit(Scored(path, card, settings, seen))
        specs = spec_locations(skill.path, skill.name, loader.spec_folders)
        beside = [path.parent, *(neighbour.file for neighbour in seen.target.neighbours[:100])]
        self._own_files = frozenset([skill.file, *specs, *(beside if len(self._paths) == 1 else ())])
        if not self._stale.wait(DRAW_SECONDS):
            self._explain(path, card, settings, seen)

    def _explain(self, path: Path, card: "Scorecard", settings: Settings, seen: "SkillStatus") -> None:
        from skilldoctor.backends.choice import backend_name
        from skilldoctor.diagnose.why import diagnose
        from skilldoctor.scan import history

        past = history.History()
        history.record([(card, settings)])
        with optional_state():
            past = history.history_of(path, settings)
        diagnosis = diagnose(seen.target, model=settings.model)
        backend = backend_name(settings)
        self._emit(Explained(path, diagnosis, past, backend))

    def _start_watching(self) -> None:
        saves = changes(lambda: replace(self._library, files=self._library.files | self._own_files), self._stop)

        def watch() -> None:
            for changed in saves:
                self._notice(changed)

        self._spawn(watch)

    def _notice(self, changed: set[Path]) -> None:
        known = set(self._paths)
        owners = {path: next((each for each in (path, *path.parents) if each in known), None) for path in changed}
        touched = {owner for owner in owners.values() if owner}
        outside = [path for path, owner in owners.items() if owner is None]
        gone = [path for path in touched if not os.path.lexists(path / SKILL_FILE) and not os.path.isfile(path)]
        if gone:
            time.sleep(SETTLE_SECONDS)
        if gone or outside:
            self._moved.set()
        if any(path.name == SETTINGS_FILE or path in self._library.folders for path in outside):
            touched = known
        self.refresh(*touched)


def _settled(path: Path) -> Skill:
    with contextlib.suppress(UserError):
        if (skill := load(path)).main.data:
            return skill
    time.sleep(SETTLE_SECONDS)
    return load(path)
