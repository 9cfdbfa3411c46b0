import subprocess
import sys
from pathlib import Path

import pytest

from stonebag.panel.machine import Hotspot, Machine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hotspot is for Linux")

PI = Path(__file__).parents[3] / "hardware/kit/pi"
OWN, HOME, CABLE = (
    "802-11-wireless:stonebag-hotspot",
    "802-11-wireless:Home",
    "802-3-ethernet:Wired connection 1",
)
NMCLI = f"""cd "$STONEBAG_ROOT"
case $* in
*--active) echo loopback:lo; cat active ;;
*show) echo {OWN}; cat known ;;
*" up "*) echo {OWN} >active ;;
*" down "*) : >active ;;
esac"""


@pytest.fixture
def run(stubs):
    """Runs for so many of the script's seconds. Returns when it switched, and what the reader is told."""
    profile = stubs.root / "etc/NetworkManager/system-connections/stonebag-hotspot.nmconnection"
    profile.parent.mkdir(parents=True)
    profile.write_text((PI / "hotspot.nmconnection").read_text())
    stubs.add("nmcli", NMCLI)

    def run(seconds, active="", known="", guests=""):
        (stubs.root / "active").write_text(active)
        (stubs.root / "known").write_text(known)
        stubs.add("iw", f"printf '{guests}'")
        stubs.add("sleep", f'(($(grep -c ^sleep "{stubs.log}") * $1 <= {seconds}))')
        subprocess.run(
            [PI / "hotspot.sh"], env=stubs.environment | {"RUNTIME_DIRECTORY": str(stubs.root)}, timeout=120
        )
        switches, now = [], 0
        for words in map(str.split, stubs.calls):
            now += int(words[1]) if words[0] == "sleep" else 0
            switches += [(now, words[2])] if words[:2] == ["nmcli", "connection"] else []
        return switches, Machine(hotspot_file=stubs.root / "joining").hotspot()

    return run


@pytest.mark.parametrize("network", [HOME, CABLE])
def test_it_stays_off_beside_a_known_network(run, network):
    assert run(100, active=network) == ([], None)


def test_it_comes_on_when_there_is_none_and_says_how_to_join(run):
    assert run(400) == ([(45, "up")], Hotspot("@NAME@", "@PASSWORD@"))


def test_unused_it_gives_known_networks_another_chance(run):
    assert run(360, known=HOME) == ([(45, "up"), (345, "down")], None)


def test_it_never_cuts_a_player_off(run):
    assert run(360, known=HOME, guests="Station 02:00:00:00:00:01 (on wlan0)")[0] == [(45, "up")]
