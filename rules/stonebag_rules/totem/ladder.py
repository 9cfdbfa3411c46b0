"""The ladder of difficulty: what each rung asks a player to draw."""

from dataclasses import dataclass
from fractions import Fraction

from stonebag_rules.bag import Bag
from stonebag_rules.names import choose
from stonebag_rules.ruleset import RuleError

LARGEST_DRAW = 10
LARGEST_USUAL_DRAW = 3
DIFFICULTIES = {"routine": 2, "easy": 1, "average": 0, "hard": -1, "formidable": -2}


@dataclass(frozen=True)
class Test:
    """Draw so many stones, and find at least `need` Sunstones among them."""

    draw: int
    need: int

    def is_met_by(self, sun: int) -> bool:
        return sun >= self.need

    def chance(self, bag: Bag) -> Fraction:
        if not bag.can_fill(self.draw):
            raise RuleError(
                f"This call draws {self.draw} stones, but the bag holds {bag.sun + bag.earth}: "
                "add stones to the bag, or make a smaller call."
            )
        return bag.chance_of_at_least(self.draw, self.need)

    @property
    def warning(self) -> str | None:
        if self.draw <= LARGEST_USUAL_DRAW:
            return None
        return f"A draw of {self.draw} leaves little to chance: the game works best with three or fewer."


def on_rung(rung: int) -> Test:
    draw = min(abs(rung) + 1, LARGEST_DRAW)
    return Test(draw, need=1 if rung >= 0 else draw)


def rung_of(difficulty: str) -> int:
    return choose(difficulty, DIFFICULTIES, "difficulty")


def name_of(rung: int) -> str:
    named = {value: name for name, value in DIFFICULTIES.items()}
    return named.get(rung, "trivial" if rung > 0 else "desperate")
