"""The web application."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stonebag.explain import explain
from stonebag.table.commands import Conflict, NotFound, Refused
from stonebag.web import pages
from stonebag.web.context import Site
from stonebag.web.routes import calls, campaigns, draws, entries, live, mock, pairing, record, setup

TOPICS = (live, calls, draws, entries, campaigns, record, setup, pairing, mock)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class _WithHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_headers)


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN, and a reader is often offline.
    app = FastAPI(title="stonebag", version=version("stonebag"), docs_url=None, redoc_url=None)
    app.state.site = site
    for topic in TOPICS:
        app.include_router(topic.router, prefix="/api", tags=[topic.__name__.rpartition(".")[2]])
    pages.add_to(app)
    app.add_middleware(_WithHeaders)

    @app.exception_handler(Refused)
    async def refused(request: Request, error: Refused) -> JSONResponse:
        status = 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 422
        return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, status)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": explain(error.errors())}, 422)

    return app
