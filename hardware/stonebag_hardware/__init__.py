"""Cameras and panels, real and mock. Knows no game."""
