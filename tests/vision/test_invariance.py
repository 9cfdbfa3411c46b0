"""However a picture is turned, scaled or lit, a sure count is the true one."""

import cv2
import numpy as np
import pytest

from tests.vision.painter import BLUE_FELT, CLOTH, GREEN_FELT, PAPER, paint, relit, scatter


def turned(picture, rng):
    return np.ascontiguousarray(np.rot90(picture, rng.integers(1, 4)))


def tilted(picture, rng):
    turn = cv2.getRotationMatrix2D((320, 240), rng.uniform(0, 360), 1)
    turn[:, 2] += (40, 120)
    return cv2.warpAffine(picture, turn, (720, 720), borderMode=cv2.BORDER_REPLICATE)


def mirrored(picture, rng):
    return cv2.flip(picture, int(rng.integers(2)))


def rescaled(picture, rng):
    factor = np.exp(rng.uniform(np.log(0.4), np.log(3)))
    return cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def exposed(picture, rng):
    return relit(picture, rng.uniform(0.35, 1.4))


def cast(picture, rng):
    return relit(picture, np.exp(rng.uniform(-0.12, 0.12, 3)))


@pytest.mark.parametrize("change", [turned, tilted, mirrored, rescaled, exposed, cast])
def test_a_change_never_gives_another_sure_count(reader, change):
    sure = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        sun, earth = (int(count) for count in rng.multinomial(rng.integers(1, 6), [0.5, 0.5]))
        picture = paint(scatter(seed, sun, earth), (BLUE_FELT, GREEN_FELT, PAPER, CLOTH)[seed % 4])
        reading = reader.read(change(picture, rng))
        if reading.sure:
            sure += 1
            assert (reading.sun, reading.earth) == (sun, earth), f"seed {seed}"
    assert sure >= 10, "doubting everything would pass the check above"
