"""The HTTP server, set up for a hall full of phones on bad Wi-Fi."""

import asyncio
import contextlib
import signal
import socket
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS_FROM_ONE = 600
FIRST_REQUEST_SECONDS = 30
OPEN_FILES = 8192


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, on_stop: Callable[[], object] = lambda: None) -> None:
        _allow_open_files()
        config = uvicorn.Config(
            app,
            http=_counted_protocol(),
            ws="none",
            log_config=None,
            log_level="error",  # or any stranger could fill the log with malformed requests
            access_log=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._on_stop = on_stop

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Uvicorn's own handler raises the signal again afterwards, which would skip closing the journal.
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.stop()

    def stop(self) -> None:
        self.should_exit = True
        self._on_stop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(1, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """A phone that has stopped reading would keep its stream open for ever."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _counted_protocol() -> type[asyncio.Protocol]:
    connections: Counter[str] = Counter()

    class Counted(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._peer = (transport.get_extra_info("peername") or ("",))[0]
            self._deadline = self.loop.call_later(FIRST_REQUEST_SECONDS, self._drop_if_silent)
            connections[self._peer] += 1
            if connections[self._peer] > MOST_CONNECTIONS_FROM_ONE:
                transport.abort()

        def _drop_if_silent(self) -> None:
            if self.cycle is None:
                self.transport.abort()

        def connection_lost(self, exc: Exception | None) -> None:
            self._deadline.cancel()
            connections[self._peer] -= 1
            if not connections[self._peer]:
                del connections[self._peer]
            super().connection_lost(exc)

    return Counted


def _allow_open_files() -> None:
    """The usual 1,024, or macOS's 256, would let watchers use up the files that pictures need."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < OPEN_FILES:
            with contextlib.suppress(ValueError, OSError):
                wanted = min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
