"""Running the `stonebag` command."""

import subprocess
import sys

COMMAND = (sys.executable, "-m", "stonebag")


def stonebag(*arguments):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=120
    )
