"""The SQLite file under the state folder."""

import contextlib
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from skilldoctor.util.atomic import rename
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import blaming_missing_home, state_folder

VERSION = 1

Result = TypeVar("Result")

_WAIT_SECONDS = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_log = logging.getLogger(__name__)


class UnreadableRow(UserError):
    """A stored value does not fit its format. It is left as it is, since another release may read it."""


def decode(name: str, data: bytes, kind: type[Result]) -> Result:
    """A value of the store with this name."""
    try:
        # Paths are the one kind of value that JSON has no form for.
        return msgspec.json.decode(data, type=kind, dec_hook=lambda path_type, text: path_type(text))
    except msgspec.DecodeError as error:
        cause = (
            f"a stored value of {name} cannot be read ({error}). To go on without what is stored, move this file away"
        )
        raise UnreadableRow(cause, _database()) from error


@contextlib.contextmanager
def optional_state() -> Iterator[None]:
    """Go on if the state folder cannot be used. A value that is there but unreadable is a loss, and gets a warning."""
    try:
        yield
    except UnreadableRow as error:
        _log.warning("%s", error)
    except UserError:
        pass


def transact(table: str, work: Callable[[sqlite3.Connection], Result]) -> Result:
    """Run `work` in one transaction. `table` is the CREATE TABLE IF NOT EXISTS statement of the table it uses."""
    path = _database()
    with _explained(path):
        try:
            return _attempt(path, table, work)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                raise
        _set_aside(path)
        return _attempt(path, table, work)


def exists() -> bool:
    """Whether there is a database. A read has no reason to create it."""
    return os.path.lexists(_database())


@contextlib.contextmanager
def exclusive() -> Iterator[None]:
    """Keep other copies of skilldoctor out. SQLite's lock works on every system and dies with its process."""
    path = state_folder() / "lock"
    with _explained(path):
        connection = _connect(path)
        connection.execute("BEGIN EXCLUSIVE")
    with contextlib.closing(connection):
        yield


def _database() -> Path:
    return state_folder() / "skilldoctor.db"


def _attempt(path: Path, table: str, work: Callable[[sqlite3.Connection], Result]) -> Result:
    with contextlib.closing(_connect(path)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise UserError(f"a newer skilldoctor wrote this (format {version}). Upgrade to open it", path)
        if version < VERSION:
            connection.execute(f"PRAGMA user_version = {VERSION}")
        connection.execute(table)
        result = work(connection)
        connection.execute("COMMIT")
        return result


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)


def _set_aside(path: Path) -> None:
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    with contextlib.suppress(FileNotFoundError):  # Another copy was quicker.
        rename(path, aside)
        _log.warning("The database was damaged and is now at %s. A new one was started; backups are intact.", aside)


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = describe(error) if isinstance(error, OSError) else str(error)
        failure = UserError(f"cannot keep state here: {cause}. SKILLDOCTOR_HOME chooses another folder", path)
        raise blaming_missing_home(failure) from error
