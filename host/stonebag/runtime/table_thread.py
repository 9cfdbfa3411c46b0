"""The one thread that runs the table, and so the only one that writes to the journal."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from stonebag.table.commands import Command, Conflict, HandfulSettled, Refused, Tick, Warn
from stonebag.table.table import Receipt, Table, Views

MOST_WAITING = 1024
TICK_SECONDS = 0.5
MISSED = "The last handful could not be recorded: enter it by hand, and see the reader's log."

log = logging.getLogger(__name__)


class TableThread:
    def __init__(self, table: Table) -> None:
        self.views = table.views
        self.last_turn = time.monotonic()
        self._table = table
        self._commands: queue.Queue[tuple[Command, Future[Receipt]] | None] = queue.Queue(MOST_WAITING)
        self._listeners: list[Callable[[Views], object]] = []
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)

    def listen(self, listener: Callable[[Views], object]) -> None:
        """It is called on this thread after each change, so it must only wake its own output and return."""
        self._listeners.append(listener)
        listener(self.views)

    def start(self) -> None:
        self._thread.start()

    def submit(self, command: Command) -> Future[Receipt]:
        if self._closed:
            raise Conflict("The reader is stopping.")
        future: Future[Receipt] = Future()
        self._commands.put((command, future))
        return future

    def send(self, command: Command) -> Receipt:
        """Returns once the command is in the journal and in the views."""
        return self.submit(command).result()

    def close(self) -> None:
        """Finish what is waiting, and stop."""
        self._closed = True
        if self._thread.is_alive():
            self._commands.put(None)
            self._thread.join()

    def _run(self) -> None:
        last_tick = time.monotonic()
        while True:
            try:
                waiting = self._commands.get(timeout=TICK_SECONDS)
            except queue.Empty:
                pass
            else:
                if waiting is None:
                    return
                self._carry_out(*waiting)
            self.last_turn = time.monotonic()
            if self.last_turn - last_tick >= TICK_SECONDS:
                last_tick = self.last_turn
                self._carry_out(Tick(), Future())

    def _carry_out(self, command: Command, future: Future[Receipt]) -> None:
        try:
            receipt = self._table.do(command)
        except Exception as error:
            is_unheard = isinstance(command, HandfulSettled)  # the camera does not wait for an answer
            if is_unheard or not isinstance(error, Refused):
                log.exception("The table failed on %s", type(command).__name__)
            if is_unheard:
                self._carry_out(Warn("table", MISSED), Future())
            future.set_exception(error)
            return
        if receipt.draw and "table" in self.views.gm.warnings:
            self._carry_out(Warn("table", None), Future())
        if self._table.views != self.views:
            self.views = self._table.views
            self._announce()
        future.set_result(receipt)

    def _announce(self) -> None:
        for listener in self._listeners:
            try:
                listener(self.views)
            except Exception:
                log.exception("An output could not be told of a change")
