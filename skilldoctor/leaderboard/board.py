"""A board's files: its JSON, and the marked part of a README that shows it.

The JSON is SkillGauge's format with more keys, so one file can hold the entries of both.
"""

import base64
import contextlib
import json
import math
import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock
import msgspec

from skilldoctor.matching.fingerprint import Fingerprint
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import File
from skilldoctor.util.atomic import clear_leftovers, write_atomically
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import state_folder

SCHEMA = 1
SKILLGAUGE = "SkillGauge"
MAX_BYTES = 64_000_000
WAIT_SECONDS = 60

_STAR = "🌟 "


class BoardEntry(msgspec.Struct, frozen=True, rename="camel"):
    """One skill's row on a board."""

    name: str
    repository: str | None = None
    hash: str | None = None
    author: str | None = None
    tier: str | None = None
    overall_score: float | None = None
    submitted_at: str | None = None
    rubric: str = SKILLGAUGE
    gate: str | None = None
    source: str | None = None
    """The place that the skill came from. SkillGauge's entries have none."""
    fingerprint: str | None = None

    def __post_init__(self) -> None:
        if self.overall_score is not None and not math.isfinite(self.overall_score):
            raise ValueError("its overallScore is not a number")
        self.sketch()

    @property
    def plain_name(self) -> str:
        """Without the star that SkillGauge gives its first tier."""
        return self.name.removeprefix(_STAR)

    def sketch(self) -> Fingerprint:
        try:
            packed = base64.b64decode(self.fingerprint or "", validate=True)
            return Fingerprint(struct.unpack(f">{len(packed) // 4}I", packed))
        except (ValueError, struct.error) as error:
            raise ValueError("its fingerprint is damaged") from error


def pack_fingerprint(sketch: Fingerprint) -> str:
    """A fingerprint in the form that a board stores."""
    return base64.b64encode(struct.pack(f">{len(sketch.hashes)}I", *sketch.hashes)).decode("ascii")


@dataclass
class Board:
    """A leaderboard's JSON file, in memory."""

    path: Path
    document: dict[str, Any] = field(default_factory=lambda: {"skills": []})
    """As it was read, with keys that mean nothing to us."""
    entries: list[BoardEntry] = field(default_factory=list)
    """One for each item of the document's `skills`."""
    newline: str = "\n"

    def put(self, entry: BoardEntry, number: int | None = None) -> int:
        """Put the entry in place of the one with that number, or else at the end. Returns its number."""
        if number is None:
            number = len(self.entries)
            self.entries.append(entry)
            self.document["skills"].append({})
        self.entries[number] = entry
        self.document["skills"][number] |= msgspec.to_builtins(entry)
        return number

    def rankings(self) -> dict[str, list[tuple[int, BoardEntry]]]:
        """Each rubric's entries, best first, with their ranks. Equal scores share a rank."""
        rankings: dict[str, list[tuple[int, BoardEntry]]] = {}
        for entry in sorted(self.entries, key=_order):
            ranked = rankings.setdefault(entry.rubric, [])
            tied = ranked and ranked[-1][1].overall_score == entry.overall_score
            ranked.append((ranked[-1][0] if tied else len(ranked) + 1, entry))
        return rankings

    def save(self) -> None:
        pairs = sorted(zip(self.entries, self.document["skills"], strict=True), key=lambda pair: _order(pair[0]))
        document = {"schema": SCHEMA} | self.document | {"skills": [item for _, item in pairs]}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        data = text.replace("\n", self.newline).encode("utf-8", "backslashreplace")
        if len(data) > MAX_BYTES:
            raise UserError(f"this board would be larger than {MAX_BYTES // 10**6} MB, which is the limit", self.path)
        write_atomically(self.path, data)


def default_path() -> Path:
    return state_folder() / "leaderboard.json"


def read_board(path: Path) -> Board:
    """Read a board. A file that is not there yet, or has nothing in it, is an empty one."""
    data = read_regular(path, MAX_BYTES) if os.path.exists(path) else b""
    if not data.strip():
        return Board(path)
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise _damaged(f"it is not valid JSON: {error.msg.removesuffix(' at')}", path, error.lineno) from error
    except UnicodeDecodeError as error:
        raise _damaged("it is not UTF-8 text", path) from error
    except RecursionError as error:
        raise _damaged("it is nested too deeply", path) from error
    except ValueError as error:
        raise _damaged(str(error), path) from error
    if isinstance(document, dict) and (schema := document.get("schema", SCHEMA)) != SCHEMA:
        raise _damaged(f"its schema is {schema!r}, and this skilldoctor reads only {SCHEMA}", path)
    if not isinstance(document, dict) or not isinstance(document.get("skills"), list):
        raise _damaged("it has no list named `skills`", path)
    entries = [_entry(item, number, path) for number, item in enumerate(document["skills"], 1)]
    return Board(path, document, entries, "\r\n" if b"\r\n" in data else "\n")


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the board's lock. It lies beside the board, where every writer finds it whatever its state folder is."""
    real = Path(os.path.realpath(path))
    lock = real.with_name(f".{real.name}.lock")
    with contextlib.ExitStack() as stack:
        try:
            real.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(lock, timeout=WAIT_SECONDS))
        except filelock.Timeout as error:
            raise UserError(f"another writer has held this board for {WAIT_SECONDS} seconds", path) from error
        except OSError as error:
            raise UserError(f"cannot write this file: {describe(error)}. Nothing was changed.", path) from error
        try:
            clear_leftovers(real)
            yield
        finally:
            # Safe while it is held: a waiter that then locks the removed file sees that, and starts again.
            with contextlib.suppress(OSError):
                lock.unlink()


def _order(entry: BoardEntry) -> tuple[bool, str, float, str]:
    score = -math.inf if entry.overall_score is None else entry.overall_score
    return entry.rubric == SKILLGAUGE, entry.rubric, -score, entry.plain_name


def _entry(item: object, number: int, path: Path) -> BoardEntry:
    try:
        return msgspec.convert(item, BoardEntry, strict=False)
    except msgspec.ValidationError as error:
        raise _damaged(f"entry {number} is wrong: {error}", path) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A bad merge can repeat a key, and saving would then drop one of its values."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key `{key}` is there twice")
        found[key] = value
    return found


def _damaged(cause: str, path: Path, line: int | None = None) -> UserError:
    return UserError(f"this cannot be read as a leaderboard, and was left alone: {cause}", path, line)


START, END = "LEADERBOARD_START", "LEADERBOARD_END"


@dataclass(frozen=True)
class Readme:
    """A README split at the board's markers. It is handled as bytes, so nothing outside them can change."""

    path: Path
    before: bytes
    between: bytes
    after: bytes

    def show(self, markdown: str) -> None:
        ending = re.search(rb"\r\n?|\n", self.between + self.after + self.before)
        between = f"\n\n{markdown}\n\n".encode().replace(b"\n", ending[0] if ending else b"\n")
        if between != self.between:
            write_atomically(self.path, self.before + between + self.after)


def read_readme(path: Path) -> Readme:
    data = read_regular(path, MAX_BYTES)
    if File(path.name, data).utf16_codec:
        raise UserError("this file is UTF-16. Save it as UTF-8", path)
    start, end = (_marker(name, data, path) for name in (START, END))
    if end.start() < start.end():
        raise UserError(f"<!-- {END} --> comes before <!-- {START} -->", path, _line(end))
    return Readme(path, data[: start.end()], data[start.end() : end.start()], data[end.start() :])


def _marker(name: str, data: bytes, path: Path) -> re.Match[bytes]:
    found = re.finditer(rb"(?<!`)<!--\s*+%b\s*+-->" % name.encode(), data)
    if not (first := next(found, None)):
        raise UserError(
            f"there is no <!-- {name} -->. The table goes between <!-- {START} --> and <!-- {END} -->", path
        )
    if second := next(found, None):
        raise UserError(f"<!-- {name} --> is here and on line {_line(first)}. Keep one", path, _line(second))
    return first


def _line(found: re.Match[bytes]) -> int:
    return found.string.count(b"\n", 0, found.start()) + 1
