"""Responses, which no browser may take for a page."""

import json
from collections.abc import Mapping

from starlette.responses import Response


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Return JSON in ASCII, so that any string of a request can be sent back."""
    headers = {"X-Content-Type-Options": "nosniff", **(headers or {})}
    return Response(json.dumps(content, allow_nan=False), status, headers, "application/json")


def file_response(content: bytes) -> Response:
    headers = {"X-Content-Type-Options": "nosniff", "Content-Disposition": "attachment"}
    return Response(content, 200, headers, "application/octet-stream")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_response({"error": message}, status, headers)
