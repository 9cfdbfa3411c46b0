"""Settling a roll with stones from the bag, at exactly the dice's odds.

The results lie along [0, 1), worst first, each as wide as its chance. Each stone keeps a part of what is
left, in the bag's proportions: a Sunstone the upper, an Earthstone the lower.
"""

from collections.abc import Iterable
from fractions import Fraction

from stonebag_rules.aegypt.dice import Odds
from stonebag_rules.bag import Bag


def sun_share(bag: Bag) -> Fraction:
    return bag.chance_of_exactly(1, 1)


def cast(chances: Odds, suns: Iterable[bool], share: Fraction) -> Odds:
    """The results still open after these stones, with their chances now. One alone settles the roll."""
    low, high = Fraction(0), Fraction(1)
    for is_sun in suns:
        split = high - (high - low) * share
        low, high = (split, high) if is_sun else (low, split)
    still_open = []
    start = Fraction(0)
    for result, chance in chances:
        overlap = min(start + chance, high) - max(start, low)
        if overlap > 0:
            still_open.append((result, overlap / (high - low)))
        start += chance
    return tuple(still_open)
