"""`stonebag audit`: is this bag fair?"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stonebag.cli.bag_option import parse_bag
from stonebag.spreadsheet import read_handfuls
from stonebag_rules.bag import Bag
from stonebag_rules.fairness import Audit, BagCounts, Finding, audit


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.csv]", help="A spreadsheet with sun and earth columns.")
    ] = None,
    bag: Annotated[
        str | None, typer.Option(metavar="SUN,EARTH", help="The bag's stones (10,10), or 'dice'.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Test whether the draws fit a fair bag."""
    result = audit(read_handfuls(file, _counts(parse_bag(bag or "10,10"))))
    if result.impossible:
        print(f"Left out {result.impossible} draws that the bag could not have given.", file=sys.stderr)
    print(_as_json(result) if as_json else _as_text(result))


def _counts(bag: Bag) -> BagCounts:
    return None if bag.dice else (bag.sun, bag.earth)


def _as_json(result: Audit) -> str:
    def figures(finding: Finding, *left_out: str) -> dict[str, object]:
        return {name: value for name, value in asdict(finding).items() if name not in left_out}

    hunters = [figures(finding, "series") for finding in result.hunters]
    return json.dumps(figures(result.bag, "series", "hunter") | {"hunters": hunters})


def _as_text(result: Audit) -> str:
    lines = [f"The bag, over {result.bag.draws:,} draws. {result.bag.summary}"]
    for finding in result.hunters:
        name = "".join(letter if letter.isprintable() else " " for letter in finding.hunter or "")
        lines.append(f"  {name}. {finding.summary}")
    return "\n".join(lines)
