"""Renders labelled scenes: `python -m training.scenes OUT FIRST_SEED COUNT`."""

import pickle
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from . import things
from .layout import Layout, assorted_layout, dice_layout, distant_layout, random_layout
from .lighting import Lighting, random_lighting, shade, side_lamp
from .noise import SIDE, Array, Random, field, log_uniform, mix, solid_noise
from .raster import Canvas, normals

_RIM = 255
# Seeds take these in turn. Trying scenes have hard shadows, and stones the colour of the surface.
_THEMES = ["ordinary"] * 9 + ["trying"] * 5 + ["assorted"] * 3 + ["dice"] * 2 + ["distant"]
_LAYOUTS = {"assorted": assorted_layout, "dice": dice_layout, "distant": distant_layout}
_GRAIN = np.random.default_rng(0).standard_normal((SIDE * 2, SIDE * 2, 3), np.float32)


@dataclass
class Camera:
    eye: Array
    blur: float
    noise: float
    brightness: float
    contrast: float
    halo: float = 0.0


def _light_scene(
    rng: Random, layout: Layout, camera: Camera, lighting: Lighting, floor_gloss: float, empty: bool
) -> tuple[Array, Array]:
    view = Canvas(camera.eye, 6)
    view.extras[..., 2] = 1
    shadows = [Canvas(lamp.position) for lamp in lighting.lamps]
    placed = [] if empty else layout.placed
    solids = [] if layout.rim is None else [(_RIM, layout.rim, layout.rim)]
    for owner, item in enumerate(placed, 1):
        solids += [(owner, part, own) for part, own in zip(item.parts, item.thing.parts, strict=True)]
    for owner, part, own in solids:
        view.draw(part, owner, np.concatenate([normals(part), own], 2, dtype=np.float32))
        for shadow in shadows:
            shadow.draw(part, owner)

    paint = np.where((view.owner == _RIM)[..., None], layout.rim_paint, layout.floor)
    normal, gloss = view.extras[..., :3].copy(), np.full((SIDE, SIDE), floor_gloss, np.float32)
    for owner, item in enumerate(placed, 1):
        pixels = np.divmod(np.flatnonzero(view.owner == owner), SIDE)
        if not len(pixels[0]):
            continue
        points, thing = view.extras[pixels][:, 3:], item.thing
        paint[pixels] = np.clip(thing.paint(points), 0.003, 0.95) * (
            paint[pixels] ** 0.6 if thing.clear else 1
        )
        gloss[pixels] = thing.gloss
        if thing.label == things.HAND:
            normal[pixels] = cv2.blur(normal, (9, 9))[pixels]
        frequency = rng.uniform(3, 10)
        bumped = normal[pixels] + thing.bump * np.stack(
            [solid_noise(rng, points, frequency) for _ in range(3)], 1
        )
        normal[pixels] = bumped / (np.linalg.norm(bumped, axis=1, keepdims=True) + 1e-6)
    light = shade(view, shadows, lighting, paint, normal, gloss, layout.radius)
    if camera.halo:  # sharp on top and soft at the outlines, as under a close lens or behind a diffuser
        tops = cv2.erode(
            ((view.owner > 0) & (view.height > layout.radius * 0.3)).astype(np.float32),
            np.ones((7, 7), np.uint8),
        )
        light = mix(cv2.GaussianBlur(light, (0, 0), camera.halo), light, cv2.blur(tops, (5, 5)))
    return light, np.where(view.owner == _RIM, 0, view.owner).astype(np.uint8)


def _photograph(rng: Random, light: Array, camera: Camera) -> bytes:
    light = cv2.GaussianBlur(np.maximum(light, 0), (0, 0), camera.blur * rng.uniform(0.9, 1.2))
    sample = light[::8, ::8]
    gain = min((camera.brightness / sample.mean()) ** 0.7, 1.5 / np.percentile(sample, 98)) * rng.uniform(
        0.85, 1.15
    )
    shown = cv2.pow(light * np.float32(gain) + np.float32(1e-4), 0.4545 * camera.contrast) * np.float32(255)
    top, left = rng.integers(SIDE, size=2)
    shown += _GRAIN[top : top + SIDE, left : left + SIDE] * np.float32(camera.noise)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(55, 95))]
    return cv2.imencode(".jpg", np.clip(shown, 0, 255).astype(np.uint8), quality)[1].tobytes()


def render(seed: int) -> tuple[bytes, bytes, bytes, list[int]]:
    """A scene and its empty tray as JPEGs, a PNG of who owns each pixel, and each owner's label."""
    rng = np.random.default_rng(seed)
    theme = _THEMES[seed % len(_THEMES)]
    trying, dice = theme == "trying", theme == "dice"
    layout = _LAYOUTS[theme](rng) if theme in _LAYOUTS else random_layout(rng, trying)
    lighting = side_lamp(rng) if trying and rng.random() < 0.75 else random_lighting(rng)
    height = rng.uniform(550, 1300)
    under = SIDE / 2 + rng.normal(0, rng.choice([0.1, 0.2, 0.33]), 2).clip(-0.55, 0.55) * height
    blur = log_uniform(rng, 0.55, 1.3) if rng.random() < 0.9 else rng.uniform(0.05, 0.11) * layout.radius
    camera = Camera(
        np.append(under, height),
        blur,
        log_uniform(rng, 0.7, 9),
        log_uniform(rng, 0.06, 0.45),
        rng.uniform(0.85, 1.3),
    )
    if rng.random() < (0.3 if dice else 0.1) and not trying:
        camera.halo = rng.uniform(0.05, 0.14) * layout.radius
        lighting.occlusion *= rng.random()
        for lamp in lighting.lamps:
            lamp.position[:2] = (
                lamp.position[:2] + 5 * under
            ) / 6  # a light beside the lens casts no shadows
            lamp.position[2] = max(lamp.position[2], height)
    floor_gloss = rng.uniform(0.03, 0.3) if rng.random() < 0.25 else 0.0
    if rng.random() < 0.3:  # folds in a cloth
        layout.floor = (
            layout.floor * np.exp(rng.uniform(0.03, 0.2) * field(rng, rng.uniform(20, 60), 5))[..., None]
        )
    light, owners = _light_scene(rng, layout, camera, lighting, floor_gloss, empty=False)
    earlier = random_lighting(rng) if rng.random() < 0.25 else lighting
    empty, _ = _light_scene(rng, layout, camera, earlier, floor_gloss, empty=True)
    labels = [things.NOTHING] + [item.thing.label for item in layout.placed]
    return (
        _photograph(rng, light, camera),
        _photograph(rng, empty, camera),
        cv2.imencode(".png", owners)[1].tobytes(),
        labels,
    )


def main() -> None:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    for start in range(first, first + count, 200):
        batch = [render(seed) for seed in range(start, min(start + 200, first + count))]
        partial = folder / f"{start:07}.partial"
        partial.write_bytes(pickle.dumps(batch))
        partial.rename(partial.with_suffix(".scenes"))


if __name__ == "__main__":
    main()
