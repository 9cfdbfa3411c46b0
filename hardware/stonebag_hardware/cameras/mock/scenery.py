"""The mock camera's table, tray and hand."""

import cv2
import numpy as np

from stonebag_hardware.cameras.camera import Picture
from stonebag_hardware.cameras.mock.paint import (
    Sprite,
    blur,
    centred_grid,
    lit,
    mottle,
    outside_box,
    ramp,
    to_picture,
)

WIDTH, HEIGHT = 640, 480
FELT_HALF_WIDTH, FELT_HALF_HEIGHT = 258, 188
HAND_REACH = 230  # from the palm to beyond the fingertips' shadow

_RIM = 24
_FELTS = ((128, 76, 42), (70, 108, 44))
_SKINS = ((140, 165, 215), (98, 130, 180), (62, 82, 122))
# From the palm's centre, fingers up: the knuckle, the tip and the thickness.
_FINGERS = (
    ((-46, -50), (-68, -172), 30),
    ((-14, -58), (-18, -194), 31),
    ((18, -54), (30, -180), 29),
    ((46, -42), (76, -138), 25),
    ((-48, 36), (-124, -48), 35),
)


def tray(random: np.random.Generator, seed: int) -> Picture:
    shape = (HEIGHT, WIDTH)
    x, y = centred_grid(WIDTH, HEIGHT, random.uniform(-0.025, 0.025))
    outside = outside_box(x, y, FELT_HALF_WIDTH, FELT_HALF_HEIGHT, 24)
    grain = 1 + 0.07 * mottle(random, shape, 160, 3) + 0.05 * mottle(random, shape, 300, 22)
    table = grain[..., None] * np.array((52, 72, 106))
    table *= (1 - 0.45 * np.roll(blur(ramp(_RIM - outside), 7), (7, 5), (0, 1)))[..., None]
    nap = 1 + 0.035 * mottle(random, shape, 1.6) + 0.012 * mottle(random, shape, 14)
    felt = nap[..., None] * np.array(_FELTS[seed % len(_FELTS)])
    felt *= (1 - 0.55 * np.roll(blur(ramp(outside), 11), (4, 3), (0, 1)))[..., None]
    wood = (1 + 0.025 * mottle(random, shape, 70, 5))[..., None] * np.array((100, 146, 186))
    rim = lit(wood, blur(np.clip(np.minimum(outside * 1.3, (_RIM - outside) * 2), 0, 12), 1.2))
    on_felt, on_table = ramp(-outside)[..., None], ramp(outside - _RIM)[..., None]
    scene = felt * on_felt + table * on_table + rim * (1 - on_felt - on_table)
    vignette = 1.04 - 0.16 * (x**2 + y**2) / 400**2
    return to_picture(blur(scene * vignette[..., None], 0.6))


def hand(random: np.random.Generator) -> Sprite:
    """A hand and forearm from the picture's lower edge. The sprite's centre is the palm."""
    shape = (800, 420)
    palm = np.array((shape[1] // 2, shape[0] // 2))

    def point(offset: tuple[float, float]) -> tuple[int, int]:
        return round(palm[0] + offset[0]), round(palm[1] + offset[1])

    skin, nails = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
    cv2.ellipse(skin, point((0, 0)), (68, 84), 0, 0, 360, (255,), -1, cv2.LINE_AA)
    arm = np.array([point(corner) for corner in ((-46, 50), (48, 50), (120, 400), (-10, 400))])
    cv2.fillConvexPoly(skin, arm, (255,), cv2.LINE_AA)
    for knuckle, tip, thickness in _FINGERS:
        joint = ((knuckle[0] + tip[0]) / 2, (knuckle[1] + tip[1]) / 2)
        cv2.line(skin, point(knuckle), point(joint), (255,), thickness + 2, cv2.LINE_AA)
        cv2.line(skin, point(joint), point(tip), (255,), thickness - 3, cv2.LINE_AA)
        cv2.ellipse(nails, point(tip), (8, 10), 0, 0, 360, (255,), -1, cv2.LINE_AA)
    cover = ramp((blur(skin / 255, 3) - 0.5) * 8)
    depth = cv2.distanceTransform((cover > 0.5).astype(np.uint8), cv2.DIST_L2, 5)
    tone = np.array(_SKINS[random.integers(len(_SKINS))])
    colour = (1 + 0.02 * mottle(random, shape, 18) + 0.012 * mottle(random, shape, 2))[..., None] * tone
    colour += (nails / 255)[..., None] * (np.array((165, 170, 215)) - colour) * 0.7
    return Sprite.cut(lit(colour, blur(np.sqrt(depth) * 4.5, 2.5), gloss=14), cover, 26)
