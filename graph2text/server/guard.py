"""What is refused before a route sees it: a wrong token or host, and a body that is too large or too slow."""

import asyncio
import ipaddress
import secrets

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph2text.server import limits
from graph2text.server.responses import error_response

OPEN_PATHS = ("/", "/health", "/openapi.json")  # they need no token, as they tell nothing of the models


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("0.0.0.0"), is_loopback("example.org")
    (True, True, False, False)
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """With `local_only`, a request must name this machine as its host.

    Otherwise any web page could reach a server on loopback, by pointing a name of its own at that address.
    """

    def __init__(self, app: ASGIApp, token: str | None, local_only: bool) -> None:
        self.app, self.token, self.local_only = app, token, local_only
        self.held = 0  # the bytes of the bodies whose requests are not yet answered

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif refusal := self._refusal(Request(scope)):
            await error_response(refusal.status_code, refusal.detail, refusal.headers)(scope, receive, send)
        else:
            await self._pass_on(scope, receive, send)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A body that comes in chunks states no length, so it is counted as it comes."""
        clock = asyncio.get_running_loop().time
        size, deadline, complete = 0, clock() + limits.BODY_SECONDS, False

        async def limited_receive() -> Message:
            nonlocal size, complete
            if complete:
                return await receive()
            try:
                message = await asyncio.wait_for(receive(), deadline - clock())
            except asyncio.TimeoutError:
                cause = f"the body did not arrive within {limits.BODY_SECONDS} seconds"
                raise HTTPException(408, cause, {"Connection": "close"}) from None
            count, complete = len(message.get("body", b"")), not message.get("more_body")
            size, self.held = size + count, self.held + count
            if refusal := _too_large(size, scope["path"]):
                raise refusal
            if size > limits.BODY_BYTES and self.held > limits.ALL_BODY_BYTES:
                raise HTTPException(
                    503, "too many files are waiting; try again shortly", {"Retry-After": "1"}
                )
            return message

        try:
            await self.app(scope, limited_receive, send)
        finally:
            self.held -= size

    def _refusal(self, request: Request) -> HTTPException | None:
        headers, path = request.headers, request.scope["path"]
        if self.local_only and not is_loopback(_host_name(headers.get("host", "localhost"))):
            return HTTPException(403, "without a token, this server answers only under the name localhost")
        if self.token and path not in OPEN_PATHS:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(token.encode(), self.token.encode()):
                cause = "this server needs its token, in the header `Authorization: Bearer TOKEN`"
                return HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        if refusal := _too_large(int(headers.get("content-length", 0)), path):
            return refusal
        # Another site's page can send a form or plain text here unasked, but not JSON.
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if request.method == "POST" and media_type != "application/json":
            return HTTPException(415, "send JSON, with the header `Content-Type: application/json`")
        return None


def _too_large(size: int, path: str) -> HTTPException | None:
    most = limits.FILE_BODY_BYTES if path.startswith("/file/") else limits.BODY_BYTES
    if size <= most:
        return None
    return HTTPException(413, f"the body has more than {most:,} bytes, which is the limit; send less at once")


def _host_name(header: str) -> str:
    """
    >>> _host_name("[::1]:8000"), _host_name("LocalHost:8000")
    ('::1', 'localhost')
    """
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0].lower()
