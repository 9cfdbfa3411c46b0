import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from stonebag_hardware.cameras import open_camera
from stonebag_hardware.cameras.containers import is_cut_short
from tests.programs import require_program

PLAY = """
import sys
from stonebag_hardware.cameras import open_camera
from stonebag_hardware.errors import DeviceError
for spec in sys.argv[1:]:
    try:
        camera = open_camera(spec)
        while not camera.ended:
            camera.read()
        print(camera.problem)
    except DeviceError as error:
        print(error)
"""


def record(path, *options):
    """Fifty frames at 25 a second, each brighter than the last."""
    ffmpeg = require_program("ffmpeg", install="install ffmpeg")
    noise = np.random.default_rng(0).integers(0, 30, (50, 48, 64))
    frames = (noise + 4 * np.arange(50).reshape(50, 1, 1)).astype(np.uint8).tobytes()
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "64x48", "-r", "25", "-i", "-"]
    subprocess.run(
        [ffmpeg, "-v", "error", *source, "-pix_fmt", "yuv420p", *options, path], input=frames, check=True
    )
    return path


def play(spec, **options):
    camera, frames = open_camera(str(spec), **options), []
    while not camera.ended:
        frames += filter(None, [camera.read()])
    assert camera.problem is None
    assert camera.read() is None
    return frames


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "a.mkv", "a.webm", "Þóra: 100%d.mov"])
def test_every_frame_comes_in_order_with_its_video_time(tmp_path, name):
    frames = play(record(tmp_path / name))
    assert [frame.at - frames[0].at for frame in frames] == pytest.approx(
        [n / 25 for n in range(50)], abs=0.002
    )
    assert all(np.diff([frame.picture.mean() for frame in frames]) > 0)


def test_a_varying_frame_rate_keeps_true_time(tmp_path):
    video = record(tmp_path / "a.mkv", "-vf", "select=lt(n\\,5)+gt(n\\,44)", "-vsync", "vfr")
    assert [frame.at for frame in play(video)][4:6] == pytest.approx([0.16, 1.8])


def test_a_paced_file_holds_a_frame_back_until_its_time(tmp_path):
    camera = open_camera(
        str(record(tmp_path / "a.mkv", "-vf", "setpts=1000*PTS", "-vsync", "vfr")), paced=True
    )
    assert camera.read().at == 0
    assert camera.read(0.01) is None
    camera.close()
    assert camera.ended


def test_a_live_recording_with_no_stated_size_is_whole(tmp_path):
    assert not is_cut_short(record(tmp_path / "a.webm", "-live", "1"))


def test_each_bad_file_gets_one_sentence_and_no_noise(tmp_path):
    for name, options in {"a.mp4": [], "b.mp4": ["-movflags", "faststart"], "c.avi": [], "d.mkv": []}.items():
        whole = record(tmp_path / name, *options).read_bytes()
        (tmp_path / name).write_bytes(whole[: len(whole) * 7 // 10])
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "noise.mp4").write_bytes(np.random.default_rng(0).bytes(9000))
    (tmp_path / "notes.txt").write_text("Bring snacks.\n" * 900)
    cv2.imwrite(str(tmp_path / "still.jpg"), np.zeros((48, 64, 3), np.uint8))
    os.mkfifo(tmp_path / "pipe")
    expected = dict.fromkeys(["a.mp4", "b.mp4", "c.avi", "d.mkv"], "is cut short") | {
        "missing.mp4": "There is no file",
        "empty.mp4": "is empty",
        "noise.mp4": "is not a video",
        "notes.txt": "is not a video",
        "still.jpg": "is a still picture",
        "pipe": "not an ordinary file",
        "x" * 300: "cannot be read",
        ".": "is a folder",
        "": "No camera is named",
    }
    command = [sys.executable, "-c", PLAY, *expected]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert result.stderr == ""
    for words, sentence in zip(expected.values(), result.stdout.splitlines(), strict=True):
        assert words in sentence
