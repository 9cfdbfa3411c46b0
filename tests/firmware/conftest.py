import pytest

from stonebag_hardware.panels.pico import PicoPanel
from stonebag_hardware.settings import PanelSettings
from tests.firmware.board import Board


@pytest.fixture
def board(tmp_path):
    board = Board(tmp_path)
    yield board
    board.unplug()


@pytest.fixture
def connect(board):
    """Makes the host's end of the link. Its `presses` are all that it has heard."""
    panels = []

    def connect(port=board.port, **settings):
        panel = PicoPanel(port, PanelSettings(**settings), retry_seconds=0.01)
        panel.presses = []
        panel.listen(panel.presses.append)
        panels.append(panel)
        return panel

    yield connect
    for panel in panels:
        panel.close()
