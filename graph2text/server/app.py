"""The routes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response, Security
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from graph2text import __version__, formats
from graph2text.core.errors import UserError, spelling_options
from graph2text.drawing import pages
from graph2text.formats.terms import WrittenFloat
from graph2text.server import messages
from graph2text.server.examples import EXAMPLES
from graph2text.server.file_service import FileService
from graph2text.server.guard import Guard
from graph2text.server.notices import as_label
from graph2text.server.responses import error_response, file_response, json_response
from graph2text.server.service import Service
from graph2text.server.workers import QueueFull

Body = TypeVar("Body", bound=BaseModel)

CLIENT_LEFT = 499  # a status that nobody receives


def create_app(service: Service, token: str | None = None, local_only: bool = True) -> FastAPI:
    @asynccontextmanager
    async def working(app: FastAPI) -> AsyncIterator[None]:
        with spelling_options(as_label):  # a request's options are not flags
            async with service.workers.running():
                yield  # uvicorn comes back here once every request is answered

    # FastAPI's own pages of documentation load their scripts from the network.
    app = FastAPI(title="graph2text", version=__version__, lifespan=working, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, local_only=local_only)
    page = pages.render(__package__, "workbench", examples=EXAMPLES, formats=list(formats.GRAPH_FORMATS))
    bearer = [Security(HTTPBearer(auto_error=False))] if token else []  # for /openapi.json; Guard enforces it

    def post(
        path: str, kind: type[Body], answer: Callable[[Body], Coroutine[Any, Any, Any]], gives: type | None
    ) -> None:
        """The body is parsed here and not by FastAPI, so that `1.10` does not become `1.1`."""

        async def route(request: Request) -> Response:
            return await _while_connected(request, answer(_parse(await request.body(), kind)))

        body = {"required": True, "content": {"application/json": {"schema": kind.model_json_schema()}}}
        refusal = {"model": messages.Refusal}
        app.post(
            path,
            name=answer.__name__,
            description=kind.__doc__,
            dependencies=bearer,
            responses={200: {"model": gives} if gives else {}, "4XX": refusal, 503: refusal},
            openapi_extra={"requestBody": body},
        )(route)

    files = FileService(service)
    post("/generate", messages.GenerateRequest, service.generate, messages.Results)
    post("/check", messages.CheckRequest, service.check, messages.Results)
    post("/file/describe", messages.DescribeRequest, files.describe, messages.Description)
    post("/file/table", messages.TableRequest, files.table, None)
    post("/file/check", messages.FileCheckRequest, files.check, messages.Results)

    @app.get("/models", dependencies=bearer)
    async def models() -> Response:
        """The models, and this server's limits."""
        return json_response(service.describe())

    @app.get("/health")
    async def health() -> Response:
        """That the server is up, and how many graphs it has accepted and not yet answered."""
        return json_response({"status": "ok", "queued": service.workers.admitted})

    @app.get("/", include_in_schema=False)
    async def workbench() -> Response:
        return HTMLResponse(page, headers={"X-Frame-Options": "DENY"})

    for error in (UserError, QueueFull, HTTPException, ClientDisconnect):
        app.add_exception_handler(error, _refuse)
    return app


def _parse(content: bytes, kind: type[Body]) -> Body:
    try:
        body = json.loads(content, parse_float=WrittenFloat)
    except json.JSONDecodeError as error:
        raise UserError(f"the body is not JSON: {error.msg}, at character {error.pos}") from None
    except (RecursionError, ValueError):
        raise UserError("the body is not UTF-8, is nested too deeply, or has too long a number") from None
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0])) from None


def _explain(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in a sentence."""
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "extra_forbidden":
        return f"there is no option `{fault['loc'][0]}`; /openapi.json lists them"
    return f"`{fault['loc'][0]}`: {fault['msg']}" if fault["loc"] else "the body must be a JSON object"


async def _while_connected(request: Request, answer: Coroutine[Any, Any, Any]) -> Response:
    """The work is cancelled if its client leaves. After the body, that is the only message left to come."""
    work, leaving = asyncio.create_task(answer), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            return Response(status_code=CLIENT_LEFT)
        return file_response(result) if isinstance(result := work.result(), bytes) else json_response(result)
    finally:
        work.cancel()
        leaving.cancel()


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        return Response(status_code=CLIENT_LEFT)
    if isinstance(error, QueueFull):
        return error_response(503, "the queue is full; try again shortly", {"Retry-After": "1"})
    if isinstance(error, HTTPException):
        return error_response(error.status_code, error.detail, error.headers)
    return error_response(400, str(error))
