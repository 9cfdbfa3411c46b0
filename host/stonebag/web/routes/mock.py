"""The mock camera's tray."""

from fastapi import APIRouter

from stonebag.journal.records import Counts
from stonebag.runtime.virtual_bag import VirtualBag
from stonebag.table.commands import Conflict
from stonebag.web.bodies import Body, Count
from stonebag.web.context import Gm, TheGm
from stonebag_rules.bag import Stones

router = APIRouter(prefix="/mock")


class Laying(Body):
    sun: Count
    earth: Count
    add: bool = False  # beside the stones that lie there, rather than in their place
    foreign: bool = False  # with a pencil, which makes the reading unsure


class Autoplay(Body):
    on: bool


def _bag(gm: TheGm) -> VirtualBag:
    if gm.site.bag is None:
        raise Conflict("This reader has no mock tray: start it with --camera mock.")
    return gm.site.bag


@router.put("/tray")
def lay(gm: Gm, body: Laying) -> Counts:
    bag = _bag(gm)
    bag.lay(Stones(body.sun, body.earth), add=body.add, foreign=body.foreign)
    sun, earth = bag.camera.counts
    return Counts(sun=sun, earth=earth)


@router.post("/draw", status_code=204)
def draw(gm: Gm) -> None:
    """Draw what is called for from a virtual bag, onto the tray."""
    bag = _bag(gm)
    bag.autoplay = False
    bag.draw()


@router.put("/autoplay")
def autoplay(gm: Gm, body: Autoplay) -> Autoplay:
    bag = _bag(gm)
    if bag.story is None:
        raise Conflict("Only `stonebag demo` plays by itself.")
    bag.autoplay = body.on
    return body
