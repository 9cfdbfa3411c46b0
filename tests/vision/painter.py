"""Seeded pictures with known contents. They share no code with the training scenes."""

from dataclasses import dataclass

import cv2
import numpy as np

WIDTH, HEIGHT = 640, 480
ORANGE, GREY = (55, 120, 205), (135, 135, 135)
WHITE, BLACK = (228, 232, 232), (42, 42, 42)
BLUE_FELT, GREEN_FELT, PAPER, CLOTH = (130, 75, 40), (70, 110, 35), (200, 208, 212), (36, 34, 36)
_Y, _X = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


@dataclass(frozen=True)
class Pebble:
    colour: tuple
    x: float
    y: float
    radius: float = 22
    seed: int = 0
    veined: bool = False


def _noise(rng, grain):
    coarse = rng.standard_normal((HEIGHT // grain, WIDTH // grain), np.float32)
    return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def _ground(surface, rim):
    rng = np.random.default_rng(1)
    ground = np.full((HEIGHT, WIDTH, 3), surface, np.float32)
    if rim:
        ground[:] = (125, 160, 185)
        cv2.rectangle(ground, (92, 32), (608, 448), (50, 75, 105), -1)
        cv2.rectangle(ground, (110, 50), (590, 430), surface, -1)
    return ground * (1 + 0.025 * _noise(rng, 2) + 0.015 * _noise(rng, 30))[..., None]


def _lay(picture, pebble):
    rng = np.random.default_rng(pebble.seed)
    turn, long = rng.uniform(0, np.pi), rng.uniform(1, 1.18)

    def reach(shift):
        dx, dy = (_X - pebble.x - shift) / pebble.radius, (_Y - pebble.y - shift) / pebble.radius
        along, across = dx * np.cos(turn) + dy * np.sin(turn), dy * np.cos(turn) - dx * np.sin(turn)
        wobble = 1 + 0.04 * np.sin(3 * np.arctan2(across, along) + pebble.seed)
        return np.hypot(along / long, across * long) * wobble, dx + dy, along

    picture *= 1 - 0.45 * np.clip((1.25 - reach(pebble.radius * 0.2)[0]) / 0.35, 0, 1)[..., None]
    away, downlight, along = reach(0)
    shade = 0.58 + 0.45 * np.sqrt(np.clip(1 - away**2, 0, 1)) - 0.13 * downlight + 0.035 * _noise(rng, 2)
    paint = np.full_like(picture, pebble.colour)
    if pebble.veined:
        paint[np.abs(along - 0.1) < 0.07] = WHITE
    cover = np.clip((1 - away) * pebble.radius, 0, 1)[..., None]
    picture += (paint * shade[..., None] - picture) * cover


def paint(pebbles=(), surface=BLUE_FELT, *, rim=True, seed=0):
    """With a rim, the felt spans x 110 to 590 and y 50 to 430."""
    picture = _ground(surface, rim)
    for pebble in pebbles:
        _lay(picture, pebble)
    picture = cv2.GaussianBlur(picture, (0, 0), 0.7)
    picture += 2 * np.random.default_rng(seed).standard_normal(picture.shape, np.float32)
    return picture.clip(0, 255).astype(np.uint8)


def scatter(seed, sun, earth, colours=(ORANGE, GREY)):
    rng = np.random.default_rng(seed)
    pebbles = []
    for colour in [colours[0]] * sun + [colours[1]] * earth:
        while True:
            x, y, radius = rng.uniform(150, 550), rng.uniform(90, 390), rng.uniform(17, 27)
            if all(np.hypot(x - other.x, y - other.y) > 1.15 * (radius + other.radius) for other in pebbles):
                break
        shade = tuple(np.multiply(colour, rng.uniform(0.94, 1.06)))
        pebbles.append(Pebble(shade, x, y, radius, int(rng.integers(1000))))
    return pebbles


def relit(picture, gains):
    return (picture * np.float32(gains)).clip(0, 255).astype(np.uint8)
