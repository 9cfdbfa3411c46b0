"""Is this bag fair? A test that stays valid however often it is looked at.

The evidence is an e-value: how much likelier the handfuls are from a leaning bag than from the bag as
stated, averaged over a range of leans. A lean is pictured as extra stones of one kind, so both bags are
drawn without replacement and the ratio holds stone by stone, even when a player chooses when to stop.
By Ville's inequality a fair bag ever takes the evidence to 1/risk with a chance of at most that risk.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

# The bag and all the Hunters together risk a false accusation 5 times in 100.
BAG_RISK = 0.04
HUNTERS_RISK = 0.01
# With fewer stones, a 60:40 lean often goes unnoticed.
ENOUGH_STONES = 300
MOST_POINTS = 80

# Factors on the odds of one kind, and the weight that each gets. 1.5 turns 50:50 into 60:40.
_LEAN_WEIGHTS = {1.06: 1, 1.12: 1, 1.22: 2, 1.35: 3, 1.5: 4, 1.8: 3, 2.4: 2, 4.0: 1, 10.0: 1}
_LOG_LEANS = [sign * math.log(lean) for sign in (1, -1) for lean in _LEAN_WEIGHTS]
_LOG_WEIGHTS = [math.log(weight / (2 * sum(_LEAN_WEIGHTS.values()))) for weight in _LEAN_WEIGHTS.values()] * 2
_LARGEST_LOG = math.log(1e300)

Verdict = Literal["too_few", "no_sign", "biased"]
BagCounts = tuple[int, int] | None


class Observation(NamedTuple):
    """One handful, the bag's Sunstones and Earthstones at the time (None for dice), and who drew it."""

    sun: int
    earth: int
    bag: BagCounts = (10, 10)
    hunter: str | None = None

    @property
    def is_possible(self) -> bool:
        return self.bag is None or (self.sun <= self.bag[0] and self.earth <= self.bag[1])


@dataclass(frozen=True)
class Point:
    """Running totals for a plot. Outside about `low` to `high` Sunstones, the audit would speak up."""

    stones: int
    sun: int
    expected: float
    low: float
    high: float


@dataclass(frozen=True)
class Finding:
    """What the handfuls of the whole table, or of one Hunter, show."""

    hunter: str | None
    draws: int
    stones: int
    sun: int
    sun_share: float | None
    expected_share: float | None
    evidence: float
    threshold: float
    biased: bool
    verdict: Verdict
    summary: str
    series: tuple[Point, ...]


@dataclass(frozen=True)
class Audit:
    bag: Finding
    hunters: tuple[Finding, ...]
    impossible: int  # handfuls left out because their bag could not have given them


class Evidence:
    """The running e-value against a fair bag."""

    def __init__(self) -> None:
        self._logs = _LOG_WEIGHTS

    def add(self, sun: int, earth: int, bag: BagCounts, times: int = 1) -> None:
        steps = _log_ratios(sun, earth, bag)
        self._logs = [total + times * step for total, step in zip(self._logs, steps, strict=True)]

    @property
    def value(self) -> float:
        return math.exp(min(_log_sum(self._logs), _LARGEST_LOG))


def audit(observations: Iterable[Observation]) -> Audit:
    """Judge confirmed handfuls, given oldest first."""
    kept: list[Observation] = []
    by_hunter: dict[str, list[Observation]] = defaultdict(list)
    impossible = 0
    for seen in observations:
        if not seen.is_possible:
            impossible += 1
        elif seen.sun + seen.earth > 0:
            kept.append(seen)
            if seen.hunter:
                by_hunter[seen.hunter].append(seen)
    hunters = tuple(
        _judge(handfuls, name, hunter_risk(place)) for place, (name, handfuls) in enumerate(by_hunter.items())
    )
    return Audit(_judge(kept, None, BAG_RISK), hunters, impossible)


def hunter_risk(place: int) -> float:
    """The share of the risk for the Hunter who was `place`th to draw. No number of shares exceeds it."""
    return HUNTERS_RISK * 6 / ((place + 6) * (place + 7))


def _judge(handfuls: Sequence[Observation], hunter: str | None, risk: float) -> Finding:
    evidence = Evidence()
    for (sun, earth, bag), times in Counter(seen[:3] for seen in handfuls).items():
        evidence.add(sun, earth, bag, times)
    series = _series(handfuls, 1 / risk)
    last = series[-1]
    biased = evidence.value >= 1 / risk
    verdict: Verdict = "biased" if biased else "too_few" if last.stones < ENOUGH_STONES else "no_sign"
    return Finding(
        hunter=hunter,
        draws=len(handfuls),
        stones=last.stones,
        sun=last.sun,
        sun_share=last.sun / last.stones if last.stones else None,
        expected_share=last.expected / last.stones if last.stones else None,
        evidence=evidence.value,
        threshold=1 / risk,
        biased=biased,
        verdict=verdict,
        summary=_summary(verdict, last, of_hunter=hunter is not None),
        series=series,
    )


def _summary(verdict: Verdict, totals: Point, *, of_hunter: bool) -> str:
    if not totals.stones:
        return "Too few draws to tell: there are none yet."
    figures = (
        f"{totals.sun:,} of {totals.stones:,} were Sunstones ({totals.sun / totals.stones:.0%}), "
        f"against {totals.expected / totals.stones:.0%} expected"
    )
    if verdict == "too_few":
        return f"Too few draws to tell: {figures}. It takes about {ENOUGH_STONES} stones."
    if verdict == "no_sign":
        return f"No sign of bias: {figures}."
    kind = "Sunstones" if totals.sun > totals.expected else "Earthstones"
    cure = "See" if of_hunter else "Count the bag, and see"
    return f"More {kind} than luck explains: {figures}. {cure} whether the two kinds feel different."


def _series(handfuls: Sequence[Observation], threshold: float) -> tuple[Point, ...]:
    points = [Point(0, 0, 0.0, 0.0, 0.0)]
    stride = math.ceil(len(handfuls) / MOST_POINTS)
    stones = sun = 0
    expected = variance = 0.0
    for number, seen in enumerate(handfuls, 1):
        size = seen.sun + seen.earth
        mean, spread = _moments(size, seen.bag)
        stones, sun, expected, variance = stones + size, sun + seen.sun, expected + mean, variance + spread
        if number % stride == 0 or number == len(handfuls):
            margin = _margin(variance, threshold)
            low, high = max(0.0, expected - margin), min(float(stones), expected + margin)
            points.append(Point(stones, sun, expected, low, high))
    return tuple(points)


@lru_cache(maxsize=1024)
def _moments(size: int, bag: BagCounts) -> tuple[float, float]:
    """The mean and variance of the Sunstones in a handful."""
    if bag is None:
        return size / 2, size / 4
    total = sum(bag)
    share = bag[0] / total
    return size * share, size * share * (1 - share) * (total - size) / max(1, total - 1)


def _margin(variance: float, threshold: float) -> float:
    """The surplus of Sunstones at which the evidence, by its normal approximation, reaches the threshold."""
    goal = math.log(threshold)
    terms = [(w - lean * lean * variance / 2, lean) for w, lean in zip(_LOG_WEIGHTS, _LOG_LEANS, strict=True)]
    # Start where one lean alone suffices; Newton's method then closes in from above.
    surplus = min((goal - start) / lean for start, lean in terms if lean > 0)
    for _ in range(4):
        parts = [(math.exp(start + lean * surplus), lean) for start, lean in terms]
        total = sum(part for part, _ in parts)
        surplus -= (math.log(total) - goal) * total / sum(part * lean for part, lean in parts)
    return surplus


@lru_cache(maxsize=4096)
def _log_ratios(sun: int, earth: int, bag: BagCounts) -> tuple[float, ...]:
    fair = _log_chance(sun, earth, bag, 0.0)
    return tuple(_log_chance(sun, earth, bag, log_lean) - fair for log_lean in _LOG_LEANS)


def _log_chance(sun: int, earth: int, bag: BagCounts, log_lean: float) -> float:
    """The chance of these stones in any one order, from a bag that leans so far towards the Sunstones."""
    suns, earths = bag or (1, 1)
    more_suns, more_earths = suns * math.exp(max(log_lean, 0)), earths * math.exp(max(-log_lean, 0))
    taken = 0 if bag is None else 1

    def ways(pool: float, count: int) -> float:
        return sum(math.log(pool - taken * drawn) for drawn in range(count))

    return ways(more_suns, sun) + ways(more_earths, earth) - ways(more_suns + more_earths, sun + earth)


def _log_sum(logs: Sequence[float]) -> float:
    largest = max(logs)
    return largest + math.log(sum(math.exp(value - largest) for value in logs))
