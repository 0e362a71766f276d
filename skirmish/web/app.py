"""The routes: the page, the shared table, and questions about it."""

import base64
import json
import mimetypes
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from anyio import CapacityLimiter, to_thread
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from skirmish.errors import SkirmishError
from skirmish.files.io import NeedsUtf8, decode
from skirmish.importers.casts import Cast, is_a_cast
from skirmish.svg.ruling import draw_ruling
from skirmish.web import photo
from skirmish.web.broadcast import MOST_PAGES, Broadcast
from skirmish.web.commands import Submission
from skirmish.web.messages import Dispute, Message
from skirmish.web.queries import Ask, Preview, Query, Reach, SightMap, Tape
from skirmish.web.records import write_log
from skirmish.web.scenario_file import ChangedOnDisk, get_background, name_picture, open_file
from skirmish.web.security import MOST_BYTES, AccessPolicy, Guard
from skirmish.web.session import SharedTable
from skirmish.web.shot import rule

Handler = Callable[[bytes, Mapping[str, str]], Response]

# Stated here, as Windows' own list often takes a script for plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_BYTES = "application/octet-stream"


def make_endpoint(handler: Handler, threads: CapacityLimiter | None = None) -> Callable[[Request], Awaitable[Response]]:
    """Returns a route that runs the handler in a thread, and answers its refusals in words."""

    async def respond(request: Request) -> Response:
        try:
            return await to_thread.run_sync(handler, await request.body(), request.query_params, limiter=threads)
        except ChangedOnDisk as error:
            return as_json({"error": str(error), "obstacle": {"stamp": error.stamp}}, 409)
        except NeedsUtf8 as error:
            return as_json({"error": str(error), "obstacle": {"encoding": True}}, 409)
        except SkirmishError as error:
            return as_json({"error": str(error)}, 422)
        except ValidationError as error:
            first = error.errors()[0]
            where = first["loc"][-1] if first["loc"] else ""
            return as_json({"error": f"{str(where) or 'request'}: {first['msg'].lower()}"}, 400)
        except ClientDisconnect:
            return Response(status_code=400)

    return respond


def as_json(data: Mapping[str, object], status: int = 200) -> Response:
    text = json.dumps(data, separators=(",", ":"), default=lambda raw: base64.b64encode(raw).decode())
    return Response(text, status, media_type="application/json")


class _Download(Message):
    revision: int
    dispute: Dispute


def build_app(table: SharedTable, policy: AccessPolicy) -> ASGIApp:
    broadcast = Broadcast(table)

    def submit(body: bytes, query: Mapping[str, str]) -> Response:
        return as_json(asdict(table.submit(Submission.model_validate_json(body))))

    # With threads of its own, however many slow questions are being answered.
    submitting = make_endpoint(submit, CapacityLimiter(MOST_PAGES))

    async def submit_and_broadcast(request: Request) -> Response:
        try:
            return await submitting(request)
        finally:
            broadcast.wake_pages()

    def answer_query(kind: type[Query], body: bytes, query: Mapping[str, str]) -> Response:
        question = kind.model_validate_json(body)
        with table.borrow(question.revision, is_slow=kind is not Preview) as scenario:  # no drag waits for a route
            return as_json(question.answer(scenario))

    def download_ruling(body: bytes, query: Mapping[str, str]) -> Response:
        asked, background = _Download.model_validate_json(body), None
        with table.borrow(asked.revision, is_slow=True) as scenario:
            if name := get_background(scenario):
                with suppress(SkirmishError):  # the page has said that it is missing
                    background = table.read_picture(name)
            svg = draw_ruling(rule(scenario, asked.dispute)[0], background)
        return Response(svg.encode(errors="replace"), media_type="image/svg+xml")

    gets: dict[str, Handler] = {
        "/table": lambda body, query: as_json({"key": table.journal.key}),
        "/table/log": lambda body, query: PlainTextResponse(write_log(table.list_log())),
        "/table/picture": lambda body, query: Response(table.read_picture(query.get("name", "")), media_type=_BYTES),
    }
    posts: dict[str, Handler] = {
        "/table/picture": lambda body, query: as_json({"name": table.keep_picture(body)}),
        "/preview": partial(answer_query, Preview),
        "/sight": partial(answer_query, SightMap),
        "/ask": partial(answer_query, Ask),
        "/moves/route": partial(answer_query, Tape),
        "/moves/reach": partial(answer_query, Reach),
        "/picture": download_ruling,
        "/open": _open_file,
        "/photo/upright": lambda body, query: Response(photo.set_upright(body), media_type="image/jpeg"),
        "/photo/straighten": _straighten_photo,
    }
    for suffix, media_type in _MEDIA.items():
        mimetypes.add_type(media_type, suffix)
    routes = [
        Route("/table/change", submit_and_broadcast, methods=["POST"]),
        WebSocketRoute("/table/news", broadcast.serve_page),
        *(Route(path, make_endpoint(handler)) for path, handler in gets.items()),
        *(Route(path, make_endpoint(handler), methods=["POST"]) for path, handler in posts.items()),
        # Some installers link a package's files to a cache of their own.
        Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True, follow_symlink=True)),
    ]
    return Guard(Starlette(routes=routes, max_body_size=MOST_BYTES), policy)


def _open_file(body: bytes, query: Mapping[str, str]) -> Response:
    name = query.get("name", "the file")
    if is_a_cast(body):
        source = decode(name, body)
        Cast(source, None, None)  # refuses one that has no models, before the player is asked whose they are
        return as_json({"text": source.text, "picture": None, "notes": [], "is_a_cast": True})
    found = open_file(body, name)
    picture = {"name": name_picture(found.picture), "data": found.picture} if found.picture else None
    return as_json({"text": found.text, "picture": picture, "notes": [*found.notes, *filter(None, [found.warning])]})


def _straighten_photo(body: bytes, query: Mapping[str, str]) -> Response:
    flat = photo.straighten_photo(photo.Photo.model_validate_json(body))
    return as_json(vars(flat) | {"picture": {"name": name_picture(flat.picture), "data": flat.picture}})
