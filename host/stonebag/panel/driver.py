"""Run the controller on a thread of its own, so that no panel can delay a draw."""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable

from stonebag.panel.controller import Controller
from stonebag.panel.machine import Machine
from stonebag.panel.services import Services
from stonebag.table.view import View
from stonebag_hardware.panels.panel import Panel, Press

_TICK_SECONDS = 0.5
_MOST_WAITING_PRESSES = 16

_log = logging.getLogger(__name__)


class PanelDriver:
    """`scene` may hold a pairing code or a Wi-Fi password; `public_scene` never does."""

    def __init__(
        self, panel: Panel | None, services: Services, on_change: Callable[[], object] = lambda: None
    ) -> None:
        self._panel, self._on_change = panel, on_change
        self._controller = Controller(services, Machine.from_environment())
        self.scene = self.public_scene = self._controller.scene()
        self._view: View | None = None
        self._locked = False
        self._presses: queue.Queue[Press] = queue.Queue(_MOST_WAITING_PRESSES)
        self._stirred = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="panel", daemon=True)

    @property
    def locked(self) -> bool:
        return self._locked

    @locked.setter
    def locked(self, locked: bool) -> None:
        self._locked = locked
        self._stirred.set()

    def start(self) -> None:
        if self._panel:
            self._panel.listen(self.press)
            self._panel.show(self.scene)
        self._thread.start()

    def show(self, view: View) -> None:
        """`view` must be the players'."""
        self._view = view
        self._stirred.set()

    def press(self, press: Press) -> None:
        with contextlib.suppress(queue.Full):
            self._presses.put_nowait(press)
        self._stirred.set()

    def close(self) -> None:
        self._closed = True
        self._stirred.set()
        if self._thread.is_alive():
            self._thread.join(2)
        if self._panel:
            self._panel.close()

    def _run(self) -> None:
        while not self._closed:
            self._stirred.clear()
            try:
                self._turn()
            except Exception:
                _log.exception("The panel could not be brought up to date")
            if self._presses.empty():
                self._stirred.wait(_TICK_SECONDS)
        self._controller.close()

    def _turn(self) -> None:
        controller = self._controller
        controller.lock(self._locked)
        if self._view:
            controller.show(self._view)
        if not self._presses.empty():
            controller.press(self._presses.get_nowait(), time.monotonic())
        controller.tick(time.monotonic())
        scenes = controller.scene(), controller.scene(public=True)
        if scenes != (self.scene, self.public_scene):
            self.scene, self.public_scene = scenes
            if self._panel:
                self._panel.show(self.scene)
            self._on_change()
