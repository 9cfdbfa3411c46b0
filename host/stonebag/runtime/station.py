"""One reader with all its parts joined: camera, table, journal and panel."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from stonebag.access import Access
from stonebag.clock import Clock
from stonebag.games import GAMES
from stonebag.journal.journal import Journal
from stonebag.panel.driver import PanelDriver
from stonebag.panel.services import Services
from stonebag.runtime.eye import Eye, Glimpse
from stonebag.runtime.setup import Setup
from stonebag.runtime.table_thread import TableThread
from stonebag.runtime.tuning import TuningFiles
from stonebag.settings import Settings
from stonebag.table.commands import Warn
from stonebag.table.table import Table
from stonebag.watchdog import Watchdog
from stonebag_hardware.cameras.camera import Camera
from stonebag_hardware.panels.panel import STARTING, Panel

WATCH_SECONDS = 0.5
STUCK_SECONDS = 60


class Station:
    def __init__(
        self, settings: Settings, journal: Journal, camera: Camera | None, panel: Panel | None, clock: Clock
    ) -> None:
        self.journal, self.camera, self.clock = journal, camera, clock
        self.address: Callable[[], str] = lambda: f"http://localhost:{settings.port}"
        self.access = Access(settings.data, clock.seconds, os.environ.get("STONEBAG_GM_TOKEN", "").strip())
        self.table = TableThread(Table(journal, GAMES, clock, dice=settings.dice))
        self.setup = Setup(
            TuningFiles(settings.data, settings.profile),
            self.glimpse,
            lambda: self.table.views.gm.campaign.bag.dice,
        )
        self._eye = Eye(camera, self.setup.tuning, self.table.submit) if camera else None
        self._panel = panel
        self._listeners: list[Callable[[], object]] = []
        self._stopping = threading.Event()
        services = Services(
            send=self.table.send,
            new_pairing=self.new_pairing,
            # Nobody can scan a code off a panel that only exists on a page that they must first reach.
            has_paired_device=lambda: (
                settings.panel.lower() in ("mock", "none") or self.access.has_paired_device()
            ),
            teach_sun=self.setup.teach_sun,
            teach_earth=self.setup.teach_earth,
        )
        self.panel = PanelDriver(panel, services, on_change=self._changed)
        self.table.listen(lambda views: self.panel.show(views.players))
        self.table.listen(lambda views: self._changed())

    def glimpse(self) -> Glimpse | None:
        return self._eye.glimpse if self._eye else None

    def troubles(self) -> dict[str, str]:
        """The view's warnings, and also any part that is still starting or has only just failed."""
        parts = {"camera": self.camera, "panel": self._panel}
        latest = {name: problem for name, part in parts.items() if part and (problem := part.problem)}
        return self.table.views.players.warnings | latest

    def new_pairing(self) -> tuple[str, str]:
        code = self.access.new_code()
        return code, f"{self.address()}/#{code}"

    def listen(self, listener: Callable[[], object]) -> None:
        """It is called, on any thread, when the views or the panel change. It must not block."""
        self._listeners.append(listener)

    def _changed(self) -> None:
        for listener in self._listeners:
            listener()

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            for part in (self.table, self.panel, self._eye):
                if part:
                    part.start()
                    stack.callback(part.close)
            watch = threading.Thread(target=self._keep_watch, name="watch", daemon=True)
            watch.start()
            stack.callback(watch.join)
            stack.callback(self._stopping.set)
            yield

    def _keep_watch(self) -> None:
        watchdog, known = Watchdog(), None
        watchdog.ready()
        while not self._stopping.wait(WATCH_SECONDS):
            problem = self._panel.problem if self._panel else None
            if problem not in (known, STARTING):
                self.table.submit(Warn("panel", known := problem))
            turns = [
                self.table.last_turn,
                *([self._eye.last_turn] if self._eye and self._eye.running else []),
            ]
            if time.monotonic() - min(turns) < STUCK_SECONDS:
                watchdog.beat()
        watchdog.stopping()
