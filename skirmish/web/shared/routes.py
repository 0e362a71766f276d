"""The shared table's routes."""

from collections.abc import Mapping
from dataclasses import asdict

from anyio import CapacityLimiter
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from skirmish.web.endpoints import as_json, endpoint
from skirmish.web.shared.audience import MOST_PAGES, Audience
from skirmish.web.shared.log import log_text
from skirmish.web.shared.requests import Submission
from skirmish.web.shared.table import SharedTable


def shared_routes(table: SharedTable) -> list[BaseRoute]:
    audience = Audience(table)

    def key(body: bytes, query: Mapping[str, str]) -> Response:
        return as_json({"key": table.journal.key})

    def submit(body: bytes, query: Mapping[str, str]) -> Response:
        return as_json(asdict(table.submit(Submission.model_validate_json(body))))

    def log(body: bytes, query: Mapping[str, str]) -> Response:
        return PlainTextResponse(log_text(table.log()))

    def picture(body: bytes, query: Mapping[str, str]) -> Response:
        return Response(table.picture(query.get("name", "")), media_type="application/octet-stream")

    def keep_picture(body: bytes, query: Mapping[str, str]) -> Response:
        return as_json({"name": table.keep_picture(body)})

    # With threads of its own, however many slow questions are being answered.
    submitting = endpoint(submit, CapacityLimiter(MOST_PAGES))

    async def change(request: Request) -> Response:
        try:
            return await submitting(request)
        finally:
            audience.stir()

    return [
        Route("/table", endpoint(key)),
        Route("/table/change", change, methods=["POST"]),
        Route("/table/log", endpoint(log)),
        Route("/table/picture", endpoint(picture)),
        Route("/table/picture", endpoint(keep_picture), methods=["POST"]),
        WebSocketRoute("/table/news", audience.attend),
    ]
