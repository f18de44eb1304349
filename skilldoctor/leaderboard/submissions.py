"""Scoring skills for a board, and entering them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

import msgspec

from skilldoctor.checks.security.redact import redact
from skilldoctor.config import load_settings
from skilldoctor.leaderboard.duplicates import Lookup, Match, content_hash, content_sketch
from skilldoctor.leaderboard.file import Board, Entry, pack
from skilldoctor.leaderboard.places import Place, Places
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.scorecard import Scorecard
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.targets import open_targets
from skilldoctor.util.progress import Listener, unheard
from skilldoctor.util.text import shorten

MAX_NAME = 200

_UNREADABLE = "unreadable-skill"


class Status(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Submission:
    skill: Skill
    entry: Entry


@dataclass(frozen=True)
class Decision:
    skill: Skill
    entry: Entry
    status: Status
    original: Match | None = None


def submissions(
    names: Sequence[str], board: Path, rubric: str | None, listen: Listener = unheard
) -> tuple[list[Submission], list[str]]:
    """With the reason for each skill that could not be read."""
    # Scores are compared, so no skill's own settings may choose its rubric or spare it a rule.
    rubric = load_settings(board.parent, {"rubric": rubric}).rubric
    label, places = rubric_label(rubric), Places(board)
    with open_targets(names) as targets:
        result = scan(targets, ScanOptions({"rubric": rubric, "hosts": [], "ignore": [], "only": []}), listen)
        place_of = {target.path: places.of(target) for target in targets}
    made = [Submission(card.skill, _entry(card, place_of[card.skill.path], label)) for card in result.cards]
    # Mirrors in hosts' folders sort first, so it is the source that stays.
    unique = {each.entry.source: each for each in made}
    return list(unique.values()), [found.message for found in result.findings if found.rule == _UNREADABLE]


def rubric_label(name: str) -> str:
    """A rubric from a file is known by its content, since any edit puts its scores on another scale."""
    rubric = load_rubric(name)
    if rubric.id == name.lower() and not os.path.dirname(name):
        return rubric.id
    return f"{rubric.id}@{rubric.hash[:8]}"


def enter(
    board: Board, offered: Sequence[Submission], author: str | None = None, *, force: bool = False
) -> list[Decision]:
    """Changes the board in memory only. With `force` a duplicate is entered like any other skill."""
    lookup, decisions = Lookup(board), []
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    for each in offered:
        if not force and (original := lookup.original(each.entry, each.skill)):
            decisions.append(Decision(each.skill, each.entry, Status.DUPLICATE, original))
            continue
        number = lookup.earlier(each.entry)
        old = None if number is None else board.entries[number]
        entry = msgspec.structs.replace(each.entry, author=author or (old and old.author) or each.entry.author)
        if old and old == msgspec.structs.replace(entry, submitted_at=old.submitted_at):
            decisions.append(Decision(each.skill, old, Status.UNCHANGED))
            continue
        entry = msgspec.structs.replace(entry, submitted_at=now)
        lookup.note(board.put(entry, number))
        decisions.append(Decision(each.skill, entry, Status.UPDATED if old else Status.ADDED))
    return decisions


def _entry(card: Scorecard, place: Place, rubric: str) -> Entry:
    skill = card.skill
    return Entry(
        name=_fit_to_publish(skill.frontmatter.text("name").strip() or skill.name),
        repository=place.repository,
        hash=content_hash(skill),
        author=_fit_to_publish(_author(skill)),
        tier=card.grade,
        overall_score=card.score,
        rubric=rubric,
        gate="pass" if card.gate_passed else "fail",
        source=place.source,
        fingerprint=pack(content_sketch(skill)),
    )


def _author(skill: Skill) -> str:
    metadata = skill.frontmatter.value("metadata")
    named = metadata.get("author") if isinstance(metadata, dict) else None
    return named if isinstance(named, str) else skill.frontmatter.text("author")


def _fit_to_publish(text: str) -> str:
    return shorten(redact(text), MAX_NAME)
