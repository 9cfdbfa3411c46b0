"""USB cameras and network streams, each read by OpenCV in a child process."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from stonebag_hardware.cameras.camera import Picture
from stonebag_hardware.cameras.capture import HEADER, NO_PICTURE, split_frames
from stonebag_hardware.cameras.feed import FeedLost
from stonebag_hardware.cameras.live import STALLED, Launch
from stonebag_hardware.errors import DeviceError
from stonebag_hardware.settings import CameraSettings

_CAPTURE = "stonebag_hardware.cameras.capture"


def _pictures(
    launch: Launch, source: str, settings: CameraSettings, silent: str, lost: str
) -> Iterator[Picture]:
    command = [sys.executable, "-P", "-m", _CAPTURE, source, json.dumps(asdict(settings))]
    is_recording = False
    try:
        feed = launch(command, split_frames)
        while True:
            packet = feed.take()
            height, width, is_recording = HEADER.unpack_from(packet)
            yield np.frombuffer(packet, np.uint8, offset=HEADER.size).reshape(height, width, 3).copy()
    except FeedLost as end:
        if not is_recording:  # playing a recording again would repeat its draws
            raise DeviceError(silent if end.status == NO_PICTURE else lost) from None


def stream_pictures(launch: Launch, url: str, settings: CameraSettings) -> Iterator[Picture]:
    # The address stays out of the sentences: it may hold a password, and anyone may read the health page.
    silent = "The camera's stream gives no picture: check its address, and that the camera is on."
    return _pictures(launch, url, settings, silent, "The camera's stream has stopped: check the network.")


class Webcam:
    """A camera by number, by path, or "usb" for the first one. Once seen, it is sought by its stable name."""

    def __init__(self, name: str, settings: CameraSettings, devices: Path = Path("/dev")) -> None:
        self._name, self._settings, self._devices = name, settings, devices
        self._stable: Path | None = None

    def __call__(self, launch: Launch) -> Iterator[Picture]:
        silent = (
            f"Camera {self._name} gives no picture: plug it in, allow camera access, "
            "and close other programs that use it."
        )
        return _pictures(launch, self.locate(), self._settings, silent, STALLED)

    def locate(self) -> str:
        if sys.platform != "linux":
            return "0" if self._name == "usb" else self._name
        path = self._stable or self._named_path()
        if path is None or not path.exists():
            which = "No USB camera is" if self._name == "usb" else f"Camera {self._name} is not"
            raise DeviceError(f"{which} connected: plug it in, or name another camera.")
        if not os.access(path, os.R_OK | os.W_OK):
            raise DeviceError(
                f"Camera {self._name} is not yours to use: join the video group and log in again."
            )
        links = [*self._links("by-id", "*"), *self._links("by-path", "*")]
        self._stable = next((link for link in links if link.resolve() == path.resolve()), None)
        return str(path.resolve())

    def _named_path(self) -> Path | None:
        if self._name == "usb":
            return next(iter(self._links("by-id", "usb-*-video-index0")), None)
        return self._devices / f"video{int(self._name)}" if self._name.isdecimal() else Path(self._name)

    def _links(self, folder: str, pattern: str) -> list[Path]:
        return sorted((self._devices / "v4l" / folder).glob(pattern))
