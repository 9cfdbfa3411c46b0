"""Every system and its actions, in the order that menus show them."""

from stonebag_rules.aegypt.systems import (
    alchemy,
    attacks,
    characters,
    chariots,
    disease,
    downtime,
    editing,
    flaws,
    mounts,
    poison,
    reactions,
    retinues,
    time,
)

SYSTEMS = (
    characters.TRAIT,
    characters.CHARACTER,
    time.SYSTEM,
    reactions.SYSTEM,
    attacks.BREAKAGE,
    attacks.AMMUNITION,
    poison.SYSTEM,
    disease.SYSTEM,
    alchemy.SYSTEM,
    mounts.SYSTEM,
    chariots.SYSTEM,
    retinues.SYSTEM,
    flaws.SYSTEM,
    downtime.SYSTEM,
    editing.SYSTEM,
)
ACTIONS = {f"{system.name}.{action.name}": action for system in SYSTEMS for action in system.actions}
