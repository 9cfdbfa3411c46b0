"""A panel with no hardware, for the page's preview and for tests."""

from stonebag_hardware.panels.panel import Button, Press, PressListener, Scene


class MockPanel:
    problem: str | None = None

    def __init__(self) -> None:
        self.scene = Scene()
        self._listener: PressListener | None = None

    def show(self, scene: Scene) -> None:
        self.scene = scene

    def listen(self, listener: PressListener) -> None:
        self._listener = listener

    def press(self, button: Button, *, held: bool = False) -> None:
        if self._listener:
            self._listener(Press(button, held))

    def close(self) -> None:
        self.scene = Scene()
