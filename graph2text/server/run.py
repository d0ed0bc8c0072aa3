"""Starting a server, and stopping it."""

import gc
import logging
import os
import re
import signal
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from graph2text.api.opening import OpenModel
from graph2text.composing.templates import read_templates
from graph2text.core.errors import UserError, option
from graph2text.server.app import create_app
from graph2text.server.connections import WatchedConnection
from graph2text.server.guard import is_loopback
from graph2text.server.limits import CONNECTIONS, Limits
from graph2text.server.notices import READERS
from graph2text.server.service import Service

logger = logging.getLogger(__name__)

# A thread that has waited for a socket or for torch waits up to this long for Python's lock. The usual 5 ms
# would make every request and every network crawl while a large table is read.
SWITCH_SECONDS = 0.0005
OBJECTS_PER_COLLECTION = 20_000  # at the usual 700, collecting takes an eighth of a composed row's time


def serve(
    models: Sequence[str],
    *,
    host: str,
    port: int,
    token: str | None,
    limits: Limits,
    templates: str | None,
    device: str,
    precision: str,
) -> None:
    """Until SIGTERM or Ctrl-C. Then it takes no new request, answers those that it has, and returns."""
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise UserError(f"{option('token')} must be printable ASCII without spaces, and not empty")
    names = [Path(os.path.abspath(model)).name for model in models]  # noqa: PTH100, as a link keeps its name
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"two models are called `{name}`; rename a folder, or link to it by another name")
    if templates is not None:
        read_templates(templates)  # so that a fault in it is found now
    with listen(host, port) as listener:
        is_private = is_loopback(listener.getsockname()[0])
        if not is_private and not token:
            cause = "anyone who can reach this machine can use the server"
            logger.warning("%s; to require a token, set G2T_TOKEN or %s", cause, option("token"))
        loaded = {
            name: OpenModel([model], device=device, precision=precision)
            for name, model in zip(names, models, strict=True)
        }
        service = Service(loaded, limits, templates, device)
        server = http_server(create_app(service, token, local_only=is_private and not token))
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, server.handle_exit)  # uvicorn raises it again at its end, which would kill us
        logger.info("Serving %s at %s", ", ".join(names), address(listener))
        logging.getLogger("graph2text").setLevel(logging.ERROR)  # warnings would quote the clients' graphs
        READERS.setLevel(logging.INFO)  # what the readers say goes to the client alone
        READERS.propagate = False
        gc.freeze()  # so that the collector does not walk the libraries and the models again and again
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        sys.setswitchinterval(SWITCH_SECONDS)
        server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        fix = f"choose another {option('host')} or {option('port')}"
        raise UserError(f"cannot listen on {host}, port {port}: {error.strerror}; {fix}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on its own sockets
    return listener


def address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def http_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=WatchedConnection,
        ws="none",
        lifespan="on",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=CONNECTIONS + 1,  # which counts the connection that asks
    )
    return uvicorn.Server(config)
