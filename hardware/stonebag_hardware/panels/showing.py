"""What the real panels have in common: the latest scene, its light's age, and who hears the buttons."""

import time
from dataclasses import dataclass

from stonebag_hardware.panels.panel import Press, PressListener, Scene


@dataclass(frozen=True)
class Showing:
    scene: Scene
    light_began: float

    @property
    def light_age_ms(self) -> int:
        return round((time.monotonic() - self.light_began) * 1000)


class SceneKeeper:
    def __init__(self) -> None:
        self._showing = Showing(Scene(), time.monotonic())
        self._listener: PressListener | None = None

    def show(self, scene: Scene) -> None:
        same_light = scene.light == self._showing.scene.light
        self._showing = Showing(scene, self._showing.light_began if same_light else time.monotonic())

    def listen(self, listener: PressListener) -> None:
        self._listener = listener

    def _report(self, press: Press) -> None:
        if self._listener:
            self._listener(press)
