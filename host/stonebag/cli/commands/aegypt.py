"""`stonebag aegypt`: each system of the Aegypt house rules."""

import typer

from stonebag.cli.aegypt.options import add_system
from stonebag_rules.aegypt.catalogue import SYSTEMS

command = typer.Typer(no_args_is_help=True, help="Odds, rolls and rulings of the Aegypt house rules.")
for system in SYSTEMS:
    add_system(command, system)
