"""How strangers take to someone."""

from typing import Annotated

from stonebag_rules.aegypt.dice import Result, SumRoll
from stonebag_rules.aegypt.forms import Action, Number, Person, System, Text
from stonebag_rules.aegypt.play import Play, factor
from stonebag_rules.aegypt.tables import DICE, REACTIONS
from stonebag_rules.aegypt.world import Character
from stonebag_rules.ruleset import Factor


def charisma_of(who: Character) -> list[Factor]:
    factors = [factor(f"{who.name}'s Charisma", who.charisma)]
    if who.retinue and not who.retinue.unpaid:
        factors.append(factor("retinue", who.retinue.charisma))
    if who.active:
        factors.append(factor(f"side effect of {who.active.label}", who.active.charisma))
    return factors


def react(
    play: Play,
    who: Annotated[Character | None, Person("Towards", help="Their Charisma and retinue count.")] = None,
    stranger: Annotated[str, Text("Whose reaction")] = "the stranger",
    charisma: Annotated[int, Number("Further Charisma", -20, 20)] = 0,
) -> None:
    """Roll on the reaction table, adding Charisma."""
    rows = sorted(play.rows(REACTIONS).items(), key=lambda row: row[1])
    roll = SumRoll(
        title=f"Reaction of {stranger}" + (f" to {who.name}" if who else ""),
        actor=who.name if who else None,
        dice=play.rows(DICE)["reaction"],
        aces=False,
        factors=(*(charisma_of(who) if who else []), factor("Charisma", charisma)),
        bands=tuple((lowest, Result(label=name.capitalize())) for name, lowest in rows),
    )
    play.say(reaction=play.roll(roll).label.lower())


SYSTEM = System("reaction", "Reactions", (Action("roll", "Roll a reaction", react),))
