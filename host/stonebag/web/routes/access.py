"""The GM's say over who may watch, and who else is the GM."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from stonebag.table.commands import NotFound
from stonebag.web.bodies import Body
from stonebag.web.context import Gm

router = APIRouter(prefix="/access")


class DeviceView(BaseModel):
    id: str
    name: str
    paired: str
    this: bool


class AccessView(BaseModel):
    watching: bool
    devices: list[DeviceView]


class Watching(Body):
    watching: bool


class Token(BaseModel):
    token: str


@router.get("")
def describe(gm: Gm, request: Request) -> AccessView:
    access, asking = gm.site.station.access, gm.site.device_of(request)
    devices = [DeviceView(**device.model_dump(), this=device == asking) for device in access.devices]
    return AccessView(watching=access.watching, devices=devices)


@router.patch("")
def allow_watching(gm: Gm, request: Request, body: Watching) -> AccessView:
    """Open the players' view to the network, or close it."""
    gm.site.station.access.allow_watching(body.watching)
    return describe(gm, request)


@router.post("/token")
def replace_token(gm: Gm) -> Token:
    """The old token stops working at once. Paired devices stay paired."""
    return Token(token=gm.site.station.access.replace_token())


@router.delete("/devices/{id}")
def unpair(gm: Gm, request: Request, id: str) -> AccessView:
    access = gm.site.station.access
    if all(device.id != id for device in access.devices):
        raise NotFound("There is no such device: it may have been unpaired already.")
    access.unpair(id)
    return describe(gm, request)
