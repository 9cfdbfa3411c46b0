"""The Pico panel: found by handshake, and given the current scene again whenever it comes back."""

import contextlib
import threading
import time

from stonebag_hardware.errors import DeviceError
from stonebag_hardware.panels.panel import STARTING
from stonebag_hardware.panels.ports import PORT_ERRORS, open_port, pico_ports
from stonebag_hardware.panels.session import Forgotten, Session, Unanswered
from stonebag_hardware.panels.showing import SceneKeeper, Showing
from stonebag_hardware.settings import PanelSettings

_PING_SECONDS = 0.7
_LATEST_SOUND_MS = 1000  # after a reconnection, an old outcome is shown but not sounded
_OLDEST_MS = 100_000_000


class PicoPanel(SceneKeeper):
    def __init__(self, port: str | None, settings: PanelSettings, retry_seconds: float = 0.5) -> None:
        super().__init__()
        self.problem: str | None = STARTING
        self.has_display = False
        self._port, self._settings, self._retry_seconds = port, settings, retry_seconds
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="pico", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                troubles = [self._use(port) for port in ([self._port] if self._port else pico_ports())]
                self.problem = troubles[0]
            except DeviceError as error:
                self.problem = str(error)
            self._closed.wait(self._retry_seconds)

    def _use(self, name: str) -> str | None:
        """Drive the Pico on this port for as long as it lasts, and say why it ended."""
        try:
            with open_port(name) as port:
                while not self._closed.is_set():
                    session = Session(port, self._report)
                    with contextlib.suppress(Forgotten):
                        session.greet()
                        self.problem, self.has_display = None, session.has_display
                        self._keep_in_step(session)
                        session.say_goodbye()
                    self._closed.wait(0.05)
        except DeviceError as error:
            self.problem = str(error)
        except Unanswered:
            self.problem = f"No stonebag panel answers on {name}: run `stonebag flash`, or plug it in again."
        except PORT_ERRORS:
            self.problem = "The Pico was unplugged: plug it in again."
        return self.problem

    def _keep_in_step(self, session: Session) -> None:
        lit = picture = None
        while not self._closed.is_set():
            showing = self._showing
            if lit != (lit := (showing.scene.light, showing.light_began, showing.scene.status)):
                session.ask("light", *self._light_words(showing))
            if picture != (picture := showing.scene.picture):
                session.show(picture)
            if time.monotonic() - session.answered_at > _PING_SECONDS:
                session.ask("ping")
            session.listen()

    def _light_words(self, showing: Showing) -> list[object]:
        light, age = showing.scene.light, min(showing.light_age_ms, _OLDEST_MS)
        return [
            f"{hash((light, showing.light_began)) & 0xFFFFFFFF:x}",
            light.shape,
            *(bytes(colour).hex() for colour in light.colours),
            light.period_ms,
            light.duration_ms,
            age,
            light.sound if self._settings.sound and age < _LATEST_SOUND_MS else "none",
            showing.scene.status,
            round(self._settings.brightness * 100),
        ]
