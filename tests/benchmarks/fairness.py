"""How often the audit accuses a fair bag, and how soon it catches a biased one.

Run: python tests/benchmarks/fairness.py [CAMPAIGNS]
"""

import random
import statistics
import sys

from stonebag_rules.fairness import BAG_RISK, Evidence, hunter_risk

HUNTERS = 4
SIZES = (1, 1, 1, 2, 2, 3)


def draw(rng, size, bag, feel=1.0):
    """A handful taken stone by stone, by fingers that favour each Sunstone `feel` times over."""
    suns, earths = bag or (1, 1)
    sun = 0
    for _ in range(size):
        is_sun = rng.random() < feel * suns / (feel * suns + earths)
        sun += is_sun
        if bag:
            suns, earths = suns - is_sun, earths - (not is_sun)
    return sun, size - sun


def campaign(rng, stones, stated, real, feel=1.0):
    """Look after every draw. Gives the stones drawn when the bag was first accused (or None), whether it
    stands accused at the end, and whether the bag or any Hunter ever was."""
    bag, hunters = Evidence(), [Evidence() for _ in range(HUNTERS)]
    drawn = turn = 0
    first, anyone = None, False
    while drawn < stones:
        size = min(rng.choice(SIZES), stones - drawn)
        handful = draw(rng, size, real, feel)
        bag.add(*handful, stated)
        hunters[turn].add(*handful, stated)
        drawn += size
        if first is None and bag.value >= 1 / BAG_RISK:
            first = drawn
        anyone = anyone or first is not None or hunters[turn].value >= 1 / hunter_risk(turn)
        turn = (turn + 1) % HUNTERS
    return first, bag.value >= 1 / BAG_RISK, anyone


def main(campaigns):
    rng = random.Random(1)
    print(f"{campaigns} campaigns a row, looked at after every draw")
    for name, bag in (("10+10", (10, 10)), ("12+7", (12, 7)), ("dice", None)):
        runs = [campaign(rng, 3000, bag, bag) for _ in range(campaigns)]
        accused = statistics.mean(first is not None for first, _, _ in runs)
        anyone = statistics.mean(anyone for _, _, anyone in runs)
        print(f"fair {name}, 3000 stones: bag ever accused {accused:.1%}, bag or any Hunter {anyone:.1%}")
    for name, stated, real, feel in (
        ("12+8 bag taken for 10+10", (10, 10), (12, 8), 1.0),
        ("Sunstones favoured 60:40 by touch", (10, 10), (10, 10), 1.5),
        ("Earthstones favoured 60:40 by touch", (10, 10), (10, 10), 1 / 1.5),
        ("dice at 60:40", None, None, 1.5),
    ):
        runs = [campaign(rng, 600, stated, real, feel) for _ in range(campaigns)]
        caught = statistics.mean(first is not None for first, _, _ in runs)
        at_end = statistics.mean(at_end for _, at_end, _ in runs)
        median = statistics.median(first or 601 for first, _, _ in runs)
        print(
            f"{name}: caught within 600 stones {caught:.1%}, at 600 {at_end:.1%}, median {median:.0f} stones"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
