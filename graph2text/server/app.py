"""The routes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from graph2text import __version__
from graph2text.core.errors import UserError
from graph2text.drawing import pages
from graph2text.formats.terms import WrittenFloat
from graph2text.server.batching import QueueFull, Record
from graph2text.server.examples import EXAMPLES
from graph2text.server.guard import Guard
from graph2text.server.messages import CheckRequest, GenerateRequest, Refusal, Results
from graph2text.server.responses import error_response, json_response
from graph2text.server.service import Service

CLIENT_LEFT = 499  # a status that nobody receives


class ExactRequest(Request):
    """Its numbers keep their spelling, so that `1.10` does not become `1.1`."""

    async def json(self) -> Any:
        return json.loads(await self.body(), parse_float=WrittenFloat)


class ExactRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_exactly(request: Request) -> Response:
            return await handle(ExactRequest(request.scope, request.receive))

        return handle_exactly


def create_app(service: Service, token: str | None = None, local_only: bool = True) -> FastAPI:
    @asynccontextmanager
    async def working(app: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(service.batcher.run())
        yield  # uvicorn comes back here once every request is answered
        worker.cancel()

    # FastAPI's own pages of documentation load their scripts from the network.
    app = FastAPI(title="graph2text", version=__version__, lifespan=working, docs_url=None, redoc_url=None)
    app.router.route_class = ExactRoute
    app.add_middleware(Guard, token=token, local_only=local_only)
    page = pages.render(__package__, "playground", examples=EXAMPLES)
    bearer = [Security(HTTPBearer(auto_error=False))] if token else []  # for /openapi.json; Guard enforces it
    documented: dict[str, Any] = {
        "dependencies": bearer,
        "responses": {200: {"model": Results}, "4XX": {"model": Refusal}, 503: {"model": Refusal}},
    }

    @app.post("/generate", **documented)
    async def generate(body: GenerateRequest, request: Request) -> Response:
        """Write a text for each graph."""
        return await _while_connected(request, service.generate(body))

    @app.post("/check", **documented)
    async def check(body: CheckRequest, request: Request) -> Response:
        """Say what each text states, omits and adds."""
        return await _while_connected(request, service.check(body))

    @app.get("/models", dependencies=bearer)
    async def models() -> Response:
        """The models, and this server's limits."""
        return json_response(service.describe())

    @app.get("/health")
    async def health() -> Response:
        """That the server is up, and how many graphs it has accepted and not yet answered."""
        return json_response({"status": "ok", "queued": service.batcher.admitted})

    @app.get("/", include_in_schema=False)
    async def playground() -> Response:
        return HTMLResponse(page, headers={"X-Frame-Options": "DENY"})

    for kind in (UserError, QueueFull, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


async def _while_connected(request: Request, results: Coroutine[None, None, Record]) -> Response:
    """The work is cancelled if its client leaves. After the body, that is the only message left to come."""
    work, leaving = asyncio.create_task(results), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        return json_response(work.result()) if work.done() else Response(status_code=CLIENT_LEFT)
    finally:
        work.cancel()
        leaving.cancel()


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, QueueFull):
        return error_response(503, "the queue is full; try again shortly", {"Retry-After": "1"})
    if isinstance(error, HTTPException):
        return error_response(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return error_response(400, _explain(error.errors()[0]))
    return error_response(400, str(error))


def _explain(fault: dict[str, Any]) -> str:
    """One of pydantic's errors, in a sentence."""
    _, *place = fault["loc"]
    if fault["type"] == "json_invalid":
        return f"the body is not JSON: {fault['ctx']['error']}, at character {place[0]}"
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "extra_forbidden":
        return f"there is no option `{place[0]}`; /openapi.json lists them"
    return f"`{place[0]}`: {fault['msg']}" if place else "the body must be a JSON object"
