"""Setting up: the tray's corners, and teaching the stones."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from stonebag.web.bodies import PHOTO_BODY, Body, photo_of
from stonebag.web.context import Gm
from stonebag_vision.reading import Outline

router = APIRouter(prefix="/setup")

Pixel = Annotated[float, Field(ge=0, le=100_000)]


class SetupView(BaseModel):
    taught: bool
    corners: Outline | None


class NewCorners(Body):
    corners: Annotated[tuple[tuple[Pixel, Pixel], ...], Field(min_length=3, max_length=64)] | None


class Points(Body):
    sun_x: Pixel
    sun_y: Pixel
    earth_x: Pixel
    earth_y: Pixel


@router.get("")
def describe(gm: Gm) -> SetupView:
    tuning = gm.site.station.setup.tuning()
    return SetupView(
        taught=tuning.profile is not None, corners=tuning.corners.points if tuning.corners else None
    )


@router.put("/corners")
def set_corners(gm: Gm, body: NewCorners) -> SetupView:
    """With null, the reader finds the tray by itself."""
    gm.site.station.setup.set_corners(body.corners)
    return describe(gm)


@router.post("/teach/sun")
def teach_sun(gm: Gm) -> SetupView:
    gm.site.station.setup.teach_sun()
    return describe(gm)


@router.post("/teach/earth")
def teach_earth(gm: Gm) -> SetupView:
    gm.site.station.setup.teach_earth()
    return describe(gm)


@router.post("/teach/points")
def teach_points(gm: Gm, body: Points) -> SetupView:
    gm.site.station.setup.teach_points((body.sun_x, body.sun_y), (body.earth_x, body.earth_y))
    return describe(gm)


@router.post("/teach/photo", openapi_extra=PHOTO_BODY)
def teach_photo(
    gm: Gm, at: Annotated[Points, Query()], photo: Annotated[bytes, Depends(photo_of)]
) -> SetupView:
    gm.site.station.setup.teach_points((at.sun_x, at.sun_y), (at.earth_x, at.earth_y), photo)
    return describe(gm)


@router.delete("/teach")
def forget_teaching(gm: Gm) -> SetupView:
    gm.site.station.setup.forget_teaching()
    return describe(gm)
