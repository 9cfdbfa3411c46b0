"""What every answer carries, and the requests that come from other web sites."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
# Nobody can register these on the internet, and so point one at a reader behind its GM's back.
LOCAL_SUFFIXES = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")


class Guard:
    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app = app
        self._names = {name.strip().lower().rstrip(".") for name in (*names, socket.gethostname())}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (JSONResponse({"detail": refusal}, 403) if refusal else self._app)(
            scope, receive, send_with_headers
        )

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin")
        if not self._is_ours(host):
            return "stonebag does not go by that name: use its address, or add to `names` in its settings."
        # Another port of this machine is the same site to a cookie, but is not ours.
        is_foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        is_link = headers.get("sec-fetch-dest") == "document" and scope["method"] == "GET"
        if is_foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link):
            return "Other web sites may not use stonebag: open its own page."
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            url = urlsplit(f"//{host}")
            name = (url.hostname or "").rstrip(".")
            if not name or url.netloc != host or "@" in host or url.port == 0:
                return False
            if "." in name and name not in self._names and not name.endswith(LOCAL_SUFFIXES):
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True
