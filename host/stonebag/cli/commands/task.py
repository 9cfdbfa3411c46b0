"""`stonebag task`: the call for a task, and its odds."""

from typing import Annotated

import typer

from stonebag.cli import odds
from stonebag.cli.bag_option import parse_bag
from stonebag_rules.totem.ladder import DIFFICULTIES, on_rung, rung_of


def command(
    difficulty: Annotated[str, typer.Option(metavar="NAME", help=", ".join(DIFFICULTIES) + ".")] = "average",
    talent: odds.TalentFlag = False,
    adjust: odds.AdjustOption = 0,
    stones: odds.StonesOption = None,
    bag: odds.BagOption = "10,10",
    as_json: odds.JsonFlag = False,
) -> None:
    """Give the draw and the odds for a task, and rule on its stones."""
    with odds.blaming("--difficulty"):
        test = on_rung(rung_of(difficulty) + talent + adjust)
    source = parse_bag(bag)
    result, verdict = odds.odds_of(test, source), None
    if stones is not None:
        drawn = odds.drawn_for(test, stones, source)
        result["success"] = test.is_met_by(drawn.sun)
        verdict = f"{drawn}: {'success' if result['success'] else 'failure'}."
    odds.report(test, result, verdict, as_json=as_json)
