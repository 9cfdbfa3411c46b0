"""A Raspberry Pi camera module, through `rpicam-vid`.

Its flags hold for the life of the process. So it runs once on automatic, and again with what it settled on.
"""

import shutil
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from stonebag_hardware.cameras import pi_controls
from stonebag_hardware.cameras.camera import Picture
from stonebag_hardware.cameras.feed import Feed, FeedLost
from stonebag_hardware.cameras.live import STALLED, Launch
from stonebag_hardware.cameras.mjpeg import split_jpegs
from stonebag_hardware.cameras.room import RoomWatch
from stonebag_hardware.errors import DeviceError
from stonebag_hardware.settings import CameraSettings

_PROGRAM = "rpicam-vid"
_MOST_SETTLING_SECONDS = 6
_FRAMES_TO_TAKE_EFFECT = 8
_BAD_FRAMES_IN_A_ROW = 30


def pi_pictures(launch: Launch, settings: CameraSettings) -> Iterator[Picture]:
    program = shutil.which(_PROGRAM)
    if program is None:
        raise DeviceError(
            f"The Pi camera needs {_PROGRAM}: on a Pi install rpicam-apps-lite, and elsewhere use a webcam."
        )
    try:
        listing = launch([program, "--list-cameras"], lambda stream: iter([stream.read()])).take()
        mode = pi_controls.full_view_mode(listing.decode(errors="replace"), settings)
        if mode is None:
            raise DeviceError("No Pi camera was found: power off, and reseat its ribbon cable at both ends.")
        command = [program, *pi_controls.stream_flags(mode, settings)]
        automatic = command + pi_controls.automatic_flags(settings)
        while settings.lock and (settled := (yield from _settle(launch, automatic))):
            yield from _hold(launch(command + pi_controls.locking_flags(settled, settings), split_jpegs))
        yield from _decoded(launch(automatic, split_jpegs))
    except FeedLost as lost:
        if lost.status is None:
            raise DeviceError(STALLED) from None
        cause = lost.last_words.strip("* ").replace("ERROR: *** ", "") or f"exit status {lost.status}"
        raise DeviceError(
            f"The Pi camera stopped ({cause}): check its cable, and that no other program is using it."
        ) from None


def _decoded(feed: Feed) -> Iterator[Picture]:
    bad = 0
    while bad < _BAD_FRAMES_IN_A_ROW:
        picture = cv2.imdecode(np.frombuffer(feed.take(), np.uint8), cv2.IMREAD_COLOR)
        bad = bad + 1 if picture is None else 0
        if picture is not None:
            yield cast(Picture, picture)
    raise DeviceError("The Pi camera's pictures are damaged: power off, and reseat its ribbon cable.")


def _settle(launch: Launch, command: list[str]) -> Generator[Picture, None, pi_controls.Metadata | None]:
    """Play goes on meanwhile. Returns what the camera chose, or None if it does not tell."""
    with tempfile.TemporaryDirectory(prefix="stonebag-") as folder:
        log = Path(folder, "metadata.txt")
        log.touch()
        pictures = _decoded(
            launch([*command, "--metadata", str(log), "--metadata-format", "txt"], split_jpegs)
        )
        yield next(pictures)
        give_up = time.monotonic() + _MOST_SETTLING_SECONDS
        records: list[pi_controls.Metadata] = []
        while not pi_controls.is_settled(records) and time.monotonic() < give_up:
            yield next(pictures)
            records = pi_controls.parse_metadata(log.read_text(errors="replace"))
        return records[-1] if records else None


def _hold(feed: Feed) -> Iterator[Picture]:
    pictures = _decoded(feed)
    for _ in range(_FRAMES_TO_TAKE_EFFECT):
        yield (picture := next(pictures))
    room = RoomWatch(picture, time.monotonic())
    while not room.has_changed(picture, time.monotonic()):
        yield (picture := next(pictures))
