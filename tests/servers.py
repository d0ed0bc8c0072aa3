"""Servers for the tests, each on a free port of the loopback address, and a client for them."""

import http.client
import json
import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from graph2text.api.opening import OpenModel
from graph2text.server import run
from graph2text.server.app import create_app
from graph2text.server.limits import Limits
from graph2text.server.service import Service
from graph2text.server.work import Generate

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The stored models of AMR and of trees."""
    root = tmp_path_factory.mktemp("served")
    for name, kind in {"amr": "sequence", "trees": "tree"}.items():
        shutil.unpack_archive(Path(__file__).parent / "stored" / "v1" / f"{kind}.txz", root / kind)
        (root / kind / "model").rename(root / name)
    return {name: root / name for name in ("amr", "trees")}


@pytest.fixture(scope="module")
def models(folders):
    networks = {name: OpenModel([folder], device="cpu") for name, folder in folders.items()}
    return {"en-kg": OpenModel(["en-kg"]), **networks}


@contextmanager
def serving(models, token=None, templates=None, **limits):
    with run.listen("127.0.0.1", 0) as listener:
        service = Service(models, Limits(**limits), templates)
        server = run.http_server(create_app(service, token, local_only=not token))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def send(port, path, body=None, headers=JSON):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    return connection


def answer(connection):
    response = connection.getresponse()
    content = response.read()
    connection.close()
    return response.status, json.loads(content) if "json" in response.headers["Content-Type"] else content


def ask(port, path, body=None, headers=JSON):
    return answer(send(port, path, body, headers))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def gate(monkeypatch):
    """Networks wait until `gate.open` is set. `gate.batches` has the size of each of their batches so far."""
    gate, generate = SimpleNamespace(open=threading.Event(), batches=[]), Generate.__call__

    def held(work, examples):
        if work.decoder.mode != "compose":
            gate.batches.append(len(examples))
            assert gate.open.wait(60)
        return generate(work, examples)

    monkeypatch.setattr(Generate, "__call__", held)
    yield gate
    gate.open.set()
