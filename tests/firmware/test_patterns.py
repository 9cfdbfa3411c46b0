"""The ring's arithmetic is plain Python, so it is checked here directly."""

import runpy
from itertools import combinations, pairwise
from typing import get_args

import pytest

from stonebag_hardware.panels.flashing import firmware_files
from stonebag_hardware.panels.panel import Shape

PATTERNS = runpy.run_path(str(firmware_files()[0].with_name("patterns.py")))
WHITE, BLACK = b"\xff\xff\xff", bytes(3)


def frames(shape, second=BLACK, pixels=16, first=WHITE):
    pattern = PATTERNS["Pattern"](shape, first, second, 1000, 3000)
    return [pattern.colours(age, pixels, 100) for age in range(0, 3100, 20)]


@pytest.mark.parametrize("pixels", [12, 16, 60])
@pytest.mark.parametrize("shape", get_args(Shape))
def test_every_shape_keeps_to_the_power_budget_and_ends_dark(shape, pixels):
    played = frames(shape, WHITE, pixels)
    assert max(sum(frame) * 20 / 255 for frame in played) <= 250
    assert all(0 <= channel <= 255 for frame in played for channel in frame)
    assert not any(played[-1])


@pytest.mark.parametrize("shape", ["steady", "breathe", "sunrise", "ebb"])
def test_fades_are_smooth(shape):
    played = frames(shape, b"\x40\x00\x00", first=b"\xc0\x00\x00")
    assert max(abs(a - b) for one, other in pairwise(played) for a, b in zip(one, other, strict=True)) < 26


def test_no_two_shapes_look_alike_in_one_colour():
    assert all(frames(one) != frames(other) for one, other in combinations(get_args(Shape), 2))
