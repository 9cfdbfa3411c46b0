"""What lies where on the mock tray, and the hand that changes it."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from stonebag_hardware.cameras.camera import Picture
from stonebag_hardware.cameras.mock import scenery
from stonebag_hardware.cameras.mock.pieces import Piece

MOVE_SECONDS = 0.7
REST_SECONDS = 0.7  # between moves, so that a watcher sees each state of the tray

_GAP = 5
_RIM_CLEARANCE = 18


@dataclass(frozen=True, eq=False)
class Placed:
    piece: Piece
    x: float
    y: float


Layout = tuple[Placed, ...]


def scatter(random: np.random.Generator, pieces: list[Piece], lying: Layout, vacated: Layout) -> Layout:
    """Add pieces around the middle, clear of those lying and, if there is room, of the spots just vacated."""
    layout = list(lying)
    for piece in pieces:
        room = np.array((scenery.FELT_HALF_WIDTH, scenery.FELT_HALF_HEIGHT)) - _RIM_CLEARANCE - piece.radius
        for attempt in range(4000):
            spread = min(1, 0.5 + attempt / 60)
            x, y = random.uniform(-room, room) * spread + (scenery.WIDTH / 2, scenery.HEIGHT / 2)
            others = [*layout, *vacated] if attempt < 100 else layout
            if all(math.hypot(x - o.x, y - o.y) > piece.radius + o.piece.radius + _GAP for o in others):
                layout.append(Placed(piece, x, y))
                break
        else:
            raise ValueError("The mock tray has no room for so many: lay fewer.")
    return tuple(layout)


class Stage:
    def __init__(self, random: np.random.Generator, seed: int) -> None:
        self._empty = scenery.tray(random, seed)
        self._hand = scenery.hand(random)
        self._still = self._empty
        self._lying: Layout = ()
        self._coming: deque[Layout] = deque()
        self._next_move = REST_SECONDS

    @property
    def final(self) -> Layout:
        return self._coming[-1] if self._coming else self._lying

    @property
    def moves_left(self) -> int:
        return len(self._coming)

    def queue(self, layout: Layout, now: float) -> None:
        if not self._coming:
            self._next_move = max(self._next_move, now)
        self._coming.append(layout)

    def picture(self, now: float) -> Picture:
        """The scene with no sensor noise. The caller must not write on it."""
        if self._coming and now >= self._next_move + MOVE_SECONDS:
            self._lying = self._coming.popleft()
            self._next_move = now + REST_SECONDS
            self._still = self._empty.copy()
            for placed in self._lying:
                placed.piece.sprite.lay_on(self._still, placed.x, placed.y)
        if self._coming and now > self._next_move:
            return self._mid_move((now - self._next_move) / MOVE_SECONDS)
        return self._still

    def _mid_move(self, progress: float) -> Picture:
        """The hand reaches in and gathers what goes, then spills what comes as it leaves."""
        reach = math.sin(math.pi * progress)
        palm_x, palm_y = scenery.WIDTH / 2, scenery.HEIGHT / 2 + 20
        gathered = max(0.0, 1 - abs(progress - 0.5) / 0.25)
        before, after = self._lying, self._coming[0]
        picture = self._empty.copy()
        for placed in before if progress < 0.5 else after:
            pull = 0 if placed in before and placed in after else gathered
            x, y = placed.x + (palm_x - placed.x) * pull, placed.y + (palm_y - placed.y) * pull
            placed.piece.sprite.lay_on(picture, x, y)
        away = scenery.HEIGHT + scenery.HAND_REACH - palm_y
        self._hand.lay_on(
            picture, palm_x + 70 * (1 - reach) + 30 * (progress - 0.5), palm_y + away * (1 - reach)
        )
        return picture
