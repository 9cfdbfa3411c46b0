"""Pieces that request bodies share."""

from typing import Annotated

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from stonebag_rules.bag import MOST_OF_A_COLOUR
from stonebag_rules.ruleset import Json

LARGEST_PHOTO = 64 * 2**20

Count = Annotated[int, Field(ge=0, le=MOST_OF_A_COLOUR, strict=True)]
Note = Annotated[str, StringConstraints(max_length=4000)]
PHOTO_BODY = {"requestBody": {"content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ForTheRules(BaseModel):
    """The campaign's rule set reads `kind`, and every field that is not named here."""

    model_config = ConfigDict(extra="allow")
    kind: str
    secret: bool = False
    note: Note | None = None

    @property
    def request(self) -> Json:
        given = (self.model_extra or {}).items()
        return {"kind": self.kind} | {name: value for name, value in given if value is not None}


async def photo_of(request: Request) -> bytes:
    photo = bytearray()
    async for piece in request.stream():
        photo += piece
        if len(photo) > LARGEST_PHOTO:
            raise HTTPException(413, f"A photo may be {LARGEST_PHOTO >> 20} MB at most: send a smaller one.")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the photo itself as the request's body, not as a form.")
    return bytes(photo)
