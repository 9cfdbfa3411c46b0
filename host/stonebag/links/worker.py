"""A link's own thread. The table only wakes it, so nothing that it waits for can delay a draw."""

import contextlib
import logging
import threading
from abc import ABC, abstractmethod

from stonebag.journal.journal import Journal
from stonebag.runtime.table_thread import TableThread
from stonebag.table.commands import Refused, Warn

CLOSE_SECONDS = 3
PAUSE_AFTER_A_FAULT = 30

log = logging.getLogger(__name__)


class Link(ABC):
    def __init__(self, part: str, journal: Journal, table: TableThread) -> None:
        self._part, self._journal, self._table = part, journal, table
        self._trouble: str | None = None
        self._stirred, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name=part, daemon=True)
        table.listen(lambda views: self._stirred.set())

    @abstractmethod
    def _turn(self) -> float | None:
        """Do what is due, and say how many seconds may pass if nothing happens at the table."""

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._stirred.set()
        self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        while True:
            self._stirred.clear()
            if self._stopping.is_set():
                return
            try:
                self._stirred.wait(self._turn())
            except Exception:
                if not self._stopping.is_set():
                    log.exception("The %s link failed", self._part)
                self._warn(f"The {self._part} link has failed: see the reader's log.")
                self._stopping.wait(PAUSE_AFTER_A_FAULT)

    def _warn(self, trouble: str | None) -> None:
        if trouble != self._trouble and not self._stopping.is_set():
            self._trouble = trouble
            if trouble:
                log.warning("%s", trouble)
            with contextlib.suppress(Refused):
                self._table.submit(Warn(self._part, trouble))
