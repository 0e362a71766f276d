"""The routes: the page, the shared table, and questions about a text that comes with them."""

from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from skirmish.views.pictures import ruling_picture
from skirmish.web import guards, moves, photo, reviewing
from skirmish.web.answers import answer
from skirmish.web.board import Json
from skirmish.web.desks import Desks
from skirmish.web.dispute import rule
from skirmish.web.draft import Draft
from skirmish.web.endpoints import Handler, as_json, endpoint
from skirmish.web.messages import Dragging, Enquiry, Photo, Question, Scrutiny
from skirmish.web.opening import opened, picture_name
from skirmish.web.shared import SharedTable
from skirmish.web.shared.routes import shared_routes
from skirmish.web.sight_map import sight_map

Asked = TypeVar("Asked", Dragging, Enquiry, Scrutiny)

# Stated here, as Windows' own list often takes a script for plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build_app(table: SharedTable, entrance: guards.Entrance) -> ASGIApp:
    def preview(body: bytes, query: Mapping[str, str]) -> Response:
        question = Question.model_validate_json(body)
        with table.desks.taken(question.text):
            return as_json(answer(question))

    posts: dict[str, Handler] = {
        "/preview": preview,
        "/sight": _sight,
        "/picture": _picture,
        "/open": _open,
        "/photo/upright": _upright,
        "/photo/straighten": _straighten,
    }
    posts |= _slow_questions()
    routes = [Route(path, endpoint(handler), methods=["GET"]) for path, handler in _page().items()]
    routes += [Route(path, endpoint(handler), methods=["POST"]) for path, handler in posts.items()]
    return guards.Guard(Starlette(routes=[*shared_routes(table), *routes]), entrance)


def _slow_questions() -> dict[str, Handler]:
    """At desks of their own, so that no step of a drag waits for a route."""
    desks = Desks()

    def asking(kind: type[Asked], answerer: Callable[[Asked], Json]) -> Handler:
        def handler(body: bytes, query: Mapping[str, str]) -> Response:
            question = kind.model_validate_json(body)
            with desks.taken(question.text):
                return as_json(answerer(question))

        return handler

    return {
        "/moves/route": asking(Dragging, moves.tape),
        "/review": asking(Scrutiny, reviewing.review),
        "/moves/reach": asking(Dragging, moves.reach),
        "/moves/vantage": asking(Enquiry, moves.vantage),
        "/moves/threats": asking(Enquiry, moves.threats),
    }


def _page() -> dict[str, Handler]:
    def serving(content: bytes, media_type: str) -> Handler:
        return lambda body, query: Response(content, media_type=media_type)

    handlers = {
        f"/{file.name}": serving(file.read_bytes(), _MEDIA[suffix])
        for file in files(__package__).joinpath("page").iterdir()
        if (suffix := Path(file.name).suffix) in _MEDIA
    }
    return {"/": handlers.pop("/index.html"), **handlers}


def _sight(body: bytes, query: Mapping[str, str]) -> Response:
    return as_json(sight_map(Question.model_validate_json(body)))


def _picture(body: bytes, query: Mapping[str, str]) -> Response:
    """The page sends the background, as it may not be saved yet."""
    question = Question.model_validate_json(body)
    ruling, _ = rule(Draft.of(question.text), question.dispute)
    return Response(ruling_picture(ruling, question.picture).encode(errors="replace"), media_type="image/svg+xml")


def _open(body: bytes, query: Mapping[str, str]) -> Response:
    found = opened(body, query.get("name", "the file"))
    picture = {"name": picture_name(found.picture), "data": found.picture} if found.picture else None
    return as_json({"text": found.text, "picture": picture, "notes": [*found.notes, *filter(None, [found.warning])]})


def _upright(body: bytes, query: Mapping[str, str]) -> Response:
    return Response(photo.upright(body), media_type="image/jpeg")


def _straighten(body: bytes, query: Mapping[str, str]) -> Response:
    flat = photo.straightened(Photo.model_validate_json(body))
    return as_json(vars(flat) | {"picture": {"name": picture_name(flat.picture), "data": flat.picture}})
