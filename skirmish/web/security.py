"""Where the server listens, and who may talk to it."""

import errno
import os
import re
import secrets
import socket
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from skirmish.errors import SkirmishError
from skirmish.files.io import write_whole

LOOPBACK = "127.0.0.1"
MOST_BYTES = 64 * 2**20  # in one request; a map holds its picture. page/server.js tells the player this figure

_COOKIE_LASTS = 30 * 24 * 60 * 60  # seconds, so that it outlasts a phone's browser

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
class AccessPolicy:
    """`addresses` are the machine's own on its network. With a `token`, every visitor needs it."""

    port: int
    addresses: Collection[str] = ()
    token: str | None = None

    def link(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/" + (f"?token={self.token}" if self.token else "")

    def is_our_host(self, host: str) -> bool:
        names = (LOOPBACK, "localhost", *self.addresses)
        return host.lower() in [f"{name}:{self.port}" for name in names] or (self.port == 80 and host in names)

    def accepts_token(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(errors="replace"), self.token.encode())


def keep_token(journal: Path | None, *, afresh: bool) -> str:
    """Returns the table's token. It is kept beside its journal, so that phones stay in when the server restarts."""
    token = secrets.token_urlsafe(16)
    if journal is None:
        return token
    path = journal.with_name(f"{journal.name}-token")
    umask = os.umask(0o077)  # so that not even the draft of the file can be opened by others
    try:
        if path.is_file():
            path.chmod(0o600)  # as its permissions pass to the file that replaces it
            if not afresh and len(kept := path.read_text("ascii", "ignore")) == len(token):
                return kept
        write_whole(path, token)
    except (OSError, SkirmishError) as error:
        cause = error if isinstance(error, OSError) else error.__context__
        why = getattr(cause, "strerror", None) or cause
        raise SkirmishError(f"cannot keep the table's link in {path}: {why}; make room there") from None
    finally:
        os.umask(umask)
    return token


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    policy: AccessPolicy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._intercept(HTTPConnection(scope)) or self.app)(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await (WebSocketClose() if self._intercept(HTTPConnection(scope)) else self.app)(scope, receive, send)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """Returns a refusal, or the redirect that takes in a token; or None if the request may go through."""
        headers, policy, cookie = request.headers, self.policy, f"skirmish-{self.policy.port}"
        if not policy.is_our_host(host := headers.get("host", "")):
            return PlainTextResponse("That is not this table's address. Use the link that skirmish printed.", 400)
        is_front_page = request.scope.get("method") == "GET" and request.scope["path"] == "/"
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_front_page
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Only the table's own page may ask that.", 403)
        if policy.token and is_front_page and policy.accepts_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(cookie, policy.token, _COOKIE_LASTS, httponly=True, samesite="lax")
            return welcome
        if not policy.accepts_token(request.cookies.get(cookie, "")):
            return PlainTextResponse("This table needs its token. Use the link or QR code that skirmish printed.", 403)
        return None


# The same port each time, so that a page that was left open finds the server again.
USUAL_PORTS = range(8737, 8757)
MOST_CONNECTIONS = 256
_LONGEST_MESSAGE = 1024  # bytes; over its WebSocket, a page says only how far it has zoomed
# Likeliest first: a home or a club's network, a larger one, and then a phone's hotspot or a container's.
_LOCAL_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# No phone is on the network of a virtual machine, a container or a VPN.
_VIRTUAL = re.compile(
    r"virtual|vbox|vmnet|vmware|hyper-v|docker|podman|vpn|^(br-|virbr|veth|lx[cd]|u?tun|tap|wg|zt)", re.I
)
_BUSY = {errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", errno.EADDRINUSE)}


def find_lan_addresses() -> list[str]:
    """Returns this machine's addresses on private networks, the likeliest for a phone first. Nothing is sent."""
    ranked = sorted(
        (bool(_VIRTUAL.search(adapter.nice_name)), rank, it.ip)
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
        for rank, network in enumerate(_LOCAL_NETWORKS)
        if isinstance(it.ip, str) and IPv4Address(it.ip) in network
    )
    if ranked:
        return list(dict.fromkeys(address for *_, address in ranked))
    raise SkirmishError("this machine is on no local network; join the phones' Wi-Fi, or leave out --lan")


def listen(addresses: Sequence[str], port: int | None) -> list[socket.socket]:
    """Returns a socket on each address, all at one port. With no `port`, the first of the usual ones that is free."""
    for attempt in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            return _bind_sockets(addresses, attempt)
        except OSError as error:
            if error.errno not in _BUSY:
                why = os.strerror(error.errno).lower() if error.errno else error
                raise SkirmishError(f"cannot listen on port {attempt}: {why}; choose another with --port") from None
    raise SkirmishError(f"port {port} is in use, perhaps by another skirmish; choose another, or leave out --port")


def _bind_sockets(addresses: Sequence[str], port: int) -> list[socket.socket]:
    with ExitStack() as undo:
        sockets = []
        for address in addresses:
            sockets.append(undo.enter_context(socket.create_server((address, port))))
            # Otherwise the last part of each answer waits 40 ms for the first to be acknowledged.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[0].getsockname()[1]
        undo.pop_all()
        return sockets


def make_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=_LONGEST_MESSAGE,
        ws_per_message_deflate=False,
        limit_concurrency=MOST_CONNECTIONS,
        proxy_headers=False,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)
