"""A child process that writes frames, and that can be killed however its driver hangs."""

import contextlib
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from io import BufferedReader
from typing import cast

Splitter = Callable[[BufferedReader], Iterator[bytes]]

START_SECONDS = 20.0
STALL_SECONDS = 2.5


class FeedLost(Exception):
    def __init__(self, status: int | None, last_words: str) -> None:
        super().__init__(last_words)
        self.status = status  # None if it hung
        self.last_words = last_words


class Feed:
    def __init__(self, command: Sequence[str], split: Splitter) -> None:
        self._child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self._changed = threading.Condition()
        self._newest: bytes | None = None
        self._over = False
        self._patience = START_SECONDS
        self._last_words = ""
        self._listener = threading.Thread(target=self._drain_errors, name="camera-errors", daemon=True)
        self._listener.start()
        threading.Thread(target=self._drain_frames, args=(split,), name="camera-frames", daemon=True).start()

    def take(self) -> bytes:
        """The newest frame not yet taken."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None or self._over, self._patience)
            newest, self._newest, over = self._newest, None, self._over
        if newest is not None:
            self._patience = STALL_SECONDS
            return newest
        if over:
            self._listener.join(1)
            self._wait(1)
        raise FeedLost(self._child.poll(), self._last_words)

    def stop(self) -> None:
        self._child.terminate()
        self._wait(0.4)
        self._child.kill()
        self._wait(0.4)  # a process stuck inside the kernel cannot be reaped, and is left behind
        with self._changed:
            self._over = True
            self._changed.notify_all()

    def _wait(self, seconds: float) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)

    def _drain_frames(self, split: Splitter) -> None:
        with cast(BufferedReader, self._child.stdout) as stream:
            for frame in split(stream):
                with self._changed:
                    self._newest = frame
                    self._changed.notify_all()
        with self._changed:
            self._over = True
            self._changed.notify_all()

    def _drain_errors(self) -> None:
        with cast(BufferedReader, self._child.stderr) as stream:
            while line := stream.readline(500):
                self._last_words = line.decode(errors="replace").strip() or self._last_words
