"""A data folder's journal. If the disk fails it holds events, in order, until they can be written."""

import logging
import sqlite3
from pathlib import Path
from types import TracebackType
from typing import Self

from stonebag.errors import InputError
from stonebag.journal.database import Database
from stonebag.journal.pictures import Pictures
from stonebag.journal.records import Event
from stonebag.journal.shelf import Overlay, Shelf

FILE_NAME = "journal.sqlite"
log = logging.getLogger(__name__)


class Journal:
    def __init__(self, folder: Path, *, writable: bool = True) -> None:
        if not writable and not (folder / FILE_NAME).is_file():
            raise InputError(
                f"There is no journal in {folder}: play a draw first, or name its folder with --data."
            )
        self._claim = _claim(folder) if writable else None
        try:
            self.database = Database(folder / FILE_NAME, writable=writable)
        except InputError:
            self._release()
            raise
        self.pictures = Pictures(folder / "pictures")
        self.records: Shelf = self.database
        self.seq, self.last_at = self.database.last_event()
        self.trouble: str | None = None
        self._held: tuple[Event, ...] = ()

    @property
    def epoch(self) -> str:
        return self.database.epoch

    def append(self, event: Event) -> None:
        for record in event.writes:
            record.model_dump_json()  # an event that can never be stored must not block all that follow it
        self._held += (event,)
        self.flush()
        self.seq, self.last_at = event.seq, event.at

    def flush(self) -> None:
        if not self._held:
            return
        try:
            self.database.write(self._held)
        except sqlite3.Error as error:
            if not self.trouble:
                log.error("The journal cannot be written: %s", error)
            self.records = Overlay(self.database, (write for event in self._held for write in event.writes))
            self.trouble = (
                f"Play is not being saved ({error}). Free some space, and do not switch off: "
                "the draws are held until then."
            )
        else:
            self._held, self.records, self.trouble = (), self.database, None

    def events(self, after: int, limit: int) -> list[Event]:
        held = self._held  # taken first, so that an event written meanwhile is not missed by both
        events = self.database.events(after, limit)
        last = events[-1].seq if events else after
        return (events + [event for event in held if event.seq > last])[:limit]

    def close(self) -> None:
        self.flush()
        if self._held:
            log.error("%d events could not be saved, and are lost.", len(self._held))
        self.database.close()
        self._release()

    def _release(self) -> None:
        if self._claim:
            self._claim.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def _claim(folder: Path) -> sqlite3.Connection:
    """Keep a second reader out. SQLite's lock works on every system, and dies with the process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        claim = sqlite3.connect(folder / "reader.lock", 0, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot keep the journal in {folder} ({reason}): choose another --data.") from error
    try:
        claim.execute("PRAGMA journal_mode = OFF")
        claim.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        claim.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(
                f"Another stonebag is already using {folder}: stop it, or give this one its own --data."
            ) from error
        raise InputError(f"Cannot keep the journal in {folder} ({error}): choose another --data.") from error
    return claim
