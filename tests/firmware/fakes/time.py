"""Runs under MicroPython: the Pico's ticks, which wrap at 2**30, a second after power-on."""

import utime

_PERIOD = 1 << 30
_BEGAN = utime.ticks_ms()

sleep_ms = utime.sleep_ms


def ticks_ms():
    return (utime.ticks_ms() - _BEGAN - 1000) % _PERIOD


def ticks_add(ticks, change):
    return (ticks + change) % _PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2
