"""Runs under MicroPython: the wires from the fake parts to the test."""

import os
import select

_reports = open(int(os.getenv("REPORTS")), "wb")
_orders = open(int(os.getenv("ORDERS")), "rb")
_poller = select.poll()
_poller.register(_orders, select.POLLIN)


def report(*words):
    _reports.write((" ".join([str(word) for word in words]) + "\n").encode())


def next_order():
    return _orders.readline().decode().split() if _poller.poll(0) else None
