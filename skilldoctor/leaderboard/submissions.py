"""Scoring skills for a board, saying where each came from, and entering them."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import msgspec

from skilldoctor.checks.security.redact import redact
from skilldoctor.config import load_settings
from skilldoctor.leaderboard.board import Board, BoardEntry, pack_fingerprint
from skilldoctor.leaderboard.duplicates import BoardIndex, SimilarEntry, content_hash, content_sketch
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.git import Repository, remote_of
from skilldoctor.sources.targets import ScanTarget, open_targets
from skilldoctor.util.paths import work_tree
from skilldoctor.util.progress import ProgressListener, ignore_progress
from skilldoctor.util.text import shorten

MAX_NAME = 200
_UNREADABLE = "unreadable-skill"


@dataclass(frozen=True)
class Provenance:
    """Where a skill came from. `repository` is for readers, and `source` is the same for every version of a skill."""

    repository: str
    source: str


class ProvenanceFinder:
    """Says where skills came from, in words that hold on every machine and give away no path of this one."""

    def __init__(self, board: Path) -> None:
        folder = Path(os.path.realpath(board)).parent
        self._project = work_tree(folder) or folder
        self._remotes: dict[Path, Repository | None] = {}

    def of(self, target: ScanTarget) -> Provenance:
        if target.origin is None or target.container is None:
            return self._local(target.path)
        inside = target.origin.removeprefix(target.container).strip("/")
        if os.path.isfile(target.container):
            archive = Path(target.container)
            return Provenance(archive.name, _joined(self._local(archive).source, inside))
        if target.container.startswith("file://"):
            return self._local(Path(url2pathname(urlsplit(target.container).path), inside))
        return _hosted(Repository(target.container), inside)

    def _local(self, path: Path) -> Provenance:
        path = Path(os.path.realpath(path))
        top = work_tree(path)
        if top and top not in self._remotes:
            self._remotes[top] = remote_of(top)
        if top and (remote := self._remotes[top]) and not remote.url.startswith("file://"):
            return _hosted(remote, path.relative_to(top).as_posix())
        home = top or path.parent
        if path.is_relative_to(self._project):
            return Provenance(home.name, _joined(".", path.relative_to(self._project).as_posix()))
        digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:12]
        return Provenance(home.name, _joined(f"local-{digest}", path.relative_to(home).as_posix()))


def _hosted(repository: Repository, inside: str) -> Provenance:
    """Every way to write a repository's address gives the same place."""
    address = re.sub(r"^\w+://|^[^/@]*@", "", repository.shown).removesuffix(".git")
    address = re.sub(r":(\d+/|/)?", "/", address, count=1)
    return Provenance(address.removeprefix("github.com/"), _joined(address.lower(), inside))


def _joined(home: str, inside: str) -> str:
    """Without hosts' own folders: `.claude/skills/pdf` is a mirror of `skills/pdf`, and no rival."""
    parts = inside.split("/")
    mirrors = {index - 1 for index, part in enumerate(parts) if part == "skills" and parts[index - 1].startswith(".")}
    return "/".join([home, *(part for index, part in enumerate(parts) if index not in mirrors and part.strip("."))])


class SubmissionStatus(StrEnum):
    """What entering a skill did to the board."""

    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Submission:
    """A scored skill, and the entry that it would get."""

    skill: Skill
    entry: BoardEntry


@dataclass(frozen=True)
class SubmissionResult:
    """What became of a submission. A duplicate comes with its original."""

    skill: Skill
    entry: BoardEntry
    status: SubmissionStatus
    original: SimilarEntry | None = None


def submissions(
    names: Sequence[str], board: Path, rubric: str | None, listen: ProgressListener = ignore_progress
) -> tuple[list[Submission], list[str]]:
    """Score the named skills for a board. Also returns the reason for each skill that could not be read."""
    # Scores are compared, so no skill's own settings may choose its rubric or spare it a rule.
    rubric = load_settings(board.parent, {"rubric": rubric}).rubric
    label, finder = rubric_label(rubric), ProvenanceFinder(board)
    with open_targets(names) as targets:
        result = scan(targets, ScanOptions({"rubric": rubric, "hosts": [], "ignore": [], "only": []}), listen)
        provenances = {target.path: finder.of(target) for target in targets}
    made = [Submission(card.skill, _entry(card, provenances[card.skill.path], label)) for card in result.cards]
    # Mirrors in hosts' folders sort first, so it is the source that stays.
    unique = {each.entry.source: each for each in made}
    return list(unique.values()), [found.message for found in result.findings if found.rule == _UNREADABLE]


def rubric_label(name: str) -> str:
    """A rubric's name on a board. One from a file has its hash too, since any edit changes its scale."""
    rubric = load_rubric(name)
    if rubric.id == name.lower() and not os.path.dirname(name):
        return rubric.id
    return f"{rubric.id}@{rubric.hash[:8]}"


def enter(
    board: Board, offered: Sequence[Submission], author: str | None = None, *, force: bool = False
) -> list[SubmissionResult]:
    """Add or update entries, in memory only. With `force` a duplicate is entered like any other skill."""
    lookup, decisions = BoardIndex(board), []
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    for each in offered:
        if not force and (original := lookup.original(each.entry, each.skill)):
            decisions.append(SubmissionResult(each.skill, each.entry, SubmissionStatus.DUPLICATE, original))
            continue
        number = lookup.earlier(each.entry)
        old = None if number is None else board.entries[number]
        entry = msgspec.structs.replace(each.entry, author=author or (old and old.author) or each.entry.author)
        if old and old == msgspec.structs.replace(entry, submitted_at=old.submitted_at):
            decisions.append(SubmissionResult(each.skill, old, SubmissionStatus.UNCHANGED))
            continue
        entry = msgspec.structs.replace(entry, submitted_at=now)
        lookup.add(board.put(entry, number))
        decisions.append(
            SubmissionResult(each.skill, entry, SubmissionStatus.UPDATED if old else SubmissionStatus.ADDED)
        )
    return decisions


def _entry(card: Scorecard, provenance: Provenance, rubric: str) -> BoardEntry:
    skill = card.skill
    return BoardEntry(
        name=_fit_to_publish(skill.frontmatter.text("name").strip() or skill.name),
        repository=provenance.repository,
        hash=content_hash(skill),
        author=_fit_to_publish(_author(skill)),
        tier=card.grade,
        overall_score=card.score,
        rubric=rubric,
        gate="pass" if card.gate_passed else "fail",
        source=provenance.source,
        fingerprint=pack_fingerprint(content_sketch(skill)),
    )


def _author(skill: Skill) -> str:
    metadata = skill.frontmatter.value("metadata")
    named = metadata.get("author") if isinstance(metadata, dict) else None
    return named if isinstance(named, str) else skill.frontmatter.text("author")


def _fit_to_publish(text: str) -> str:
    return shorten(redact(text), MAX_NAME)
