"""Reading `--bag` and `--stones`."""

import re

import typer

from stonebag_rules.bag import DICE, MOST_OF_A_COLOUR, Bag


def parse_bag(text: str) -> Bag:
    if text.strip().casefold() == "dice":
        return DICE
    match = re.fullmatch(r"\s*(\d{1,4})\s*[,+]\s*(\d{1,4})\s*", text)
    if not match or not all(1 <= int(count) <= MOST_OF_A_COLOUR for count in match.groups()):
        raise typer.BadParameter(
            f"give the Sunstones and Earthstones, 1 to {MOST_OF_A_COLOUR} of each, like 10,10; or 'dice'.",
            param_hint="--bag",
        )
    return Bag(int(match[1]), int(match[2]))


def parse_stones(text: str) -> list[bool]:
    """True for each Sunstone, in order."""
    letters = re.sub(r"[\s,]", "", text).upper()
    if set(letters) - {"S", "E"}:
        raise typer.BadParameter(
            "write S for each Sunstone and E for each Earthstone, like SSE.", param_hint="--stones"
        )
    return [letter == "S" for letter in letters]
