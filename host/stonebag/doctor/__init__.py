"""Checks of the machine that a reader runs on."""
