"""The sockets that the server listens on."""

import errno
import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from ipaddress import IPv4Address, IPv4Network

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from skirmish.problems import SkirmishError

# The same port each time, so that a page that was left open finds the server again.
USUAL_PORTS = range(8737, 8757)
MOST_CONNECTIONS = 256
_LONGEST_MESSAGE = 1024  # bytes; over its WebSocket, a page says only how far it has zoomed
# Likeliest first: a home or a club's network, a larger one, and then a phone's hotspot or a container's.
_LOCAL_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_BUSY = {errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", errno.EADDRINUSE)}


def lan_addresses() -> list[str]:
    """This machine's addresses on private networks, read from its adapters. Nothing is sent."""
    own = [IPv4Address(it.ip) for adapter in ifaddr.get_adapters() for it in adapter.ips if isinstance(it.ip, str)]
    if found := [str(address) for network in _LOCAL_NETWORKS for address in own if address in network]:
        return list(dict.fromkeys(found))
    raise SkirmishError("this machine is on no local network; join the phones' Wi-Fi, or leave out --lan")


def listen(addresses: Sequence[str], port: int | None) -> list[socket.socket]:
    """A socket on each address, all at one port. With no `port`, the first of the usual ones that is free."""
    for attempt in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            return _bound(addresses, attempt)
        except OSError as error:
            if error.errno not in _BUSY:
                why = os.strerror(error.errno).lower() if error.errno else error
                raise SkirmishError(f"cannot listen on port {attempt}: {why}; choose another with --port") from None
    raise SkirmishError(f"port {port} is in use, perhaps by another skirmish; choose another, or leave out --port")


def _bound(addresses: Sequence[str], port: int) -> list[socket.socket]:
    with ExitStack() as undo:
        sockets = []
        for address in addresses:
            sockets.append(undo.enter_context(socket.create_server((address, port))))
            # Otherwise the last part of each answer waits 40 ms for the first to be acknowledged.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[0].getsockname()[1]
        undo.pop_all()
        return sockets


def server_for(app: ASGIApp) -> uvicorn.Server:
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
