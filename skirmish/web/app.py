"""The routes: the page, the shared table, and questions about it."""

import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from skirmish.problems import SkirmishError
from skirmish.views.pictures import ruling_picture
from skirmish.web import guards, photo
from skirmish.web.answers import Preview
from skirmish.web.dispute import rule
from skirmish.web.endpoints import Handler, as_json, endpoint
from skirmish.web.messages import Dispute, Message, Photo, Request
from skirmish.web.moves import Ask, Reach, Tape
from skirmish.web.opening import opened, picture_name
from skirmish.web.shared import SharedTable
from skirmish.web.shared.routes import shared_routes
from skirmish.web.sight_map import SightMap

REQUESTS: dict[str, type[Request]] = {
    "/preview": Preview,
    "/sight": SightMap,
    "/ask": Ask,
    "/moves/route": Tape,
    "/moves/reach": Reach,
}

# Stated here, as Windows' own list often takes a script for plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build_app(table: SharedTable, entrance: guards.Entrance) -> ASGIApp:
    posts: dict[str, Handler] = {
        **{path: partial(_answer, table, kind) for path, kind in REQUESTS.items()},
        "/picture": partial(_picture, table),
        "/open": _open,
        "/photo/upright": _upright,
        "/photo/straighten": _straighten,
    }
    for suffix, media_type in _MEDIA.items():
        mimetypes.add_type(media_type, suffix)
    # Some installers link a package's files to a cache of their own.
    page = StaticFiles(directory=Path(__file__).with_name("page"), html=True, follow_symlink=True)
    routes = [
        *shared_routes(table),
        *(Route(path, endpoint(handler), methods=["POST"]) for path, handler in posts.items()),
        Mount("/", page),
    ]
    return guards.Guard(Starlette(routes=routes, max_body_size=guards.MOST_BYTES), entrance)


def _answer(table: SharedTable, kind: type[Request], body: bytes, query: Mapping[str, str]) -> Response:
    question = kind.model_validate_json(body)
    with table.borrow(question.revision, is_slow=kind is not Preview) as scenario:  # no drag waits for a route
        return as_json(question.answer(scenario))


class _Download(Message):
    revision: int
    dispute: Dispute


def _picture(table: SharedTable, body: bytes, query: Mapping[str, str]) -> Response:
    asked, background = _Download.model_validate_json(body), None
    with table.borrow(asked.revision, is_slow=True) as scenario:
        if (board := scenario.table.board) and board.background:
            with suppress(SkirmishError):  # the page has said that it is missing
                background = table.picture(board.background)
        svg = ruling_picture(rule(scenario, asked.dispute)[0], background)
    return Response(svg.encode(errors="replace"), media_type="image/svg+xml")


def _open(body: bytes, query: Mapping[str, str]) -> Response:
    found = opened(body, query.get("name", "the file"))
    picture = {"name": picture_name(found.picture), "data": found.picture} if found.picture else None
    return as_json({"text": found.text, "picture": picture, "notes": [*found.notes, *filter(None, [found.warning])]})


def _upright(body: bytes, query: Mapping[str, str]) -> Response:
    return Response(photo.upright(body), media_type="image/jpeg")


def _straighten(body: bytes, query: Mapping[str, str]) -> Response:
    flat = photo.straightened(Photo.model_validate_json(body))
    return as_json(vars(flat) | {"picture": {"name": picture_name(flat.picture), "data": flat.picture}})
