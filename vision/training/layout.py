"""Chooses what lies where in a scene."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from . import shapes, surfaces, things
from .noise import SIDE, Array, Random, log_uniform
from .things import Thing


@dataclass
class Placed:
    thing: Thing
    parts: list[Array]  # in pixels, z up


@dataclass
class Layout:
    floor: Array
    rim: Array | None
    rim_paint: Array
    placed: list[Placed]
    radius: float


def _turn(yaw: float, tilt: float = 0.0) -> Array:
    about_y = cv2.Rodrigues(np.array([0, tilt, 0.0]))[0]
    return np.asarray((cv2.Rodrigues(np.array([0, 0, yaw]))[0] @ about_y).T, np.float32)


def _ground(
    rng: Random, radius: float, trying: bool, distant: bool = False
) -> tuple[Array, Array | None, Array]:
    """The floor's colours, a rim if there is one, and where things may lie."""
    floor = surfaces.stone_coloured(rng) if trying else surfaces.any_surface(rng)
    free = np.ones((SIDE, SIDE), np.uint8)
    rim = None
    if distant or rng.random() < (0.25 if trying else 0.55):
        half_width, half_depth = rng.uniform(130, 290), rng.uniform(120, 220)
        if distant:
            half_width = radius * rng.uniform(7, 12)
            half_depth = half_width * rng.uniform(0.65, 0.9)
        size = min(radius, 26)
        solid = shapes.tray_rim(
            half_width, half_depth, rng.uniform(0.02, 0.6) * half_depth, size * rng.uniform(0.3, 1.3),
            size * rng.uniform(0.5, 2.2), size * rng.uniform(0, 0.8),
        )  # fmt: skip
        shift = np.append(SIDE / 2 + rng.uniform(-110, 110, 2) * (0.2 if distant else 1), 0)
        solid = (solid @ _turn(rng.normal(0, 0.2) + rng.integers(2) * np.pi / 2) + shift).astype(np.float32)
        free[:] = 0
        cv2.fillPoly(free, [solid[0, :, :2].astype(np.int32)], 1)
        inside = surfaces.felt(rng) if rng.random() < 0.3 else surfaces.any_surface(rng)
        floor = np.where(free[..., None] > 0, inside, floor)
        rim = solid if rng.random() < 0.7 else None
    surfaces.add_wear(rng, floor)
    return floor, rim, free


def _handful(rng: Random, count: int) -> list[Thing]:
    theme = rng.choice(["beach", "painted", "rock", "beads", "tokens", "coins", "dice"],
                       p=(0.35, 0.05, 0.13, 0.06, 0.14, 0.06, 0.21))  # fmt: skip
    wet, dice, matching = rng.random() < 0.25, things.die_colours(rng), rng.random() < 0.6
    makers: dict[str, Callable[[], Thing]] = {
        "beach": lambda: things.stone(rng, True, 0, wet),
        "painted": lambda: things.stone(rng, False, 0, wet),
        "rock": lambda: things.stone(rng, True, rng.uniform(0.3, 1), False),
        "beads": lambda: things.bead(rng),
        "tokens": lambda: things.token(rng),
        "coins": lambda: things.coin(rng),
        "dice": lambda: things.die(rng, *(dice if matching else things.die_colours(rng))),
    }
    handful = [makers[theme]() for _ in range(count)]
    variety = {"beach": 0.19, "painted": 0.19, "rock": 0.4, "tokens": 0.15}.get(theme, 0.06)
    for thing in handful:
        thing.scale *= float(np.exp(rng.normal(0, variety)))
    for chance, make in ((0.15, makers["coins"]), (0.08, makers["dice"]), (0.14, lambda: things.snack(rng)),
                         (0.22, lambda: things.pencil(rng))):  # fmt: skip
        if rng.random() < chance:
            handful.insert(int(rng.integers(len(handful) + 1)), make())
    return handful


def _scatter(
    rng: Random, handful: list[Thing], radius: float, free: Array, apart: bool = False
) -> list[Placed]:
    """Drop each thing alone, against an earlier one, or leaning on it."""
    placed: list[Placed] = []
    room = cv2.distanceTransform(free, cv2.DIST_L2, 3)
    huddle, heap = rng.uniform(0, 0.2 if apart else 0.8), rng.random() < 0.25 and not apart
    for thing in handful:
        leans = heap and thing.label in (things.STONE, things.COIN) and rng.random() < 0.35
        tilt = rng.normal(0, 0.3 if leans else 0.08) * (thing.label == things.STONE)
        solid = thing.parts[0] @ _turn(rng.uniform(0, 6.3), tilt) * np.float32(radius * thing.scale)
        solid[..., 2] -= solid[..., 2].min() - 0.2
        outline = cv2.convexHull(solid[..., :2].reshape(-1, 2).copy())[:, 0]
        area = cv2.contourArea(outline)
        others = [cv2.convexHull(other.parts[0][::2, :, :2].reshape(-1, 2).copy())[:, 0] for other in placed]
        for _ in range(12):
            spot, lift = rng.uniform(0, SIDE, 2), 0.0
            if others and rng.random() < huddle:
                index, angle = rng.integers(len(others)), rng.uniform(0, 6.3)
                heading, centre = np.array([np.cos(angle), np.sin(angle)]), others[index].mean(0)
                gap = ((others[index] - centre) @ heading).max() - (outline @ heading).min()
                spot = centre + heading * gap * (
                    rng.uniform(0.55, 0.85) if leans else rng.uniform(0.86, 1.03)
                )
                lift = float(placed[index].parts[0][..., 2].max()) * 0.55 * leans
            if spot.min() < 0 or spot.max() >= SIDE or room[int(spot[1]), int(spot[0])] < np.sqrt(area) * 0.4:
                continue
            moved = (outline + spot).astype(np.float32)
            overlaps = (
                cv2.intersectConvexConvex(moved, o)[0] / min(area, cv2.contourArea(o)) for o in others
            )
            if all(overlap < (0.4 if lift else 0.06) for overlap in overlaps):
                placed.append(Placed(thing, [(solid + np.append(spot, lift)).astype(np.float32)]))
                break
    return placed


def _reaching_hand(rng: Random, radius: float) -> Placed:
    hand = things.hand(rng)
    finger, heading = float(np.clip(radius * hand.scale, 9, 34)), rng.uniform(0, 6.3)
    knuckles = SIDE / 2 - np.array([np.cos(heading), np.sin(heading)]) * rng.uniform(-40, 200 + finger * 5)
    shift = np.append(knuckles + rng.normal(0, 50, 2), finger * rng.uniform(3, 5))
    return Placed(hand, [(part @ _turn(heading) * finger + shift).astype(np.float32) for part in hand.parts])


def _trying_handful(rng: Random, count: int) -> list[Thing]:
    """Pebbles, some as round as coins, or else tokens that look like two things."""
    style, wet = rng.random(), rng.random() < 0.25
    if style < 0.14:
        return [things.token(rng) for _ in range(count)]
    handful = [things.stone(rng, True, rng.uniform(0.3, 1) * (style < 0.26), wet) for _ in range(count)]
    for thing in handful:
        thing.scale = float(np.exp(rng.normal(0, 0.22)))
        if rng.random() < 0.3:
            extent = np.ptp(thing.parts[0].reshape(-1, 3), axis=0)
            thing.parts[0] = thing.parts[0] * (np.array([2, 1.9, 1.4]) / extent).astype(np.float32)
    return handful + ([things.coin(rng)] if rng.random() < 0.2 else [])


def dice_layout(rng: Random) -> Layout:
    layout = random_layout(rng, False)
    layout.rim, layout.radius = None, rng.uniform(15, 32) if rng.random() < 0.85 else rng.uniform(32, 70)
    count = int(np.clip(9000 / layout.radius**2, 1, 16))
    dice = [things.die(rng, *things.die_colours(rng), worn=rng.random() < 0.7) for _ in range(count)]
    layout.placed = _scatter(rng, dice, layout.radius, np.ones((SIDE, SIDE), np.uint8))
    return layout


def assorted_layout(rng: Random) -> Layout:
    """Oddments of very different sizes, most of them lying apart."""
    radius, rocks = rng.uniform(13, 27), rng.random() < 0.4
    floor, rim, free = _ground(rng, radius, False)
    makers: list[Callable[[], Thing]] = [
        lambda: things.stone(rng, True, rng.uniform(0.2, 1), False),
        lambda: things.token(rng),
        lambda: things.bead(rng),
        lambda: things.cap(rng),
        lambda: things.die(rng, *things.die_colours(rng)),
    ]
    chances = (1, 0, 0, 0, 0) if rocks else (0.08, 0.72, 0.1, 0.04, 0.06)
    oddments = [makers[rng.choice(5, p=chances)]() for _ in range(int(np.clip(7000 / radius**2, 2, 20)))]
    for thing in oddments:
        thing.scale *= float(np.exp(rng.normal(0, 0.42 if rocks else 0.27)))
    oddments.sort(key=lambda thing: -thing.scale)
    return Layout(floor, rim, surfaces.plain(rng), _scatter(rng, oddments, radius, free, True), radius)


def distant_layout(rng: Random) -> Layout:
    """A whole tray in the middle of a table: it is a surface, not a thing."""
    radius = rng.uniform(8, 15)
    floor, rim, free = _ground(rng, radius, False, True)
    placed = _scatter(rng, _handful(rng, int(rng.integers(1, 12))), radius, free)
    return Layout(floor, rim, (surfaces.wood, surfaces.plain)[rng.integers(2)](rng), placed, radius)


def random_layout(rng: Random, trying: bool) -> Layout:
    radius = rng.uniform(15, 29) if rng.random() < 0.7 else log_uniform(rng, 11, 75)
    radius = rng.uniform(16, 30) if trying else radius
    floor, rim, free = _ground(rng, radius, trying)
    most = int(np.clip(9000 / radius**2, 2, 24))
    count = 0 if rng.random() < 0.04 else int(rng.integers(max(1, most // 4), most + 1))
    placed = _scatter(rng, (_trying_handful if trying else _handful)(rng, count), radius, free)
    if rng.random() < (0.06 if trying else 0.2):
        placed.append(_reaching_hand(rng, radius))
    return Layout(floor, rim, (surfaces.wood, surfaces.plain)[rng.integers(2)](rng), placed, radius)
