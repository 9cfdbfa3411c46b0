"""Opening and closing the booth."""

from fastapi import APIRouter

from stonebag.table.view import View
from stonebag.web.bodies import Body
from stonebag.web.context import Gm

router = APIRouter()


class Booth(Body):
    open: bool
    new_day: bool = False


@router.put("/booth")
def set_booth(gm: Gm, body: Booth) -> View:
    gm.site.station.set_booth(body.open, new_day=body.new_day)
    return gm.view
