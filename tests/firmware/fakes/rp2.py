"""Runs under MicroPython: only a Pico and its kin have this module."""
