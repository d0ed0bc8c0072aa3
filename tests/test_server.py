"""Every server here is started by these tests, on a free port of the loopback address."""

# ruff: noqa: F811

import asyncio
import json
import logging
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import pytest
from checkers import checker, no_checker  # noqa: F401
from conftest import g2t
from servers import JSON, answer, ask, folders, gate, models, send, serving, until  # noqa: F401

import graph2text
from graph2text.api.checking import check
from graph2text.api.opening import OpenModel
from graph2text.datasets.samples.amr import sample
from graph2text.server import run
from graph2text.server.batching import BATCH_SIZE, Batcher, Pace
from graph2text.server.examples import EXAMPLES
from graph2text.server.limits import BODY_BYTES
from graph2text.server.messages import GraphsRequest
from graph2text.server.reading import RequestReader
from graph2text.tasks import TASKS

GRAPHS = [graph for graph, _ in sample(8)]
TRIPLES = [["Mira", "likes", "Velm"], ["Mira", "visits", "Osk"]]


@pytest.fixture(scope="module")
def port(models):
    with serving(models, queue=12) as port:
        yield port


def generate(port, graphs, model="amr", **options):
    status, content = ask(port, "/generate", {"model": model, "graphs": graphs, **options})
    assert status == 200, content
    return content["results"]


def queued(port):
    return ask(port, "/health")[1]["queued"]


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
        pytest.param("[" * 100_000, 400, "the body is not UTF-8, is nested", id="nested"),
        pytest.param(" " * (BODY_BYTES + 1), 413, "the body has more than", id="large"),
        pytest.param([b" " * BODY_BYTES, b"{}"], 413, "the body has more than", id="large, in chunks"),
    ],
)
def test_refusals(port, body, status, cause):
    found, content = ask(port, "/generate", body)
    assert found == status and content["error"].startswith(cause)


def test_a_slow_body_is_given_up(port, monkeypatch):
    monkeypatch.setattr("graph2text.server.limits.BODY_SECONDS", 0.05)
    assert ask(port, "/generate", "{", JSON | {"Content-Length": "10"})[0] == 408


def test_other_sites_cannot_use_a_local_server(port):
    assert ask(port, "/generate", "{}", {"Content-Type": "text/plain"})[0] == 415
    assert ask(port, "/models", headers={"Host": f"other.example:{port}"})[0] == 403
    assert ask(port, "/models", headers={"Host": f"localhost:{port}"})[0] == 200


@pytest.mark.parametrize(
    "content_type, status",
    [("Application/JSON", 200), ("APPLICATION/JSON ; Charset=UTF-8", 200), ("application/jsonp", 415)],
)
def test_the_content_type_is_read_in_any_case(port, content_type, status):
    assert ask(port, "/generate", {"model": "amr", "graphs": []}, {"Content-Type": content_type})[0] == status


def connect(port, sent=b""):
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    connection.sendall(sent)
    return connection


def is_closed(connection):
    """It reads whatever was answered first."""
    with connection, suppress(ConnectionResetError):
        while connection.recv(2**16):
            pass
    return True


def test_a_client_that_stalls_is_dropped_and_one_that_waits_is_not(port, gate, monkeypatch):
    monkeypatch.setattr("graph2text.server.limits.IDLE_SECONDS", 0.3)
    waiting = send(port, "/generate", {"model": "amr", "graphs": GRAPHS[:1], "beam": 1})
    until(lambda: gate.batches)
    starts = b"", b"GET /health HTTP/1.1\r\nHo", b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea"
    assert all(map(is_closed, [connect(port, start) for start in starts]))
    gate.open.set()
    assert answer(waiting)[0] == 200


def test_a_client_that_reads_nothing_is_dropped(port, monkeypatch):
    monkeypatch.setattr("graph2text.server.limits.IDLE_SECONDS", 0.3)
    pages = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000  # far more than the sockets can hold
    with connect(port, pages) as connection, pytest.raises(ConnectionError):
        until(lambda: not connection.send(b"G"))


def test_idle_connections_make_room_for_a_request(models, monkeypatch):
    monkeypatch.setattr("graph2text.server.limits.IDLE_SECONDS", 600)
    monkeypatch.setattr("graph2text.server.limits.CONNECTIONS", 8)
    monkeypatch.setattr(run, "CONNECTIONS", 8)
    with serving(models) as port:
        idle = [connect(port) for _ in range(12)]
        assert ask(port, "/health")[0] == 200 and is_closed(idle[0])
        for connection in idle:
            connection.close()


def test_a_request_with_its_own_templates(port):
    def text(templates, model="en-kg"):
        status, content = ask(port, "/generate", {"model": model, "graphs": [row], "templates": templates})
        return content["results"][0]["text"] if status == 200 else content["error"]

    row, entry = {"name": "Lamp", "wt": 3, "pay": 7}, "{subject} tips the scales at {object}."
    toml = f'wt = "{entry}"\n[columns]\nwt.unit = "kg"\npay.skip = true'
    same = {"wt": entry, "columns": {"wt": {"unit": "kg"}, "pay": {"skip": True}}}
    assert text(toml) == text(same) == "Lamp tips the scales at 3 kg."
    assert "scales" not in text(None)
    code = "{subject} is {object} {subject.__class__} {__import__('os').getpid()}."
    assert text({"wt": code}) == text(None)  # its other slots name no column, so it is not used
    assert text({"wt": "{subject} is {object}, %s or $HOME."}).count("3, %s or $HOME") == 1
    assert "lacks `{object}`" in text({"wt": "{subject} is heavy."})
    assert "the same slot 5 times" in text({"wt": "{subject}" + " {object}" * 6})
    assert "50,000 characters" in text("#" * 50_001)
    assert "is for models of triples" in text(toml, "amr")
    nan = "columns.wt.missing = [nan]"
    for odd in (
        {"wt": 7},
        {"wt": None},
        {"wt": {"say": entry, "topic": []}},
        {"text": 1},
        {"columns": 1},
        nan,
    ):
        assert text(odd).startswith("templates: ")


def test_composing_and_checking_go_on_while_a_network_runs(port, gate):
    waiting = send(port, "/generate", {"model": "amr", "graphs": GRAPHS[:1], "beam": 1})
    until(lambda: gate.batches)
    assert "Mira likes Velm" in generate(port, [TRIPLES], "en-kg")[0]["text"]
    assert ask(port, "/check", {"graphs": GRAPHS[:1], "texts": ["It rains."]})[0] == 200
    gate.open.set()
    assert answer(waiting)[0] == 200


def test_a_small_request_has_the_next_turn_after_a_large_one(models, gate):
    with serving(models) as port:
        large = send(port, "/generate", {"model": "amr", "graphs": GRAPHS * 3, "beam": 1})
        until(lambda: gate.batches)
        small = send(port, "/generate", {"model": "amr", "graphs": GRAPHS[:1], "beam": 2})
        until(lambda: queued(port) == 25)
        generate(port, [TRIPLES], "en-kg")  # which is read after the small one
        gate.open.set()
        assert [len(answer(connection)[1]["results"]) for connection in (small, large)] == [1, 24]
    assert gate.batches[:2] == [8, 1]


def test_en_kg_is_served_without_torch():
    script = """if True:
        import sys, servers
        with servers.serving({"en-kg": servers.OpenModel(["en-kg"])}) as port:
            assert servers.ask(port, "/models")[0] == 200
            assert servers.ask(port, "/file/describe", {"text": "name,age\\nMira,7"})[1]["results"][0]["text"]
        assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, check=True)


def test_a_token(models):
    with serving({"amr": models["amr"]}, token="secret") as port:
        for path, body in (
            ("/generate", {"graphs": []}),
            ("/check", {"graphs": [], "texts": []}),
            ("/file/describe", {"text": GRAPHS[0], "count": 0}),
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
        assert set(ask(port, "/openapi.json")[1]["paths"]) == {
            *("/generate", "/check", "/models", "/health", "/file/describe", "/file/table", "/file/check")
        }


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
        batcher = Batcher(Pace(turn=60, least=8))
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
    assert [len(batch) for batch in batches[-4:]] == [8, BATCH_SIZE, 92 - BATCH_SIZE, 100]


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
    monkeypatch.setattr(run, "gc", Mock())
    monkeypatch.setattr(run, "SWITCH_SECONDS", sys.getswitchinterval())
    yield listeners
    run.READERS.setLevel(logging.NOTSET)
    run.READERS.propagate = True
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
