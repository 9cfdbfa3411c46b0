import math
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest

from stonebag_hardware.settings import Pins
from tests.programs import require_program

KIT = Path(__file__).parents[3] / "hardware/kit"
WIRING = runpy.run_path(str(KIT / "wiring.py"))


def test_the_diagrams_show_the_pins_that_the_code_uses():
    for path, drawing in WIRING["diagrams"]().items():
        assert path.read_text() == drawing, "run: make diagrams"
    assert "pin 37 &#183; GPIO26" in WIRING["diagram"](
        "", WIRING["PI_HEADER"], WIRING["pi_parts"](Pins(red=26))
    )


def test_the_pi_header_is_the_one_that_gpiozero_knows():
    from gpiozero.pins.pi import PiBoardInfo

    pins = PiBoardInfo.from_revision(0xD04170).headers["J8"].pins  # a Pi 5
    assert WIRING["PI_HEADER"].split() == [pins[number].name for number in range(1, 41)]


def export(tmp_path, suffix, **choices):
    openscad = require_program("openscad", install="install OpenSCAD")
    settings = [f'-D{name}="{value}"' for name, value in choices.items()]
    file = tmp_path / f"part.{suffix}"
    result = subprocess.run(
        [openscad, "--hardwarnings", *settings, "-o", file, KIT / "stand.scad"],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert "WARNING" not in result.stderr
    return file.read_text(), result.stderr


@pytest.mark.parametrize(
    "choices",
    [
        *({"part": part} for part in ("tray", "arm", "lamp", "console")),
        *({"part": part, "camera": "webcam"} for part in ("lower_column", "upper_column", "arm")),
        {"part": "console", "panel": "gpio"},
    ],
    ids=lambda choices: "-".join(choices.values()),
)
def test_each_part_is_one_solid_that_lies_on_a_common_printers_bed(tmp_path, choices):
    stl, log = export(tmp_path, "stl", **choices)
    corners = np.array(re.findall(r"vertex (\S+) (\S+) (\S+)", stl), float)
    assert corners[:, 2].min() == pytest.approx(0, abs=0.001)
    assert np.ptp(corners, axis=0).max() <= 220
    assert re.findall(r"Volumes: +(\d+)", log) in ([], ["2"])  # the part, and the space around it


@pytest.mark.parametrize(
    ("camera", "across", "down"),
    [("module2", 62.2, 48.8), ("module3", 66, 41), ("module3_wide", 102, 67), ("webcam", 48, 37)],
)
def test_the_lens_sees_the_whole_tray_and_the_guide_gives_its_height(tmp_path, camera, across, down):
    echoes, _ = export(tmp_path, "echo", part="lamp", camera=camera)
    height = int(re.search(r"lens is (\d+) mm", echoes)[1])
    spare = [
        2 * (height - 14) * math.tan(math.radians(angle / 2)) - size
        for angle, size in ((across, 216), (down, 166))
    ]
    assert 24 <= min(spare) < 26
    assert re.search(rf"`{camera}` \|.* {height} mm", (KIT.parents[1] / "docs/build.md").read_text())
