"""Noticing saves, however an editor makes them.

The system's events are quick, but they stop when a folder is replaced or a link is retargeted. So a slow tick also
compares what is on the disk, and starts the watch again.
"""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from skilldoctor.config import SETTINGS_FILE
from skilldoctor.skill.discovery import find_skills
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.util.paths import state_folder

TICK_SECONDS = 0.4

_QUIET_MS = 7
_LONGEST_BURST_MS = 200

_Stamp = tuple[int, ...] | None


@dataclass(frozen=True)
class WatchedPaths:
    """The folders and files whose changes matter."""

    folders: frozenset[Path]
    """Watched with all below them."""
    files: frozenset[Path] = frozenset()
    """Looked at on every tick, through any links. They need not exist."""


def watched_paths(roots: Sequence[Path], skills: Sequence[Path] | None = None) -> WatchedPaths:
    """What to watch for these roots: the folders that hold skills, and not all of a repository around them."""
    if skills is None:
        skills = [skill for root in roots if os.path.lexists(root) for skill in find_skills(root)]
    homes = {skill if skill in roots and not os.path.isfile(skill) else skill.parent for skill in skills}
    homes |= {root for root in roots if not any(skill.is_relative_to(root) for skill in skills)}
    folders = {home for home in homes if homes.isdisjoint(home.parents)}
    mains = [skill if os.path.isfile(skill) else skill / SKILL_FILE for skill in skills]
    linked = [main for main in mains if len(mains) == 1 or os.path.islink(main) or os.path.islink(main.parent)]
    settings = [folder / SETTINGS_FILE for root in roots for folder in (root, *root.parents)]
    return WatchedPaths(frozenset(folders), frozenset([*linked, *settings, *(set(roots) - folders)]))


def watch_changes(watched: Callable[[], WatchedPaths], stop: threading.Event) -> Iterator[set[Path]]:
    """Paths that change from now until `stop` is set. A folder among them means that anything in it may have."""
    wanted = watched()
    return _changes(watched, stop, _stamps(wanted.folders, _identity), _stamps(wanted.files, _content))


def _changes(
    watched: Callable[[], WatchedPaths],
    stop: threading.Event,
    identities: dict[Path, _Stamp],
    stamps: dict[Path, _Stamp],
) -> Iterator[set[Path]]:
    own, held = state_folder(), set[Path]()
    while not stop.is_set():
        for events in _events([folder for folder, exists in identities.items() if exists], stop):
            wanted, old_identities, old_stamps = watched(), identities, stamps
            identities, stamps = _stamps(wanted.folders, _identity), _stamps(wanted.files, _content)
            changed = {path for path in events if not path.is_relative_to(own)}
            changed |= _differing(old_identities, identities) | _differing(old_stamps, stamps)
            held |= changed
            if held and not any(map(_is_half_saved, changed)):
                yield held
                held = set()
            # A folder that was deleted and made again can get its old inode back.
            if identities != old_identities or not changed.isdisjoint(identities):
                break


def _is_half_saved(path: Path) -> bool:
    """Some editors delete or empty a file before they write it, so such a change waits for the next event or tick."""
    try:
        return path.name == SKILL_FILE and path.stat().st_size == 0
    except OSError:
        return True


def _events(folders: list[Path], stop: threading.Event) -> Iterator[set[Path]]:
    # With no folder to watch, or no watches left in the system, the ticks still work.
    with contextlib.suppress(OSError, RuntimeError):
        if folders:
            for batch in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=_LONGEST_BURST_MS,
                step=_QUIET_MS,
                stop_event=stop,
                rust_timeout=int(TICK_SECONDS * 1000),
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield {Path(path) for _, path in batch}
    while not stop.wait(TICK_SECONDS):
        yield set()


def _stamps(paths: Iterable[Path], read: Callable[[os.stat_result], _Stamp]) -> dict[Path, _Stamp]:
    stamps: dict[Path, _Stamp] = {}
    for path in paths:
        try:
            stamps[path] = read(os.stat(path))
        except OSError:
            stamps[path] = None
    return stamps


def _identity(status: os.stat_result) -> _Stamp:
    return status.st_dev, status.st_ino


def _content(status: os.stat_result) -> _Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _differing(old: dict[Path, _Stamp], new: dict[Path, _Stamp]) -> set[Path]:
    return {path for path, stamp in new.items() if old.get(path, stamp) != stamp}
