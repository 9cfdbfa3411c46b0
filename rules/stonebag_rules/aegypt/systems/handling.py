"""A chariot's figures, and what hinders its driver."""

from stonebag_rules.aegypt.play import factor
from stonebag_rules.aegypt.tables import CHARIOTS, IMPASSABLE, TERRAIN
from stonebag_rules.aegypt.world import Chariot, World
from stonebag_rules.ruleset import Factor, RuleError


def overload(world: World, chariot: Chariot) -> int:
    return max(0, 1 + len(chariot.passengers) - world.rows(CHARIOTS)[f"{chariot.weight} free load"])


def pace(world: World, chariot: Chariot, ground_penalty: int = 0) -> int:
    numbers = world.rows(CHARIOTS)
    inches, slowed_by = numbers[f"{chariot.weight} pace"], overload(world, chariot)
    if chariot.horses == 4 and chariot.weight == "heavy":
        inches += numbers["heavy pace from four horses"]
    elif chariot.horses == 4:
        slowed_by = 0
    return max(1, inches - slowed_by - abs(ground_penalty) // 2)


def toughness(world: World, chariot: Chariot) -> int:
    return 2 + chariot.vigor // 2 + world.rows(CHARIOTS)[f"{chariot.horses}-horse Toughness"]


def is_wrecked(world: World, chariot: Chariot) -> bool:
    return chariot.wounds > world.rows(CHARIOTS)["team wounds borne"]


def grounds(world: World) -> dict[str, str]:
    return world.texts(TERRAIN) | {name: "impassable" for name in world.rows(IMPASSABLE)["grounds"] if name}


def ground_penalty(world: World, ground: str) -> int:
    if ground in world.rows(IMPASSABLE)["grounds"]:
        raise RuleError(f"No chariot can cross {ground}.")
    return world.rows(TERRAIN)[ground]


def handling_factors(world: World, chariot: Chariot, ground: str = "flat") -> list[Factor]:
    """What applies to every Driving roll. A charge remembers its own ground."""
    numbers, charge = world.rows(CHARIOTS), chariot.charge
    factors = [factor("load", -overload(world, chariot)), factor("team's wounds", -chariot.wounds)]
    if charge is None:
        return [*factors, factor(f"{ground} ground", ground_penalty(world, ground))]
    return [
        *factors,
        factor(f"{charge.ground} ground", charge.penalty),
        factor("charging over it", -numbers["charging over bad ground"] if charge.penalty else 0),
        factor("running", -numbers["running"] if charge.running else 0),
        factor("instability", -charge.markers),
    ]
