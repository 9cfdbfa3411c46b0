"""Building and crewing a chariot."""

from typing import Annotated

from stonebag_rules.aegypt.dice import dice_text
from stonebag_rules.aegypt.forms import Action, Choice, Die, Flag, Names, Number, Person, System, Team, Text
from stonebag_rules.aegypt.play import Play
from stonebag_rules.aegypt.systems import driving, handling
from stonebag_rules.aegypt.tables import CHARIOTS, DICE, NATIONS
from stonebag_rules.aegypt.world import Character, Chariot, spelling_in
from stonebag_rules.ruleset import RuleError

Driver = Annotated[Character, Person("Driver", acts=True)]
Passengers = Annotated[list[str] | None, Names("Passengers", help="Listed characters or anyone else.")]


def harness(
    play: Play,
    who: Driver,
    name: Annotated[str, Text("Chariot")] = "The chariot",
    nation: Annotated[str, Choice("Nation", NATIONS)] = "Egyptian",
    weight: Annotated[str, Choice("Build", ("light", "heavy"))] = "light",
    horses: Annotated[str, Choice("Horses", ("2", "4"))] = "2",
    passenger: Passengers = None,
    vigor: Annotated[int, Die("The horses' Vigor")] = 6,
    untrained: Annotated[bool, Flag("Team untrained for battle")] = False,
    scythes: Annotated[str, Choice("Scythes", ("none", "iron", "steel", "bronze"))] = "none",
) -> None:
    """Bring a chariot into play."""
    if spelling_in(play.world.chariots, name) in play.world.chariots:
        raise RuleError(f"There is already a chariot called {name}. Give this one another name.")
    types = play.rows(NATIONS)[nation]
    if f"{horses}H {weight}" not in types:
        raise RuleError(f"{nation} chariots are {' or '.join(types)}, never {horses}H {weight}.")
    if scythes == "bronze":
        raise RuleError("Scythes must be iron or steel: bronze cannot stand the strain.")
    chariot = play.world.chariots[name] = Chariot(
        name=name,
        nation=nation,
        weight=weight,
        horses=int(horses),
        vigor=vigor,
        trained=not untrained,
        scythes=scythes != "none",
        driver="",
    )
    crew(play, chariot, who, passenger)


def crew(play: Play, chariot: Team, who: Driver, passenger: Passengers = None) -> None:
    """Say who is aboard now. A heavy load slows a chariot and hinders its driver."""
    world, numbers = play.world, play.rows(CHARIOTS)
    aboard = [who.name, *(spelling_in(world.characters, name) for name in passenger or [])]
    if len(aboard) > (room := numbers[f"{chariot.weight} room"]):
        raise RuleError(
            f"A {chariot.weight} chariot has room for {room}, the driver included, not {len(aboard)}."
        )
    for person in [world.characters[name] for name in aboard if name in world.characters]:
        if person.mount or world.chariot_of(person) not in (None, chariot) or aboard.count(person.name) > 1:
            raise RuleError(f"{person.name} has a seat already, and can take only one.")
    chariot.driver, *chariot.passengers = aboard
    pace, toughness = handling.pace(world, chariot), handling.toughness(world, chariot)
    load = -handling.overload(world, chariot)
    trample = dice_text(play.rows(DICE)[f"{chariot.horses}-horse trample"])
    squares = "2x3" if chariot.horses == 2 else "3x4"
    template = "large" if chariot.weight == "light" else "medium"
    play.say(
        f"{who.name} takes the reins. {chariot.name} has pace {pace}, Driving {load:+d}, team Toughness "
        f"{toughness} and trample {trample}; it covers {squares} squares "
        f"and wheels within a {template} template.",
        pace=pace,
        driving=load,
        toughness=toughness,
        trample=trample,
        cover=-numbers["cover"],
        squares=squares,
        template=template,
    )


def heal_team(play: Play, chariot: Team, wounds: Annotated[int, Number("Wounds healed", 1, 10)] = 1) -> None:
    """The horses recover."""
    if handling.is_wrecked(play.world, chariot):
        raise RuleError(f"{chariot.name} is wrecked, and past healing. Put it away and harness another.")
    chariot.wounds = max(0, chariot.wounds - wounds)
    play.say(f"The wounds of the team of {chariot.name} are down to {chariot.wounds}.")


def put_away(play: Play, chariot: Team) -> None:
    """Take a chariot out of play; its crew are on foot."""
    del play.world.chariots[chariot.name]
    play.say(f"{chariot.name} is put away.")


SYSTEM = System(
    "chariot",
    "Chariots",
    (
        Action("harness", "Harness a chariot", harness),
        Action("charge", "Charge", driving.charge),
        Action("trample", "Trample", driving.trample),
        Action("scythe", "Scythe attack", driving.scythe),
        Action("turn", "Second turn", driving.second_turn),
        Action("halt", "End the charge", driving.halt),
        Action("attack", "Attack without charging", driving.team_attack),
        Action("drive", "Driving roll", driving.drive),
        Action("hit", "The team is hit", driving.hit_team),
        Action("crew", "Change the crew", crew),
        Action("heal", "Heal the team", heal_team),
        Action("remove", "Put it away", put_away),
    ),
)
