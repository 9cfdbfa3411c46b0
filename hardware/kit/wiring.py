"""Draw both wiring diagrams from the pin tables that the code itself uses."""

import runpy
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

from stonebag_hardware.settings import I2C_PINS, Pins

KIT = Path(__file__).parent
BUTTON_LABELS = {"easier": "Easier (+)", "harder": "Harder (−)", "talent": "Talent (T)", "confirm": "OK"}

# Each board's pins, from pin 1 on.
PI_HEADER = """
3V3 5V GPIO2 5V GPIO3 GND GPIO4 GPIO14 GND GPIO15 GPIO17 GPIO18 GPIO27 GND GPIO22 GPIO23 3V3 GPIO24
GPIO10 GND GPIO9 GPIO25 GPIO11 GPIO8 GND GPIO7 GPIO0 GPIO1 GPIO5 GND GPIO6 GPIO12 GPIO13 GND GPIO19
GPIO16 GPIO26 GPIO20 GND GPIO21
"""
PICO_EDGES = """
GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15 GP16 GP17 GND
GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 AGND GP28 VREF 3V3 3V3_EN GND VSYS VBUS
"""

ROW, TOP = 24, 76
POWER_COLOURS = {"GND": "#222222", "3V3": "#d9730d", "VBUS": "#c62828"}
SIGNAL_COLOUR = "#1565c0"


@dataclass(frozen=True)
class Wire:
    pin: str
    terminal: str
    through: str = ""


Parts = dict[str, list[Wire]]


def display(sda: str, scl: str) -> Parts:
    return {"SSD1306 display": [Wire("3V3", "VCC"), Wire("GND", "GND"), Wire(sda, "SDA"), Wire(scl, "SCL")]}


def buttons(pins: dict[str, str]) -> Parts:
    wires = [Wire(pin, BUTTON_LABELS[name]) for name, pin in pins.items()]
    return {"Buttons": [*wires, Wire("GND", "other leg of each")]}


def pi_parts(pins: Pins) -> Parts:
    def gpio(part: str) -> str:
        return f"GPIO{getattr(pins, part)}"

    colours = [
        Wire(gpio(name), name, ohms)
        for name, ohms in {"red": "220 Ω", "green": "100 Ω", "blue": "100 Ω"}.items()
    ]
    return {
        **display(f"GPIO{I2C_PINS['sda']}", f"GPIO{I2C_PINS['scl']}"),
        "RGB LED": [*colours, Wire("GND", "cathode (longest)")],
        "Status LED": [Wire(gpio("status"), "anode (long leg)", "330 Ω"), Wire("GND", "cathode")],
        **buttons({name: gpio(name) for name in BUTTON_LABELS}),
    }


def pico_parts() -> Parts:
    pins = runpy.run_path(str(KIT.parents[1] / "firmware/pins.py"))
    data = Wire(f"GP{pins['RING']}", "data in", "74AHCT125: in 2, out 3; 330 Ω")
    return {
        "WS2812 ring": [data, Wire("VBUS", "5 V, and 1000 µF +"), Wire("GND", "GND, and 1000 µF −")],
        "74AHCT125": [Wire("VBUS", "leg 14"), Wire("GND", "1, 4, 5, 7, 9, 10, 12, 13")],
        **display(f"GP{pins['SDA']}", f"GP{pins['SCL']}"),
        **buttons({name: f"GP{number}" for name, number in pins["BUTTONS"].items()}),
        "Passive piezo": [Wire(f"GP{pins['BUZZER']}", "+", "100 Ω"), Wire("GND", "−")],
    }


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5" fill="{fill}" stroke="#555"/>'


def number_wires(names: list[str], parts: Parts) -> dict[tuple[str, Wire], int]:
    """Each wire's pin number. Of the many grounds, a part gets the free one nearest to its other wires."""
    numbers: dict[tuple[str, Wire], int] = {}
    for part, wires in parts.items():
        near = names.index(next(wire.pin for wire in reversed(wires) if wire.pin != "GND")) + 1
        for wire in wires:
            options = [number for number, name in enumerate(names, 1) if name == wire.pin]
            numbers[part, wire] = min((n in numbers.values(), abs(n - near), n) for n in options)[2]
    return numbers


def draw_board(names: list[str], used: set[int], is_pico: bool) -> Iterator[str]:
    yield box(92, TOP - 16, 76, 20 * ROW + 8, "#dcedc8")
    yield text(130, TOP - 28, "from above, USB up" if is_pico else "from above, USB down", "middle")
    for number, name in enumerate(names, 1):
        if is_pico:
            is_right, row = number > 20, min(number - 1, 40 - number)
        else:
            is_right, row = number % 2 == 0, (number - 1) // 2
        x, y = 150 if is_right else 110, TOP + row * ROW
        fill, ink = (POWER_COLOURS.get(name, SIGNAL_COLOUR), "#fff") if number in used else ("#fff", "#777")
        yield f'<circle cx="{x}" cy="{y}" r="10" fill="{fill}" stroke="#999"/>'
        yield text(x, y, str(number), "middle", f'font-size="11" fill="{ink}"')
        weight = 'font-weight="bold"' if number in used else 'fill="#777"'
        yield text(174 if is_right else 86, y, name, "start" if is_right else "end", weight)


def draw_parts(parts: Parts, numbers: dict[tuple[str, Wire], int]) -> Iterator[str]:
    y = TOP
    for part, wires in parts.items():
        yield box(660, y - 13, 300, len(wires) * ROW + 2, "#fff8e1")
        yield text(952, y, part, "end", 'font-weight="bold"')
        for wire in wires:
            colour = POWER_COLOURS.get(wire.pin, SIGNAL_COLOUR)
            yield text(380, y, f"pin {numbers[part, wire]} · {wire.pin}", "end")
            yield f'<path d="M388 {y}H660" stroke="{colour}" stroke-width="3"/>'
            yield text(668, y, wire.terminal)
            if wire.through:
                width = 16 + 7.4 * len(wire.through)
                yield box(round(524 - width / 2), y - 10, round(width), 20, "#fff")
                yield text(524, y, wire.through, "middle")
            y += ROW
        y += ROW // 2 + 8


def diagram(title: str, layout: str, parts: Parts) -> str:
    names = layout.split()
    numbers = number_wires(names, parts)
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 980 570"',
        'font-family="sans-serif" font-size="13">',
        f'<title>{title}</title><rect width="980" height="570" fill="#fff"/>',
        text(620, 28, title, "middle", 'font-size="18" font-weight="bold"'),
        *draw_board(names, set(numbers.values()), layout == PICO_EDGES),
        *draw_parts(parts, numbers),
        "</svg>",
    ]
    return "\n".join([*lines, ""]).encode("ascii", "xmlcharrefreplace").decode()


def diagrams() -> dict[Path, str]:
    return {
        KIT / "pictures/wiring-pi.svg": diagram(
            "The GPIO panel on a Raspberry Pi", PI_HEADER, pi_parts(Pins())
        ),
        KIT / "pictures/wiring-pico.svg": diagram("The Pico panel", PICO_EDGES, pico_parts()),
    }


if __name__ == "__main__":
    for path, drawing in diagrams().items():
        path.write_text(drawing)
