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
from stonebag.links.discord import DiscordLink
from stonebag.links.hall import HallLink
from stonebag.links.worker import Link
from stonebag.panel.driver import PanelDriver
from stonebag.panel.services import Services
from stonebag.runtime.eye import Eye, Glimpse
from stonebag.runtime.housekeeper import Housekeeper
from stonebag.runtime.setup import Setup
from stonebag.runtime.table_thread import TableThread
from stonebag.runtime.tuning import TuningFiles
from stonebag.settings import Settings
from stonebag.table.commands import Conflict, SetBooth, Warn
from stonebag.table.table import Table, Views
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
        self.table.listen(self._show)
        self._housekeeper = Housekeeper(journal, clock, settings.pictures_mb * 10**6, self.table.submit)
        self._links = list(_links(settings, journal, self.table))

    def _show(self, views: Views) -> None:
        if views.players.mode == "play":  # the GM may be setting up, from the page, with the booth open
            self.panel.locked = views.players.booth is not None
        self.panel.show(views.players)
        self._changed()

    def set_booth(self, open: bool, *, new_day: bool = False) -> None:
        if open and self.camera is None:
            raise Conflict("The booth needs a camera over the tray: start the reader with one.")
        self.table.send(SetBooth(open, new_day))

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
            for part in (self.table, self.panel, self._eye, self._housekeeper, *self._links):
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
            self.access.save_again()
            turns = [
                self.table.last_turn,
                *([self._eye.last_turn] if self._eye and self._eye.running else []),
            ]
            if time.monotonic() - min(turns) < STUCK_SECONDS:
                watchdog.beat()
        watchdog.stopping()


def _links(settings: Settings, journal: Journal, table: TableThread) -> Iterator[Link]:
    hall, webhook = settings.hall, settings.discord.webhook
    if hall.broker:
        yield HallLink(hall.reach(hall.broker), hall.table, journal, table)
    if webhook:
        yield DiscordLink(webhook, journal, table)
