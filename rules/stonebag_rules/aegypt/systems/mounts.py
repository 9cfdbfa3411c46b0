"""Mounts: getting on, keeping control, their attacks and their wounds."""

from typing import Annotated

from stonebag_rules.aegypt.forms import Action, Adjustment, Anyone, Choice, Flag, Number, System, Text, Who
from stonebag_rules.aegypt.play import Play, by_the_gm
from stonebag_rules.aegypt.systems.riding import Stationary, keep_control, penalties
from stonebag_rules.aegypt.world import Character, Mount
from stonebag_rules.names import counted
from stonebag_rules.ruleset import RuleError


def show_penalties(
    play: Play,
    who: Anyone,
    seat: Annotated[str, Choice("Seat", ("mounted", "chariot"))] = "mounted",
    stationary: Stationary = False,
) -> None:
    """What fighting on the move costs this character. Attacks include it by themselves."""
    melee = sum(it.amount for it in penalties(play, who, seat, "melee"))
    missile = 0 if stationary else sum(it.amount for it in penalties(play, who, seat, "missile"))
    play.say(f"{who.name}, {seat}: missiles {missile}, melee {melee}.", missile=missile, melee=melee)


def mount_up(
    play: Play,
    who: Who,
    name: Annotated[str, Text("Mount")] = "the horse",
    trained: Annotated[bool, Flag("Trained for battle")] = False,
    diet: Annotated[str, Choice("Nature", ("herbivore", "omnivore", "carnivore"))] = "herbivore",
    wild_card: Annotated[bool, Flag("A Wild Card in its own right")] = False,
    wounds: Annotated[int, Number("Wounds it already has", 0, 10)] = 0,
) -> None:
    """Put a character in the saddle."""
    if chariot := play.world.chariot_of(who):
        raise RuleError(f"{who.name} is aboard {chariot.name}, and cannot ride as well.")
    who.mount = Mount(name=name, trained=trained, diet=diet, wild_card=wild_card, wounds=wounds)
    if wounds > _wounds_borne(play, who, who.mount):
        raise RuleError(f"With {counted(wounds, 'wound')}, {name} has fallen and cannot be ridden.")
    play.say(f"{who.name} mounts {name}.")


def control(play: Play, who: Anyone, modifier: Adjustment = 0) -> None:
    """Keep or regain control. A Shaken rider fails without rolling."""
    mount = _mount_of(who)
    if keep_control(play, who, by_the_gm(modifier)):
        play.say(f"{who.name} has {mount.name} in hand.")


def urge(play: Play, who: Who, modifier: Adjustment = 0) -> None:
    """Make the mount attack. One untrained for battle takes a control roll."""
    mount = _mount_of(who)
    obeys = (mount.trained and mount.controlled) or keep_control(play, who, by_the_gm(modifier))
    play.say(f"At {who.name}'s urging, {mount.name} attacks." if obeys else "", attacks=obeys)


def wound_mount(play: Play, who: Anyone, wounds: Annotated[int, Number("Wounds", 1, 10)] = 1) -> None:
    """The mount is wounded: it falls, or its rider must keep control."""
    mount = _mount_of(who)
    mount.wounds += wounds
    falls = mount.wounds > _wounds_borne(play, who, mount)
    play.say(f"{who.name}'s mount takes {counted(wounds, 'wound')}{' and falls' * falls}.", falls=falls)
    if falls:
        who.mount = None
    else:
        keep_control(play, who)


def dismount(play: Play, who: Anyone) -> None:
    """Get down."""
    mount, who.mount = _mount_of(who), None
    play.say(f"{who.name} gets down from {mount.name}.")
    if mount.wounds > play.world.wounds_borne(mount.wild_card):
        play.say(f"Without its rider's touch, {mount.name} falls to its wounds.")


def _wounds_borne(play: Play, rider: Character, mount: Mount) -> int:
    return play.world.wounds_borne(mount.wild_card or (mount.trained and rider.wild_card))


def _mount_of(who: Character) -> Mount:
    if who.mount is None:
        raise RuleError(f"{who.name} is not mounted.")
    return who.mount


SYSTEM = System(
    "mount",
    "Mounts",
    (
        Action("penalties", "Penalties on the move", show_penalties, query=True),
        Action("ride", "Mount up", mount_up),
        Action("control", "Control roll", control),
        Action("urge", "Make the mount attack", urge),
        Action("wound", "The mount is wounded", wound_mount),
        Action("dismount", "Dismount", dismount),
    ),
)
