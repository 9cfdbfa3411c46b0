"""`stonebag attack`: the call for one Hunter's blow, and its odds."""

from typing import Annotated

import typer

from stonebag.cli import odds
from stonebag.cli.bag_option import parse_bag
from stonebag_rules.names import counted
from stonebag_rules.totem.attack import WEAPONS, Attack, strikes_back, weapon_named
from stonebag_rules.totem.creatures import creature_named


def command(
    creature: Annotated[list[str], typer.Argument(metavar="CREATURE", help="Such as bison or cave-bear.")],
    weapon: Annotated[str, typer.Option(metavar="NAME", help=", ".join(WEAPONS) + ".")] = "spear",
    talent: odds.TalentFlag = False,
    adjust: odds.AdjustOption = 0,
    armed: Annotated[
        bool, typer.Option("--armed", help="The ogre under attack holds an ogre spear.")
    ] = False,
    by_ogre: Annotated[bool, typer.Option("--by-ogre", help="The attacker is an ogre.")] = False,
    spent: Annotated[bool, typer.Option("--spent", help="The attacker has no Tough left.")] = False,
    out_of_reach: Annotated[
        bool, typer.Option("--out-of-reach", help="The creature cannot hit back.")
    ] = False,
    plain: Annotated[bool, typer.Option("--no-weapon-effects", help="All weapons are alike.")] = False,
    gentle: Annotated[bool, typer.Option("--gentle", help="Use the gentle reading of fights.")] = False,
    stones: odds.StonesOption = None,
    bag: odds.BagOption = "10,10",
    as_json: odds.JsonFlag = False,
) -> None:
    """Give the draw and the odds for an attack, and rule on its stones."""
    with odds.blaming("CREATURE"):
        victim = creature_named(" ".join(creature))
    with odds.blaming("--weapon"):
        held = weapon_named(weapon)
    if armed and not victim.is_ogre:
        raise typer.BadParameter("only an ogre can be armed with an ogre spear.", param_hint="--armed")
    blow = Attack(victim, held, talent, by_ogre, armed, spent, adjust, not plain, gentle).blow
    source = parse_bag(bag)
    result, verdict = odds.odds_of(blow, source), None
    if stones is not None:
        drawn = odds.drawn_for(blow, stones, source)
        hits = blow.hits(drawn.sun)
        hurt = strikes_back(victim, drawn, hits) and not out_of_reach
        result |= {"success": hits > 0, "hits": hits, "hunter_hits": int(hurt)}
        verdict = f"{drawn}: {counted(hits, 'hit')} on the {victim.name}{', and 1 on the Hunter' * hurt}."
    odds.report(blow, result, verdict, as_json=as_json)
