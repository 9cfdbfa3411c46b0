"""Renders random scenes and fits the reader's two small networks to them. Not installed."""

# From this seed on, scenes dwell on what is hardest: hard shadows, and stones the colour of the surface.
FIRST_TRYING_SEED = 10_000
FIRST_DICE_SEED = 12_000  # and from this one on, worn dice
