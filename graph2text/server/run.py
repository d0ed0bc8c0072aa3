"""Starting a server, and stopping it."""

import logging
import os
import re
import signal
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from graph2text.api.opening import OpenModel
from graph2text.checking import facts
from graph2text.composing.templates import read_templates
from graph2text.core.errors import UserError, as_keyword, option, spelling_options
from graph2text.server.app import create_app
from graph2text.server.guard import is_loopback
from graph2text.server.limits import CONNECTIONS, Limits
from graph2text.server.reading import READERS
from graph2text.server.service import Service

logger = logging.getLogger(__name__)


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
        if any(model["checks_facts"] for model in service.describe()["models"]):
            facts.load_checker(device)  # so that the first request does not wait for it
        server = http_server(create_app(service, token, local_only=is_private and not token))
        for stop in (
            signal.SIGTERM,
            signal.SIGINT,
        ):  # uvicorn raises it again at its end, which would kill us
            signal.signal(stop, server.handle_exit)
        logger.info("Serving %s at %s", ", ".join(names), address(listener))
        logging.getLogger("graph2text").setLevel(logging.ERROR)  # warnings would quote the clients' graphs
        READERS.setLevel(logging.INFO)  # what the readers say goes to the client alone
        READERS.propagate = False
        with spelling_options(as_keyword):  # a request's options are not flags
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
        app, lifespan="on", log_level="warning", limit_concurrency=CONNECTIONS, server_header=False, ws="none"
    )
    return uvicorn.Server(config)
