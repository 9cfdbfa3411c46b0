"""Runs at power-on. Hold OK while plugging in to reach the REPL with no watchdog."""

import time

import machine

import pins

_WATCHDOG_MS = 8000


def run() -> None:
    from device import Device

    watchdog = machine.WDT(timeout=_WATCHDOG_MS)
    device = Device()
    while True:
        watchdog.feed()
        device.step()


confirm = machine.Pin(pins.BUTTONS["confirm"], machine.Pin.IN, machine.Pin.PULL_UP)
time.sleep_ms(5)
if confirm.value():
    run()
