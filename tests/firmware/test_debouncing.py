"""The firmware's buttons, millisecond by millisecond, which a real clock is too uneven for."""

import operator
import runpy
import sys
from unittest.mock import MagicMock

import pytest

from stonebag_hardware.panels.flashing import firmware_files

BOUNCE = [(0, 6), (1, 9)] * 3


@pytest.mark.parametrize(
    ("phases", "gestures"),
    [
        ([], []),
        ([(0, 80)], ["tap"]),
        ([(0, 500), (1, 10), (0, 300)], ["tap"]),
        ([(0, 5000)], ["hold"]),
        ([(0, 60), (1, 60), (0, 60)], ["tap", "tap"]),
    ],
)
def test_only_a_steady_contact_counts(monkeypatch, phases, gestures):
    machine = MagicMock()
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "machine", machine)
        for name in ("link", "pins", "ticks"):
            patch.setitem(sys.modules, name, MagicMock(Ticks=int))
        patch.setitem(sys.modules, "time", MagicMock(ticks_diff=operator.sub))
        button = runpy.run_path(str(firmware_files()[0].with_name("buttons.py")))["Button"]("talent", 0)
    levels = [level for level, length in [*BOUNCE, *phases, *BOUNCE, (1, 99)] for _ in range(length)]
    machine.Pin.return_value.value = iter(levels).__next__
    assert [gesture for now in range(len(levels)) if (gesture := button.step(now))] == gestures
