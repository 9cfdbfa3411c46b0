"""Who is the GM: whoever holds the token, or a device that was paired with a single-use code."""

import contextlib
import hashlib
import hmac
import logging
import os
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from stonebag.errors import InputError
from stonebag.files import write_atomically

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # nothing that looks like anything else
CODE_LENGTH = 8
CODE_SECONDS = 600
MOST_GUESSES_A_MINUTE = 30
MOST_DEVICES = 100

log = logging.getLogger(__name__)


class TooManyGuesses(Exception):
    pass


class Keys(BaseModel):
    """`access.json`. A device is known only by the hash of its cookie."""

    version: Literal[1] = 1
    reader: str = Field(default_factory=lambda: secrets.token_hex(4))
    token: str = Field(default_factory=lambda: secrets.token_urlsafe(32))
    devices: list[str] = []


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def leave_code(folder: Path) -> str:
    """Make a code from outside the reader's process. Only someone who can write to its folder can."""
    code, codes = _new_code(), folder / "pairing"
    codes.mkdir(exist_ok=True)
    if os.name == "posix" and os.geteuid() == 0:
        # Under sudo, the reader's own user must still be able to use the code up.
        os.chown(codes, folder.stat().st_uid, folder.stat().st_gid)
    for old in codes.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if abs(time.time() - old.stat().st_mtime) > CODE_SECONDS:
                old.unlink()
    (codes / _digest(code)).touch()
    return code


class Access:
    def __init__(self, folder: Path, seconds: Callable[[], float], token: str | None = None) -> None:
        self._folder, self._file, self._seconds = folder, folder / "access.json", seconds
        self._lock = threading.Lock()
        self._codes: dict[str, float] = {}
        self._wrong_guesses: deque[float] = deque(maxlen=MOST_GUESSES_A_MINUTE)
        try:
            self._keys = Keys.model_validate_json(self._file.read_bytes())
        except FileNotFoundError:
            self._keys = Keys()
            self._save()
        except (OSError, ValidationError) as error:
            raise InputError(
                f"{self._file} cannot be read: delete it, and pair the GM's devices again."
            ) from error
        self.token = token or self._keys.token

    @property
    def cookie_name(self) -> str:
        """Cookies ignore ports, so two readers on one machine need different names."""
        return f"stonebag_{self._keys.reader}"

    def has_paired_device(self) -> bool:
        return bool(self._keys.devices)

    def is_token(self, token: str) -> bool:
        return hmac.compare_digest(_digest(token), _digest(self.token))

    def is_device(self, cookie: str) -> bool:
        return _digest(cookie) in self._keys.devices

    def new_code(self) -> str:
        code, now = _new_code(), self._seconds()
        with self._lock:
            self._codes = {known: until for known, until in self._codes.items() if until > now}
            self._codes[_digest(code)] = now + CODE_SECONDS
        return code

    def pair(self, code: str) -> str | None:
        """The new device's cookie, or None if the code is wrong, used or too old."""
        with self._lock:
            now, guesses = self._seconds(), self._wrong_guesses
            if len(guesses) == guesses.maxlen and now - guesses[0] < 60:
                raise TooManyGuesses
            digest = _digest(re.sub(r"[\s-]", "", code).upper())
            if self._codes.pop(digest, now) <= now and not self._use_left_code(digest):
                guesses.append(now)
                return None
        return self.add_device()

    def add_device(self) -> str:
        cookie = secrets.token_urlsafe(32)
        with self._lock:
            self._keys.devices = [*self._keys.devices, _digest(cookie)][-MOST_DEVICES:]
            self._save()
        return cookie

    def _use_left_code(self, digest: str) -> bool:
        left = self._folder / "pairing" / digest
        try:
            age = time.time() - left.stat().st_mtime
            left.unlink()
        except OSError:
            return False
        return abs(age) <= CODE_SECONDS

    def _save(self) -> None:
        try:
            write_atomically(self._file, self._keys.model_dump_json(indent=2).encode(), private=True)
        except OSError as error:
            log.warning("Paired devices will be forgotten at the next start: %s", error)
