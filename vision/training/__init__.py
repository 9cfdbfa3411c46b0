"""Renders random scenes and fits the reader's two small networks to them. Not installed."""
