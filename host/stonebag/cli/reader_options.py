"""What the commands that run a reader, or read its folder, share."""

import sys
from pathlib import Path
from typing import Annotated

import segno
import typer

DataOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that holds the journal.")]
ConfigOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A settings file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PortOption = Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")]


def print_pairing(code: str, url: str, *, to_stderr: bool = False) -> None:
    out = sys.stderr if to_stderr else sys.stdout
    if (out.encoding or "").lower().startswith("utf"):
        segno.make(url, micro=False).terminal(out, compact=True, border=2)
    print(f"Pairing code: {code}", file=out)
    print(f"To make a phone the GM's, scan that or open {url} within ten minutes. It works once.", file=out)
