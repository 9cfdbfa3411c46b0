"""The things that land on a tray: a solid, how it is painted, and what the reader should call it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import shapes
from .noise import Array, Random, any_colour, colour, direction, log_uniform, mix, solid_noise

# The inspector's classes, in the order of its outputs. A die showing N is DIE + N - 1.
NOTHING, STONE, COIN, FOREIGN, HAND, DIE = range(6)
PENCIL = 11  # too long for the inspector's window: the finder marks it

_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


@dataclass
class Thing:
    label: int
    parts: list[Array]
    paint: Callable[[Array], Array]  # N x 3 points of the solid to their colours
    gloss: float = 0.0
    bump: float = 0.0
    scale: float = 1.0
    clear: bool = False


def _stone_colour(rng: Random, natural: bool) -> Array:
    if not natural:
        return any_colour(rng) if rng.random() < 0.7 else colour(40, 0.05, rng.choice([0.12, 0.93]))
    if rng.random() < 0.48:
        return colour(rng.uniform(12, 40), rng.uniform(0.35, 0.8), rng.uniform(0.45, 0.9))
    return colour(rng.choice([40, 90, 215]), rng.uniform(0, 0.15), rng.uniform(0.2, 0.78))


def stone(rng: Random, natural: bool, roughness: float, wet: bool) -> Thing:
    base = _stone_colour(rng, natural)

    def paint(points: Array) -> Array:
        shade = rng.uniform(0.02, 0.18 + 0.2 * roughness) * solid_noise(rng, points, rng.uniform(1, 4))
        shade += rng.uniform(0, 0.65 + 0.15 * roughness) ** 2 * solid_noise(rng, points, rng.uniform(6, 16))
        wobble = 0.04 * solid_noise(rng, points, 2)
        if rng.random() < 0.2:
            shade += rng.uniform(0.1, 0.3) * np.sin((points @ direction(rng) + wobble) * rng.uniform(6, 25))
        painted = np.exp(shade)[:, None] * base
        if rng.random() < 0.25 + 0.3 * roughness:
            patch = base ** rng.uniform(0.5, 1.5) * np.exp(rng.normal(0, 0.12, 3) + shade[:, None])
            painted = mix(painted, patch, solid_noise(rng, points, rng.uniform(0.6, 3)) * rng.uniform(1, 5))
        for _ in range(rng.integers(1, 4) if rng.random() < 0.3 else 0):
            away = np.abs(points @ direction(rng) + wobble - rng.uniform(-0.4, 0.4))
            vein = colour(40, rng.uniform(0, 0.2), rng.uniform(0.7, 0.95)) if rng.random() < 0.9 else base / 3
            painted = mix(painted, vein, 1.4 - away / rng.uniform(0.02, 0.08))
        return painted

    gloss = rng.uniform(0.5, 1) if wet else rng.uniform(0, 0.5) ** 2
    return Thing(
        STONE, [shapes.pebble(rng, roughness)], paint, gloss, rng.uniform(0, 0.08) + 0.25 * roughness
    )


def bead(rng: Random) -> Thing:
    tint = colour(rng.uniform(0, 360), rng.uniform(0.5, 1), rng.uniform(0.3, 0.9))
    clear = rng.random() < 0.45

    def paint(points: Array) -> Array:
        swirl = solid_noise(rng, points, rng.uniform(1, 4))
        if clear:
            core = mix(np.full(3, 0.9, np.float32), tint, swirl * rng.uniform(0.2, 1) + rng.uniform(0.1, 1.3))
            core = mix(core, np.float32(2), (solid_noise(rng, points, 3) - rng.uniform(1, 2)) * 3)
            edge = np.clip(np.hypot(points[:, 0], points[:, 1]), 0, 1) ** 8
            return np.asarray(core * ((1 - 0.6 * edge) * np.exp(0.3 * solid_noise(rng, points, 4)))[:, None])
        return np.asarray(tint * np.exp(rng.uniform(0, 0.35) * swirl)[:, None])

    solid = shapes.rounded_box(2) * np.array([rng.uniform(1, 1.1), 1, rng.uniform(0.45, 1)], np.float32)
    return Thing(STONE, [solid], paint, rng.uniform(0.6, 1), clear=clear)


def token(rng: Random) -> Thing:
    """Beans, nuts, buttons and sweets: what people use when they have no pebbles."""
    first, second = _stone_colour(rng, False), _stone_colour(rng, False)
    style = rng.choice([0, 1, 2, 2, 2, 2, 3, 3, 4, 5, 5])
    width = rng.uniform(0.42, 0.65)
    if rng.random() < 0.25:
        first = colour(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.85, 1))
    if rng.random() < 0.3:
        second = colour(rng.uniform(0, 360), rng.uniform(0.5, 0.9), rng.uniform(0.25, 0.8))
    if style < 2:
        solid = shapes.disc(rng.uniform(0.25, 0.45), rng.uniform(0.1, 0.3))
    elif style < 4:
        solid = shapes.capsule(rng.uniform(0.7 if style == 2 else 0.3, 1.15), width, width * 0.97)
    elif style < 5:
        solid = shapes.rounded_box(2) * np.array([rng.uniform(1, 1.4), 0.9, 0.7], np.float32)
    else:
        solid, first = (
            shapes.peanut(rng),
            colour(rng.uniform(25, 45), rng.uniform(0.3, 0.7), rng.uniform(0.6, 0.9)),
        )

    def paint(points: Array) -> Array:
        painted = mix(first, second if style == 2 else first, (points[:, 0] + rng.normal(0, 0.1)) * 50)
        if rng.random() < 0.4:
            stamp = (np.abs(points[:, 1]) < 0.25) & (np.abs(points[:, 0]) < rng.uniform(0.5, 1.1))
            ink = first * 0.3 if rng.random() < 0.5 else any_colour(rng)
            painted = mix(painted, ink, stamp * solid_noise(rng, points, 8))
        if style == 5:
            painted *= np.exp(rng.uniform(0, 0.25) * solid_noise(rng, points * (0.5, 1, 1), 9))[:, None]
        return painted

    return Thing(STONE, [solid], paint, rng.uniform(0, 0.8), 0.15 if style == 5 else 0, rng.uniform(0.7, 1.1))


def cap(rng: Random) -> Thing:
    """A bottle cap or a dished button."""
    outer, inner, crimps = any_colour(rng), any_colour(rng), rng.uniform(0, 0.6)
    inner = outer if rng.random() < 0.5 else inner

    def paint(points: Array) -> Array:
        away, turn = np.hypot(points[:, 0], points[:, 1]), np.arctan2(points[:, 1], points[:, 0])
        edge = np.exp(crimps * np.sin(turn * 21) * (away > 0.8))
        return np.asarray(mix(inner, outer, (away - 0.7) * 30) * edge[:, None])

    heights = np.array([0.1, 0.1, 0.12, 0.5, 0.5, 0.3, 0]) * rng.uniform(0.5, 1.3)
    solid = shapes.lathe(np.array([0.001, 0.5, 0.72, 0.84, 0.97, 1, 0.9]), heights)
    return Thing(STONE, [solid], paint, rng.uniform(0.1, 0.8))


def coin(rng: Random) -> Thing:
    def metal() -> Array:
        hue, saturation = ((40, 0.04), (45, 0.12), (20, 0.55), (45, 0.5))[rng.integers(4)]
        return colour(hue, saturation * rng.uniform(0.7, 1.2), rng.uniform(0.35, 0.9))

    def paint(points: Array) -> Array:
        away, turn = np.hypot(points[:, 0], points[:, 1]), np.arctan2(points[:, 1], points[:, 0])
        relief = solid_noise(rng, points, rng.uniform(3, 8)) * (away < rng.uniform(0.45, 0.7))
        relief += np.sin(turn * rng.integers(12, 30)) * (np.abs(away - 0.74) < 0.07) * rng.uniform(0, 1.3)
        relief += rng.choice([-2, -2, 1.5]) * np.exp(-(((away - rng.uniform(0.84, 0.92)) / 0.04) ** 2))
        shade = relief * rng.uniform(0.12, 0.45) + points @ direction(rng) * rng.uniform(0, 0.5)
        outer = metal()
        inner = metal() if rng.random() < 0.15 else outer
        return np.asarray(mix(inner, outer, (away - 0.7) * 50) * np.exp(shade)[:, None])

    return Thing(COIN, [shapes.disc(rng.uniform(0.05, 0.1), 0.03)], paint, rng.uniform(0.1, 0.5), 0.04)


def die_colours(rng: Random) -> tuple[Array, Array]:
    style = rng.random()
    if style < 0.35:
        body = colour(rng.uniform(30, 55), rng.uniform(0, 0.45), rng.uniform(0.75, 0.97))
    elif style < 0.55:
        body = colour(rng.uniform(0, 360), rng.uniform(0, 0.15), rng.uniform(0.08, 0.45))
    else:
        body = colour(rng.uniform(0, 360), rng.uniform(0.5, 1), rng.uniform(0.35, 0.95))
    light = float(body @ (0.1, 0.6, 0.3)) > rng.uniform(0.2, 0.35)
    if rng.random() < 0.15:
        return body, colour(rng.uniform(0, 360), 0.6, 0.45) if light else colour(
            45, 0.6, rng.uniform(0.6, 0.9)
        )
    return body, colour(
        45, rng.uniform(0, 0.4) ** 2 * 3, rng.uniform(0.05, 0.25) if light else rng.uniform(0.8, 1)
    )


def die(rng: Random, body: Array, pip: Array, worn: bool = False) -> Thing:
    top = int(rng.integers(1, 7))
    front = int(rng.choice([n for n in range(1, 7) if n not in (top, 7 - top)]))
    side = int(rng.choice([n for n in range(1, 7) if n not in (top, 7 - top, front, 7 - front)]))
    pitch = rng.uniform(0.36 if worn else 0.42, 0.56)
    pip = pip + (body - pip) * (rng.uniform(0, 0.75) ** 2 if worn else 0)
    size = min(rng.uniform(0.11, 0.25), pitch * 0.5)
    six = np.array([rng.uniform(0.8, 1.05), rng.uniform(0.9, 1.15)])  # its rows are often set differently

    def paint(points: Array) -> Array:
        painted = body * np.exp(rng.uniform(0, 0.45) ** 2 * solid_noise(rng, points, 2.5))[:, None]
        if rng.random() < 0.2:
            painted = mix(painted, body * 0.4, solid_noise(rng, points, 7) - 2)
        for _ in range(rng.integers(0, 5) if worn else 0):  # chips and dirt, smaller than a pip
            away = np.linalg.norm(
                (points[:, :2] - rng.uniform(-0.85, 0.85, 2)) * rng.uniform(0.6, 1.4, 2), axis=1
            )
            painted = mix(
                painted, body * rng.uniform(0.1, 0.6), (size * rng.uniform(0.2, 0.55) - away) / 0.05 + 0.5
            )
        if worn and rng.random() < 0.3:  # a round face that catches the light
            face = (np.hypot(points[:, 0], points[:, 1]) < 0.92) & (points[:, 2] > 0.75)
            painted[face] += rng.uniform(0.02, 0.12)
        for axis, value in enumerate((side, front, top)):
            on_face = np.delete(points, axis, 1) * (1, rng.choice([-1, 1]))
            for sign, number in ((1, value), (-1, 7 - value)):
                here = points[:, axis] * sign > 0.75
                pips = np.array(_PIPS[number]) * pitch * (six if number == 6 else 1)
                away = np.linalg.norm(on_face[here, None] - pips, axis=2).min(1)
                radius = size * (rng.uniform(1, 1.7) if number == 1 and rng.random() < 0.3 else 1)
                ink = (
                    colour(0, 0.9, 0.7)
                    if number in (1, 4) and body.min() > 0.4 and rng.random() < 0.15
                    else pip
                )
                painted[here] = mix(painted[here], ink, (radius - away) / 0.05 + 0.5)
                if rng.random() < 0.25:  # a glint in each hollow
                    aside = on_face[here, None] - pips - direction(rng)[:2] * radius * 0.6
                    glint = radius * rng.uniform(0.15, 0.4) - np.linalg.norm(aside, axis=2).min(1)
                    painted[here] = mix(painted[here], np.float32(rng.uniform(0.2, 0.9)), glint / 0.05 + 0.5)
        return np.asarray(painted)

    solid = shapes.rounded_box(log_uniform(rng, 4.5, 22))
    if worn and rng.random() < 0.5:  # corners turned on a lathe
        solid *= np.minimum(1, rng.uniform(1.28, 1.5) / np.linalg.norm(solid, axis=2, keepdims=True))
    return Thing(DIE + top - 1, [solid], paint, rng.uniform(0.1, 0.9), scale=0.88)


def snack(rng: Random) -> Thing:
    base = colour(rng.uniform(32, 52), rng.uniform(0.4, 0.75), rng.uniform(0.8, 1))

    def paint(points: Array) -> Array:
        toasted = mix(base, base**1.8 * 0.7, (solid_noise(rng, points, 5) - 0.8) * rng.uniform(0.1, 0.7))
        return np.asarray(toasted * np.exp(0.05 * solid_noise(rng, points, 12))[:, None])

    return Thing(FOREIGN, [shapes.crisp(rng)], paint, 0.1, rng.uniform(0.03, 0.15), rng.uniform(1.4, 2.6))


def pencil(rng: Random) -> Thing:
    half_length, barrel, end = rng.uniform(7, 22), any_colour(rng), any_colour(rng)

    def paint(points: Array) -> Array:
        along = points[:, 0]
        painted = mix(barrel, end if rng.random() < 0.4 else barrel, -along - half_length + 3)
        painted = mix(painted, colour(35, 0.35, 0.85), (along - half_length) * 5)
        return mix(painted, colour(0, 0, 0.2), (along - half_length - 3.2) * 5)

    return Thing(
        PENCIL, [shapes.pencil(rng, half_length)], paint, rng.uniform(0, 0.7), scale=rng.uniform(0.25, 0.45)
    )


def hand(rng: Random) -> Thing:
    value = rng.uniform(0.3, 0.95)
    skin = colour(rng.uniform(10, 30), rng.uniform(0.2, 0.45) + 0.25 * (1 - value), value)
    parts = shapes.hand(rng)
    tips = np.array([part[2].mean(0) for part in parts[3:16:4] + parts[17:18]])
    sleeve = any_colour(rng)
    cuff = rng.choice([-80, -80, -20, -11, -6, 30], p=(0.3, 0.25, 0.15, 0.15, 0.08, 0.07))

    def paint(points: Array) -> Array:
        painted = (
            skin * np.exp(0.06 * solid_noise(rng, points, 0.5) + 0.04 * solid_noise(rng, points, 3))[:, None]
        )
        nail = np.linalg.norm(points[:, None, :2] - tips[:, :2] + (0.6, 0), axis=2).min(1)
        painted = mix(painted, skin * 0.5 + colour(5, 0.25, rng.uniform(0.3, 0.7)), (0.62 - nail) * 8)
        cloth = sleeve * np.exp(0.25 * solid_noise(rng, points * (3, 1, 1), 0.25))[:, None]
        return mix(painted, cloth, (cuff - points[:, 0]) * 5)

    return Thing(HAND, parts, paint, rng.uniform(0, 0.2), 0.02, rng.uniform(0.7, 1.3))
