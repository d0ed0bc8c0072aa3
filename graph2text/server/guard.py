"""What is refused before a route sees it: a wrong token or host, and a body that is too large or too slow."""

import asyncio
import ipaddress
import secrets

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph2text.server.limits import BODY_BYTES, BODY_SECONDS
from graph2text.server.responses import error_response

OPEN_PATHS = ("/", "/health", "/openapi.json")  # they need no token, as they tell nothing of the models
TOO_LARGE = f"the body has more than {BODY_BYTES:,} bytes, which is the limit; send fewer graphs at once"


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

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif refusal := self._refusal(Request(scope)):
            await error_response(refusal.status_code, refusal.detail, refusal.headers)(scope, receive, send)
        else:
            await self.app(scope, _limited(receive), send)

    def _refusal(self, request: Request) -> HTTPException | None:
        headers, path = request.headers, request.scope["path"]
        if self.local_only and not is_loopback(_host_name(headers.get("host", "localhost"))):
            return HTTPException(403, "without a token, this server answers only under the name localhost")
        if self.token and path not in OPEN_PATHS:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(token.encode(), self.token.encode()):
                cause = "this server needs its token, in the header `Authorization: Bearer TOKEN`"
                return HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > BODY_BYTES:
            return HTTPException(413, TOO_LARGE)
        # Another site's page can send a form or plain text here unasked, but not JSON.
        if request.method == "POST" and not headers.get("content-type", "").startswith("application/json"):
            return HTTPException(415, "send JSON, with the header `Content-Type: application/json`")
        return None


def _host_name(header: str) -> str:
    """
    >>> _host_name("[::1]:8000"), _host_name("LocalHost:8000")
    ('::1', 'localhost')
    """
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0].lower()


def _limited(receive: Receive) -> Receive:
    """A body that comes in chunks states no length, so it is counted as it comes."""
    clock = asyncio.get_running_loop().time
    size, deadline, complete = 0, clock() + BODY_SECONDS, False

    async def limited_receive() -> Message:
        nonlocal size, complete
        if complete:
            return await receive()
        try:
            message = await asyncio.wait_for(receive(), deadline - clock())
        except asyncio.TimeoutError:
            cause = f"the body did not arrive within {BODY_SECONDS} seconds"
            raise HTTPException(408, cause, {"Connection": "close"}) from None
        size += len(message.get("body", b""))
        complete = not message.get("more_body")
        if size > BODY_BYTES:
            raise HTTPException(413, TOO_LARGE)
        return message

    return limited_receive
