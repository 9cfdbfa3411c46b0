"""What routes depend on: the running reader, and who is asking."""

from dataclasses import dataclass, field
from typing import Annotated, Literal
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from stonebag.chronicle.reading import Chronicle
from stonebag.runtime.station import Station
from stonebag.runtime.virtual_bag import VirtualBag
from stonebag.table.commands import Command
from stonebag.table.table import Receipt
from stonebag.table.view import View
from stonebag.web.broadcast import Broadcast

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
LARGEST_ID = 2**53

Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]
OptionalId = Annotated[int | None, Query(ge=0, le=LARGEST_ID)]


@dataclass
class Site:
    station: Station
    bag: VirtualBag | None = None  # only with the mock camera
    demo: bool = False
    broadcast: Broadcast = field(init=False)

    def __post_init__(self) -> None:
        self.broadcast = Broadcast(self.station)

    def welcome(self, response: Response, cookie: str) -> None:
        name = self.station.access.cookie_name
        response.set_cookie(name, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="strict")

    def knows_device(self, request: Request) -> bool:
        access = self.station.access
        return access.is_device(request.cookies.get(access.cookie_name, ""))


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _is_gm(request: Request, site: TheSite, bearer: _Bearer) -> bool:
    if bearer:
        return site.station.access.is_token(bearer.credentials)
    # A page from another port of this machine is the same site to a cookie, but is not ours.
    origin = request.headers.get("origin")
    return site.knows_device(request) and (origin is None or _host_of(origin) == request.headers.get("host"))


def _host_of(origin: str) -> str | None:
    try:
        return urlsplit(origin).netloc
    except ValueError:
        return None


@dataclass(frozen=True)
class Audience:
    site: Site
    gm: bool

    @property
    def view(self) -> View:
        return self.site.station.table.views.of(self.gm)

    @property
    def chronicle(self) -> Chronicle:
        return Chronicle(self.site.station.journal, self.gm)


class TheGm(Audience):
    def send(self, command: Command) -> Receipt:
        return self.site.station.table.send(command)


async def _audience(
    site: TheSite,
    gm: Annotated[bool, Depends(_is_gm)],
    audience: Annotated[
        Literal["players"] | None, Query(description="Leave secrets out, even for the GM")
    ] = None,
) -> Audience:
    return Audience(site, gm and audience is None)


async def _gm(site: TheSite, gm: Annotated[bool, Depends(_is_gm)]) -> TheGm:
    if not gm:
        message = "Only the GM can do that: pair this device, or send the GM's token."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    return TheGm(site, True)


Anyone = Annotated[Audience, Depends(_audience)]
Gm = Annotated[TheGm, Depends(_gm)]
