"""Who may talk to the server, and how much they may say."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = "127.0.0.1"
MOST_BYTES = 64 * 2**20  # in one request; a map holds its picture. page/server.js tells the player this figure

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache, private",
}


@dataclass(frozen=True)
class Entrance:
    """`addresses` are the machine's own on its network. With a `token`, every visitor needs it."""

    port: int
    addresses: Collection[str] = ()
    token: str | None = None

    def link(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/" + (f"?token={self.token}" if self.token else "")

    def is_ours(self, host: str) -> bool:
        names = (LOOPBACK, "localhost", *self.addresses)
        return host.lower() in [f"{name}:{self.port}" for name in names] or (self.port == 80 and host in names)

    def opens_to(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(errors="replace"), self.token.encode())


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    entrance: Entrance

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._turned_away(HTTPConnection(scope)) or self.app)(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await (WebSocketClose() if self._turned_away(HTTPConnection(scope)) else self.app)(scope, receive, send)

    def _turned_away(self, request: HTTPConnection) -> Response | None:
        headers, entrance, cookie = request.headers, self.entrance, f"skirmish-{self.entrance.port}"
        if not entrance.is_ours(host := headers.get("host", "")):
            return PlainTextResponse("That is not this table's address. Use the link that skirmish printed.", 400)
        is_front_page = request.scope.get("method") == "GET" and request.scope["path"] == "/"
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_front_page
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Only the table's own page may ask that.", 403)
        if entrance.token and is_front_page and entrance.opens_to(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(cookie, entrance.token, httponly=True, samesite="lax")
            return welcome
        if not entrance.opens_to(request.cookies.get(cookie, "")):
            return PlainTextResponse("This table needs its token. Use the link or QR code that skirmish printed.", 403)
        return None
