"""The routes: the page, the shared table, and questions about a text that comes with them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from skirmish.views.pictures import heights_picture, ruling_overlay, ruling_picture
from skirmish.web import guards, moves, photo, reviewing
from skirmish.web.answers import answer
from skirmish.web.board import Json
from skirmish.web.desks import Desks
from skirmish.web.dispute import rule
from skirmish.web.draft import BLANK, Draft
from skirmish.web.endpoints import Handler, as_json, endpoint
from skirmish.web.home import Home
from skirmish.web.messages import Dragging, Enquiry, Photo, Question, Save, Scrutiny
from skirmish.web.opening import Opened, opened, picture_name
from skirmish.web.shared import SharedTable
from skirmish.web.shared.routes import shared_routes
from skirmish.web.sight_map import sight_map

Asked = TypeVar("Asked", Dragging, Enquiry, Scrutiny)

# Stated here, as Windows' own list often takes a script for plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build_app(table: SharedTable, entrance: guards.Entrance) -> ASGIApp:
    clerk = _Clerk(table.home, table.desks)
    gets = {"/file": clerk.file, "/background": clerk.background, **_page()}
    posts: dict[str, Handler] = {
        "/answer": clerk.answer,
        "/overlay": clerk.overlay,
        "/sight": clerk.sight,
        "/picture": clerk.picture,
        "/open": clerk.open,
        "/save": clerk.save,
        "/photo/upright": clerk.upright,
        "/photo/straighten": clerk.straighten,
    }
    posts |= _slow_questions()
    routes = [Route(path, endpoint(handler), methods=["GET"]) for path, handler in gets.items()]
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


def _opened_json(found: Opened) -> dict[str, object]:
    picture = {"name": picture_name(found.picture), "data": found.picture} if found.picture else None
    return {"text": found.text, "picture": picture, "notes": found.notes}


@dataclass(frozen=True)
class _Clerk:
    home: Home
    desks: Desks

    def file(self, body: bytes, query: Mapping[str, str]) -> Response:
        home, disk = self.home, self.home.read()
        facts = {"name": home.name, "key": home.key, "can_save": home.can_save, "stamp": disk.stamp, "blank": BLANK}
        return as_json(facts | _opened_json(disk.opened))

    def background(self, body: bytes, query: Mapping[str, str]) -> Response:
        kind, data = self.home.background(query.get("name", ""))
        return Response(data, media_type=f"image/{kind}")

    def answer(self, body: bytes, query: Mapping[str, str]) -> Response:
        question = Question.model_validate_json(body)
        with self.desks.taken(question.text):
            return as_json(answer(question))

    def overlay(self, body: bytes, query: Mapping[str, str]) -> Response:
        question = Question.model_validate_json(body)
        ruling, _ = rule(Draft.of(question.text), question.dispute)
        return as_json({"overlay": ruling_overlay(ruling, question.scale), "heights": heights_picture(ruling)})

    def sight(self, body: bytes, query: Mapping[str, str]) -> Response:
        return as_json(sight_map(Question.model_validate_json(body)))

    def picture(self, body: bytes, query: Mapping[str, str]) -> Response:
        """The page sends the background, as it may not be saved yet."""
        question = Question.model_validate_json(body)
        ruling, _ = rule(Draft.of(question.text), question.dispute)
        svg = ruling_picture(ruling, question.picture)
        return Response(svg.encode(errors="replace"), media_type="image/svg+xml")

    def open(self, body: bytes, query: Mapping[str, str]) -> Response:
        return as_json(_opened_json(opened(body, query.get("name", "the file"))))

    def save(self, body: bytes, query: Mapping[str, str]) -> Response:
        save = Save.model_validate_json(body)
        draft = Draft.of(save.text)
        stamp = self.home.save(save.text, save.stamp, save.picture)
        return as_json({"stamp": stamp, "errors": len(draft.file.errors), "failing": draft.failing_cases()})

    def upright(self, body: bytes, query: Mapping[str, str]) -> Response:
        return Response(photo.upright(body), media_type="image/jpeg")

    def straighten(self, body: bytes, query: Mapping[str, str]) -> Response:
        flat = photo.straightened(Photo.model_validate_json(body))
        return as_json(vars(flat) | {"picture": {"name": picture_name(flat.picture), "data": flat.picture}})
