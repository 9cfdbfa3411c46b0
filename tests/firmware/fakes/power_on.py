"""Runs under MicroPython: start main.py as a Pico does, and fall to the REPL when it ends."""

import sys

import bench


class Interrupts:
    def kbd_intr(self, byte):
        bench.report("interrupt", byte)


sys.modules["micropython"] = Interrupts()
sys.path.insert(0, "")
try:
    __import__("main")
except KeyboardInterrupt:
    pass
except Exception as error:
    bench.report("crash", repr(error))
bench.report("repl")
