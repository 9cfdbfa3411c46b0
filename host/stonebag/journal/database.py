"""The SQLite file."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from stonebag.errors import InputError
from stonebag.journal.records import TABLES, Event, Record
from stonebag.journal.shelf import LAST_ID, R, Shelf, Span

FORMAT = 1
APPLICATION_ID = 0x53544247  # "STBG"
LARGEST_PAGE = 512

SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, uuid TEXT NOT NULL, type TEXT NOT NULL, version INTEGER NOT NULL,
    at TEXT NOT NULL, campaign INTEGER NOT NULL, night INTEGER NOT NULL, ruleset TEXT NOT NULL,
    secret INTEGER NOT NULL, writes TEXT NOT NULL
);
CREATE TRIGGER no_edits BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER no_cuts BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TABLE records (
    kind TEXT NOT NULL, id INTEGER NOT NULL, campaign INTEGER, night INTEGER, tag TEXT, body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
CREATE INDEX by_campaign ON records (kind, campaign, id) WHERE campaign IS NOT NULL;
CREATE INDEX by_night ON records (kind, night, id) WHERE night IS NOT NULL;
CREATE INDEX by_tag ON records (kind, tag, id) WHERE tag IS NOT NULL;
"""


class Database(Shelf):
    """One connection that writes, for one thread at a time, and one that any thread may read through."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path = path
        self._reading = threading.Lock()
        self._connections: list[sqlite3.Connection] = []
        try:
            self._reader = self._connect("rwc" if writable else "rw")
            self._reader.execute("PRAGMA query_only = ON")
            is_new = self._check_format(may_be_new=writable)
            self._writer = self._connect("rw") if writable else self._reader
            if writable:
                self._prepare(is_new)
            self.epoch: str = self._read("SELECT value FROM meta WHERE key = 'epoch'")[0][0]
        except (sqlite3.Error, InputError) as error:
            self.close()
            raise _unusable(path, error) from error

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        connection = sqlite3.connect(address, 1.0, uri=True, isolation_level=None, check_same_thread=False)
        self._connections.append(connection)
        return connection

    def _check_format(self, *, may_be_new: bool) -> bool:
        [(application,)] = self._read("PRAGMA application_id")
        [(found,)] = self._read("PRAGMA user_version")
        if may_be_new and not self._read("SELECT 1 FROM sqlite_master LIMIT 1"):
            return True
        if application != APPLICATION_ID:
            raise InputError(
                f"{self.path} is not a stonebag journal: move it away, or choose another --data."
            )
        if found > FORMAT:
            raise InputError(
                f"{self.path} has format {found}, and this stonebag reads format {FORMAT}: upgrade stonebag."
            )
        return False

    def _prepare(self, is_new: bool) -> None:
        self._writer.execute("PRAGMA journal_mode = WAL")
        self._writer.execute("PRAGMA synchronous = FULL")
        if is_new:
            self._writer.executescript(
                f"BEGIN; {SCHEMA} INSERT INTO meta VALUES ('epoch', '{uuid.uuid4()}');"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT;"
            )

    def close(self) -> None:
        with self._reading:
            for connection in self._connections:
                connection.close()

    def _read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._reading:
            return self._reader.execute(query, values).fetchall()

    def find(self, kind: type[R], id: int) -> R | None:
        if not 0 < id <= LAST_ID:
            return None
        rows = self._read("SELECT body FROM records WHERE kind = ? AND id = ?", (kind.table, id))
        return kind.model_validate_json(rows[0][0]) if rows else None

    def scan(self, kind: type[R], span: Span) -> Iterator[R]:
        filters = {"tag": span.tag, "night": span.night, "campaign": span.campaign}
        wanted = {column: value for column, value in filters.items() if value is not None}
        # The narrowest index is named: left to itself, SQLite may walk the whole campaign for one night.
        query = (
            f"SELECT id, body FROM records {f'INDEXED BY by_{next(iter(wanted))}' if wanted else ''} "
            f"WHERE kind = ? {''.join(f'AND {column} = ? ' for column in wanted)} AND id > ? AND id < ? "
            f"ORDER BY id {'DESC' if span.backwards else 'ASC'} LIMIT ?"
        )
        page = 2
        while True:
            rows = self._read(query, (kind.table, *wanted.values(), span.after, span.before, page))
            yield from (kind.model_validate_json(body) for _, body in rows)
            if len(rows) < page:
                return
            span = replace(span, before=rows[-1][0]) if span.backwards else replace(span, after=rows[-1][0])
            page = min(page * 4, LARGEST_PAGE)

    def events(self, after: int, limit: int) -> list[Event]:
        rows = self._read(
            "SELECT seq, uuid, type, at, campaign, night, ruleset, secret, writes, version "
            "FROM events WHERE seq > ? ORDER BY seq LIMIT ?",
            (after, limit),
        )
        return [
            Event(seq, id, type, at, campaign, night, ruleset, bool(secret), _decode(writes), version)
            for seq, id, type, at, campaign, night, ruleset, secret, writes, version in rows
        ]

    def last_event(self) -> tuple[int, str | None]:
        rows = self._read("SELECT seq, at FROM events ORDER BY seq DESC LIMIT 1")
        return rows[0] if rows else (0, None)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._writer.execute("BEGIN IMMEDIATE")
        with self._writer:
            yield

    def write(self, events: Iterable[Event]) -> None:
        """All or nothing, and on the disk when it returns."""
        with self._transaction():
            for event in events:
                bodies = [(record.table, self._store(record)) for record in event.writes]
                writes = ",".join(f'["{table}",{body}]' for table, body in bodies)
                heading = (event.seq, event.uuid, event.type, event.version, event.at)
                place = (event.campaign, event.night, event.ruleset, event.secret)
                self._writer.execute(
                    "INSERT INTO events VALUES (?,?,?,?,?,?,?,?,?,?)", (*heading, *place, f"[{writes}]")
                )

    def _store(self, record: Record) -> str:
        body = record.model_dump_json(exclude_none=True)
        self._writer.execute(
            "INSERT OR REPLACE INTO records VALUES (?,?,?,?,?,?)",
            (record.table, record.id, *record.place, record.tag, body),
        )
        return body

    def rebuild(self) -> None:
        """Throw the records away, and make them again from the events."""
        with self._transaction():
            self._writer.execute("DELETE FROM records")
            for (writes,) in self._writer.execute("SELECT writes FROM events ORDER BY seq"):
                for record in _decode(writes):
                    self._store(record)


def _decode(writes: str) -> tuple[Record, ...]:
    return tuple(TABLES[table].model_validate(body) for table, body in json.loads(writes))


def _unusable(path: Path, error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, sqlite3.OperationalError):
        return InputError(f"Cannot open {path} ({error}): check that its folder is writable and has room.")
    return InputError(
        f"{path} is damaged ({error}) and has been left as it is: move it away, or choose another --data."
    )
