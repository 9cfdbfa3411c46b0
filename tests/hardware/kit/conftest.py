import os
from pathlib import Path

import pytest


class Stubs:
    """Stand-ins, first on PATH, for the programs that would change this machine."""

    def __init__(self, folder: Path):
        self.folder, self.log = folder / "bin", folder / "calls"
        self.root = folder / "root"
        self.folder.mkdir()
        self.root.mkdir()
        self.log.touch()
        self.environment = {"PATH": f"{self.folder}{os.pathsep}{os.defpath}", "STONEBAG_ROOT": str(self.root)}

    def add(self, name, body=""):
        (self.folder / name).write_text(f'#!/bin/bash\necho "{name} $*" >>"{self.log}"\n{body}\n')
        (self.folder / name).chmod(0o755)

    @property
    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def stubs(tmp_path):
    return Stubs(tmp_path)
