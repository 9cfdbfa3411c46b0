"""The pages: `/` is static/index.html, and `/NAME` is static/NAME.html."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from stonebag.runtime.network import is_loopback
from stonebag.web.context import TheSite

STATIC = Path(__file__).parent / "static"


def add_to(app: FastAPI) -> None:
    for file in sorted(STATIC.glob("*.html")):
        _add_page(app, "/" if file.stem == "index" else f"/{file.stem}", file)
    app.mount("/static", StaticFiles(directory=STATIC))


def _add_page(app: FastAPI, path: str, file: Path) -> None:
    @app.api_route(path, methods=["GET", "HEAD"], include_in_schema=False)
    def page(request: Request, site: TheSite) -> FileResponse:
        response = FileResponse(file)
        if site.demo and is_loopback(request.url.hostname or "") and not site.knows_device(request):
            site.welcome(response, site.station.access.add_device())
        return response
