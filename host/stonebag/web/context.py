"""What routes depend on: the running reader, and who is asking."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import Depends, HTTPException, Path, Query, Request, Response
from fastapi.security import HTTPBearer

from stonebag.access import Device
from stonebag.chronicle.reading import Chronicle
from stonebag.runtime.station import Station
from stonebag.runtime.virtual_bag import VirtualBag
from stonebag.table.commands import Command
from stonebag.table.table import Receipt
from stonebag.table.view import View
from stonebag.web.broadcast import Broadcast
from stonebag.web.device_names import device_name

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
LARGEST_ID = 2**53

Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]
OptionalId = Annotated[int | None, Query(ge=0, le=LARGEST_ID)]


@dataclass
class Site:
    station: Station
    bag: VirtualBag | None = None  # only with the mock camera
    demo: bool = False
    names: tuple[str, ...] = ()
    broadcast: Broadcast = field(init=False)

    def __post_init__(self) -> None:
        self.broadcast = Broadcast(self.station)

    def welcome(self, request: Request, response: Response) -> None:
        """Make this device the GM's."""
        access, now = self.station.access, self.station.clock.now().isoformat(timespec="seconds")
        cookie = access.add_device(device_name(request.headers.get("user-agent", "")), now)
        response.set_cookie(
            access.cookie_name, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="strict"
        )

    def device_of(self, request: Request) -> Device | None:
        access = self.station.access
        return access.device_with(request.cookies.get(access.cookie_name, ""))

    def is_gm(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.station.access.is_token(token.strip())
        return self.device_of(request) is not None

    def may_watch(self, request: Request) -> bool:
        return self.station.access.watching or self.is_gm(request)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
_BEARER = Depends(HTTPBearer(auto_error=False))  # only so that OpenAPI tells of the token


async def _is_gm(request: Request, site: TheSite, _: Annotated[object, _BEARER]) -> bool:
    return site.is_gm(request)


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


async def _passer_by(
    site: TheSite,
    gm: Annotated[bool, Depends(_is_gm)],
    audience: Annotated[
        Literal["players"] | None, Query(description="Leave secrets out, even for the GM")
    ] = None,
) -> Audience:
    return Audience(site, gm and audience is None)


PasserBy = Annotated[Audience, Depends(_passer_by)]


async def _watcher(request: Request, asker: PasserBy) -> Audience:
    if not asker.site.may_watch(request):
        raise HTTPException(403, "The GM has closed the players' view.")
    return asker


async def _gm(site: TheSite, gm: Annotated[bool, Depends(_is_gm)]) -> TheGm:
    if not gm:
        message = "Only the GM can do that: pair this device, or send the GM's token."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    return TheGm(site, True)


Anyone = Annotated[Audience, Depends(_watcher)]
Gm = Annotated[TheGm, Depends(_gm)]
