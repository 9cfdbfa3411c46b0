"""The GM's changes to the rules' tables."""

from typing import Annotated

from stonebag_rules.aegypt.forms import Action, Choice, LongText, System, Text
from stonebag_rules.aegypt.play import Play
from stonebag_rules.aegypt.tables import TABLES
from stonebag_rules.aegypt.world import spelling_in
from stonebag_rules.ruleset import RuleError


def show(play: Play, table: Annotated[str | None, Choice("Table", tuple(TABLES))] = None) -> None:
    """List a table, or all of them."""
    shown = {name: play.world.texts(TABLES[name]) for name in ([table] if table else TABLES)}
    for name, rows in shown.items():
        play.say(
            f"{name} ({TABLES[name].meaning}). "
            + "; ".join(f"{row}: {text}" for row, text in rows.items())
            + "."
        )
    play.say(tables=shown)


def edit(
    play: Play,
    table: Annotated[str, Choice("Table", tuple(TABLES))],
    row: Annotated[str, Text("Row")],
    value: Annotated[str | None, LongText("Value", help="Blank puts the row back as it was.")] = None,
) -> None:
    """Change a row for this campaign, or add one where the table is a list."""
    rows = play.world.texts(TABLES[table])
    row = spelling_in(rows, row)
    if row not in rows and (value is None or not TABLES[table].open):
        raise RuleError(f"{table} has no row {row!r}: choose from {', '.join(rows)}.")
    edits = play.world.edits.setdefault(table, {})
    if value is None:
        edits.pop(row, None)
    else:
        TABLES[table].read(value)
        edits[row] = value
    play.say(f"In the table {table}, {row} is now {play.world.texts(TABLES[table]).get(row, 'gone')}.")


SYSTEM = System(
    "table",
    "Tables",
    (
        Action("show", "Show a table", show, query=True),
        Action("edit", "Change a row", edit, bookkeeping=True),
    ),
)
