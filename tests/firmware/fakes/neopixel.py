"""Runs under MicroPython: a ring that reports each frame."""

import bench


class NeoPixel:
    def __init__(self, pin, count):
        self._channels = bytearray(3 * count)

    def __setitem__(self, pixel, colour):
        self._channels[3 * pixel : 3 * pixel + 3] = bytes(colour)

    def write(self):
        bench.report("ring", bytes(self._channels).hex())
