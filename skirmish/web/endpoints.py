"""From a plain function to a route: it runs in a thread, and its refusals are answered in words."""

import base64
import json
from collections.abc import Awaitable, Callable, Mapping

from anyio import CapacityLimiter, to_thread
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from skirmish.document.source import NeedsUtf8
from skirmish.problems import SkirmishError
from skirmish.web.home import ChangedOnDisk

Handler = Callable[[bytes, Mapping[str, str]], Response]


def endpoint(handler: Handler, threads: CapacityLimiter | None = None) -> Callable[[Request], Awaitable[Response]]:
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
            return as_json(
                {"error": f"{' '.join(map(str, first['loc'][-1:])) or 'request'}: {first['msg'].lower()}"}, 400
            )
        except ClientDisconnect:
            return Response(status_code=400)

    return respond


def as_json(data: Mapping[str, object], status: int = 200) -> Response:
    text = json.dumps(data, separators=(",", ":"), default=lambda raw: base64.b64encode(raw).decode())
    return Response(text, status, media_type="application/json")
