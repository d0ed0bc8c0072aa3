"""Every server here is started by these tests, on a free port of the loopback address."""

import asyncio
import http.client
import json
import logging
import shutil
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from browsers import PHONE, chromium_page, off_the_edge, said
from checkers import checker, no_checker  # noqa: F401
from conftest import g2t

import graph2text
from graph2text.api.checking import check
from graph2text.api.opening import OpenModel
from graph2text.datasets.samples.amr import sample
from graph2text.server import run
from graph2text.server.app import create_app
from graph2text.server.batching import BATCH_SIZE, Batcher
from graph2text.server.examples import EXAMPLES
from graph2text.server.limits import BODY_BYTES, Limits
from graph2text.server.messages import GraphsRequest
from graph2text.server.reading import RequestReader
from graph2text.server.service import Service
from graph2text.server.work import Generate
from graph2text.tasks import TASKS

GRAPHS = [graph for graph, _ in sample(8)]
TRIPLES = [["Mira", "likes", "Velm"], ["Mira", "visits", "Osk"]]
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The stored models of AMR and of trees, and one of triples that has learnt nothing."""
    root = tmp_path_factory.mktemp("served")
    for name, kind in {"amr": "sequence", "trees": "tree"}.items():
        shutil.unpack_archive(Path(__file__).parent / "stored" / "v1" / f"{kind}.txz", root / kind)
        (root / kind / "model").rename(root / name)
    graphs, texts = [TRIPLES] * 4, ["Mira likes Velm and visits Osk."] * 4
    data = graph2text.preprocess(
        graphs, root / "data", task="kg", train_target=texts, dev=graphs, dev_target=texts
    )
    graph2text.train(data, root / "kg", preset="tiny", steps=1, width=16, device="cpu")
    return {name: root / name for name in ("amr", "trees", "kg")}


@pytest.fixture(scope="module")
def models(folders):
    return {name: OpenModel([folder], device="cpu") for name, folder in folders.items()}


@contextmanager
def serving(models, token=None, templates=None, **limits):
    with run.listen("127.0.0.1", 0) as listener:
        server = run.http_server(
            create_app(Service(models, Limits(**limits), templates), token, local_only=not token)
        )
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def port(models):
    with serving(models, queue=12) as port:
        yield port


def send(port, path, body=None, headers=JSON):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    return connection


def answer(connection):
    response = connection.getresponse()
    content = json.loads(response.read())
    connection.close()
    return response.status, content


def ask(port, path, body=None, headers=JSON):
    return answer(send(port, path, body, headers))


def generate(port, graphs, model="amr", **options):
    status, content = ask(port, "/generate", {"model": model, "graphs": graphs, **options})
    assert status == 200, content
    return content["results"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def queued(port):
    return ask(port, "/health")[1]["queued"]


@pytest.fixture
def gate(monkeypatch):
    """Generating waits until `gate.open` is set. `gate.batches` has the size of each batch so far."""
    gate, generate = SimpleNamespace(open=threading.Event(), batches=[]), Generate.__call__

    def held(work, examples):
        gate.batches.append(len(examples))
        assert gate.open.wait(60)
        return generate(work, examples)

    monkeypatch.setattr(Generate, "__call__", held)
    yield gate
    gate.open.set()


def without_scores(records):
    return json.loads(json.dumps(records), parse_float=lambda _: None)


@pytest.mark.parametrize("options", [{}, {"beam": 2, "n_best": 2}, {"sample": True, "seed": 3, "top_p": 1}])
def test_the_results_are_decodes(port, folders, options):
    expected = graph2text.load(folders["amr"]).decode(GRAPHS[:3], **options)
    with ThreadPoolExecutor(3) as clients:
        for results in clients.map(lambda _: generate(port, GRAPHS[:3], **options), range(3)):
            assert without_scores(results) == without_scores(expected)
            assert [r["score"] for r in results] == pytest.approx([r["score"] for r in expected], abs=1e-3)


def test_one_bad_graph_spoils_no_other(port, folders, tmp_path):
    file = tmp_path / "graph.amr"
    file.write_text(GRAPHS[0])
    star = "(a / and " + " ".join(f":op{i} (b{i} / otter)" for i in range(200)) + ")"
    bad = ["(a / otter", str(file), None, {"subject": "a"}, "(a / \ud800)", star, TRIPLES, GRAPHS[0] * 2]
    first, *errors, last = generate(port, [GRAPHS[0], *bad, GRAPHS[1]])
    assert [first["text"], last["text"]] == graph2text.load(folders["amr"]).generate(GRAPHS[:2])
    assert [error["error"].partition(":")[0] for error in errors] == [f"graphs[{i}]" for i in range(1, 9)]
    assert last["id"] == "10" and "201 nodes, and this server takes 200" in errors[5]["error"]


def test_rows_are_read_as_python_reads_them(tmp_path):
    rows = """[{"name": "Lamp", "version": 1.10, "opened": "3/4/1998", "mass": 2, "pay": 7, "cost": 5},
        {"name": "Bench", "version": 2.0, "opened": "25/12/2011", "mass": "heavy", "pay": 8, "cost": 6}]"""
    (path := tmp_path / "rows.json").write_text(rows)
    (templates := tmp_path / "t.toml").write_text("[columns.pay]\nskip = true\n")
    with serving({"en-kg": OpenModel(["en-kg"])}, templates=str(templates)) as port:
        _, content = ask(port, "/generate", f'{{"graphs": {rows}, "columns": {{"cost": {{"unit": "EUR"}}}}}}')
    texts = [result["text"] for result in content["results"]]
    columns = {"pay": {"skip": True}, "cost": {"unit": "EUR"}}
    assert texts == graph2text.load("en-kg").generate(path, columns=columns)
    assert all(part in texts[0] for part in ("1.10", "3 April 1998", "€5")) and "7" not in texts[0]
    assert any("`heavy` are kept as text" in warning for warning in content["warnings"])


def test_no_string_is_a_path(port, tmp_path):
    """The answers are the same whether the file exists or not."""
    file = tmp_path / "graph.amr"
    requests = [
        ("/generate", {"model": "amr", "graphs": [str(file)]}),
        ("/generate", {"model": "amr", "graphs": str(file)}),
        ("/generate", {"model": str(file), "graphs": GRAPHS[:1]}),
        ("/generate", {"model": "amr", "graphs": GRAPHS[:1], "templates": str(file)}),
        ("/generate", {"model": "amr", "graphs": GRAPHS[:1], "edges": str(file)}),
        ("/check", {"graphs": GRAPHS[:1], "texts": [str(file)]}),
        ("/check", {"graphs": GRAPHS[:1], "texts": str(file)}),
        ("/check", {"graphs": GRAPHS[:1], "texts": ["A."], "templates": str(file)}),
    ]
    before = [ask(port, *request) for request in requests]
    file.write_text(GRAPHS[0])
    assert [ask(port, *request) for request in requests] == before
    assert [status for status, _ in before] == [200, 400, 400, 400, 400, 200, 400, 400]


@pytest.mark.parametrize(
    "body, status, cause",
    [
        ({"model": "amr", "graphs": [], "beam": 17}, 400, "`beam`: Input should be less than or equal to 16"),
        ({"model": "amr", "graphs": [], "seed": 2}, 400, "`seed` needs `sample=True`"),
        ({"model": "amr", "graphs": [], "sample": True, "top_p": float("nan")}, 400, "`top_p`"),
        ({"model": "amr", "graphs": [], "format": "penman"}, 400, "`format` cannot be `penman`"),
        ({"model": "trees", "graphs": [], "sample": True}, 400, "`sample` is only for"),
        ({"model": "amr", "graphs": GRAPHS * 2}, 400, "this request has 16 graphs, and this server takes 12"),
        ({"model": "arm", "graphs": []}, 400, "there is no model `arm`"),
        ({"graphs": []}, 400, "say which `model`"),
        ({"model": "amr"}, 400, "`graphs`: Field required"),
        ("[]", 400, "the body must be a JSON object"),
        ("{graphs}", 400, "the body is not JSON"),
        pytest.param("[" * 100_000, 400, "There was an error parsing", id="nested"),
        pytest.param(" " * (BODY_BYTES + 1), 413, "the body has more than", id="large"),
        pytest.param([b" " * BODY_BYTES, b"{}"], 413, "the body has more than", id="large, in chunks"),
    ],
)
def test_refusals(port, body, status, cause):
    found, content = ask(port, "/generate", body)
    assert found == status and content["error"].startswith(cause)


def test_a_slow_body_is_given_up(port, monkeypatch):
    monkeypatch.setattr("graph2text.server.guard.BODY_SECONDS", 0.05)
    assert ask(port, "/generate", "{", JSON | {"Content-Length": "10"})[0] == 408


def test_other_sites_cannot_use_a_local_server(port):
    assert ask(port, "/generate", "{}", {"Content-Type": "text/plain"})[0] == 415
    assert ask(port, "/models", headers={"Host": f"other.example:{port}"})[0] == 403
    assert ask(port, "/models", headers={"Host": f"localhost:{port}"})[0] == 200


def test_a_token(models):
    with serving({"amr": models["amr"]}, token="secret") as port:
        for path, body in (
            ("/generate", {"graphs": []}),
            ("/check", {"graphs": [], "texts": []}),
            ("/models", None),
        ):
            for given, status in (
                (None, 401),
                ("Bearer wrong é", 401),
                ("secret", 401),
                ("Bearer secret", 200),
            ):
                assert ask(port, path, body, JSON | ({"Authorization": given} if given else {}))[0] == status
        assert ask(port, "/health") == (200, {"status": "ok", "queued": 0})
        assert set(ask(port, "/openapi.json")[1]["paths"]) == {"/generate", "/check", "/models", "/health"}


@pytest.mark.usefixtures("checker")
def test_check(port):
    graphs, texts = [TRIPLES, GRAPHS[0], "(a", TRIPLES], ["Mira likes Velm.", "It rains.", "A.", 7]
    triples, amr, *bad = ask(port, "/check", {"graphs": graphs, "texts": texts})[1]["results"]
    assert [triples] == check(graphs[:1], texts[:1])
    assert [fact["stated"] for fact in triples["facts"]] == [True, False]
    assert [amr | {"id": "1"}] == check(graphs[1:2], texts[1:2])
    assert [item["error"].partition(":")[0] for item in bad] == ["graphs[2]", "texts[3]"]
    assert ask(port, "/check", {"graphs": graphs, "texts": []})[0] == 400


def test_a_full_queue_and_a_client_that_leaves(port, gate):
    def request(count):
        return send(port, "/generate", {"model": "amr", "graphs": GRAPHS[:count], "beam": 1})

    first = request(1)
    until(lambda: gate.batches)
    staying, leaving = request(3), request(8)
    until(lambda: queued(port) == 12)
    assert answer(request(1))[0] == 503
    leaving.close()
    until(lambda: queued(port) == 4)
    gate.open.set()
    assert [len(answer(connection)[1]["results"]) for connection in (first, staying)] == [1, 3]
    assert gate.batches == [1, 3] and queued(port) == 0


def test_batches_join_equal_work_and_a_failure_stays_with_its_item():
    batches = []

    def double(items):
        batches.append(list(items))
        return [{"twice": 2 * item} for item in items]

    def halve(items):
        return [{"half": item / 2} for item in items]

    async def main():
        batcher = Batcher(capacity=1000)
        worker = asyncio.create_task(batcher.run())
        mixed = await asyncio.gather(
            batcher.submit(double, [1]), batcher.submit(halve, [4]), batcher.submit(double, [None, 3])
        )
        many = await batcher.submit(double, range(100)), await batcher.submit(double, range(100), whole=True)
        worker.cancel()
        return mixed, many

    (one, two, (failure, three)), many = asyncio.run(main())
    assert (one, two, three) == ([{"twice": 2}], [{"half": 2}], {"twice": 6}) and batches[0] == [1, None, 3]
    assert str(failure) == "the server failed on this item; its log says why"
    assert many[0] == many[1] == [{"twice": 2 * i} for i in range(100)]
    assert [len(batch) for batch in batches[-3:]] == [BATCH_SIZE, 100 - BATCH_SIZE, 100]


@pytest.fixture
def listeners(monkeypatch):
    """The sockets of `g2t serve`. What the command changes in its process is put back."""
    listeners, listen = [], run.listen
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGTERM, signal.SIGINT)}

    def noting(host, port):
        listeners.append(listen(host, port))
        return listeners[-1]

    monkeypatch.setattr(run, "listen", noting)
    monkeypatch.delenv("G2T_TOKEN", raising=False)
    yield listeners
    logging.getLogger("graph2text").setLevel(logging.INFO)
    for stop, handler in handlers.items():
        signal.signal(stop, handler)


def test_sigterm_finishes_what_was_accepted(folders, listeners, gate):
    def client():
        until(lambda: listeners)
        host, port = listeners[0].getsockname()
        try:
            refusal = ask(port, "/generate", {"graphs": [], "seed": 2})[1]["error"]
            accepted = [send(port, "/generate", {"graphs": GRAPHS[:1], "beam": beam}) for beam in (1, 2)]
            until(lambda: queued(port) == 2)
        finally:
            signal.raise_signal(signal.SIGTERM)
        until(lambda: listeners[0].fileno() == -1)
        gate.open.set()
        return host, refusal, [answer(connection)[0] for connection in accepted]

    with ThreadPoolExecutor(1) as thread:
        seen = thread.submit(client)
        result = g2t("serve", folders["amr"], "--port=0", "--device=cpu")
    assert seen.result() == ("127.0.0.1", "`seed` needs `sample=True`", [200, 200])
    assert result.stderr.startswith("Serving amr at http://127.0.0.1:")


def test_what_stops_the_command_or_gets_a_warning(folders, listeners, monkeypatch):
    def message(*flags):
        return g2t("serve", folders["amr"].with_name("absent"), "--port=0", *flags, ok=False).stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --host or --port" in message("--port", taken.getsockname()[1])
    assert "two models are called `absent`" in message("absent")
    assert "anyone who can reach" not in message()
    monkeypatch.setattr(run, "is_loopback", lambda host: False)
    assert "anyone who can reach" in message() and "anyone who can reach" not in message("--token=secret")
    monkeypatch.setenv("G2T_TOKEN", "")
    assert "--token must be" in message()


def test_the_pages_examples_suit_their_tasks():
    assert set(EXAMPLES) == set(TASKS)
    for name, graphs in EXAMPLES.items():
        for graph in graphs.values():
            TASKS[name].validate_input(RequestReader(GraphsRequest(graphs=[graph]), TASKS[name]).graph(0))


@pytest.mark.usefixtures("checker")
def test_the_page(models, folders):
    def settle():
        page.wait_for_selector("#output[aria-busy=false]", state="attached")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        settle()

    with serving(models, token="secret") as port, chromium_page(f"http://127.0.0.1:{port}/") as page:
        page.set_viewport_size(PHONE)
        page.goto(f"http://127.0.0.1:{port}/")
        settle()
        page.keyboard.type("secret")
        press("Enter")
        press("Tab", "Enter")
        [expected] = graph2text.load(folders["amr"]).decode([page.input_value("#graph")], n_best=4)
        assert page.input_value("#text") == expected["text"] and "boy" in said(page, "svg .node > text")
        assert said(page, "#alternatives button") == [
            *dict.fromkeys(one["text"] for one in expected["n_best"])
        ]
        press(*["Tab"] * 4, "Enter")
        assert page.input_value("#text") == said(page, "#alternatives button")[1]

        page.fill("#graph", "(a / otter\n :mod")
        press("Control+Enter")
        assert said(page, "#error")[0].startswith("Line ")

        markup = "<img src=x onerror=alert(1)>"
        page.select_option("#model", "kg")
        page.fill(
            "#graph",
            json.dumps({"nodes": [markup, "Velm", "Osk"], "edges": [[0, "likes", 1], [0, "<b>", 2]]}),
        )
        press("Control+Enter")
        page.fill("#text", f"{markup} likes famous Velm.")
        press("Control+Enter")
        assert said(page, "#facts b") == ["✓ stated", "✗ not stated"] and not said(page, "#error")[0]
        assert said(page, "#facts p") == [f"{markup} · likes · Velm", f"{markup} · <b> · Osk"]
        assert said(page, "svg .unstated .role") == ["<b>"] and said(page, ".added .fault") == ["famous"]
        assert not page.locator("img").count() and not off_the_edge(page)
