"""Everything that lies in a picture: the finder points, the inspector checks, and each covers for the other."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from stonebag_vision.inputs import resized
from stonebag_vision.networks import Maps, Networks
from stonebag_vision.reading import Picture
from stonebag_vision.spots import find_spots
from stonebag_vision.things import Spot, Thing, look_at

_USUAL_PIXELS = 320 * 240
_MOST_PIXELS = 900 * 675
# Radii in the finder's own pixels: it was fitted mostly to things between these, and is best in the middle.
_SMALL, _BEST, _LARGE = 6.0, 10.5, 21.0


@dataclass(frozen=True)
class Survey:
    maps: Maps
    cell: tuple[float, float]  # a map pixel's width and height in the picture
    things: list[Thing]
    maybes: list[Thing]  # neither clearly there nor clearly not
    tangled: bool = False  # two looks disagreed about where one thing ends


def _examine(networks: Networks, picture: Picture, spot: Spot) -> Thing:
    """Look again if the first look was badly framed, and from other angles if it was in two minds."""
    thing = look_at(networks, picture, spot)
    off_centre = np.hypot(thing.x - spot.x, thing.y - spot.y) > 0.25 * thing.radius
    if thing.presence > 0.1 and (off_centre or not 0.8 < thing.radius / spot.radius < 1.25):
        spot = Spot(thing.x, thing.y, thing.radius, spot.strength)
        thing = look_at(networks, picture, spot)
    if thing.classes.max() < 0.95:
        others = [look_at(networks, picture, spot, turn).classes for turn in (2.1, 4.2)]
        thing = replace(thing, classes=np.mean([thing.classes, *others], axis=0))
    return thing


def _belief(thing: Thing) -> float:
    return (thing.presence + min(1.0, thing.spot.strength / 0.7)) / 2


def _unexplained(maps: Maps, cell: tuple[float, float], things: list[Thing]) -> list[Spot]:
    """Solid patches that no outline covers, such as the second of two stones taken for one."""
    covered = np.zeros(maps.solid.shape, np.uint8)
    for thing in things:
        cv2.fillPoly(
            covered, [np.rint(((thing.outline + 0.5) / cell - 0.5) * 8).astype(np.int32)], 1, shift=3
        )
    left = ((maps.solid > 0.6) & (covered == 0)).astype(np.uint8)
    opened = cv2.morphologyEx(left, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8), anchor=(0, 0))
    count, _, stats, centres = cv2.connectedComponentsWithStats(opened, connectivity=4)
    typical = float(np.median([thing.radius for thing in things])) if things else 0.0
    spots = []
    for index in range(1, min(count, 12)):
        radius = float(np.sqrt(stats[index, cv2.CC_STAT_AREA] * cell[0] * cell[1] / np.pi))
        if radius > 0.33 * typical:
            x, y = (centres[index] + 1.5) * cell - 0.5  # an even opening shifts by a pixel
            spots.append(Spot(float(x), float(y), max(1.2 * radius, 0.6 * typical), 0.45))
    return spots


def _survey_at(networks: Networks, picture: Picture, empty: Picture | None, zoom: float) -> Survey:
    height, width = picture.shape[:2]
    across, down = (max(16, round(side * zoom / 4) * 4) for side in (width, height))
    maps = networks.find(
        resized(picture, across, down), None if empty is None else resized(empty, across, down)
    )
    cell = (2 * width / across, 2 * height / down)
    things: list[Thing] = []
    maybes: list[Thing] = []
    tangled = False

    def consider(spots: list[Spot]) -> None:
        nonlocal tangled
        examined = [_examine(networks, picture, spot) for spot in spots]
        for thing in sorted(examined, key=lambda thing: thing.fuzziness - _belief(thing)):
            overlaps = [(thing.share_within(other), other.share_within(thing)) for other in things]
            most = max(overlaps, key=max, default=(0.0, 0.0))
            if max(most) > 0.45:
                tangled |= thing.presence > 0.5 and thing.spot.strength > 0.5 and min(most) < 0.65
            elif _belief(thing) > 0.72 and thing.presence > 0.5:
                things.append(thing)
            elif _belief(thing) > 0.42 and thing.sort != "hand":
                maybes.append(thing)

    consider(find_spots(maps, cell))
    consider(_unexplained(maps, cell, things + maybes))
    return Survey(maps, cell, things, maybes, tangled)


def survey(networks: Networks, picture: Picture, empty: Picture | None) -> Survey:
    """Survey at the size that suits a tray filling the view, then again if the things call for another."""
    pixels = picture.shape[0] * picture.shape[1]
    zoom, closest = (_USUAL_PIXELS / pixels) ** 0.5, min(1.5, (_MOST_PIXELS / pixels) ** 0.5)
    found = _survey_at(networks, picture, empty, zoom)
    if not found.things and empty is None:
        for other_zoom in (zoom / 3.5, min(closest, 1.0)):
            other = _survey_at(networks, picture, None, other_zoom)
            if other.things:
                found, zoom = other, other_zoom
                break
    if found.things:
        typical = float(np.median([thing.radius for thing in found.things]))
        better = min(closest, _BEST / typical)
        if not _SMALL < typical * zoom < _LARGE and not 0.8 < better / zoom < 1.25:
            found = _survey_at(networks, picture, empty, better)
    return found
