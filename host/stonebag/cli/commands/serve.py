"""`stonebag serve`: the reader."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from stonebag.cli.reader_options import ConfigOption, DataOption, PortOption, print_pairing
from stonebag.errors import InputError
from stonebag.settings import load_settings
from stonebag.whereabouts import running_in


def command(
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="C", help="usb, pi, a device's number or path, a video file, a URL, mock or none."
        ),
    ] = None,
    panel: Annotated[
        str | None, typer.Option(metavar="P", help="gpio, serial, serial:PORT, mock or none.")
    ] = None,
    data: DataOption = None,
    config: ConfigOption = None,
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help="From `stonebag teach`.")] = None,
    dice: Annotated[bool, typer.Option("--dice", help="Read six-sided dice instead of stones.")] = False,
    host: Annotated[str | None, typer.Option(metavar="H", help="The address to listen on.")] = None,
    port: PortOption = None,
    booth: Annotated[bool, typer.Option("--booth", help="Open the booth, for passers-by.")] = False,
) -> None:
    """Watch the tray, keep the record and serve the pages."""
    from stonebag.runtime.serving import open_reader
    from stonebag.table.commands import Refused

    settings = load_settings(
        config,
        camera=camera,
        panel=panel,
        data=data,
        profile=profile,
        dice=dice or None,
        host=host,
        port=port,
    )
    with open_reader(settings) as reader, running_in(settings.data):
        station = reader.site.station
        if booth:
            try:
                station.set_booth(True)
            except Refused as error:
                raise InputError(str(error)) from error
        print(
            f"The reader is at {station.address()}/ and keeps its record in {settings.data}", file=sys.stderr
        )
        if not station.access.has_paired_device():
            if sys.stderr.isatty():  # a code must not end up in a log
                print_pairing(*station.new_pairing(), to_stderr=True)
            else:
                print("Run `stonebag pair` to make a phone the GM's.", file=sys.stderr)
        reader.serve()
