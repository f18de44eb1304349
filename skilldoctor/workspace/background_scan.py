"""Scoring the rest of a library in the background. It gives way whenever the selected skill needs the time.

The imports inside its methods would otherwise delay the first scores.
"""

from __future__ import annotations

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.config import Flags, Settings, load_settings
from skilldoctor.scan.history import record_library
from skilldoctor.scan.scanner import ScanOptions, check_chunk, summarise
from skilldoctor.scoring.results import Scorecard
from skilldoctor.sources.targets import ScanTarget
from skilldoctor.util.errors import UserError
from skilldoctor.workspace.events import LibraryScanned, SkillSummary, WorkspaceEvent

if TYPE_CHECKING:  # The first scores are drawn before these have loaded.
    from skilldoctor.triggers.target import TargetLoader

BATCH_SIZE = 8


class BackgroundScan:
    """A queue of skills to score, which is worked off only while `idle` is set."""

    def __init__(
        self, flags: Flags, loader: Callable[[Settings], TargetLoader], idle: threading.Event, stop: threading.Event
    ) -> None:
        self._flags, self._loader, self._idle, self._stop = flags, loader, idle, stop
        self._paths: Sequence[Path] = ()
        self._rows: dict[Path, SkillSummary] = {}
        self._queue: dict[Path, None] = {}
        self._to_grade: set[Path] = set()
        self._lock = threading.Lock()
        self._work = threading.Event()

    def set_library(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._to_grade.update(paths)
        self.wake()

    def enqueue(self, paths: Iterable[Path]) -> None:
        with self._lock:
            self._queue.update(dict.fromkeys(paths))
            if self._queue:
                self.wake()

    def wake(self) -> None:
        self._work.set()

    def run(self, emit: Callable[[WorkspaceEvent], None], roots: Sequence[Path]) -> None:
        """Score what is queued and then the library as a whole, each time that it is woken, until `stop` is set."""
        while self._work.wait() and not self._stop.is_set():
            self._work.clear()
            if len(self._paths) < 2:
                continue
            while batch := self._next_batch():
                emit(LibraryScanned(self._score(batch)))
            if not self._work.is_set():
                self._scan_library(emit, roots)

    def _next_batch(self) -> list[Path]:
        self._idle.wait()
        with self._lock:
            batch = [] if self._stop.is_set() else list(self._queue)[:BATCH_SIZE]
            for path in batch:
                del self._queue[path]
        return batch

    def _score(self, batch: Sequence[Path]) -> tuple[SkillSummary, ...]:
        from skilldoctor.proposals.staging import proposal_path

        for path, result in zip(
            batch, check_chunk(list(map(ScanTarget, batch)), ScanOptions(self._flags)), strict=True
        ):
            # A skill's rivals see only its frontmatter, so a change to its body leaves their estimates as they are.
            before = self._rows.get(path)
            changed = before is not None and _frontmatter(before.card) != _frontmatter(result)
            self._to_grade.update(self._paths if changed else [path])
            if isinstance(result, UserError):
                self._rows[path] = SkillSummary(path, problem=result)
            else:
                staged = os.path.lexists(proposal_path(result.skill))
                self._rows[path] = replace(
                    self._rows.get(path, SkillSummary(path)), card=result, problem=None, staged=staged
                )
        return tuple(self._rows[path] for path in batch)

    def _scan_library(self, emit: Callable[[WorkspaceEvent], None], roots: Sequence[Path]) -> None:
        from skilldoctor.workspace.grading import graded_summary

        rows = [self._rows[path] for path in self._paths if path in self._rows]
        try:
            settings = load_settings(roots[0], self._flags)
            results = [result for row in rows if (result := row.card or row.problem)]
            scan = summarise([ScanTarget(row.path) for row in rows], results, settings)
        except UserError:
            return  # The selected skill has the same settings, and shows the fault.
        shared = defaultdict(list)
        for finding in scan.findings:
            for path in finding.skills:
                shared[path].append(finding)
        rows = [replace(row, shared=tuple(shared[row.path])) for row in rows]
        self._rows.update((row.path, row) for row in rows)
        emit(LibraryScanned(tuple(rows), scan.findings))
        if len(roots) == 1:
            record_library(roots[0], scan.cards, settings)
        for row in rows:
            self._idle.wait()
            if self._work.is_set():
                return
            if row.path in self._to_grade:
                self._to_grade.discard(row.path)
                self._rows[row.path] = graded_summary(row, settings, self._loader(settings))
                emit(LibraryScanned((self._rows[row.path],)))


def _frontmatter(result: Scorecard | UserError | None) -> str | None:
    return result.skill.main.text[: result.skill.frontmatter.body_start] if isinstance(result, Scorecard) else None
