"""Cameras, real and mock."""

import re
from functools import partial
from pathlib import Path

from stonebag_hardware.cameras.camera import Camera, Frame
from stonebag_hardware.cameras.live import STARTING, LiveCamera
from stonebag_hardware.errors import DeviceError
from stonebag_hardware.settings import CameraSettings


def open_camera(spec: str, settings: CameraSettings | None = None, *, paced: bool = False) -> Camera | None:
    """A file that cannot be played raises DeviceError; a live camera has a `problem` until it works.

    `paced` plays a file at its own speed.
    """
    # Imported here, as the capture process runs a module of this package and must load it only once.
    from stonebag_hardware.cameras import mock, pi, video_file, webcam

    settings = settings or CameraSettings()
    word = spec.strip().lower()
    if word == "none":
        return None
    if word == "mock":
        return mock.MockCamera(fps=settings.fps)
    if word == "pi":
        return LiveCamera(partial(pi.pi_pictures, settings=settings))
    if re.fullmatch(r"usb|[0-9]{1,3}", word):
        return LiveCamera(webcam.Webcam(word, settings))
    if spec.startswith("/dev/") and not spec.startswith(("/dev/shm/", "/dev/fd/", "/dev/stdin")):
        return LiveCamera(webcam.Webcam(spec, settings))
    if re.match(r"(?!file:)[a-z][a-z0-9+]+://", word):
        return LiveCamera(partial(webcam.stream_pictures, url=spec.strip(), settings=settings))
    if not word or "\0" in spec:
        raise DeviceError("No camera is named: give a video file, a camera's number, a URL, usb, pi or mock.")
    return video_file.VideoFile(Path(spec.removeprefix("file://")), paced=paced)


def require_picture(camera: Camera) -> Frame:
    """The first frame. A camera that fails before giving one is closed."""
    while (frame := camera.read(0.1)) is None:
        problem = camera.problem
        if camera.ended or problem not in (None, STARTING):
            camera.close()
            raise DeviceError(problem or "The camera was closed before it gave a picture.")
    return frame
