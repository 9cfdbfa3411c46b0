"""Running the `stonebag` command as a user does."""

import os
import subprocess
import sys


def stonebag(*arguments):
    # A wide terminal keeps each message on one line.
    environment = os.environ | {"COLUMNS": "400", "TERMINAL_WIDTH": "400", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "stonebag", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=120)
