"""Values stored by key."""

import os
import sqlite3
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from skilldoctor.store.database import UnreadableRow, decode, exists, transact

Value = TypeVar("Value")

_TABLE = """CREATE TABLE IF NOT EXISTS shelves (
    shelf TEXT, key TEXT, value BLOB NOT NULL, stored_at REAL NOT NULL, PRIMARY KEY (shelf, key)
)"""


@dataclass(frozen=True)
class KeyValueStore(Generic[Value]):
    """A named set of values of one type, stored as JSON in the database."""

    name: str
    """Ends in the version of the value's format, as in `trials/1`."""
    kind: type[Value]
    limit: int | None = None
    """Past this many, the oldest go."""
    is_cache: bool = False
    """Its values can be made again, so one that cannot be read counts as absent. Otherwise that is an error."""

    def get(self, key: str) -> Value | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Value]:
        query = "SELECT key, value FROM shelves WHERE shelf = ? AND key = ?"
        wanted = list(keys)
        if not exists():
            return {}
        return self._decode(transact(_TABLE, lambda db: [r for k in wanted for r in db.execute(query, (self.name, k))]))

    def everything(self) -> dict[str, Value]:
        query = "SELECT key, value FROM shelves WHERE shelf = ? ORDER BY stored_at"
        return self._decode(transact(_TABLE, lambda db: db.execute(query, (self.name,)).fetchall()))

    def put(self, key: str, value: Value) -> None:
        self.put_many({key: value})

    def put_many(self, values: Mapping[str, Value]) -> None:
        rows = [
            (self.name, key, msgspec.json.encode(value, enc_hook=os.fspath), time.time())
            for key, value in values.items()
        ]

        def write(db: sqlite3.Connection) -> None:
            db.executemany("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?, ?)", rows)
            held = db.execute("SELECT count(*) FROM shelves WHERE shelf = ?", (self.name,)).fetchone()[0]
            if self.limit is not None and held > self.limit:
                oldest = "SELECT rowid FROM shelves WHERE shelf = ? ORDER BY stored_at LIMIT ?"
                db.execute(f"DELETE FROM shelves WHERE rowid IN ({oldest})", (self.name, held - self.limit))

        transact(_TABLE, write)

    def remove(self, key: str) -> None:
        transact(_TABLE, lambda db: db.execute("DELETE FROM shelves WHERE shelf = ? AND key = ?", (self.name, key)))

    def _decode(self, rows: list[tuple[str, bytes]]) -> dict[str, Value]:
        values = {}
        for key, value in rows:
            try:
                values[key] = decode(self.name, value, self.kind)
            except UnreadableRow:
                if not self.is_cache:
                    raise
        return values


def keys_in(*stores: str) -> set[str]:
    """The keys that these stores hold. It decodes nothing, so it needs none of their types."""
    query = f"SELECT key FROM shelves WHERE shelf IN ({', '.join('?' * len(stores))})"
    return {key for (key,) in transact(_TABLE, lambda db: db.execute(query, stores).fetchall())} if exists() else set()


def is_empty(store: str) -> bool:
    """Whether this store holds nothing. It needs no type, and so none of the store's code."""
    query = "SELECT 1 FROM shelves WHERE shelf = ? LIMIT 1"
    return not (exists() and transact(_TABLE, lambda db: db.execute(query, (store,)).fetchone()))
