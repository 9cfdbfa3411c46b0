"""The panel on a Raspberry Pi's own pins: an RGB LED, a status LED, four buttons and an I2C display."""

import contextlib
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any

import gpiozero
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled import device as oled
from PIL import Image

from stonebag_hardware.panels.gestures import Gestures
from stonebag_hardware.panels.one_led import duty_cycles, status_is_lit
from stonebag_hardware.panels.panel import BUTTONS, HEIGHT, STARTING, WIDTH
from stonebag_hardware.panels.showing import SceneKeeper
from stonebag_hardware.settings import PanelSettings

_SAMPLE_SECONDS = 0.01
_DISPLAY_CHECK_SECONDS = 1.0
_NO_OPERATION = 0xE3


class GpioPanel(SceneKeeper):
    """The pins and the display each have a thread, so either works without the other.

    Buttons are sampled: RPi.GPIO cannot detect edges from kernel 6.6 on, and each pin factory debounces
    differently. `pin_factory` and `bus` are gpiozero's and SMBus's own unless given.
    """

    def __init__(
        self, settings: PanelSettings, *, pin_factory: Any = None, bus: Any = None, retry_seconds: float = 3
    ) -> None:
        super().__init__()
        self._settings, self._pin_factory, self._bus = settings, pin_factory, bus
        self._retry_seconds = retry_seconds
        self._closed = threading.Event()
        parts = {"pins": self._work_pins}
        if settings.display != "none":
            parts["display"] = self._work_display
        self._problems: dict[str, str | None] = dict.fromkeys(parts, STARTING)
        self._threads = [
            threading.Thread(target=self._keep_trying, args=(work,), name=f"panel-{part}", daemon=True)
            for part, work in parts.items()
        ]
        for thread in self._threads:
            thread.start()

    @property
    def problem(self) -> str | None:
        return next(filter(None, self._problems.values()), None)

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join(1)

    def _keep_trying(self, work: Callable[[], None]) -> None:
        while not self._closed.is_set():
            work()
            self._closed.wait(self._retry_seconds)

    def _work_pins(self) -> None:
        try:
            with contextlib.ExitStack() as claimed:
                self._drive_pins(claimed)
        except gpiozero.BadPinFactory:
            self._problems["pins"] = (
                "No GPIO pins were found: on a Raspberry Pi install python3-lgpio and join the gpio group, "
                "and elsewhere use the Pico panel."
            )
        except Exception as error:  # each pin library has errors of its own
            self._problems["pins"] = (
                f"The GPIO pins cannot be used ({error or type(error).__name__}): "
                "stop any other program that uses them, and check that python3-lgpio is installed."
            )

    def _drive_pins(self, claimed: contextlib.ExitStack) -> None:
        def claim(kind: Any, part: str, **options: object) -> Any:
            pin = getattr(self._settings.pins, part)
            return claimed.enter_context(kind(pin, pin_factory=self._pin_factory, **options)) if pin else None

        warnings.filterwarnings("ignore", category=gpiozero.PinFactoryFallback)
        colours = [claim(gpiozero.PWMLED, part, frequency=200) for part in ("red", "green", "blue")]
        status = claim(gpiozero.LED, "status")
        buttons = [(claim(gpiozero.InputDevice, name, pull_up=True), Gestures(name)) for name in BUTTONS]
        self._problems["pins"] = None
        written: dict[int, float] = {}
        while not self._closed.wait(_SAMPLE_SECONDS):
            showing, now = self._showing, time.monotonic()
            duties = duty_cycles(showing.scene.light, showing.light_age_ms)
            levels = [round(duty * self._settings.brightness, 2) for duty in duties]
            levels.append(status_is_lit(showing.scene.status, int(now * 1000)))
            for index, (led, level) in enumerate(zip([*colours, status], levels, strict=True)):
                if led and written.get(index) != level:
                    led.value = written[index] = level
            for button, gestures in buttons:
                if button and (press := gestures.sample(button.is_active, now)):
                    self._report(press)

    def _work_display(self) -> None:
        try:
            link = i2c(bus=self._bus, port=1, address=self._settings.display_address)
        except (LumaError, OSError, ImportError):
            self._problems["display"] = (
                "The I2C bus cannot be opened: turn it on with `sudo raspi-config nonint do_i2c 0` and join "
                'the i2c group, or set display = "none".'
            )
            return
        try:
            self._drive_display(link)
        except (LumaError, OSError):
            self._problems["display"] = (
                f"No display answers at I2C address {self._settings.display_address:#04x}: "
                'check its four wires, or set display = "none".'
            )
        except Exception as error:
            self._problems["display"] = f"The display's driver failed ({error}): install stonebag again."
        finally:
            link.cleanup()

    def _drive_display(self, link: Any) -> None:
        link.command(_NO_OPERATION)  # luma keeps for ever each device that it makes, even one that failed
        display = getattr(oled, self._settings.display)(link, width=WIDTH, height=HEIGHT)
        self._problems["display"] = None
        shown, checked_at = None, time.monotonic()
        while not self._closed.wait(_SAMPLE_SECONDS):
            if shown != (shown := self._showing.scene.picture):
                display.display(Image.frombytes("1", (WIDTH, HEIGHT), shown))
            elif time.monotonic() - checked_at > _DISPLAY_CHECK_SECONDS:
                link.command(_NO_OPERATION)
                checked_at = time.monotonic()
        display.hide()
