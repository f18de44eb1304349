"""Values that pile up under a key, oldest first, within a bound."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from skilldoctor.store.database import decode, transact

Value = TypeVar("Value")

_TABLE = """CREATE TABLE IF NOT EXISTS journals (
    journal TEXT, key TEXT, number INTEGER, value BLOB NOT NULL, PRIMARY KEY (journal, key, number)
)"""
_NEWEST = "SELECT number, value FROM journals WHERE journal = ? AND key = ? ORDER BY number DESC LIMIT ?"


@dataclass(frozen=True)
class Journal(Generic[Value]):
    """A bounded list of values under each key, such as a skill's history."""

    name: str
    """Ends in the version of the value's format, as in `versions/1`."""
    kind: type[Value]
    limit: int
    """For each key."""

    def read(self, key: str) -> list[Value]:
        rows = transact(_TABLE, lambda db: db.execute(_NEWEST, (self.name, key, self.limit)).fetchall())
        return [decode(self.name, data, self.kind) for _, data in reversed(rows)]

    def newest(self, keys: Iterable[str]) -> dict[str, Value]:
        """The last value under each of these keys that has one."""
        wanted = list(keys)
        rows = transact(_TABLE, lambda db: [db.execute(_NEWEST, (self.name, key, 1)).fetchone() for key in wanted])
        return {key: decode(self.name, row[1], self.kind) for key, row in zip(wanted, rows, strict=True) if row}

    def append(self, values: Mapping[str, Value], same: Callable[[Value, Value], bool] = lambda *_: False) -> None:
        """Add a value under each key, unless it is the `same` as the last one there."""

        def write(db: sqlite3.Connection) -> None:
            for key, value in values.items():
                number, data = db.execute(_NEWEST, (self.name, key, 1)).fetchone() or (0, b"")
                if not (number and same(decode(self.name, data, self.kind), value)):
                    row = (self.name, key, number + 1, msgspec.json.encode(value))
                    db.execute("INSERT INTO journals VALUES (?, ?, ?, ?)", row)
                    old = (self.name, key, number + 1 - self.limit)
                    db.execute("DELETE FROM journals WHERE journal = ? AND key = ? AND number <= ?", old)

        transact(_TABLE, write)
