"""The routes. They are private to the page."""

import base64
import json
import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from skirmish.problems import SkirmishError
from skirmish.views.pictures import heights_picture, ruling_overlay, ruling_picture
from skirmish.web import guards, photo
from skirmish.web.answers import answer
from skirmish.web.dispute import rule
from skirmish.web.draft import BLANK, Draft
from skirmish.web.home import ChangedOnDisk, Home
from skirmish.web.messages import Photo, Question, Save
from skirmish.web.opening import Opened, opened, picture_name
from skirmish.web.sight_map import sight_map

Handler = Callable[[bytes, Mapping[str, str]], Response]

# Stated here, as Windows' own list often takes a script for plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build_app(home: Home, entrance: guards.Entrance) -> ASGIApp:
    desk = _Desk(home, threading.Lock())
    gets = {"/file": desk.file, "/background": desk.background, **_page()}
    posts = {
        "/answer": desk.answer,
        "/overlay": desk.overlay,
        "/sight": desk.sight,
        "/picture": desk.picture,
        "/open": desk.open,
        "/save": desk.save,
        "/photo/upright": desk.upright,
        "/photo/straighten": desk.straighten,
    }
    routes = [Route(path, _endpoint(handler), methods=["GET"]) for path, handler in gets.items()]
    routes += [Route(path, _endpoint(handler), methods=["POST"]) for path, handler in posts.items()]
    return guards.Guard(Starlette(routes=routes), entrance)


def _page() -> dict[str, Handler]:
    def serving(content: bytes, media_type: str) -> Handler:
        return lambda body, query: Response(content, media_type=media_type)

    handlers = {
        f"/{file.name}": serving(file.read_bytes(), _MEDIA[suffix])
        for file in files(__package__).joinpath("page").iterdir()
        if (suffix := Path(file.name).suffix) in _MEDIA
    }
    return {"/": handlers.pop("/index.html"), **handlers}


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            return await run_in_threadpool(handler, await guards.body_of(request), request.query_params)
        except guards.TooLarge:
            return _json({"error": f"that is over {guards.MOST_BYTES // 2**20} MB; use a smaller file"}, 413)
        except ChangedOnDisk as error:
            return _json({"error": str(error), "stamp": error.stamp}, 409)
        except SkirmishError as error:
            return _json({"error": str(error)}, 422)
        except ValidationError as error:
            first = error.errors()[0]
            return _json(
                {"error": f"{' '.join(map(str, first['loc'][-1:])) or 'request'}: {first['msg'].lower()}"}, 400
            )
        except ClientDisconnect:
            return Response(status_code=400)

    return endpoint


def _json(data: Mapping[str, object], status: int = 200) -> Response:
    text = json.dumps(data, separators=(",", ":"), default=lambda raw: base64.b64encode(raw).decode())
    return Response(text, status, media_type="application/json")


def _opened_json(found: Opened) -> dict[str, object]:
    picture = {"name": picture_name(found.picture), "data": found.picture} if found.picture else None
    return {"text": found.text, "picture": picture, "notes": found.notes}


@dataclass(frozen=True)
class _Desk:
    home: Home
    turn: threading.Lock  # answers share their tables, and shapely's shapes must not be used by two threads at once

    def file(self, body: bytes, query: Mapping[str, str]) -> Response:
        home, disk = self.home, self.home.read()
        facts = {"name": home.name, "key": home.key, "can_save": home.can_save, "stamp": disk.stamp, "blank": BLANK}
        return _json(facts | _opened_json(disk.opened))

    def background(self, body: bytes, query: Mapping[str, str]) -> Response:
        kind, data = self.home.background(query.get("name", ""))
        return Response(data, media_type=f"image/{kind}")

    def answer(self, body: bytes, query: Mapping[str, str]) -> Response:
        with self.turn:
            return _json(answer(Question.model_validate_json(body)))

    def overlay(self, body: bytes, query: Mapping[str, str]) -> Response:
        question = Question.model_validate_json(body)
        ruling, _ = rule(Draft.of(question.text), question.dispute)
        return _json({"overlay": ruling_overlay(ruling, question.scale), "heights": heights_picture(ruling)})

    def sight(self, body: bytes, query: Mapping[str, str]) -> Response:
        return _json(sight_map(Question.model_validate_json(body)))

    def picture(self, body: bytes, query: Mapping[str, str]) -> Response:
        """The page sends the background, as it may not be saved yet."""
        question = Question.model_validate_json(body)
        ruling, _ = rule(Draft.of(question.text), question.dispute)
        svg = ruling_picture(ruling, question.picture)
        return Response(svg.encode(errors="replace"), media_type="image/svg+xml")

    def open(self, body: bytes, query: Mapping[str, str]) -> Response:
        return _json(_opened_json(opened(body, query.get("name", "the file"))))

    def save(self, body: bytes, query: Mapping[str, str]) -> Response:
        save = Save.model_validate_json(body)
        draft = Draft.of(save.text)
        stamp = self.home.save(save.text, save.stamp, save.picture)
        return _json({"stamp": stamp, "errors": len(draft.file.errors), "failing": draft.failing_cases()})

    def upright(self, body: bytes, query: Mapping[str, str]) -> Response:
        return Response(photo.upright(body), media_type="image/jpeg")

    def straighten(self, body: bytes, query: Mapping[str, str]) -> Response:
        flat = photo.straightened(Photo.model_validate_json(body))
        return _json(vars(flat) | {"picture": {"name": picture_name(flat.picture), "data": flat.picture}})
