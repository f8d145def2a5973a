"""The simulator's memory: JSON records of any kind in one SQLite table."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

_TABLE = """
    CREATE TABLE IF NOT EXISTS records (
        seq INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        id TEXT NOT NULL,
        account TEXT NOT NULL,
        created REAL NOT NULL,
        body TEXT NOT NULL,
        UNIQUE (kind, id)
    )
"""
# What find() can match on. Each has an index, so a long run does not slow down.
_LOOKUPS = {field: f"json_extract(body, '$.{field}')" for field in ("capture_id", "invoice_id")}


class Record(BaseModel):
    """A subclass is a kind of record, and needs no table of its own."""

    id: str
    account: str
    created_at: datetime

    @property
    def public_id(self) -> str:
        """The id by which the API knows it."""
        return self.id


RecordT = TypeVar("RecordT", bound=Record)


class StoreClosed(Exception):
    """The simulator stopped while this thread was still at work."""


class Store:
    """One connection behind one lock, so transactions run one after another."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._lock = threading.RLock()
        self._closed = False
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        # A commit outlives a killed process. Outliving a power cut is not worth a disk flush per request.
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            self._execute(_TABLE)
            for name, expression in {"created": "created", **_LOOKUPS}.items():
                self._execute(f"CREATE INDEX IF NOT EXISTS by_{name} ON records (kind, account, {expression})")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            self._execute("BEGIN IMMEDIATE")
            with self._database:
                yield

    def save(self, record: Record) -> None:
        self._execute(
            "INSERT INTO records (kind, id, account, created, body) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (kind, id) DO UPDATE SET created = excluded.created, body = excluded.body",
            type(record).__name__,
            record.id,
            record.account,
            record.created_at.timestamp(),
            record.model_dump_json(),
        )

    def save_first(self, record: RecordT) -> RecordT:
        """Saves the record unless its id is taken, and returns the one that is stored."""
        with self._lock:
            if stored := self.get(type(record), record.id):
                return stored
            self.save(record)
            return record

    def delete(self, kind: type[Record], identifier: str) -> None:
        self._execute("DELETE FROM records WHERE kind = ? AND id = ?", kind.__name__, identifier)

    def get(self, kind: type[RecordT], identifier: str) -> RecordT | None:
        return next(iter(self._select(kind, {"id = ?": identifier})), None)

    def every(self, kind: type[RecordT]) -> list[RecordT]:
        return self._select(kind, {})

    def find(
        self,
        kind: type[RecordT],
        account: str,
        *,
        since: datetime | None = None,
        until: datetime | None = None,
        **fields: str,
    ) -> list[RecordT]:
        """The account's records whose fields have these values, oldest first."""
        conditions: dict[str, object] = {"account = ?": account}
        conditions |= {f"{_LOOKUPS[field]} = ?": value for field, value in fields.items()}
        if since:
            conditions["created >= ?"] = since.timestamp()
        if until:
            conditions["created <= ?"] = until.timestamp()
        return self._select(kind, conditions)

    def _select(self, kind: type[RecordT], conditions: dict[str, object]) -> list[RecordT]:
        where = " AND ".join(["kind = ?", *conditions])
        query = f"SELECT created, seq, body FROM records WHERE {where}"  # noqa: S608 (values are bound)
        # ORDER BY would draw SQLite to the index on time, and away from the selective one.
        rows = sorted(self._execute(query, kind.__name__, *conditions.values()))
        return [kind.model_validate_json(body) for _, _, body in rows]

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            if self._closed:
                raise StoreClosed
            return self._database.execute(statement, values).fetchall()
